//! A VM's memory at its original addresses, in the MMU's secondary context.

use core::arch::asm;
use core::fmt;
use core::marker::PhantomData;
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::regions::{in_ram, physical_address};
use crate::memory::{
    Address, ByteOrder, Extent, Memory, MemoryError, Scalar, Segments, Span, Window,
};

const PAGE: u64 = 8192;
/// The firmware runs in context 0.
const CONTEXT: u64 = 1;
/// What an UltraSPARC I or II, with its 44-bit addresses, cannot map.
const HOLE: Span = Span::new(Address::new(1 << 43), Address::new(u64::MAX << 43));

static IN_USE: AtomicBool = AtomicBool::new(false);

/// The physical address at which `mapped.s` finds the runs, and how many there are.
#[unsafe(link_section = ".data.locked.runs")]
pub(super) static RUNS: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];

/// Whole pages that are contiguous in the VM and in RAM. `mapped.s` reads this layout.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Run {
    start: Address,
    end: Address,
    ram_less_vm: u64,
}

static_assertions::assert_eq_size!(Run, [u64; 3]);

/// Memory that follows a VM's own pointers with single loads, apart from the firmware's addresses.
///
/// A load that faults is fixed up and handed to the segment reader. So a wild pointer is an error,
/// and half-present pages and addresses that the CPU cannot map are still read rightly.
///
/// ```no_run
/// use hotcore::memory::{Address, CoreFile, Memory};
/// use hotcore::rt::{self, Mapped};
///
/// let core = CoreFile::parse(rt::image().expect("an image")).expect("a snapshot");
/// let (mut segments, mut runs) = (heapless::Vec::<_, 256>::new(), heapless::Vec::<_, 256>::new());
/// let memory = Mapped::new(core.memory(&mut segments).unwrap(), &mut runs).unwrap();
/// assert!(memory.load::<u64>(Address::new(0xdead_beef_0000)).is_err());
/// ```
#[derive(Debug)]
pub struct Mapped<'a> {
    segments: Segments<'a>,
    runs: &'a [Run],
}

impl<'a> Mapped<'a> {
    /// Maps each whole page of `segments` whose bytes start on a page of RAM, as a snapshot's do.
    /// `runs` needs an entry a segment. Only one memory can be mapped at a time.
    pub fn new(
        segments: Segments<'a>,
        runs: &'a mut heapless::VecView<Run>,
    ) -> Result<Self, MapError> {
        let (list, capacity, has_hole) = (segments.as_slice(), runs.capacity(), has_hole());
        runs.clear();
        for (index, segment) in list.iter().enumerate() {
            // Where segments overlap, the segment reader takes the later one.
            let next = list.get(index + 1).map_or(u64::MAX, |next| next.span().start.get());
            let (first, end) = (segment.span().start.get(), segment.span().end.get().min(next));
            let bytes = in_ram(segment.bytes().as_ptr().expose_provenance());
            let shift = (bytes as u64).wrapping_sub(first);
            let start = Address::new(first.checked_next_multiple_of(PAGE).unwrap_or(u64::MAX));
            let end = Address::new(end / PAGE * PAGE);
            let in_hole = has_hole && start < HOLE.end && HOLE.start < end;
            let in_order = runs.last().is_none_or(|last| last.end <= start);
            if start < end && shift.is_multiple_of(PAGE) && !in_hole && in_order {
                let run = Run { start, end, ram_less_vm: shift };
                runs.push(run).map_err(|_| MapError::Full { capacity })?;
            }
        }
        if IN_USE.swap(true, Relaxed) {
            return Err(MapError::InUse);
        }
        // The segment reader serves any run whose entry lies beyond a hole in physical memory.
        let distance = |at: usize| physical_address(at).map(|it| it.wrapping_sub(at as u64));
        let first = distance(runs.as_ptr().addr());
        let last_byte = |run: &Run| (&raw const *run).addr() + size_of::<Run>() - 1;
        runs.truncate(runs.iter().take_while(|run| distance(last_byte(run)) == first).count());
        publish(runs);
        Ok(Self { segments, runs })
    }

    /// Whether all of `span` is read by plain loads. Elsewhere each read costs a trap.
    pub fn covers(&self, span: Span) -> bool {
        let mut rest = span;
        while let (false, Some(run)) = (rest.is_empty(), self.run_at(rest.start)) {
            rest.start = run.end;
        }
        rest.is_empty()
    }

    fn run_at(&self, at: Address) -> Option<&Run> {
        self.runs.get(self.runs.partition_point(|run| run.end <= at)).filter(|run| run.start <= at)
    }

    /// All ones is what a skipped load leaves. It may also be the value, and this finds either.
    #[cold]
    fn load_from_segments<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        self.segments.load(at)
    }
}

impl Drop for Mapped<'_> {
    fn drop(&mut self) {
        publish(&[]);
        IN_USE.store(false, Relaxed);
    }
}

