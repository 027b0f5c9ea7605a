//! Seeded damage to what only a core has: a collector's marks and pages, the order of loading, and handles.

#[path = "../../../tests/corruptions/damaged.rs"]
mod damaged;

use crate::cores::{kernel_core, set_filter};
use crate::unloading::redeployed;
use crate::zgc::moved;
use damaged::{Damaged, Patch};
use hotcore::heap::{HeapError, Histogram, Skipped, Tally};
use hotcore::memory::{Address, CoreFile, Segments};
use hotcore::monitor::{Attached, find_tables};
use hotcore_fixtures::Seeded;
use nix::unistd::Pid;
use std::cell::RefCell;

const CASES: u32 = 300;
/// Each of these binds the VM again.
const ZGC_CASES: u32 = 60;
/// Private memory, that of files too, and the shared memory that ZGC's heap is in.
const FILTER: u32 = 0x37;

/// The objects that a walk counts, and a digest of those that handles hold.
fn read(attached: &Attached<'_>, memory: &Damaged<'_>) -> (Result<(u64, Skipped), HeapError>, u64) {
    let (vm, heap, mut tallies) = (attached.vm(memory), attached.heap(), vec![Tally::EMPTY; 8192]);
    let (mut histogram, mut handles) = (Histogram::new(&mut tallies), 0);
    let _ = heap.config().unwrap().for_each_handle(&vm, |object| handles ^= object.get());
    let skipped = heap.walk(&vm, &mut histogram);
    let objects = histogram.into_sorted().iter().map(Tally::instances).sum();
    (skipped.map(|skipped| (objects, skipped)), handles)
}

fn assert_survives(release: u32, collector: &str) {
    let small = ["-Xshare:off", "-XX:CompressedClassSpaceSize=16m", "-XX:ReservedCodeCacheSize=8m"];
    let (jvm, _folder) = redeployed(release, &[&small[..], &[collector]].concat());
    with_core(jvm.pid(), |attached, memory, bytes| damage_marks(release, attached, memory, bytes));
}

/// Ends a JVM, and does `work` on its core.
fn with_core(jvm: Pid, work: impl FnOnce(&Attached<'_>, Segments<'_>, &[u8])) {
    set_filter(jvm, FILTER);
    let file = std::fs::File::open(kernel_core(jvm)).unwrap();
    // SAFETY: nothing else knows of this file.
    let bytes = unsafe { memmap2::Mmap::map(&file) }.unwrap();
    let core = CoreFile::parse(&bytes).unwrap();
    let (mut segments, mut text) = (Box::new(heapless::Vec::<_, 1024>::new()), String::new());
    let memory = core.memory(&mut *segments).unwrap();
    let tables = find_tables(&core, &memory, None, &mut text).unwrap();
    work(&Attached::new(&core, tables, &memory).unwrap(), memory, &bytes);
}

/// One of `loads`, with another value.
fn patch(random: &mut Seeded, loads: &[Patch], all: &[Patch]) -> Patch {
    let (load, other) = (random.pick(loads), random.pick(all).value);
    let flipped = load.value ^ 1 << random.below(8 * load.size);
    Patch { value: random.pick(&[0, u64::MAX, flipped, other, load.at.get()]), ..load }
}

