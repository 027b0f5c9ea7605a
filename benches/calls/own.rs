//! What a firmware makes itself: frames, klasses and objects, and calls of Java.

use crate::rows::{Failed, Result, Sink, rows};
use hotcore::define::{ClassSpec, Copier, Forward, Graphs, NodeSpec, Reach, Space};
use hotcore::exec::{self, Console, Image, Limits, Machine};
use hotcore::frame::{Descriptor, FrameSlotKind, Slot, SlotValue, Stack};
use hotcore::memory::Buffer;
use hotcore::oops::{BasicType, Encoding, Value};

const TEXT: &str = concat!(
    "A string of a hundred letters, which is long enough ",
    "to show what each of them adds to the whole cost",
);

/// `benches/frames.rs` has the typed gets and sets.
pub fn frames() -> Result {
    let mut cells = heapless::Vec::<_, 256>::new();
    let mut stack = Stack::new(&mut cells);
    for slots in [2, 64] {
        let mut descriptor = Descriptor::<usize, 64>::new();
        (0..slots).try_for_each(|id| descriptor.add(id, FrameSlotKind::Int).map(drop))?;
        let (last, arguments) = (Slot::new(slots - 1), [SlotValue::Int(1); 2]);
        stack.push(&descriptor, &arguments)?;
        rows! { "";
            "Descriptor::find, the last of {slots}" => descriptor.find(&last.index()).ok_or(Failed)?;
            "Stack::push and pop, {slots} slots" => (stack.push(&descriptor, &arguments)?.len(), stack.pop()?);
            "Stack::top and Frame::value, {slots} slots" => stack.top()?.value(last)?;
            "Stack::roots, {slots} slots" => stack.roots().count();
        }
        stack.pop()?;
    }
    Ok(())
}

pub fn define() -> Result {
    let mut bytes = [0; 128 << 10];
    let mut space = Space::in_buffer(Buffer::in_place(&mut bytes), 64 << 10, Encoding::ZERO_BASED)?;
    let fields = &[("x", "I"), ("y", "I")];
    let point = space.class(ClassSpec { fields, ..ClassSpec::new("Point") })?;
    let (ints, one) = (space.primitive_array_klass(BasicType::Int)?, Value::Int(1));
    let (object, array) = (space.instance(point, &[])?, space.array(ints, 4)?);
    let slot = space.slot(point, "y")?;
    rows! { "";
        "Space::instance" => space.instance(point, &[])?;
        "Space::instance, with 2 fields by name" => space.instance(point, &[("x", one), ("y", one)])?;
        "Space::array, 4 ints" => space.array(ints, 4)?;
        "Space::array, 1000 ints" => space.array(ints, 1000)?;
        "Space::string, 5 letters" => space.string(&TEXT[..5])?;
        "Space::string, 100 letters" => space.string(TEXT)?;
        "Space::set" => space.set(object, "y", one)?;
        "Space::set_slot" => space.set_slot(object, slot, one)?;
        "Space::set_element" => space.set_element(array, 3, one)?;
    }
    let mut other = [0; 32 << 10];
    let mut copies = Space::in_buffer(Buffer::in_place(&mut other), 8 << 10, Encoding::WIDE)?;
    for length in [4, 1000] {
        let original = space.array(ints, length)?;
        let (vm, all) = (space.vm(), |_: Reach<'_, Buffer<'_>>| Ok(true));
        rows! { "";
            "Copier::copy, {length} ints" => Copier::new(&mut copies, &mut [Forward::EMPTY; 16], &mut [original; 4], all).copy(vm.object(original)?)?;
        }
    }
    let mut graphs = Graphs::new(&mut space)?;
    let add = graphs.class(NodeSpec { inputs: &["x", "y"], ..NodeSpec::new("AddNode") })?;
    let graph = graphs.graph("sums")?;
    let input = Value::Object(graphs.add(graph, add, &[])?);
    rows! { "";
        "Graphs::add, with 2 inputs" => graphs.add(graph, add, &[("x", input), ("y", input)])?;
    }
    Ok(())
}

pub fn exec() -> Result {
    let image = Image::parse(hotcore::include_image!("../../examples/java/primes.img"))?;
    let limits = Limits { heap_bytes: 64 << 10, stack_bytes: 4 << 10, ..Limits::default() };
    let mut words = [0; 64 << 10];
    let mut machine = Machine::load(image, limits, &[], &mut words)?;
    let gaps = machine.entry("Primes.gaps").ok_or(Failed)?;
    let console = &mut Console { out: &mut Sink, err: &mut Sink };
    let [none, many] = [0, 1000].map(exec::Value::Int);
    rows! { "";
        "Machine::entry" => machine.entry("Primes.gaps").ok_or(Failed)?;
        "Machine::call, the primes below 0" => machine.call(gaps, &[none, none], console)?;
        "Machine::call, the primes below 1000" => machine.call(gaps, &[many, none], console)?;
        "Machine::new_string, 5 letters" => machine.new_string(&TEXT[..5])?;
        "Machine::new_string, 100 letters" => machine.new_string(TEXT)?;
    }
    Ok(())
}
