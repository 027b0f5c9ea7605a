//! Choosing the method of a virtual or interface call, in the same few steps for any receiver.
//!
//! Each selector has a perfect hash table of its receivers, made by hashing and displacing. A klass
//! hashes to a bucket. The bucket's salt was chosen at load, so that a second hash takes each of its
//! klasses to a place of its own. A table's word holds a klass and its method, and then the salt of
//! the bucket with the same index.

use super::error::Error;
use super::pool::{Pool, PoolWriter, halves, pair};
use crate::exec::image::{Program, Selector, compress};

/// For each selector, the record and the length of its table.
#[derive(Clone, Copy, Debug)]
pub struct Selectors<'a> {
    pool: Pool<'a>,
    table: &'a [u64],
}

impl<'a> Selectors<'a> {
    /// Writes the records, and returns that of the table.
    pub(super) fn write(pool: &mut PoolWriter<'_>, program: &Program<'_>) -> Result<u32, Error> {
        pool.table(program.selectors(), |pool, selector| write_targets(pool, program, &selector))
    }

    pub(super) fn new(pool: Pool<'a>, table: u32) -> Self {
        Self { pool, table: pool.record(table) }
    }

    /// The index of the method that a selector picks for a compressed klass.
    #[inline(always)]
    pub fn target(&self, selector: u16, klass: u32) -> Option<u16> {
        let (record, length) = halves(*self.table.get(usize::from(selector))?);
        look_up(self.pool.record(record).get(..length as usize)?, klass)
    }
}

fn write_targets(
    pool: &mut PoolWriter<'_>,
    program: &Program<'_>,
    selector: &Selector<'_>,
) -> Result<u64, Error> {
    let count = program.targets(selector).size_hint().0;
    // With a fifth of the places free, salts are soon found. A longer table has other buckets.
    for length in (count + count / 4..).take(LENGTHS_TRIED) {
        let (table, entries) = pool.draft(length, count)?;
        for (word, target) in entries.iter_mut().zip(program.targets(selector)) {
            *word = target.map(|(klass, method)| entry(compress(klass), method))?;
        }
        if arrange(table, entries).is_some() {
            return Ok(pair(pool.keep_draft(length), length as u32));
        }
    }
    Err(Error::Invalid(program.image().contents().program, "a selector has each receiver once"))
}

const LENGTHS_TRIED: usize = 8;

const fn entry(klass: u32, method: u16) -> u64 {
    pair(klass, (method as u32) << 16)
}

#[inline(always)]
const fn hash(key: u32) -> u32 {
    key.wrapping_mul(0x9e37_79b1)
}

/// A hash as an index below `length`.
#[inline(always)]
const fn scale(hash: u32, length: usize) -> usize {
    ((hash as u64 * length as u64) >> 32) as usize
}

#[inline(always)]
const fn bucket(klass: u32, length: usize) -> usize {
    scale(hash(klass), length)
}

#[inline(always)]
const fn place(klass: u32, salt: u16, length: usize) -> usize {
    scale(hash(hash(klass) ^ salt as u32), length)
}

#[inline(always)]
fn look_up(table: &[u64], klass: u32) -> Option<u16> {
    let salt = *table.get(bucket(klass, table.len()))? as u16;
    let (found, rest) = halves(*table.get(place(klass, salt, table.len()))?);
    (found == klass).then_some((rest >> 16) as u16)
}

/// Puts `entries` into a table of zeros. `None` if no salt parts the klasses of some bucket.
fn arrange(table: &mut [u64], entries: &mut [u64]) -> Option<()> {
    let length = table.len();
    let bucket_of = |&entry: &u64| bucket(halves(entry).0, length);
    entries.sort_unstable_by_key(bucket_of);
    // The larger buckets go first, while there is most room.
    for sizes in [4..=usize::MAX, 3..=3, 2..=2, 1..=1] {
        let buckets = entries.chunk_by(|a, b| bucket_of(a) == bucket_of(b));
        for members in buckets.filter(|it| sizes.contains(&it.len())) {
            let salt = (0..=u16::MAX).find(|&salt| try_salt(table, members, salt))?;
            table[bucket_of(&members[0])] |= u64::from(salt);
        }
    }
    // Or a free place would answer for the klass 0, which a forged object can have.
    table.iter_mut().filter(|word| is_free(**word)).for_each(|word| *word |= entries[0]);
    Some(())
}

const fn is_free(word: u64) -> bool {
    halves(word).0 == 0
}

/// Places all of a bucket's entries, or none.
fn try_salt(table: &mut [u64], members: &[u64], salt: u16) -> bool {
    let length = table.len();
    let place_of = |entry: u64| place(halves(entry).0, salt, length);
    for (placed, &entry) in members.iter().enumerate() {
        if !is_free(table[place_of(entry)]) {
            members[..placed].iter().for_each(|&entry| table[place_of(entry)] ^= entry);
            return false;
        }
        table[place_of(entry)] |= entry;
    }
    true
}

#[cfg(test)]
mod tests {
    extern crate std;

    use hotcore_fixtures::Seeded;
    use std::vec;
    use std::vec::Vec;

    use super::*;

    fn table_of(klasses: &[u32]) -> Option<Vec<u64>> {
        (klasses.len() + klasses.len() / 4..).take(LENGTHS_TRIED).find_map(|length| {
            let mut entries: Vec<_> = klasses.iter().zip(0..).map(|(&k, m)| entry(k, m)).collect();
            let mut table = vec![0; length];
            arrange(&mut table, &mut entries).map(|()| table)
        })
    }

    #[test]
    fn each_receiver_finds_its_method_and_no_other_klass_finds_any() {
        for seed in 0..3000 {
            let mut random = Seeded(seed);
            let most = if seed % 200 == 0 { 20_000 } else { random.pick(&[4, 20, 200]) };
            // Klasses lie at even distances, and a selector has some or all of them.
            let (size, gaps) = (1 + random.below(300), random.pick(&[1, 2, 50]));
            let mut klass = 10 + random.below(1000);
            let klasses: Vec<_> = (0..random.below(most))
                .map(|_| {
                    klass += size * (1 + random.below(gaps));
                    2 * klass as u32
                })
                .collect();
            let table = table_of(&klasses).unwrap_or_else(|| panic!("seed {seed} has no table"));
            for (&klass, method) in klasses.iter().zip(0..) {
                assert_eq!(look_up(&table, klass), Some(method), "seed {seed}");
                assert_eq!(look_up(&table, klass + 1), None, "seed {seed}");
            }
            assert_eq!([0, u32::MAX].map(|klass| look_up(&table, klass)), [None; 2]);
        }
    }

    #[test]
    fn a_receiver_that_is_there_twice_has_no_table() {
        assert_eq!(table_of(&[100, 200, 100]), None);
    }
}
