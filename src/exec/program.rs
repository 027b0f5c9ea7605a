//! A decoded program: its code, and the pool of tables that the code refers to.

use super::instruction::Instruction;

/// The most parameters that a native method may have. Their kinds are packed into one word.
pub(super) const MAX_NATIVE_PARAMETERS: usize = 20;

/// A frame is its method's slots, then [`SCRATCH`] more, then one word that links the frame of a
/// callee to the instruction that called it. The callee's frame follows, with the arguments first.
pub(super) const SCRATCH: usize = 4;

/// Only the loader makes one, and the interpreter relies on what it has verified.
///
/// A record in the pool is named by its distance from the pool's end.
///
/// | Record | Words |
/// |---|---|
/// | Methods | For each, where its code starts and how many bytes of stack it may touch |
/// | Selectors | For each, its targets' record |
/// | Targets | A count, then for each receiver its klass and its method |
/// | Keys | A count and the default's jump, then for each key its value and its jump |
/// | Safepoint | A count and the position, then a bitmap of the slots that hold live references |
/// | Entries | A count, then for each method its types' record if it is an entry, or else 0 |
/// | Types | A count and the result's kind, then for each parameter one word for its kind and one for its declared type |
/// | Native | The method's description; three bits for the result's kind and each parameter's; the result's declared type |
/// | References | A count, then for each run of references its first byte and its length |
#[derive(Clone, Copy, Debug)]
pub(super) struct Program<'a> {
    pub code: &'a [u64],
    pub pool: &'a [u64],
    pub methods: u32,
    pub entries: u32,
    pub selectors: u32,
    /// The references in the image's objects, statics among them.
    pub roots: u32,
}

/// Two numbers in one word of the pool.
pub(super) const fn pair(high: u32, low: u32) -> u64 {
    (high as u64) << 32 | low as u64
}

#[inline(always)]
pub(super) const fn halves(word: u64) -> (u32, u32) {
    ((word >> 32) as u32, word as u32)
}

impl<'a> Program<'a> {
    pub fn instruction(&self, index: usize) -> Instruction {
        Instruction::at(self.code, index)
    }

    /// The pool from a record on.
    #[inline(always)]
    pub fn record(&self, record: u32) -> &'a [u64] {
        self.pool.get(self.pool.len().wrapping_sub(record as usize)..).unwrap_or_default()
    }

    /// The words that a record's first word counts, and that word's other half.
    #[inline(always)]
    pub fn counted(&self, record: u32) -> (&'a [u64], u32) {
        let Some((&first, rest)) = self.record(record).split_first() else { return (&[], 0) };
        let (count, other) = halves(first);
        (rest.get(..count as usize).unwrap_or_default(), other)
    }

    /// The method that a selector picks for a klass.
    #[inline]
    pub fn target(&self, selector: usize, klass: u32) -> Option<usize> {
        let (targets, _) = self.counted(*self.record(self.selectors).get(selector)? as u32);
        let found =
            targets.iter().map(|&word| halves(word)).find(|&(receiver, _)| receiver == klass);
        found.map(|(_, method)| method as usize)
    }

    /// Which of a switch's jumps a value takes.
    pub fn case(&self, keys: u32, value: i32) -> usize {
        let (keys, default) = self.counted(keys);
        let found = keys.binary_search_by_key(&value, |&word| halves(word).0.cast_signed());
        found.map_or(default, |index| halves(keys[index]).1) as usize
    }
}
