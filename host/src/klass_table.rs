//! What one thread has decoded of each klass, for a loop over millions of objects.

use foldhash::HashMap;
use hotcore::memory::Address;

const RECENT_BITS: u32 = 10;

pub struct KlassTable<T> {
    /// The klass that was last asked for among those with one hash, and its index.
    recent: Box<[Option<(Address, usize)>; 1 << RECENT_BITS]>,
    indices: HashMap<Address, usize>,
    values: Vec<T>,
}

impl<T> KlassTable<T> {
    pub fn new() -> Self {
        Self { recent: Box::new([None; _]), indices: HashMap::default(), values: Vec::new() }
    }

    /// The value for `klass`, which `decode` makes the first time.
    #[inline]
    pub fn get(&mut self, klass: Address, decode: impl FnOnce() -> T) -> &T {
        let hash = (klass.get().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT_BITS)) as usize;
        let index = match self.recent[hash] {
            Some((last, index)) if last == klass => index,
            _ => self.search(hash, klass, decode),
        };
        &self.values[index]
    }

    #[cold]
    fn search(&mut self, hash: usize, klass: Address, decode: impl FnOnce() -> T) -> usize {
        let index = *self.indices.entry(klass).or_insert_with(|| {
            self.values.push(decode());
            self.values.len() - 1
        });
        self.recent[hash] = Some((klass, index));
        index
    }
}
