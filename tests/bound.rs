//! Klasses, fields and node classes that are bound once, against real JVMs' own accounts.
#![cfg_attr(target_os = "none", no_std, no_main)]

use core::cell::Cell;

use hotcore::config::Layout;
use hotcore::config::tables::{SPARC_8, SPARC_11};
use hotcore::define::{Graphs, LAYOUT, NodeSpec, Space};
use hotcore::heap::HeapError;
use hotcore::jvm::{Attached, Jvm, OpenError, Storage, TableInUse};
use hotcore::memory::{
    Address, Buffer, ByteOrder, Memory, MemoryError, RawMemory, Scalar, Segments, Span,
};
use hotcore::node::{Node, NodeClass};
use hotcore::oops::{
    AttachError, Backing, BasicType, Build, Encoding, Error, Field, FieldValue, Fixed, Object,
    Value, Vm,
};
use hotcore_fixtures::{SPARCV9_JDK8, SPARCV9_JDK11, Seeded, columns};

/// Counts the loads from a snapshot.
struct Counted<'a>(Segments<'a>, Cell<u32>);

impl Memory for Counted<'_> {
    type Window<'a>
        = &'a [u32]
    where
        Self: 'a;

    fn byte_order(&self) -> ByteOrder {
        self.0.byte_order()
    }

    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        self.1.update(|loads| loads + 1);
        self.0.load(at)
    }

    fn window(&self, span: Span) -> &[u32] {
        self.0.window(span)
    }
}

/// The field, read as the one Rust type that may stand for its Java type.
fn typed<'v, M: Memory>(object: &Object<'v, M>, field: &Field<'v, M>) -> Value {
    fn read<'v, T: FieldValue, M: Memory>(it: &Object<'v, M>, field: &Field<'v, M>) -> Option<T> {
        field.bind().unwrap().map(|field| it.read(&field).unwrap())
    }
    let readings = [
        read(object, field).map(Value::Boolean),
        read(object, field).map(Value::Char),
        read(object, field).map(Value::Float),
        read(object, field).map(Value::Double),
        read(object, field).map(Value::Byte),
        read(object, field).map(Value::Short),
        read(object, field).map(Value::Int),
        read(object, field).map(Value::Long),
        read(object, field).map(Value::Object),
    ];
    let value = read(object, field).unwrap();
    assert!(readings.into_iter().flatten().eq([value]));
    value
}

/// Asks of every object, and of wild addresses, both with the binding and by name.
fn assert_routes_agree(attached: &Attached<'_>, memory: &impl Memory) {
    let vm = attached.vm(memory);
    let by_name = Vm::new(memory, vm.layout(), *vm.encoding());
    let (mut nodes, mut seeded) = (0, Seeded(10));
    let mut visit = |object: Object<'_, _>, _| {
        let at = object.address();
        assert_eq!(vm.node_class(at), by_name.node_class(at), "{at}");
        nodes += usize::from(vm.node_class(at).is_ok());
        if seeded.below(16) == 0 {
            let wild = at + (1 + seeded.below(64));
            assert_eq!(vm.node_class(wild), by_name.node_class(wild), "{wild}");
        }
        Ok::<_, HeapError>(())
    };
    assert!(attached.heap().walk::<_, _, HeapError>(&vm, &mut visit).unwrap().is_nothing());
    assert!(nodes >= 128, "{nodes}");
    for wild in [0, 8, 0xdead_beef_0000, u64::MAX - 7].map(Address::new) {
        assert!(vm.node_class(wild).is_err());
    }
    for class in SPARCV9_JDK11.account().specimens() {
        if let Some(node) = class.label.strip_suffix(".class").filter(|it| it.contains("graph.")) {
            assert_eq!(vm.node_class(SPARCV9_JDK11.address_of(node)), Ok(class.at));
        }
    }
}

