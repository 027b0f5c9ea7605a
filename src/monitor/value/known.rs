//! The JDK's classes whose objects are shown as their contents, and where each keeps them.

/// How the objects of a class, and of its subclasses, are read. Each string names a field.
#[derive(Clone, Copy)]
pub enum Form {
    String,
    Class,
    Enum,
    StringBuilder,
    BigInteger,
    BigDecimal,
    /// A primitive in `value`.
    Boxed,
    /// An `int` in `value` that stands for a boolean.
    AtomicBoolean,
    LongAdder,
    AtomicReference,
    Optional,
    /// A view of the collection in a field.
    Wrapper(&'static str),
    /// A set of the keys of the map in a field.
    KeysOf(&'static str),
    /// A wrapper from JDK 9, and a `Hashtable` before.
    Properties,
    Sequence(Storage),
    Map(Storage),
}

/// Where a collection's elements are.
#[derive(Clone, Copy)]
pub enum Storage {
    /// The object is an array.
    Array,
    Empty,
    /// One element, or a key and its value.
    Single(&'static str, Option<&'static str>),
    /// `e0`, and perhaps `e1`.
    OneOrTwo,
    /// All of an array.
    Whole(&'static str),
    /// The start of an array, and its length.
    Prefix(&'static str, &'static str),
    ArrayDeque,
    ArrayBlockingQueue,
    /// An array with gaps. A map has each value after its key.
    Probed(&'static str),
    EnumMap,
    /// A bit for each of up to 64 constants.
    EnumSet,
    /// Nodes from `first`, and their count.
    Linked(&'static str),
    /// Nodes from `head`, of which those with no item are unused.
    Queue,
    LinkedHashMap,
    SkipList,
    HashMap,
    Hashtable,
    WeakHashMap,
    ConcurrentHashMap,
    TreeMap,
}

use Form::{KeysOf, Map, Sequence, Wrapper};
use Storage::{Empty, Linked, OneOrTwo, Prefix, Probed, Queue, Single, Whole};

/// By name, after `java/`.
pub const KNOWN: &[(&str, Form)] = &[
    ("lang/String", Form::String),
    ("lang/Class", Form::Class),
    ("lang/Enum", Form::Enum),
    ("lang/AbstractStringBuilder", Form::StringBuilder),
    ("lang/Boolean", Form::Boxed),
    ("lang/Byte", Form::Boxed),
    ("lang/Character", Form::Boxed),
    ("lang/Double", Form::Boxed),
    ("lang/Float", Form::Boxed),
    ("lang/Integer", Form::Boxed),
    ("lang/Long", Form::Boxed),
    ("lang/Short", Form::Boxed),
    ("math/BigDecimal", Form::BigDecimal),
    ("math/BigInteger", Form::BigInteger),
    ("util/ArrayDeque", Sequence(Storage::ArrayDeque)),
    ("util/ArrayList", Sequence(Prefix("elementData", "size"))),
    ("util/Arrays$ArrayList", Sequence(Whole("a"))),
    ("util/Collections$CheckedCollection", Wrapper("c")),
    ("util/Collections$CheckedMap", Wrapper("m")),
    ("util/Collections$EmptyList", Sequence(Empty)),
    ("util/Collections$EmptyMap", Map(Empty)),
    ("util/Collections$EmptySet", Sequence(Empty)),
    ("util/Collections$SetFromMap", KeysOf("m")),
    ("util/Collections$SingletonList", Sequence(Single("element", None))),
    ("util/Collections$SingletonMap", Map(Single("k", Some("v")))),
    ("util/Collections$SingletonSet", Sequence(Single("element", None))),
    ("util/Collections$SynchronizedCollection", Wrapper("c")),
    ("util/Collections$SynchronizedMap", Wrapper("m")),
    ("util/Collections$UnmodifiableCollection", Wrapper("c")),
    ("util/Collections$UnmodifiableMap", Wrapper("m")),
    ("util/EnumMap", Map(Storage::EnumMap)),
    ("util/HashMap", Map(Storage::HashMap)),
    ("util/HashSet", KeysOf("map")),
    ("util/Hashtable", Map(Storage::Hashtable)),
    ("util/IdentityHashMap", Map(Probed("table"))),
    ("util/ImmutableCollections$List12", Sequence(OneOrTwo)),
    ("util/ImmutableCollections$ListN", Sequence(Whole("elements"))),
    ("util/ImmutableCollections$Map1", Map(Single("k0", Some("v0")))),
    ("util/ImmutableCollections$MapN", Map(Probed("table"))),
    ("util/ImmutableCollections$Set12", Sequence(OneOrTwo)),
    ("util/ImmutableCollections$SetN", Sequence(Probed("elements"))),
    ("util/LinkedHashMap", Map(Storage::LinkedHashMap)),
    ("util/LinkedList", Sequence(Linked("size"))),
    ("util/Optional", Form::Optional),
    ("util/PriorityQueue", Sequence(Prefix("queue", "size"))),
    ("util/Properties", Form::Properties),
    ("util/RegularEnumSet", Sequence(Storage::EnumSet)),
    ("util/TreeMap", Map(Storage::TreeMap)),
    ("util/TreeSet", KeysOf("m")),
    ("util/Vector", Sequence(Prefix("elementData", "elementCount"))),
    ("util/WeakHashMap", Map(Storage::WeakHashMap)),
    ("util/concurrent/ArrayBlockingQueue", Sequence(Storage::ArrayBlockingQueue)),
    ("util/concurrent/ConcurrentHashMap", Map(Storage::ConcurrentHashMap)),
    ("util/concurrent/ConcurrentHashMap$KeySetView", KeysOf("map")),
    ("util/concurrent/ConcurrentLinkedDeque", Sequence(Queue)),
    ("util/concurrent/ConcurrentLinkedQueue", Sequence(Queue)),
    ("util/concurrent/ConcurrentSkipListMap", Map(Storage::SkipList)),
    ("util/concurrent/ConcurrentSkipListSet", KeysOf("m")),
    ("util/concurrent/CopyOnWriteArrayList", Sequence(Whole("array"))),
    ("util/concurrent/CopyOnWriteArraySet", Wrapper("al")),
    ("util/concurrent/DelayQueue", Wrapper("q")),
    ("util/concurrent/LinkedBlockingDeque", Sequence(Linked("count"))),
    ("util/concurrent/LinkedBlockingQueue", Sequence(Queue)),
    ("util/concurrent/PriorityBlockingQueue", Sequence(Prefix("queue", "size"))),
    (
        "util/concurrent/ScheduledThreadPoolExecutor$DelayedWorkQueue",
        Sequence(Prefix("queue", "size")),
    ),
    ("util/concurrent/atomic/AtomicBoolean", Form::AtomicBoolean),
    ("util/concurrent/atomic/AtomicInteger", Form::Boxed),
    ("util/concurrent/atomic/AtomicIntegerArray", Sequence(Whole("array"))),
    ("util/concurrent/atomic/AtomicLong", Form::Boxed),
    ("util/concurrent/atomic/AtomicLongArray", Sequence(Whole("array"))),
    ("util/concurrent/atomic/AtomicReference", Form::AtomicReference),
    ("util/concurrent/atomic/AtomicReferenceArray", Sequence(Whole("array"))),
    ("util/concurrent/atomic/LongAdder", Form::LongAdder),
];
