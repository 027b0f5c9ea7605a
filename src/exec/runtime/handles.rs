//! References that Rust code holds, and that a collection keeps up to date.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::error::Error;
use super::pool::{halves, pair};
use super::value::{Handle, Value};

/// Machines draw serial numbers from one series, in blocks, so that none knows another's handles.
static NEXT_BLOCK: AtomicU32 = AtomicU32::new(0);
const BLOCK: u32 = 256;

/// Each word is a serial number and a reference, or 0. Local handles fill it from the bottom, and
/// lasting ones from the top.
#[derive(Debug)]
pub(crate) struct Handles<'a> {
    table: &'a mut [u64],
    locals: usize,
    /// The locals below this are those of natives that have called Java.
    floor: usize,
    /// No lasting handle lies below this.
    lowest_lasting: usize,
    serial: u32,
}

impl<'a> Handles<'a> {
    pub fn new(table: &'a mut [u64]) -> Self {
        table.fill(0);
        Self { lowest_lasting: table.len(), table, locals: 0, floor: 0, serial: BLOCK - 1 }
    }

    #[inline(always)]
    pub fn make(&mut self, object: u32, is_local: bool) -> Result<Handle, Error> {
        let index = if is_local && self.table.get(self.locals) == Some(&0) {
            self.locals += 1;
            self.locals - 1
        } else {
            let capacity = self.table.len();
            self.find_free(is_local).ok_or(Error::TooManyHandles { capacity })?
        };
        if self.serial % BLOCK == BLOCK - 1 {
            self.serial = NEXT_BLOCK.fetch_add(BLOCK, Relaxed);
        }
        self.serial += 1;
        self.table[index] = pair(self.serial, object);
        Ok(Handle { index: index as u32, serial: self.serial })
    }

    /// The last free place for a lasting handle, or for a local one a gap that a release has left.
    fn find_free(&mut self, is_local: bool) -> Option<usize> {
        let places = if is_local { self.floor..self.locals } else { self.locals..self.table.len() };
        let index = places.start + self.table.get(places)?.iter().rposition(|&word| word == 0)?;
        if !is_local {
            self.lowest_lasting = self.lowest_lasting.min(index);
        }
        Some(index)
    }

    #[inline(always)]
    pub fn get(&self, handle: Handle) -> Result<u32, Error> {
        match self.table.get(handle.index as usize).map(|&word| halves(word)) {
            Some((serial, object)) if serial == handle.serial && serial != 0 => Ok(object),
            _ => Err(Error::StaleHandle),
        }
    }

    /// A value as 64 bits: an `int` with its sign extended, and a reference compressed.
    #[inline(always)]
    pub fn to_slot(&self, value: Value) -> Result<u64, Error> {
        Ok(match value {
            Value::Object(Some(handle)) => self.get(handle)?.into(),
            _ => value.primitive_slot(),
        })
    }

    pub fn release(&mut self, handle: Handle) {
        if self.get(handle).is_ok() {
            self.table[handle.index as usize] = 0;
        }
        while self.locals > self.floor && self.table[self.locals - 1] == 0 {
            self.locals -= 1;
        }
    }

    #[cfg(all(cpu = "v9", feature = "rt-base"))]
    pub const fn local_count(&self) -> usize {
        self.locals
    }

    /// Whether the native that is running has any handles.
    #[inline(always)]
    pub const fn has_locals(&self) -> bool {
        self.locals > self.floor
    }

    /// Ends the handles of the native that is running.
    #[inline(always)]
    pub fn release_locals(&mut self) {
        while self.has_locals() {
            self.locals -= 1;
            self.table[self.locals] = 0;
        }
    }

    /// Protects the local handles so far, while their native calls Java. Returns what
    /// [`end_scope`](Self::end_scope) needs.
    #[inline(always)]
    pub const fn begin_scope(&mut self) -> usize {
        core::mem::replace(&mut self.floor, self.locals)
    }

    #[inline(always)]
    pub fn end_scope(&mut self, floor: usize) {
        self.release_locals();
        self.floor = floor;
    }

    pub fn update(&mut self, mut forward: impl FnMut(u32) -> Option<u32>) -> Option<()> {
        while self.table.get(self.lowest_lasting) == Some(&0) {
            self.lowest_lasting += 1;
        }
        let unused = self.locals..self.lowest_lasting;
        let mut index = 0;
        loop {
            if unused.contains(&index) {
                index = unused.end;
            }
            let Some(word) = self.table.get_mut(index) else { return Some(()) };
            let (serial, object) = halves(*word);
            *word = pair(serial, forward(object)?);
            index += 1;
        }
    }
}