/// A host's stack is out of a zero base's reach.
const NATIVE: Encoding =
    if cfg!(target_os = "none") { Encoding::ZERO_BASED } else { Encoding::WIDE };

struct Own;

impl Build for Own {
    const LAYOUT: &Layout = LAYOUT;
    const ENCODING: Encoding = NATIVE;
}

fn assert_reads_a_sensor(vm: &Vm<'_, impl Backing>, at: Address) {
    let node = Node::new(vm.object(at).unwrap()).unwrap();
    assert_eq!(heapless::format!(16; "{}", node.class().short_name().unwrap()).unwrap(), "Sensor");
    let (klass, pin) = (node.object().klass(), node.object().get("pin"));
    assert_eq!((node.id(), pin), (Ok(0), Ok(Value::Int(7))));
    assert_eq!(NodeClass::of_klass(&klass), Ok(Some(node.class())));
    // A header, then `id`, `graph` and `pin`. A mirror has two pointers and its size.
    let sizes = [node.object(), klass.mirror().unwrap()].map(|it| it.size().unwrap());
    assert_eq!(sizes, if vm.header_size() == 12 { [24, 32] } else { [40, 40] });
}

hotcore::tests! {
    fn a_bound_field_has_the_value_that_the_jvm_reported() {
        for jvm in [&SPARCV9_JDK8, &SPARCV9_JDK11] {
            jvm.open(|vm, _| {
                let rows = jvm.text("objects.tsv").lines().map(columns);
                let mut checked = 0;
                for [_, label, holder, name, _, offset, value, _] in rows.filter(|it| it[0] == "field") {
                    let object = vm.object(jvm.address_of(label)).unwrap();
                    let holder = vm.find_klass(holder).unwrap().unwrap();
                    let field = holder.declared_field(name).unwrap().unwrap();
                    assert_eq!(field.bind::<Value>().unwrap().unwrap().offset(), offset.parse().unwrap());
                    match (typed(&object, &field), value.strip_prefix('@')) {
                        (read, Some(target)) => assert_eq!(read, Value::Object(jvm.address_of(target))),
                        (Value::Object(at), None) if !at.is_null() => {
                            let class = vm.object(at).unwrap().klass().name().unwrap();
                            assert!(class.is(value.strip_prefix("a ").unwrap()));
                        }
                        (read, None) => assert_eq!(heapless::format!(64; "{read}").unwrap(), value),
                    }
                    checked += 1;
                }
                assert!(checked > 0);
            });
        }
    }

    fn a_bound_field_refuses_another_class_or_type() {
        SPARCV9_JDK11.open(|vm, _| {
            let [owl, animal] = ["owl", "animal"].map(|it| vm.object(SPARCV9_JDK11.address_of(it)).unwrap());
            let span = owl.klass().bind_field::<f32>("span").unwrap();
            assert!(matches!(animal.read(&span), Err(Error::Expected(at, _)) if at == animal.address()));
            assert_eq!([owl, animal].map(|it| it.is_a(&span.holder())), [Ok(true), Ok(false)]);
            assert_eq!(owl.klass().bind_field::<i32>("span"), Err(Error::BadField("span")));
            assert_eq!(animal.klass().bind_field::<f32>("span"), Err(Error::NoField("span")));
            assert_eq!(vm.find_klass("Zoo$Unicorn"), Ok(None));

            // An interface, by either spelling, and a static with the value in the JDK's API.
            let string = owl.follow("name").unwrap();
            for name in ["java.lang.CharSequence", "java/lang/CharSequence"] {
                let text = vm.find_klass(name).unwrap().unwrap().bind().unwrap();
                assert_eq!([string, owl].map(|it| it.is_a(&text)), [Ok(true), Ok(false)]);
            }
            let version = string.klass().bind_field::<i64>("serialVersionUID").unwrap();
            assert_eq!(string.read(&version), Ok(-6849794470754667710));
        });
    }

    fn the_bound_route_to_a_node_class_agrees_with_the_names() {
        let mut storage = Storage::for_snapshot();
        let jvm = Jvm::open(SPARCV9_JDK11.snapshot, &mut storage).unwrap().mapped().unwrap();
        assert_routes_agree(jvm.attached(), jvm.memory());
    }

    fn nodes_and_strings_are_read_without_a_look_at_any_name() {
        SPARCV9_JDK11.attach(|attached, segments| {
            let memory = Counted(*segments, Cell::new(0));
            let vm = attached.vm(&memory);
            let [node, string] =
                ["graph.fib.12", "latin1"].map(|it| vm.object(SPARCV9_JDK11.address_of(it)).unwrap());
            // The shortest name that any of these would compare has 16 letters.
            let assert_few = |call: &dyn Fn()| {
                memory.1.set(0);
                call();
                assert!(memory.1.get() < 16, "{} loads", memory.1.get());
            };
            assert_few(&|| assert!(vm.node_class(node.address()).is_ok()));
            assert_few(&|| assert_eq!(Node::new(node).and_then(|it| it.id()), Ok(12)));
            assert_few(&|| assert!(string.as_string().unwrap().is_some()));
        });
    }

    fn a_const_table_opens_its_own_build_alone() {
        let mut storage = Storage::for_snapshot();
        let opened = Jvm::open_as(&SPARC_8, SPARCV9_JDK11.snapshot, &mut storage).map(drop);
        assert!(matches!(opened, Err(OpenError::Attach(AttachError::OtherBuild(_)))));
        let jvm = Jvm::open_as(&SPARC_11, SPARCV9_JDK11.snapshot, &mut storage).unwrap();
        assert!(matches!(jvm.attached().table_in_use(), TableInUse::Const(it) if it.release() == 11));
        assert_eq!(*jvm.vm().layout(), const { Layout::from_const(&SPARC_11) });
    }

    fn a_const_vm_reads_own_klasses_with_no_roots() {
        // SAFETY: only objects of the space below are read, while it is alive.
        const MEMORY: RawMemory = unsafe { RawMemory::new(ByteOrder::NATIVE) };
        // SAFETY: the same.
        const FIXED: Vm<Fixed<Own>> = unsafe { Vm::fixed() };
        let mut bytes = [0; 32 << 10];
        let mut space = Space::in_buffer(Buffer::in_place(&mut bytes), 24 << 10, NATIVE).unwrap();
        let mut graphs = Graphs::new(&mut space).unwrap();
        let class = graphs.class(NodeSpec { data: &[("pin", "I")], ..NodeSpec::new("SensorNode") });
        let graph = graphs.graph("sensors").unwrap();
        let node = graphs.add(graph, class.unwrap(), &[("pin", Value::Int(7))]).unwrap();

        assert_reads_a_sensor(&const { Vm::new(&MEMORY, LAYOUT, NATIVE) }, node);
        assert_reads_a_sensor(&FIXED, node);
        let ints = space.primitive_array_klass(BasicType::Int).unwrap();
        assert_eq!(NodeClass::of_klass(&FIXED.klass(ints).unwrap()), Ok(None));
    }

    fn the_roots_of_own_klasses_name_the_fields_of_their_mirrors() {
        for encoding in [Encoding::ZERO_BASED, Encoding::WIDE] {
            let mut bytes = [0; 16 << 10];
            let buffer = Buffer::new(Address::new(0x40_0000), ByteOrder::Big, &mut bytes);
            let space = Space::in_buffer(buffer, 12 << 10, encoding).unwrap();
            let vm = space.vm();
            let (roots, class) = (vm.roots().unwrap(), vm.find_klass("java.lang.Class").unwrap().unwrap());
            assert_eq!(
                ["klass", "array_klass", "oop_size"].map(|it| class.field(it).unwrap().unwrap().offset()),
                [roots.mirror_klass_offset, roots.mirror_array_klass_offset, roots.mirror_size_offset]
            );
        }
    }
}
