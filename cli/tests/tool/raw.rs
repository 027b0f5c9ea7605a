//! A real snapshot at its original addresses, read through plain pointers.

use hotcore::config::{Arch, ConstTable, Layout};
use hotcore::heap::{Heap, Tally};
use hotcore::memory::{ByteOrder, RawMemory, Segments};
use hotcore::monitor::{Attached, Command, Monitor};
use hotcore::oops::{Backing, Build, Encoding, Vm};
use hotcore_fixtures::{SPARCV9_JDK11, assert_same_histogram};
use nix::sys::mman::{MapFlags, ProtFlags, mmap_anonymous};
use std::collections::BTreeSet;
use std::num::NonZero;

/// A multiple of any host's page size.
const BLOCK: usize = 64 << 10;

fn map_in_place(memory: &Segments<'_>) {
    let mut mapped = BTreeSet::new();
    for segment in memory.as_slice() {
        let (start, bytes) = (segment.span().start.get() as usize, segment.bytes());
        let blocks = start / BLOCK..(start + bytes.len()).div_ceil(BLOCK);
        for at in blocks.filter(|&block| mapped.insert(block)).map(|block| block * BLOCK) {
            let access = ProtFlags::PROT_READ | ProtFlags::PROT_WRITE;
            let flags = MapFlags::MAP_PRIVATE | MapFlags::MAP_FIXED_NOREPLACE;
            // SAFETY: the call fails rather than replace any memory of this process.
            let block = unsafe {
                mmap_anonymous(NonZero::new(at), NonZero::new(BLOCK).unwrap(), access, flags)
            };
            assert_eq!(block.unwrap().as_ptr().expose_provenance(), at);
        }
        let place = std::ptr::with_exposed_provenance_mut::<u8>(start);
        // SAFETY: each block of the segment was mapped above, and nothing else uses it.
        unsafe { place.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }
}

#[test]
fn a_snapshot_decodes_through_raw_pointers() {
    SPARCV9_JDK11.attach(|attached, segments| {
        map_in_place(segments);
        // SAFETY: the snapshot is mapped for good, and the commands follow only its real objects.
        let memory = unsafe { RawMemory::new(ByteOrder::Big) };
        let attached = Attached::to(Arch::Sparc, *attached.tables(), &memory).unwrap();
        assert_reads_the_zoo(attached.vm(&memory), attached.heap());

        // The same with the const table's offsets compiled in.
        let fixed = attached.binding().fixed::<Sparc<11>>(&memory).expect("that build");
        assert_reads_the_zoo(fixed, attached.heap());
        assert!(attached.binding().fixed::<Sparc<8>>(&memory).is_none());
    });
}

struct Sparc<const RELEASE: u32>;

impl<const RELEASE: u32> Build for Sparc<RELEASE> {
    const LAYOUT: &Layout = &Layout::from_const(&ConstTable::of(Arch::Sparc, RELEASE));
    const ENCODING: Encoding = Encoding::ZERO_BASED;
    const BYTE_ORDER: ByteOrder = ByteOrder::Big;
}

fn assert_reads_the_zoo(vm: Vm<'_, impl Backing>, heap: Heap<'_>) {
    let mut tallies = vec![Tally::EMPTY; 2048];
    let mut monitor = Monitor::new(vm, heap, &mut tallies);
    let (mut histogram, mut notes) = (String::new(), String::new());
    monitor.run(&Command::Histo, &mut histogram, &mut notes).unwrap();
    assert_same_histogram(SPARCV9_JDK11.text("histogram.txt"), &histogram);
    SPARCV9_JDK11.account().assert_reproduced(|specimen, out| {
        for command in specimen.commands() {
            monitor.run(&command, out, &mut notes).unwrap();
        }
    });
    assert_eq!(notes, "");
}
