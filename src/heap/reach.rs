//! Which objects can be reached, for a collector that keeps no marks of its own.

use crate::memory::{Address, Span, saturated};
use crate::oops::{Backing, Error, References, Vm};

/// A byte for four places that are [`Reach::Surely`].
const ALL_SURELY: u8 = 0b1010_1010;

/// How an object is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// By nothing, so it is dead.
    Never,
    /// Only from a stack or a register, which can hold stale pointers.
    Perhaps,
    /// From one of the VM's handles, so it is real.
    Surely,
}

/// The outcome of tracing a heap, in storage that the caller supplies. A walk takes what is
/// [covered](Self::cover) for objects, and leaves out what is never reached.
///
/// ```
/// use hotcore::heap::{Reach, Reached};
/// use hotcore::memory::{Address, Span};
///
/// let (heap, object) = (Span::sized(Address::new(0x1000), 4096), Address::new(0x1230));
/// let mut reached = Reached::new(heap, vec![0; Reached::bytes_needed(heap)]);
/// assert!(reached.raise(object, Reach::Surely));
/// assert!(!reached.raise(object, Reach::Perhaps));
/// assert_eq!(reached.borrow().of(object + 8), Reach::Never);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Reached<B> {
    start: Address,
    /// Two bits for every eight bytes.
    bits: B,
}

impl Reached<()> {
    /// How much storage the objects in `heap` need: `usize::MAX` if this CPU cannot address so much.
    pub const fn bytes_needed(heap: Span) -> usize {
        saturated(heap.len().div_ceil(32))
    }
}

impl<B: AsRef<[u8]>> Reached<B> {
    /// Nothing in `heap` is reached yet, if `storage` is zeros.
    pub const fn new(heap: Span, storage: B) -> Self {
        Self { start: heap.start, bits: storage }
    }

    /// The same outcome, over borrowed storage.
    pub fn borrow(&self) -> Reached<&[u8]> {
        Reached { start: self.start, bits: self.bits.as_ref() }
    }

    /// How the object at `at` is reached.
    pub fn of(&self, at: Address) -> Reach {
        let (index, shift) = self.place(at);
        match self.bits.as_ref().get(index).map(|bits| bits >> shift & 3) {
            Some(0) => Reach::Never,
            Some(1) | None => Reach::Perhaps,
            Some(_) => Reach::Surely,
        }
    }

    /// Notes a way to the object at `at`, and says whether it is better than any before.
    pub fn raise(&mut self, at: Address, reach: Reach) -> bool
    where
        B: AsMut<[u8]>,
    {
        let ((index, shift), is_better) = (self.place(at), reach > self.of(at));
        let bits = self.bits.as_mut().get_mut(index).filter(|_| is_better);
        bits.map(|bits| *bits |= (reach as u8) << shift).is_some()
    }

    /// [Raises](Self::raise) each object that the one at `object` refers to, and calls `raised` with
    /// those for which that is a better way. `references` are those of its klass.
    pub fn raise_targets<M: Backing>(
        &mut self,
        vm: &Vm<'_, M>,
        references: &References,
        object: Address,
        reach: Reach,
        mut raised: impl FnMut(Address),
    ) -> Result<(), Error>
    where
        B: AsMut<[u8]>,
    {
        references.for_each(vm, object, |reference| {
            if self.raise(reference.target, reach) {
                raised(reference.target);
            }
        })
    }

    /// Notes that an object which is surely reached covers `span`.
    pub fn cover(&mut self, span: Span)
    where
        B: AsMut<[u8]>,
    {
        let mut at = span.start;
        while at < span.end {
            let ((index, shift), left) = (self.place(at), Span::new(at, span.end).len());
            let Some(bits) = self.bits.as_mut().get_mut(index) else { return };
            let places = left.div_ceil(8).min(4 - shift / 2);
            *bits |= ALL_SURELY >> (8 - 2 * places) << shift;
            at = Span::sized(at, 8 * places).end;
        }
    }

    /// The end of the stretch at the start of `span` that is all reached in the same way.
    pub(super) fn end_of_run(&self, span: Span) -> Address {
        let (reach, mut at) = (self.of(span.start), span.start);
        let whole_byte = 0b0101_0101 * reach as u8;
        while at < span.end && self.of(at) == reach {
            let (index, shift) = self.place(at);
            let is_uniform = shift == 0 && self.bits.as_ref().get(index) == Some(&whole_byte);
            at = Span::sized(at, if is_uniform { 32 } else { 8 }).end;
        }
        at.min(span.end)
    }

    fn place(&self, at: Address) -> (usize, u64) {
        let place = at.get().wrapping_sub(self.start.get()) / 8;
        (saturated(place / 4), place % 4 * 2)
    }
}