fn damage_marks(release: u32, attached: &Attached<'_>, memory: Segments<'_>, bytes: &[u8]) {
    // What is loaded to find the areas and the handles, and not the objects themselves.
    let loads = RefCell::new(Vec::new());
    let mut observed = Damaged::new(memory, &[], bytes);
    let observer = |_, load| loads.borrow_mut().push(load);
    observed.observer = Some(&observer);
    let (vm, heap) = (attached.vm(&observed), attached.heap());
    heap.areas(&vm, |_| Ok::<_, HeapError>(())).unwrap();
    let _ = heap.config().unwrap().for_each_handle(&vm, |_| {});
    let mut loads: Vec<Patch> = loads.take();
    loads.retain(|it| it.value != 0);

    let undamaged = read(attached, &Damaged::new(memory, &[], bytes));
    assert!(undamaged.0.is_ok_and(|(objects, _)| objects > 8000));
    let mut random = Seeded(release.into());
    let changed = (0..CASES).filter(|_| {
        let patches = [(); 4].map(|()| {
            // The searches for the marks come first, and are few among the loads.
            let among = random.pick(&[200, 2000, loads.len()]).min(loads.len());
            patch(&mut random, &loads[..among], &loads)
        });
        read(attached, &Damaged::new(memory, &patches, bytes)) != undamaged
    });
    let changed = changed.count() as u32;
    assert!(changed > CASES / 10, "{changed} cases changed the outcome");
}

#[test]
fn g1_with_two_bitmaps_and_with_one() {
    assert_survives(11, "-XX:+UseG1GC");
    assert_survives(21, "-XX:+UseG1GC");
}

#[test]
fn shenandoah_with_marks_and_without() {
    assert_survives(21, "-XX:+UseShenandoahGC");
    assert_survives(25, "-XX:+UseShenandoahGC");
}

/// Binds a ZGC anew, and does `work` on it. Returns the sum of the addresses that its threads lead to.
fn read_zgc<T>(
    attached: &Attached<'_>,
    memory: &Damaged<'_>,
    work: impl FnOnce(&Attached<'_>) -> T,
) -> Option<(T, u64)> {
    let attached = Attached::to(attached.binding().arch(), *attached.tables(), memory).ok()?;
    let (vm, mut sum) = (attached.vm(memory), 0_u64);
    let _ = attached.heap().config()?.for_each_thread(&vm, |thread| {
        let held = thread.held_references()?.relocated(thread.object()?.address(), None)?;
        sum = sum.wrapping_add(held.get());
        Ok(())
    });
    Some((work(&attached), sum))
}

fn damage_zgc(attached: &Attached<'_>, memory: Segments<'_>, bytes: &[u8]) {
    // Binding reads classes too, which other tests damage. So its loads count only from the heap's record on.
    let (loads, heap) =
        (RefCell::new(Vec::new()), attached.heap().config().unwrap().collected_heap());
    let mut observed = Damaged::new(memory, &[], bytes);
    let observer = |_, load: Patch| loads.borrow_mut().extend((load.value != 0).then_some(load));
    observed.observer = Some(&observer);
    read_zgc(attached, &observed, |attached| {
        loads.borrow_mut().retain(|it| it.at.get().wrapping_sub(heap) < 16 << 10);
        let vm = attached.vm(&observed);
        attached.heap().config().unwrap().for_each_used(&vm, |_| {}).unwrap();
        vm.for_each_forwarding_span(Address::NULL, |_| {}).unwrap();
    });
    let mut loads = loads.take();
    loads.sort_unstable_by_key(|it| it.at);
    loads.dedup_by_key(|it| it.at);

    let read = |patches: &[Patch]| {
        let memory = Damaged::new(memory, patches, bytes);
        read_zgc(attached, &memory, |attached| read(attached, &memory))
    };
    let (undamaged, mut random) = (read(&[]), Seeded(attached.binding().release().into()));
    assert!(undamaged.is_some_and(|((walked, _), _)| walked.is_ok_and(|it| it.1.is_nothing())));
    let damage = |_: &u32| read(&[(); 4].map(|()| patch(&mut random, &loads, &loads))) != undamaged;
    let changed = (0..ZGC_CASES).filter(damage).count() as u32;
    assert!(changed > ZGC_CASES / 10, "{changed} cases changed the outcome");
}

#[test]
fn zgc_with_generations_and_without() {
    for release in [17, 25] {
        let (jvm, _folder) = moved(release, &[]);
        with_core(jvm.pid(), damage_zgc);
    }
}