/// Hands the runs to the TLB miss handler, and forgets what it has mapped.
fn publish(runs: &[Run]) {
    const SECONDARY_CONTEXT_REGISTER: u64 = 0x10;
    const DEMAP_SECONDARY_CONTEXT: u64 = 0x50;
    let first = physical_address(runs.as_ptr().expose_provenance());
    RUNS[0].store(first.unwrap_or(0) as usize, Relaxed);
    RUNS[1].store(runs.len(), Relaxed);
    // SAFETY: the firmware's own accesses are in the primary context, which this leaves alone.
    unsafe {
        asm!(
            "stxa {context}, [{register}] 0x58",
            // As `sync` in mmu.s.
            "ba,pt %xcc, 2f",
            " membar #Sync",
            "2: stxa %g0, [{demap}] 0x5f",
            "membar #Sync",
            context = in(reg) CONTEXT,
            register = in(reg) SECONDARY_CONTEXT_REGISTER,
            demap = in(reg) DEMAP_SECONDARY_CONTEXT,
            options(nostack, preserves_flags),
        );
    }
}

/// Whether the CPU is an UltraSPARC I, II, IIi or IIe, by the implementation field of `%ver`.
fn has_hole() -> bool {
    let version: u64;
    // SAFETY: the read has no effect.
    unsafe { asm!("rdpr %ver, {}", out(reg) version, options(nomem, nostack, preserves_flags)) };
    matches!((version >> 32) as u16, 0x10..=0x13)
}

/// One load from the secondary context. If it faults, `mapped.s` skips it.
#[inline(always)]
fn load_or_ones<T: Scalar, const ASI: u8>(at: Address) -> u64 {
    let mut bits = u64::MAX;
    macro_rules! load {
        ($mnemonic:literal) => {
            // SAFETY: the secondary context holds only borrowed bytes, the caller has checked the
            // alignment, and the fix-up entry makes any other fault harmless.
            unsafe {
                asm!(
                    concat!("2: ", $mnemonic, " [{at}] {asi}, {bits}"),
                    ".pushsection .fixups, \"aR\", @progbits",
                    ".balign 4",
                    ".word 2b",
                    ".popsection",
                    at = in(reg) at.get(),
                    bits = inout(reg) bits,
                    asi = const ASI,
                    options(nostack, readonly, preserves_flags),
                )
            }
        };
    }
    match T::SIZE {
        1 => load!("lduba"),
        2 => load!("lduha"),
        4 => load!("lduwa"),
        _ => load!("ldxa"),
    }
    bits
}

impl Memory for Mapped<'_> {
    type Window<'a>
        = MappedWindow<'a>
    where
        Self: 'a;

    #[inline(always)]
    fn byte_order(&self) -> ByteOrder {
        self.segments.byte_order()
    }

    #[inline]
    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        let bits = match (at.is_aligned(T::SIZE), self.byte_order()) {
            (true, ByteOrder::Big) => load_or_ones::<T, 0x81>(at),
            (true, ByteOrder::Little) => load_or_ones::<T, 0x89>(at),
            (false, _) => u64::MAX,
        };
        if bits == u64::MAX { self.load_from_segments(at) } else { Ok(T::truncate(bits)) }
    }

    #[inline(always)]
    fn probe<T: Scalar>(&self, at: Address) -> u64 {
        if at.is_aligned(T::SIZE) { load_or_ones::<T, 0x81>(at) } else { u64::MAX }
    }

    fn reader(&self) -> &'static str {
        "raw pointers, in the secondary context"
    }

    fn window(&self, span: Span) -> MappedWindow<'_> {
        let run = self.run_at(span.start).filter(|_| span.start.is_aligned(4));
        let bytes = run.map_or(0, |run| Span::new(span.start, span.end.min(run.end)).len());
        MappedWindow { next: span.start, remaining: bytes as usize / 4, memory: PhantomData }
    }
}

/// The [`Window`] of a [`Mapped`] memory. It lies within one run.
#[derive(Debug)]
pub struct MappedWindow<'a> {
    next: Address,
    remaining: usize,
    memory: PhantomData<&'a Mapped<'a>>,
}

impl Window for MappedWindow<'_> {
    #[inline(always)]
    fn remaining(&self) -> usize {
        self.remaining
    }

    #[inline(always)]
    fn word(&self, index: usize) -> Option<u32> {
        (index < self.remaining)
            .then(|| load_or_ones::<u32, 0x81>(self.next + 4 * index as u64) as u32)
    }

    #[inline(always)]
    fn advance(&mut self, words: usize) -> bool {
        let Some(remaining) = self.remaining.checked_sub(words) else { return false };
        (self.next, self.remaining) = (self.next + 4 * words as u64, remaining);
        true
    }

    #[inline(always)]
    fn extent(&self) -> Option<Extent<'_>> {
        // SAFETY: the words are aligned and in a run, which stays mapped while it is borrowed.
        Some(unsafe { Extent::new(self.next.get() as usize, 4 * self.remaining, true) })
    }
}

/// Why memory could not be mapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapError {
    /// Another [`Mapped`] has the secondary context.
    InUse,
    /// The caller's table of runs is full.
    Full {
        /// How many it holds.
        capacity: usize,
    },
}

impl fmt::Display for MapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InUse => f.write_str("another memory is already mapped"),
            Self::Full { capacity } => write!(f, "the table of runs is full: it holds {capacity}"),
        }
    }
}

impl core::error::Error for MapError {}
