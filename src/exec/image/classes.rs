//! The classes that every reader of an image needs, with their fields. Each name is looked up once.

use super::bytes::{Bytes, compress};
use super::error::{Result, VerifyError, require};
use super::file::Image;
use super::name::Name;
use super::numbers::numbers;
use crate::memory::{Address, Memory, MemoryError};
use crate::oops::{self, BasicType, Coder, Klass};

/// Declares a struct with a class's compressed klass and the offsets of its fields.
macro_rules! bound_classes {
    ($($class:ident { $($field:ident: $type:ident = $name:literal,)* })*) => {$(
        /// All zeros if the image lacks the class, and then no object is of it.
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $class {
            pub klass: u32,
            $(pub $field: u64,)*
        }

        numbers!($class { klass: u32, $($field: u64),* });

        impl $class {
            fn bind(klass: &Klass<'_, Image<'_>>) -> Result<Self> {
                // A class with no instances has no fields, and is there for an empty array.
                if klass.fields()?.next().is_none() {
                    return Ok(Self::default());
                }
                Ok(Self {
                    klass: compress(klass.address()),
                    $($field: klass.bind_field::<$type>($name)?.offset(),)*
                })
            }
        }
    )*};
}

bound_classes! {
    ProgramClass {
        methods: Address = "methods",
        selectors: Address = "selectors",
        exceptions: Address = "exceptions",
        message: Address = "message",
    }
    MethodClass {
        index: i32 = "index",
        name: Address = "name",
        descriptor: Address = "descriptor",
        parameters: Address = "parameters",
        result: i8 = "result",
        slots: Address = "slots",
        graph: Address = "graph",
        is_entry: bool = "isEntry",
        printer: Address = "printer",
    }
    SelectorClass {
        index: i32 = "index",
        receivers: Address = "receivers",
        targets: Address = "targets",
    }
    PositionClass {
        frame: Address = "frame",
        caller: Address = "caller",
        is_hidden: bool = "isHidden",
    }
    GraphClass {
        nodes: Address = "nodes",
        size: i32 = "nodesSize",
    }
    NodeListClass {
        nodes: Address = "nodes",
        size: i32 = "size",
    }
    StringClass {
        value: Address = "value",
        coder: i8 = "coder",
    }
    ThrowableClass {
        message: Address = "detailMessage",
        cause: Address = "cause",
        backtrace: Address = "backtrace",
    }
}

/// `java.lang.ref.Reference`, with the offsets of its fields.
#[derive(Clone, Copy, Debug)]
pub struct ReferenceClass {
    pub klass: Address,
    pub referent: u64,
    /// Absent if the program has no queues.
    pub discovered: Option<u64>,
}

numbers!(ReferenceClass { klass: Address, referent: u64, discovered: Option<u64> });
numbers!(Option<ReferenceClass>);

impl ReferenceClass {
    fn bind(klass: &Klass<'_, Image<'_>>) -> Result<Option<Self>> {
        let discovered = optional_reference(klass, "discovered")?;
        let referent = optional_reference(klass, "referent")?;
        Ok(referent.map(|referent| Self { klass: klass.address(), referent, discovered }))
    }
}

