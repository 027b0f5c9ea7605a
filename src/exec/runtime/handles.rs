//! References that Rust code holds, and that a collection keeps up to date.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::error::Error;
use super::pool::{halves, pair};
use super::value::Handle;

/// Machines draw serial numbers from one series, in blocks, so that none knows another's handles.
static NEXT_BLOCK: AtomicU32 = AtomicU32::new(0);
const BLOCK: u32 = 256;

/// Each word is a serial number and a reference, or 0. Local handles fill it from the bottom, and
/// lasting ones from the top.
#[derive(Debug)]
pub(crate) struct Handles<'a> {
    table: &'a mut [u64],
    locals: usize,
    serial: u32,
}

impl<'a> Handles<'a> {
    pub fn new(table: &'a mut [u64]) -> Self {
        table.fill(0);
        Self { table, locals: 0, serial: BLOCK - 1 }
    }

    pub fn make(&mut self, object: u32, is_local: bool) -> Result<Handle, Error> {
        let mut free = (self.locals..self.table.len()).filter(|&index| self.table[index] == 0);
        let index = if is_local {
            free.next().filter(|&index| index == self.locals)
        } else {
            free.next_back()
        };
        let index = index.ok_or(Error::TooManyHandles { capacity: self.table.len() })?;
        self.locals += usize::from(is_local);
        if self.serial % BLOCK == BLOCK - 1 {
            self.serial = NEXT_BLOCK.fetch_add(BLOCK, Relaxed);
        }
        self.serial += 1;
        self.table[index] = pair(self.serial, object);
        Ok(Handle { index: index as u32, serial: self.serial })
    }

    pub fn get(&self, handle: Handle) -> Result<u32, Error> {
        match self.table.get(handle.index as usize).map(|&word| halves(word)) {
            Some((serial, object)) if serial == handle.serial && serial != 0 => Ok(object),
            _ => Err(Error::StaleHandle),
        }
    }

    pub fn release(&mut self, handle: Handle) {
        if self.get(handle).is_ok() {
            self.table[handle.index as usize] = 0;
        }
        while self.locals > 0 && self.table[self.locals - 1] == 0 {
            self.locals -= 1;
        }
    }

    pub fn release_locals(&mut self) {
        self.table[..core::mem::take(&mut self.locals)].fill(0);
    }

    pub fn update(&mut self, mut forward: impl FnMut(u32) -> Option<u32>) -> Option<()> {
        self.table.iter_mut().filter(|word| **word != 0).try_for_each(|word| {
            let (serial, object) = halves(*word);
            forward(object).map(|object| *word = pair(serial, object))
        })
    }
}
