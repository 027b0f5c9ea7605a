//! A memory with patches, which counts its loads and panics past a budget.

use core::cell::Cell;

use hotcore::memory::{Address, ByteOrder, Memory, MemoryError, Scalar, Segments, Span, Window};

/// A value of 1, 2, 4 or 8 bytes at an address.
#[derive(Clone, Copy, Debug, Default)]
pub struct Patch {
    pub at: Address,
    pub size: u64,
    pub value: u64,
}

impl Patch {
    fn overlaps(&self, span: Span) -> bool {
        self.at < span.end && span.start < self.at + self.size
    }

    fn byte(&self, at: Address, order: ByteOrder) -> Option<u8> {
        let index = at.get().checked_sub(self.at.get()).filter(|&index| index < self.size)?;
        let place = if order == ByteOrder::Big { self.size - 1 - index } else { index };
        Some((self.value >> (8 * place)) as u8)
    }
}

/// How many loads a command may make for each byte of the snapshot, and how many bytes it may print.
pub const WORK_PER_BYTE: u64 = 4;

pub struct Damaged<'a> {
    memory: Segments<'a>,
    patches: &'a [Patch],
    /// Is told of each load, by number. With one, there are no windows to read past it.
    pub observer: Option<&'a dyn Fn(u64, Patch)>,
    pub loads: Cell<u64>,
    pub budget: u64,
}

impl<'a> Damaged<'a> {
    pub fn new(memory: Segments<'a>, patches: &'a [Patch], snapshot: &[u8]) -> Self {
        let budget = WORK_PER_BYTE * snapshot.len() as u64;
        Self { memory, patches, observer: None, loads: Cell::new(0), budget }
    }

    fn count(&self) -> u64 {
        let number = self.loads.replace(self.loads.get() + 1);
        assert!(number < self.budget, "runaway: more than {} loads", self.budget);
        number
    }
}

impl Memory for Damaged<'_> {
    type Window<'a>
        = Counted<'a>
    where
        Self: 'a;

    fn byte_order(&self) -> ByteOrder {
        self.memory.byte_order()
    }

    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        let (number, order) = (self.count(), self.byte_order());
        let mut value: T = self.memory.load(at)?;
        for patch in self.patches.iter().filter(|it| it.overlaps(Span::sized(at, T::SIZE))) {
            let mut bytes = [0; 8];
            order.convert(value).write(&mut bytes).unwrap();
            for (byte, index) in bytes.iter_mut().zip(0..T::SIZE) {
                *byte = patch.byte(at + index, order).unwrap_or(*byte);
            }
            value = order.convert(T::read(&bytes).unwrap());
        }
        if let Some(observer) = self.observer {
            observer(number, Patch { at, size: T::SIZE, value: value.into() });
        }
        Ok(value)
    }

    fn window(&self, span: Span) -> Counted<'_> {
        self.count();
        let patched = self.patches.iter().filter(|it| it.overlaps(span)).map(|it| it.at);
        let end = patched.chain(self.observer.map(|_| span.start)).min().unwrap_or(span.end);
        Counted { words: self.memory.window(Span::new(span.start, end)), owner: self }
    }
}

/// A window whose steps count as loads.
pub struct Counted<'a> {
    words: &'a [u32],
    owner: &'a Damaged<'a>,
}

impl Window for Counted<'_> {
    fn remaining(&self) -> usize {
        self.words.len()
    }

    fn word(&self, index: usize) -> Option<u32> {
        self.words.word(index)
    }

    fn advance(&mut self, words: usize) -> bool {
        self.owner.count();
        self.words.advance(words)
    }

    fn extent(&self) -> Option<hotcore::memory::Extent<'_>> {
        self.words.extent()
    }
}
