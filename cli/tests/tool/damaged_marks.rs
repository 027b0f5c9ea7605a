//! Seeded damage to what only a core has: a collector's marks, the order of loading, and handles.

#[path = "../../../tests/corruptions/damaged.rs"]
mod damaged;

use crate::cores::{kernel_core, set_filter};
use crate::unloading::redeployed;
use damaged::{Damaged, Patch};
use hotcore::heap::{HeapError, Histogram, Skipped, Tally};
use hotcore::memory::CoreFile;
use hotcore::monitor::{Attached, find_tables};
use hotcore_fixtures::Seeded;
use std::cell::RefCell;

const CASES: u32 = 300;
/// Private memory, that of files too.
const FILTER: u32 = 0x35;

/// The objects that a walk counts, and those that handles hold.
fn read(attached: &Attached<'_>, memory: &Damaged<'_>) -> (Result<(u64, Skipped), HeapError>, u64) {
    let (vm, heap, mut tallies) = (attached.vm(memory), attached.heap(), vec![Tally::EMPTY; 8192]);
    let (mut histogram, mut handles) = (Histogram::new(&mut tallies), 0);
    let _ = heap.config().unwrap().for_each_handle(&vm, |_| handles += 1);
    let skipped = heap.walk(&vm, &mut histogram);
    let objects = histogram.into_sorted().iter().map(Tally::instances).sum();
    (skipped.map(|skipped| (objects, skipped)), handles)
}

fn assert_survives(release: u32, collector: &str) {
    let small = ["-Xshare:off", "-XX:CompressedClassSpaceSize=16m", "-XX:ReservedCodeCacheSize=8m"];
    let (jvm, _folder) = redeployed(release, &[&small[..], &[collector]].concat());
    set_filter(jvm.pid(), FILTER);
    let file = std::fs::File::open(kernel_core(jvm.pid())).unwrap();
    // SAFETY: nothing else knows of this file.
    let bytes = unsafe { memmap2::Mmap::map(&file) }.unwrap();
    let core = CoreFile::parse(&bytes).unwrap();
    let (mut segments, mut text) = (Box::new(heapless::Vec::<_, 1024>::new()), String::new());
    let memory = core.memory(&mut *segments).unwrap();
    let tables = find_tables(&core, &memory, None, &mut text).unwrap();
    let attached = Attached::new(&core, tables, &memory).unwrap();

    // What is loaded to find the areas and the handles, and not the objects themselves.
    let loads = RefCell::new(Vec::new());
    let mut observed = Damaged::new(memory, &[], &bytes);
    let observer = |_, load| loads.borrow_mut().push(load);
    observed.observer = Some(&observer);
    let (vm, heap) = (attached.vm(&observed), attached.heap());
    heap.areas(&vm, |_| Ok::<_, HeapError>(())).unwrap();
    let _ = heap.config().unwrap().for_each_handle(&vm, |_| {});
    let mut loads: Vec<Patch> = loads.take();
    loads.retain(|it| it.value != 0);

    let undamaged = read(&attached, &Damaged::new(memory, &[], &bytes));
    assert!(undamaged.0.is_ok_and(|(objects, _)| objects > 8000));
    let mut random = Seeded(release.into());
    let changed = (0..CASES).filter(|_| {
        let patches = [(); 4].map(|()| {
            // The searches for the marks come first, and are few among the loads.
            let among = random.pick(&[200, 2000, loads.len()]).min(loads.len());
            let (load, other) = (random.pick(&loads[..among]), random.pick(&loads).value);
            let flipped = load.value ^ 1 << random.below(8 * load.size);
            Patch { value: random.pick(&[0, u64::MAX, flipped, other, load.at.get()]), ..load }
        });
        read(&attached, &Damaged::new(memory, &patches, &bytes)) != undamaged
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
