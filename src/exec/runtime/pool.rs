//! Tables of words in the caller's memory, which are written once, at load.

use super::error::Error;

/// Two numbers in one word.
pub const fn pair(high: u32, low: u32) -> u64 {
    (high as u64) << 32 | low as u64
}

#[inline(always)]
pub const fn halves(word: u64) -> (u32, u32) {
    ((word >> 32) as u32, word as u32)
}

/// Records of words. Each is named by its distance from the pool's end, and 0 is an empty one.
#[derive(Clone, Copy, Debug)]
pub struct Pool<'a>(pub &'a [u64]);

impl<'a> Pool<'a> {
    /// The pool from a record on.
    #[inline(always)]
    pub fn record(self, record: u32) -> &'a [u64] {
        self.0.get(self.0.len().wrapping_sub(record as usize)..).unwrap_or_default()
    }

    /// The words that a record's first word counts, and that word's other half.
    #[inline(always)]
    pub fn counted(self, record: u32) -> (&'a [u64], u32) {
        let Some((&first, rest)) = self.record(record).split_first() else { return (&[], 0) };
        let (count, other) = halves(first);
        (rest.get(..count as usize).unwrap_or_default(), other)
    }
}

/// Writes a pool down from the top of some memory. A back end's code grows up from the bottom.
pub struct PoolWriter<'m> {
    memory: &'m mut [u64],
    code: usize,
    pool: usize,
}

impl<'m> PoolWriter<'m> {
    pub const fn new(memory: &'m mut [u64]) -> Self {
        Self { memory, code: 0, pool: 0 }
    }

    /// The code, the memory that is still free, and the pool.
    pub fn finish(self) -> (&'m mut [u64], &'m mut [u64], Pool<'m>) {
        let (code, rest) = self.memory.split_at_mut(self.code);
        let (free, pool) = rest.split_at_mut(rest.len() - self.pool);
        (code, free, Pool(pool))
    }

    #[inline]
    fn claim(&self, words: usize) -> Result<(), Error> {
        let used = (self.code + self.pool).saturating_add(words);
        let fits = used <= self.memory.len() && u32::try_from(used).is_ok();
        if fits { Ok(()) } else { Err(Error::TooSmall(self.memory.len())) }
    }

    /// The records so far.
    pub fn pool(&self) -> Pool<'_> {
        Pool(&self.memory[self.memory.len() - self.pool..])
    }

    /// A new record of zeros.
    pub fn reserve(&mut self, words: usize) -> Result<u32, Error> {
        self.claim(words)?;
        self.pool += words;
        self.record(self.pool as u32)[..words].fill(0);
        Ok(self.pool as u32)
    }

    /// The words that [`keep_draft`](Self::keep_draft) would make a record, and `spare` to work in.
    pub fn draft(&mut self, words: usize, spare: usize) -> Result<(&mut [u64], &mut [u64]), Error> {
        self.claim(words.saturating_add(spare))?;
        let end = self.memory.len() - self.pool;
        let (spare, draft) = self.memory[end - words - spare..end].split_at_mut(spare);
        Ok((draft, spare))
    }

    /// Makes a record of the last [`draft`](Self::draft), which had so many words.
    pub const fn keep_draft(&mut self, words: usize) -> u32 {
        self.pool += words;
        self.pool as u32
    }

    /// The pool from a record on.
    pub fn record(&mut self, record: u32) -> &mut [u64] {
        let start = self.memory.len() - record as usize;
        &mut self.memory[start..]
    }

    /// Adds one word. Words that are pushed in turn lie in reverse.
    pub fn push(&mut self, word: u64) -> Result<u32, Error> {
        self.claim(1)?;
        self.pool += 1;
        self.memory[self.memory.len() - self.pool] = word;
        Ok(self.pool as u32)
    }

    /// Makes a record of the words that `fill` pushes, in their order, after their count and `other`.
    pub fn counted(
        &mut self,
        other: u32,
        fill: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<u32, Error> {
        let before = self.pool;
        fill(self)?;
        let (record, count) = (self.pool as u32, self.pool - before);
        self.record(record)[..count].reverse();
        self.push(pair(count as u32, other))
    }

    /// Makes a record with a word for each item. `word_of` may write other records.
    pub fn table<T, E: Into<Error>>(
        &mut self,
        items: impl ExactSizeIterator<Item = Result<T, E>>,
        mut word_of: impl FnMut(&mut Self, T) -> Result<u64, Error>,
    ) -> Result<u32, Error> {
        let table = self.reserve(items.len())?;
        for (index, item) in items.enumerate() {
            self.record(table)[index] = word_of(self, item.map_err(Into::into)?)?;
        }
        Ok(table)
    }

    /// The code so far.
    pub fn code(&self) -> &[u64] {
        &self.memory[..self.code]
    }

    pub fn code_mut(&mut self) -> &mut [u64] {
        &mut self.memory[..self.code]
    }

    /// The code so far, and the pool from a record on.
    pub fn code_and_record(&mut self, record: u32) -> (&mut [u64], &[u64]) {
        let (below, record) = self.memory.split_at_mut(self.memory.len() - record as usize);
        (&mut below[..self.code], record)
    }

    pub fn push_code(&mut self, word: u64) -> Result<(), Error> {
        self.claim(1)?;
        self.memory[self.code] = word;
        self.code += 1;
        Ok(())
    }

    /// Takes the last word of code back.
    pub const fn pop_code(&mut self) {
        self.code -= 1;
    }
}
