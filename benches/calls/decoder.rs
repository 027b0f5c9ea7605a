//! Reading the SPARC JDK 11 snapshot, through `Mapped` and through `Segments`.

use crate::rows::{Failed, Result, drain, rows, show};
use hotcore::config::RowKind;
use hotcore::frame::TruffleFrame;
use hotcore::heap::{Heap, HeapError, Histogram, Tally};
use hotcore::memory::{Address, ByteOrder, Memory, RawMemory};
use hotcore::node::{EdgeKind, Graph, Node};
use hotcore::oops::{Error, Object, Vm};
use hotcore::{println, rt};
use hotcore_fixtures::SPARCV9_JDK11 as JVM;

/// The longest string and the longest array of references in the heap.
#[derive(Clone, Copy, Default)]
struct Largest {
    string: (u32, Address),
    array: (u32, Address),
}

pub fn snapshot() -> Result {
    let tallies = rt::carve(&mut rt::take_free_memory(), 1 << 13, || Tally::EMPTY).ok_or(Failed)?;
    JVM.attach(|attached, segments| {
        let heap = attached.heap();
        let largest = largest(&attached.vm(segments), &heap)?;
        println!("input:string {}", largest.string.1.get());
        #[cfg(cpu = "v9")]
        {
            let mut runs = heapless::Vec::<_, 256>::new();
            let mapped = rt::Mapped::new(*segments, &mut runs)?;
            every_call("", &attached.vm(&mapped), &heap, largest, tallies)?;
        }
        every_call("segments:", &attached.vm(segments), &heap, largest, tallies)?;

        let (tables, word) = (attached.tables(), 7_u64);
        let own = Address::new((&raw const word).expose_provenance() as u64);
        // SAFETY: only `word` is read.
        let raw = unsafe { RawMemory::new(ByteOrder::NATIVE) };
        rows! { "";
            "(no call: what a row's arguments and result cost)" => own.get();
            "RawMemory::load" => raw.load::<u64>(own)?;
            "Tables::find, an offset" => tables.find(RowKind::Offset, "Klass::_name").ok_or(Failed)?;
            "Tables::find, the last flag" => tables.find(RowKind::Flag, "UseAdaptiveSizePolicyWithSystemGC").ok_or(Failed)?;
        }
        Ok(())
    })
}

fn largest<M: Memory>(vm: &Vm<'_, M>, heap: &Heap<'_>) -> Result<Largest> {
    let mut largest = Largest::default();
    let mut visit = |object: Object<'_, M>, _| {
        if let Some(string) = object.as_string()? {
            largest.string = largest.string.max((string.len(), object.address()));
        } else if let Some(array) = object.as_array()?.filter(|it| it.reference(0).is_ok()) {
            largest.array = largest.array.max((array.len(), object.address()));
        }
        Ok::<_, Error>(())
    };
    assert!(heap.walk::<_, _, HeapError>(vm, &mut visit)?.is_nothing());
    Ok(largest)
}

fn every_call<M: Memory>(
    reader: &str,
    vm: &Vm<'_, M>,
    heap: &Heap<'_>,
    largest: Largest,
    tallies: &mut [Tally],
) -> Result {
    objects(reader, vm)?;
    for string in [JVM.address_of("latin1"), largest.string.1] {
        strings(reader, vm.object(string)?)?;
    }
    for array in [JVM.address_of("birds"), largest.array.1] {
        arrays(reader, vm.object(array)?)?;
    }
    for node in ["graph.fib.1", "graph.fib.17"] {
        nodes(reader, vm, JVM.address_of(node))?;
    }
    for graph in ["graph.poly", "graph.sieve"] {
        graphs(reader, vm.object(JVM.address_of(graph))?)?;
    }

    let object = vm.object(JVM.address_of("frame"))?;
    let frame = TruffleFrame::of(&object)?;
    let (slots, klasses) = (frame.slots().len(), drain(vm.klasses())?);
    let walk = || {
        let mut objects = 0;
        let mut count = |_: Object<'_, M>, _| {
            objects += 1;
            Ok::<_, Error>(())
        };
        heap.walk::<_, _, HeapError>(vm, &mut count).map(|_| objects)
    };
    let objects: u32 = walk()?;
    rows! { reader;
        "TruffleFrame::of" => TruffleFrame::of(&object)?;
        "TruffleFrame::slots, all {slots}" => drain(frame.slots())?;
        "TruffleFrame::slot, the last" => frame.slot(slots as u32 - 1)?.ok_or(Failed)?;
        "Vm::find_klass" => vm.find_klass("Zoo$Owl")?.ok_or(Failed)?;
        "Vm::klasses, all {klasses}" => drain(vm.klasses())?;
        "Heap::walk, {objects} objects" => walk()?;
        "Heap::walk into a Histogram, {objects} objects" =>
            heap.walk::<_, _, HeapError>(vm, &mut Histogram::new(tallies))?;
    }
    Ok(())
}

