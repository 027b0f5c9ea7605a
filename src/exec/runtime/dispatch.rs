//! Choosing the method of a virtual or interface call.

use super::error::Error;
use super::pool::{Pool, PoolWriter, halves, pair};
use crate::exec::image::{Program, compress};

/// For each selector, a record that pairs each receiver's klass with its method.
#[derive(Clone, Copy, Debug)]
pub struct Selectors<'a> {
    pool: Pool<'a>,
    table: &'a [u64],
}

impl<'a> Selectors<'a> {
    /// Writes the records, and returns that of the table.
    pub(super) fn write(pool: &mut PoolWriter<'_>, program: &Program<'_>) -> Result<u32, Error> {
        pool.table(program.selectors(), |pool, selector| {
            let targets = pool.counted(0, |pool| {
                program.targets(&selector).try_for_each(|target| {
                    let (klass, method) = target?;
                    pool.push(pair(compress(klass), method.into())).map(drop)
                })
            });
            targets.map(u64::from)
        })
    }

    pub(super) fn new(pool: Pool<'a>, table: u32) -> Self {
        Self { pool, table: pool.record(table) }
    }

    /// The index of the method that a selector picks for a compressed klass.
    #[inline]
    pub fn target(&self, selector: u16, klass: u32) -> Option<u16> {
        let (targets, _) = self.pool.counted(*self.table.get(usize::from(selector))? as u32);
        let found =
            targets.iter().map(|&word| halves(word)).find(|&(receiver, _)| receiver == klass);
        found.map(|(_, method)| method as u16)
    }
}
