//! Choosing the method of a virtual or interface call, in the same few steps for any receiver.
//!
//! Each selector has a perfect hash table of its receivers, made by hashing and displacing. A klass
//! hashes to a bucket. The bucket's salt was chosen at load, so that a second hash takes each of its
//! klasses to a place of its own. From the top, a table's word holds 16 bits of a method, 16 of the
//! salt of the bucket with the same index, and 32 of that method's klass.

use super::error::Error;
use super::pool::{Pool, PoolWriter, halves, pair};
use crate::exec::image::{Program, Selector, compress};

/// Klasses lie at even distances, so a multiplier can crowd them into a few buckets. Few do.
const MULTIPLIERS_TRIED: usize = 64;
const SALTS_TRIED: u16 = 1024;

/// Each selector's table.
#[derive(Clone, Copy, Debug)]
pub struct Selectors<'a> {
    pool: Pool<'a>,
    /// For each, its table's record, and then the two numbers of its [`Hashes`].
    headers: &'a [[u64; 2]],
}

impl<'a> Selectors<'a> {
    /// Writes the tables, and returns the record of their headers. Compiled code makes its own virtual
    /// calls, so it gets only the tables by which Rust prints results and exceptions.
    pub(super) fn write(
        pool: &mut PoolWriter<'_>,
        program: &Program<'_>,
        is_compiled: bool,
    ) -> Result<u32, Error> {
        let headers = pool.reserve(2 * program.selectors().len())?;
        let header = |index: u16| 2 * usize::from(index)..2 * usize::from(index) + 2;
        if is_compiled {
            let printers = program.methods().flatten().filter_map(|it| it.printer);
            for index in printers.chain(program.message_selector()?) {
                // It marks the header as wanted.
                pool.record(headers)[header(index)].fill(1);
            }
        }
        for selector in program.selectors() {
            let selector = selector?;
            if !is_compiled || pool.record(headers)[header(selector.index)] == [1, 1] {
                let written = write_table(pool, program, &selector)?;
                pool.record(headers)[header(selector.index)].copy_from_slice(&written);
            }
        }
        Ok(headers)
    }

    pub(super) fn new(pool: Pool<'a>, headers: u32) -> Self {
        Self { pool, headers: pool.record(headers).as_chunks().0 }
    }

    /// The index of the method that a selector picks for a compressed klass.
    #[inline(always)]
    pub fn target(&self, selector: u16, klass: u32) -> Option<u16> {
        let &[record, hashes] = self.headers.get(usize::from(selector))?;
        let (length, multiplier) = halves(hashes);
        let start = self.pool.0.len().wrapping_sub(record as usize);
        Hashes { length, multiplier }.look_up(klass, |at| self.pool.0.get(start.wrapping_add(at)))
    }
}

/// Writes a selector's table, and returns its header.
fn write_table(
    pool: &mut PoolWriter<'_>,
    program: &Program<'_>,
    selector: &Selector<'_>,
) -> Result<[u64; 2], Error> {
    let count = program.targets(selector).size_hint().0;
    if count == 0 {
        // The record 0 lies past the pool's end, so nothing is found in it.
        return Ok([0; 2]);
    }
    let (table, entries) = pool.draft(length_for(count), count)?;
    for (word, target) in entries.iter_mut().zip(program.targets(selector)) {
        *word = target.map(|(klass, method)| entry(compress(klass), method))?;
    }
    let twice = Error::Invalid(program.image().contents().program, "a selector has a class once");
    let Hashes { length, multiplier } = arrange(table, entries).ok_or(twice)?;
    Ok([pool.keep_draft(length as usize).into(), pair(length, multiplier)])
}

/// With a fifth of the places free, salts are soon found.
const fn length_for(count: usize) -> usize {
    count + count / 4
}

/// Makes a table of `entries`. `None` if two have the same klass.
fn arrange(table: &mut [u64], entries: &mut [u64]) -> Option<Hashes> {
    let length = table.len() as u32;
    let next = |it: &u32| Some(it.wrapping_mul(0x9e37_79b1).rotate_left(16) | 1);
    let multipliers = core::iter::successors(Some(0x9e37_79b1), next).take(MULTIPLIERS_TRIED);
    let mut candidates = multipliers.map(|multiplier| Hashes { length, multiplier });
    candidates.find(|hashes| hashes.fill(table, entries).is_some())
}

const fn entry(klass: u32, method: u16) -> u64 {
    pair((method as u32) << 16, klass)
}

