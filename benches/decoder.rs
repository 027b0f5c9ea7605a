//! Counts the instructions in finding a node's class, and in a histogram's walk.
#![no_std]
#![no_main]

use core::hint::black_box;
use hotcore::define::{DefineError, Graphs, LAYOUT, NodeSpec, Space};
use hotcore::heap::{HeapError, Histogram, Tally};
use hotcore::memory::{Address, Buffer, ByteOrder, Memory, RawMemory};
use hotcore::monitor::Attached;
use hotcore::oops::{Encoding, Vm};
use hotcore::{println, rt};
use hotcore_fixtures::{SPARCV9_JDK8, SPARCV9_JDK11};

// SAFETY: only the node that `node_classes` defines is read, while its space is alive.
const MEMORY: RawMemory = unsafe { RawMemory::new(ByteOrder::NATIVE) };
const VM: Vm<RawMemory> = Vm::new(&MEMORY, LAYOUT, Encoding::ZERO_BASED);

/// As many as the monitor firmware has.
const TALLIES: usize = 1 << 17;
/// The instructions of `empty`: `retl` and its delay slot.
const RETURN: u64 = 2;

type Lookup = unsafe extern "C" fn(Address) -> Address;

unsafe extern "C" {
    fn c_node_class(node: Address) -> Address;
}

extern "C" fn empty(node: Address) -> Address {
    node
}

unsafe extern "C" fn unchecked(node: Address) -> Address {
    // SAFETY: the caller passes a node.
    unsafe { VM.node_class_unchecked(node) }
}

extern "C" fn checked(node: Address) -> Address {
    VM.node_class(node).unwrap_or_default()
}

#[inline(never)]
fn call(lookup: Lookup, node: Address) -> (Address, u64) {
    // SAFETY: every caller passes a node.
    let count = || rt::count_instructions(|| unsafe { black_box(lookup)(node) });
    // The first call takes any window trap and TLB miss.
    count();
    count()
}

fn node_classes() -> Result<(), DefineError> {
    let mut bytes = [0; 32 << 10];
    let mut space = Space::in_buffer(Buffer::in_place(&mut bytes), 24 << 10, *VM.encoding())?;
    let mut graphs = Graphs::new(&mut space)?;
    let (klass, graph) = (graphs.class(NodeSpec::new("StartNode"))?, graphs.graph("bench")?);
    let node = graphs.add(graph, klass, &[])?;
    let overhead = call(empty, node).1 - RETURN;
    let lookups: [(_, Lookup); 3] =
        [("unchecked", unchecked), ("checked", checked), ("c", c_node_class)];
    for (name, lookup) in lookups {
        let (class, instructions) = call(lookup, node);
        assert_eq!(class, space.vm().node_class(node)?);
        println!("{name} {}", instructions - overhead);
    }
    Ok(())
}

/// The same on a real JVM, where nothing is known at compile time.
#[cfg(cpu = "v9")]
fn jvm_node_class() {
    use hotcore::{config::Arch, oops::Binding};

    extern "C" fn lookup(vm: &Vm<'_, rt::Mapped<'_>>, node: Address) -> Address {
        vm.node_class(node).unwrap_or_default()
    }
    extern "C" fn nothing(_: &Vm<'_, rt::Mapped<'_>>, node: Address) -> Address {
        node
    }
    let jvm = &SPARCV9_JDK11;
    jvm.attach(|attached, segments| {
        let mut runs = heapless::Vec::<_, 256>::new();
        let mapped = rt::Mapped::new(*segments, &mut runs).expect("few segments");
        let binding = Binding::new(Arch::Sparc, attached.tables(), &mapped).expect("a JVM");
        let (vm, node) = (binding.vm(&mapped), jvm.address_of("graph.fib.12"));
        let [(class, instructions), (_, overhead)] = [lookup, nothing].map(|function| {
            let count = || rt::count_instructions(|| black_box(function)(&vm, node));
            count();
            count()
        });
        assert_eq!(class, jvm.address_of("graph.fib.12.class"));
        println!("jvm {}", instructions - overhead + RETURN);
    });
}

fn histo(jvm: &hotcore_fixtures::Vm, tallies: &mut [Tally]) {
    jvm.attach(|attached, segments| {
        count_walk(jvm, "segments", attached, segments, tallies);
        #[cfg(cpu = "v9")]
        {
            let mut runs = heapless::Vec::<_, 256>::new();
            let mapped = rt::Mapped::new(*segments, &mut runs).expect("few segments");
            count_walk(jvm, "mapped", attached, &mapped, tallies);
        }
    });
}

fn count_walk(
    jvm: &hotcore_fixtures::Vm,
    reader: &str,
    attached: &Attached<'_>,
    memory: &impl Memory,
    tallies: &mut [Tally],
) {
    let (vm, mut histogram) = (&attached.vm(memory), Histogram::new(tallies));
    let (walked, instructions) =
        rt::count_instructions(|| attached.heap().walk::<_, _, HeapError>(vm, &mut histogram));
    assert!(walked.is_ok_and(|skipped| skipped.is_nothing()));
    let rows = histogram.into_sorted();
    let [objects, bytes] =
        [Tally::instances, Tally::bytes].map(|of| rows.iter().map(of).sum::<u64>());
    let totals = jvm.text("histogram.txt").split_whitespace().rev().take(2);
    assert!(totals.map(|total| total.parse().ok()).eq([Some(bytes), Some(objects)]));
    println!("{}-{reader} {}", jvm.name, instructions as f64 / objects as f64);
}

hotcore::entry!(main);

fn main() -> u8 {
    node_classes().expect("room for one node");
    #[cfg(cpu = "v9")]
    jvm_node_class();
    let tallies = rt::carve(&mut rt::take_free_memory(), TALLIES, || Tally::EMPTY).expect("RAM");
    histo(&SPARCV9_JDK8, tallies);
    histo(&SPARCV9_JDK11, tallies);
    0
}
