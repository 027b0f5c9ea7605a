//! The mapped reader, against the segment reader.

use hotcore::memory::{Address, ByteOrder, Memory, MemoryError, Segment, Segments, Span};
use hotcore::rt::{MapError, Mapped};
use hotcore_fixtures::{PageAligned, Seeded};

const PAGE: u64 = 8192;
const PAGES: usize = 128;

/// More pages than the TLB has slots. One word in eight is all ones, like a skipped load.
static RAM: PageAligned<[u8; PAGES * PAGE as usize]> = {
    let (mut bytes, mut index) = ([0xff; PAGES * PAGE as usize], 0);
    while index < bytes.len() {
        bytes[index] = (index.wrapping_mul(0x9e37_79b9) >> 20) as u8;
        index += if index % 64 == 54 { 10 } else { 3 };
    }
    PageAligned(bytes)
};

fn segments() -> [Segment<'static>; 8] {
    let part = |at: u64, from: u64, bytes: u64| {
        Segment::new(Address::new(at), &RAM.0[from as usize..][..bytes as usize])
    };
    [
        // Where the firmware has nothing, and where it has its own stack and code.
        part(0, 0, PAGE),
        part(0x40_0000, PAGE, 2 * PAGE),
        part(0x7_bf00_0000, 3 * PAGE, 100 * PAGE),
        // From a machine with 4 KB pages: half a page at each end.
        part(0x40_0000_1000, 103 * PAGE + 4096, 3 * PAGE),
        // Bytes that do not start on a page of RAM.
        part(0x50_0000_0000, 107 * PAGE + 8, 2 * PAGE),
        Segment::cut_off(Address::new(0x60_0000_0000), &RAM.0[..PAGE as usize + 6], 4 * PAGE),
        // Where Linux on amd64 puts libraries, in an UltraSPARC II's hole; and where Solaris does.
        part(0x7f12_3456_0000, 110 * PAGE, 2 * PAGE),
        part(0xffff_ffff_7e00_0000, 112 * PAGE, 2 * PAGE),
    ]
}

/// Near a segment or one of its ends, or anywhere at all.
fn wild_address(seeded: &mut Seeded, segments: &[Segment<'_>]) -> Address {
    let span = seeded.pick(segments).span();
    let at = match seeded.below(8) {
        0 => Address::new(seeded.bits() >> seeded.below(64)),
        1 | 2 => seeded.pick(&[span.start, span.end]) + seeded.below(64).wrapping_sub(32),
        _ => span.start + seeded.below(span.len() + 2 * PAGE).wrapping_sub(PAGE),
    };
    Address::new(at.get() & seeded.pick(&[!7, !7, !3, !0]))
}

fn load(memory: &impl Memory, at: Address, size: u64) -> Result<u64, MemoryError> {
    match size {
        1 => memory.load::<u8>(at).map(u64::from),
        2 => memory.load::<u16>(at).map(u64::from),
        4 => memory.load::<u32>(at).map(u64::from),
        _ => memory.load(at),
    }
}

hotcore::tests! {
    fn wild_reads_agree_with_the_segment_reader() {
        let (list, mut seeded, mut runs) = (segments(), Seeded(4), heapless::Vec::<_, 8>::new());
        for order in [ByteOrder::Big, ByteOrder::Little] {
            let segments = Segments::new(order, &list);
            let mapped = Mapped::new(segments, &mut runs).unwrap();
            // Mapped, read from a segment, unmapped, misaligned, cut off.
            let mut seen = [0; 5];
            for _ in 0..50_000 {
                let (at, size) = (wild_address(&mut seeded, &list), 1 << seeded.below(4));
                let expected = load(&segments, at, size);
                assert_eq!(load(&mapped, at, size), expected, "{size} bytes at {at}");
                seen[match expected {
                    Ok(_) => usize::from(!mapped.covers(Span::sized(at, size))),
                    Err(MemoryError::Unmapped(_)) => 2,
                    Err(MemoryError::Misaligned(_)) => 3,
                    Err(MemoryError::CutOff(_)) => 4,
                }] += 1;
            }
            assert!(seen.iter().all(|&count| count > 500), "{seen:?}");
        }
    }

    fn only_whole_pages_are_mapped() {
        let (list, mut runs) = (segments(), heapless::Vec::<_, 8>::new());
        let mapped = Mapped::new(Segments::new(ByteOrder::Big, &list), &mut runs).unwrap();
        assert!(mapped.covers(list[2].span()) && mapped.covers(list[7].span()));
        assert!(!mapped.covers(list[3].span()) && !mapped.covers(list[4].span()));
        assert!(mapped.covers(Span::sized(Address::new(0x40_0000_2000), 2 * PAGE)));
    }

    fn a_later_memory_sees_nothing_of_an_earlier_one() {
        let (list, at) = (segments(), Address::new(0x7_bf00_0000));
        let (mut runs, mut more_runs) = (heapless::Vec::<_, 8>::new(), heapless::Vec::<_, 1>::new());
        let (all, none) = (Segments::new(ByteOrder::Big, &list), Segments::new(ByteOrder::Big, &[]));
        let first = Mapped::new(all, &mut runs).unwrap();
        assert!(first.load::<u8>(at).is_ok());
        assert_eq!(Mapped::new(none, &mut more_runs).unwrap_err(), MapError::InUse);
        drop(first);
        assert_eq!(Mapped::new(all, &mut more_runs).unwrap_err(), MapError::Full { capacity: 1 });
        let second = Mapped::new(none, &mut more_runs).unwrap();
        assert_eq!(second.load::<u8>(at), Err(MemoryError::Unmapped(at)));
    }
}