/// The offset of a field that holds a reference, if the class has the field.
fn optional_reference(klass: &Klass<'_, Image<'_>>, name: &'static str) -> Result<Option<u64>> {
    match klass.bind_field::<Address>(name) {
        Err(oops::Error::NoField(_)) => Ok(None),
        field => Ok(Some(field?.offset())),
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Classes {
    pub program: ProgramClass,
    pub method: MethodClass,
    pub selector: SelectorClass,
    pub position: PositionClass,
    pub graph: GraphClass,
    pub node_list: NodeListClass,
    pub string: StringClass,
    pub throwable: ThrowableClass,
    /// Absent if no code uses a referent.
    pub reference: Option<ReferenceClass>,
    pub soft_reference: Option<Address>,
    /// The offset of `Program.reporter`, which format 1 lacks.
    pub reporter: Option<u64>,
    /// The offset of `Node.id`.
    pub node_id: u64,
    // Compressed klasses.
    pub byte_array: u32,
    pub int_array: u32,
    pub cloneable: u32,
}

numbers!(Classes {
    program: ProgramClass,
    method: MethodClass,
    selector: SelectorClass,
    position: PositionClass,
    graph: GraphClass,
    node_list: NodeListClass,
    string: StringClass,
    throwable: ThrowableClass,
    reference: Option<ReferenceClass>,
    soft_reference: Option<Address>,
    reporter: Option<u64>,
    node_id: u64,
    byte_array: u32,
    int_array: u32,
    cloneable: u32,
});

impl Classes {
    pub fn bind(image: &Image<'_>) -> Result<Self> {
        let (vm, bytes, mut all) = (image.vm(), Bytes(image.bytes()), Self::default());
        for klass in vm.klasses() {
            let klass = &klass?;
            let name = klass.symbol()?.body();
            match bytes.slice(name.start, name.len())? {
                b"hotcore/Program" => {
                    all.program = ProgramClass::bind(klass)?;
                    all.reporter = optional_reference(klass, "reporter")?;
                }
                b"hotcore/Method" => all.method = MethodClass::bind(klass)?,
                b"hotcore/Selector" => all.selector = SelectorClass::bind(klass)?,
                b"hotcore/Position" => all.position = PositionClass::bind(klass)?,
                b"org/graalvm/compiler/graph/Graph" => all.graph = GraphClass::bind(klass)?,
                b"org/graalvm/compiler/graph/Node" => {
                    all.node_id = klass.bind_field::<i32>("id")?.offset()
                }
                b"org/graalvm/compiler/graph/NodeList" => {
                    all.node_list = NodeListClass::bind(klass)?
                }
                b"java/lang/String" => all.string = StringClass::bind(klass)?,
                b"java/lang/Throwable" => all.throwable = ThrowableClass::bind(klass)?,
                b"java/lang/ref/Reference" => all.reference = ReferenceClass::bind(klass)?,
                b"java/lang/ref/SoftReference" => all.soft_reference = Some(klass.address()),
                b"java/lang/Cloneable" => all.cloneable = compress(klass.address()),
                b"[B" => all.byte_array = compress(klass.address()),
                b"[I" => all.int_array = compress(klass.address()),
                _ => {}
            }
        }
        let needed =
            [all.string.klass, all.throwable.klass, all.cloneable, all.byte_array, all.int_array];
        let rule = "every image has String, Throwable, byte[] and int[]";
        require(!needed.contains(&0), image.contents().program, rule).map(|()| all)
    }
}

/// Refuses an object that is not of this compressed klass.
pub fn require_klass(bytes: Bytes<'_>, object: Address, klass: u32) -> Result<()> {
    match bytes.klass(object)? == klass && klass != 0 {
        true => Ok(()),
        false => Err(VerifyError::Invalid(object, "a description is of its field's class")),
    }
}

impl StringClass {
    /// The text of the string at `at` in an image.
    pub fn text<'a>(
        &self,
        bytes: Bytes<'a>,
        at: Address,
    ) -> core::result::Result<Name<'a>, oops::Error> {
        self.text_by(bytes, at, |field| bytes.reference(field))
    }

    /// The same in any memory, where `follow` reads a field that holds a reference.
    #[inline]
    pub fn text_by<'a>(
        &self,
        bytes: Bytes<'a>,
        at: Address,
        follow: impl FnOnce(Address) -> core::result::Result<Address, MemoryError>,
    ) -> core::result::Result<Name<'a>, oops::Error> {
        if bytes.klass(at)? != self.klass {
            return Err(oops::Error::Expected(at, &"a string"));
        }
        let coder = Coder::from_field(bytes.load(at + self.coder)?);
        let value = bytes.elements::<1>(follow(at + self.value)?, BasicType::Byte)?;
        Ok(Name::new(value.as_flattened(), coder))
    }
}