fn objects<M: Memory>(reader: &str, vm: &Vm<'_, M>) -> Result {
    let object = |label| vm.object(JVM.address_of(label));
    let (owl, hashed, inflated) = (object("owl")?, object("hashed")?, object("inflated")?);
    let (node, mirror) = (object("graph.fib.17")?, object("mirror")?);
    let (at, klass, deep, root) = (owl.address(), owl.klass(), node.klass(), hashed.klass());
    let (symbol, field) = (klass.symbol()?, klass.field("age")?.ok_or(Failed)?);
    let statik = deep.field("TYPE")?.ok_or(Failed)?;
    let interface = vm.find_klass("org.graalvm.compiler.nodes.Invoke")?.ok_or(Failed)?;
    let (id, mate) = (deep.bind_field::<i32>("id")?, klass.bind_field::<Address>("mate")?);
    let (owls, invokes) = (klass.bind()?, interface.bind()?);
    let (references, depth) = (klass.references()?, drain(deep.supers())?);
    rows! { reader;
        "Memory::load" => vm.memory().load::<u64>(at)?;
        "Vm::hub" => vm.hub(at)?;
        "Vm::reference" => vm.reference(at + 8)?;
        "Vm::object" => vm.object(at)?;
        "Vm::klass" => vm.klass(klass.address())?;
        "Object::size" => owl.size()?;
        "Object::mark, with its identity hash" => hashed.mark()?.hash.ok_or(Failed)?;
        "Object::mark, of an inflated lock" => inflated.mark()?.hash.ok_or(Failed)?;
        "Object::get, its class's own field" => owl.get("hoots")?;
        "Object::get, a field two classes up" => owl.get("age")?;
        "Object::get, a field at the top of {depth} classes" => node.get("id")?;
        "Object::read, that field bound" => node.read(&id)?;
        "Object::read, a bound reference" => owl.read(&mate)?;
        "Object::is_a, a bound class" => owl.is_a(&owls)?;
        "Object::is_a, a bound interface" => node.is_a(&invokes)?;
        "Object::follow" => owl.follow("mate")?;
        "Object::value_of" => owl.value_of(&field)?;
        "Object::mirrored" => mirror.mirrored()?.ok_or(Failed)?;
        "Object::as_string, of another object" => owl.as_string()?;
        "Object::unboxed, of another object" => owl.unboxed()?;
        "Field::static_value" => statik.static_value()?;
        "Symbol::is" => symbol.is("Zoo$Owl")?;
        "Klass::name, printed, 7 letters" => show(klass.name()?)?;
        "Klass::name, printed, 50 letters" => show(deep.name()?)?;
        "Klass::shape" => klass.shape()?;
        "Klass::superclass" => klass.superclass()?;
        "Klass::supers, all {depth}" => drain(deep.supers())?;
        "Klass::is_subtype_of, a class 3 up" => klass.is_subtype_of(&root)?;
        "Klass::is_subtype_of, the top of {depth} classes" => deep.is_subtype_of(&root)?;
        "Klass::is_subtype_of, an interface" => deep.is_subtype_of(&interface)?;
        "Klass::is_subtype_of, which it is not" => deep.is_subtype_of(&klass)?;
        "Klass::fields, both" => drain(klass.fields()?)?;
        "Klass::mirror" => klass.mirror()?;
        "Klass::references" => klass.references()?;
        "References::for_each, 3 references" => references.for_each(vm, at, |it| _ = core::hint::black_box(it))?;
    }
    Ok(())
}

fn strings<M: Memory>(reader: &str, object: Object<'_, M>) -> Result {
    let string = object.expect_string()?;
    let units = string.len();
    rows! { reader;
        "Object::as_string, {units} units" => object.as_string()?.ok_or(Failed)?;
        "JavaString::units, all {units}" => string.units().fold(0, u16::wrapping_add);
        "JavaString::is, of {units} units and other text" => string.is("Hedwig cafe");
        "JavaString, printed, {units} units" => show(string)?;
    }
    Ok(())
}

fn arrays<M: Memory>(reader: &str, object: Object<'_, M>) -> Result {
    let (array, references) = (object.as_array()?.ok_or(Failed)?, object.klass().references()?);
    let (length, vm, at) = (array.len(), object.vm(), object.address());
    rows! { reader;
        "Object::as_array, {length} elements" => object.as_array()?.ok_or(Failed)?;
        "Object::size, {length} elements" => object.size()?;
        "Array::get, the last of {length}" => array.get(length - 1)?;
        "Array::reference, all {length}" => drain((0..length).map(|index| array.reference(index)))?;
        "References::for_each, {length} elements" => references.for_each(vm, at, |it| _ = core::hint::black_box(it))?;
    }
    Ok(())
}

fn nodes<M: Memory>(reader: &str, vm: &Vm<'_, M>, at: Address) -> Result {
    let object = vm.object(at)?;
    let node = Node::new(object)?;
    let (name, member) = (node.class().short_name()?, node.class().data()?.next().ok_or(Failed)??);
    rows! { reader;
        "Vm::node_class, {name}" => vm.node_class(at)?;
        "Node::new, {name}" => Node::new(object)?;
        "Node::id, {name}" => node.id()?;
        "Node::edges, every input of {name}" => drain(node.edges(EdgeKind::Input)?)?;
        "Node::edges, every successor of {name}" => drain(node.edges(EdgeKind::Successor)?)?;
        "NodeClass::data, all of {name}" => drain(node.class().data()?)?;
        "Node::data, the first of {name}" => node.data(&member)?;
        "NodeClass::short_name, printed, {name}" => show(node.class().short_name()?)?;
    }
    Ok(())
}

fn graphs<M: Memory>(reader: &str, object: Object<'_, M>) -> Result {
    let graph = Graph::new(object)?;
    let (nodes, method) = (drain(graph.nodes()?)?, graph.method()?.ok_or(Failed)?);
    rows! { reader;
        "Graph::new, {nodes} nodes" => Graph::new(object)?;
        "Graph::nodes, all {nodes}" => drain(graph.nodes()?)?;
        "Graph::name, {nodes} nodes" => graph.name()?;
        "Graph::method, {nodes} nodes" => graph.method()?;
        "Method::name, signature and holder, {nodes} nodes" => (method.name()?, method.signature()?, method.holder()?);
    }
    Ok(())
}
