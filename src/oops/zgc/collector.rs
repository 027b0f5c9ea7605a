//! Where one run of ZGC keeps its state, and how a reference leads to its object.

use super::forwarding::ForwardingLayout;
use crate::memory::{Address, Memory, MemoryError, Span};

/// The log2 of the bytes for which ZGC's tables have one entry.
pub(crate) const GRANULE_SHIFT: u32 = 21;
/// With generations, a reference has its colour in this many low bits.
const COLOUR_BITS: u32 = 16;
/// No plain address has a bit above these, and every coloured one has.
const ADDRESS_BITS: u32 = 48;
/// Where a colour has four bits, of which the odd one out stands for the last relocations.
const REMAP_SHIFT: u32 = 12;
/// Both are set in a reference from one old object to another.
const REMEMBERED: u64 = 0x30;

/// One run of ZGC.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Zgc {
    pub(super) colouring: Colouring,
    /// Where the VM keeps the colour of references that are up to date, and what that was when read.
    pub(super) good_at: Address,
    pub(super) good: u64,
    /// The address of the heap's offset 0, and the bits of an offset.
    pub base: Address,
    pub(super) offset_mask: u64,
    /// The young and the old. Without generations both are the whole heap.
    pub generations: [Generation; 2],
    /// An array with the page of each granule.
    pub pages: Address,
    pub granules: u64,
    /// Where the VM counts the bytes of all pages, or null.
    pub used: Address,
    pub page: PageLayout,
    pub forwarding: ForwardingLayout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Colouring {
    /// Without generations the heap is mapped once for each colour, so a reference is an address.
    Views,
    /// The address lies above the colour.
    Beneath,
    /// The same, but the address starts just above the colour's highest bit, as on amd64.
    Overlapping,
}

/// Where one generation keeps its state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Generation {
    /// An array with the forwarding record of each granule.
    pub forwardings: Address,
    /// From JDK 26 they may be fewer than the pages' table has.
    pub granules: u64,
    pub phase: Address,
    /// Where it counts its markings.
    pub cycle: Address,
}

/// The offsets in a page's record.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PageLayout {
    pub kind: u16,
    pub cycle: u16,
    pub start: u16,
    /// That of its end, or from JDK 25 of its size.
    pub extent: u16,
    pub has_size: bool,
    pub top: u16,
}

impl Zgc {
    pub fn is_generational(&self) -> bool {
        self.colouring != Colouring::Views
    }

    /// The same run, with the good colour that `memory` has now.
    pub fn refreshed(self, memory: &impl Memory) -> Result<Self, MemoryError> {
        Ok(Self { good: memory.load(self.good_at)?, ..self })
    }

    /// The one address that stands for `at`, whichever view of the heap that is in.
    pub const fn in_one_view(&self, at: Address) -> Address {
        if at.is_null() { at } else { Address::new(self.base.get() | at.get() & self.offset_mask) }
    }

    /// Where the object is that `bits` refer to. What is no reference comes back as it is.
    #[inline(never)]
    pub fn resolve(&self, memory: &impl Memory, bits: u64) -> Result<Address, MemoryError> {
        let shift = match self.colouring {
            Colouring::Views => return self.resolve_view(memory, bits),
            // Null has a colour too.
            _ if bits >> COLOUR_BITS == 0 => return Ok(Address::NULL),
            // With no colour to say that it is stale, a record of its move has to do.
            _ if bits >> ADDRESS_BITS == 0 => return self.moved(memory, Address::new(bits)),
            Colouring::Beneath => COLOUR_BITS,
            Colouring::Overlapping => REMAP_SHIFT + 1 + relocations(bits),
        };
        self.resolve_with(memory, Address::new(bits >> shift), bits)
    }

    /// With generations: where the object is that was at `at` when `colour` was the good one.
    #[inline]
    pub fn resolve_with(
        &self,
        memory: &impl Memory,
        at: Address,
        colour: u64,
    ) -> Result<Address, MemoryError> {
        let [young, old] = &self.generations;
        let generation = match relocations(colour) ^ relocations(self.good) {
            0 => return Ok(at),
            1 => young,
            2 => old,
            _ if colour & REMEMBERED == REMEMBERED => old,
            _ if self.record_of(memory, young, at)?.is_some() => young,
            _ => old,
        };
        Ok(self.forwarded(memory, generation, at)?.unwrap_or(at))
    }

    #[inline]
    fn resolve_view(&self, memory: &impl Memory, bits: u64) -> Result<Address, MemoryError> {
        // The base is the view of mended references, and the third of four bits of colour.
        let (colour, mended) = (bits & !self.offset_mask, self.base.get());
        if colour == 0 || colour >= mended << 2 {
            return Ok(Address::new(bits));
        }
        let at = self.base + (bits & self.offset_mask);
        if colour & (mended | self.good) != 0 { Ok(at) } else { self.moved(memory, at) }
    }

    /// Where the last relocations took the object that was at `at`, or else `at`.
    pub fn moved(&self, memory: &impl Memory, at: Address) -> Result<Address, MemoryError> {
        for generation in self.distinct_generations() {
            if let Some(copy) = self.forwarded(memory, generation, at)? {
                return Ok(copy);
            }
        }
        Ok(at)
    }

    fn forwarded(
        &self,
        memory: &impl Memory,
        generation: &Generation,
        at: Address,
    ) -> Result<Option<Address>, MemoryError> {
        let Some(record) = self.record_of(memory, generation, at)? else { return Ok(None) };
        let offset = self.forwarding.find(memory, record, at.get() & self.offset_mask)?;
        Ok(offset.map(|offset| self.base + offset))
    }

    /// The forwarding record of the page that was at `at`, if that generation has relocated it.
    #[inline]
    pub fn record_of(
        &self,
        memory: &impl Memory,
        generation: &Generation,
        at: Address,
    ) -> Result<Option<Address>, MemoryError> {
        let granule = self.granule_of(at);
        if granule >= generation.granules {
            return Ok(None);
        }
        Ok(Address::new(memory.load(generation.forwardings + 8 * granule)?).non_null())
    }

    /// Calls `each` with the memory that resolving references into a heap that ends at `end` reads.
    pub fn for_each_forwarding_span(
        &self,
        memory: &impl Memory,
        end: Address,
        mut each: impl FnMut(Span),
    ) -> Result<(), MemoryError> {
        let mut last = self.granule_of(end.max(self.base));
        for generation in self.distinct_generations() {
            for granule in 0..generation.granules {
                let at = self.base + (granule << GRANULE_SHIFT);
                if let Some(record) = self.record_of(memory, generation, at)? {
                    each(self.forwarding.span(memory, record)?);
                    last = last.max(granule);
                }
            }
        }
        for Generation { forwardings, granules, .. } in self.distinct_generations() {
            each(Span::sized(*forwardings, 8 * (last + 1).min(*granules)));
        }
        Ok(())
    }

    fn distinct_generations(&self) -> impl Iterator<Item = &Generation> {
        self.generations.iter().take(1 + usize::from(self.is_generational()))
    }

    const fn granule_of(&self, at: Address) -> u64 {
        at.get().wrapping_sub(self.base.get()) >> GRANULE_SHIFT
    }
}

/// Two bits of a colour: the first flips as a young relocation begins, the second as an old one does.
#[inline]
const fn relocations(colour: u64) -> u32 {
    // One bit of the four is set, or on aarch64 one is clear.
    match colour >> REMAP_SHIFT & 0xf {
        0b0001 | 0b1110 => 0,
        0b0010 | 0b1101 => 1,
        0b0100 | 0b1011 => 2,
        _ => 3,
    }
}