#[inline(always)]
const fn klass_of(word: u64) -> u32 {
    halves(word).1
}

const fn is_free(word: u64) -> bool {
    klass_of(word) == 0
}

/// The two hash functions of one table.
#[derive(Clone, Copy)]
struct Hashes {
    length: u32,
    multiplier: u32,
}

impl Hashes {
    #[inline(always)]
    const fn bucket(self, key: u32) -> usize {
        ((key.wrapping_mul(self.multiplier) as u64 * self.length as u64) >> 32) as usize
    }

    #[inline(always)]
    const fn place(self, klass: u32, salt: u16) -> usize {
        self.bucket(klass.wrapping_mul(self.multiplier) ^ salt as u32)
    }

    #[inline(always)]
    fn look_up<'t>(self, klass: u32, word: impl Fn(usize) -> Option<&'t u64>) -> Option<u16> {
        let salt = halves(*word(self.bucket(klass))?).0 as u16;
        let found = *word(self.place(klass, salt))?;
        (klass_of(found) == klass).then_some((found >> 48) as u16)
    }

    /// Puts `entries` into `table`. `None` if no salt parts the klasses of some bucket.
    fn fill(self, table: &mut [u64], entries: &mut [u64]) -> Option<()> {
        table.fill(0);
        let bucket_of = |&entry: &u64| self.bucket(klass_of(entry));
        entries.sort_unstable_by_key(bucket_of);
        // The larger buckets go first, while there is most room.
        for sizes in [4..=usize::MAX, 3..=3, 2..=2, 1..=1] {
            let buckets = entries.chunk_by(|a, b| bucket_of(a) == bucket_of(b));
            for members in buckets.filter(|it| sizes.contains(&it.len())) {
                let salt = (0..SALTS_TRIED).find(|&salt| self.try_salt(table, members, salt))?;
                table[bucket_of(&members[0])] |= pair(salt.into(), 0);
            }
        }
        // Or a free place would answer for the klass 0, which a forged object can have.
        table.iter_mut().filter(|word| is_free(**word)).for_each(|word| *word |= entries[0]);
        Some(())
    }

    /// Places all of a bucket's entries, or none.
    fn try_salt(self, table: &mut [u64], members: &[u64], salt: u16) -> bool {
        let place_of = |entry: u64| self.place(klass_of(entry), salt);
        for (placed, &entry) in members.iter().enumerate() {
            if !is_free(table[place_of(entry)]) {
                members[..placed].iter().for_each(|&entry| table[place_of(entry)] ^= entry);
                return false;
            }
            table[place_of(entry)] |= entry;
        }
        true
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use hotcore_fixtures::Seeded;
    use std::vec;
    use std::vec::Vec;

    use super::*;

    fn table_of(klasses: &[u32]) -> Option<(Hashes, Vec<u64>)> {
        let mut entries: Vec<_> = klasses.iter().zip(0..).map(|(&it, at)| entry(it, at)).collect();
        let mut table = vec![0; length_for(klasses.len())];
        Some((arrange(&mut table, &mut entries)?, table))
    }

    #[test]
    fn each_receiver_finds_its_method_and_no_other_klass_finds_any() {
        for seed in 0..20_000 {
            let mut random = Seeded(seed);
            let most = if seed % 200 == 0 { 20_000 } else { random.pick(&[4, 20, 200]) };
            // Klasses lie at even distances, and a selector has some or all of them.
            let (size, gaps) = (1 + random.below(300), random.pick(&[1, 2, 50]));
            let mut klass = 10 + random.below(1000);
            let klasses: Vec<_> = (0..=random.below(most))
                .map(|_| {
                    klass += size * (1 + random.below(gaps));
                    2 * klass as u32
                })
                .collect();
            let (hashes, table) = table_of(&klasses).unwrap_or_else(|| panic!("seed {seed} fails"));
            let look_up = |klass| hashes.look_up(klass, |at| table.get(at));
            for (&klass, method) in klasses.iter().zip(0..) {
                assert_eq!(look_up(klass), Some(method), "seed {seed}");
                assert_eq!(look_up(klass + 1), None, "seed {seed}");
            }
            assert_eq!([0, u32::MAX].map(look_up), [None; 2]);
        }
    }

    #[test]
    fn a_receiver_that_is_there_twice_has_no_table() {
        assert!(table_of(&[100, 200, 100]).is_none());
    }
}
