//! A JVM at one instant, as the library's own code reads it.

use hotcore::heap::{Area, HeapError};
use hotcore::jvm::Attached;
use hotcore::memory::{CoreFile, Segments};
use hotcore::oops::Vm;

use crate::registers::Registers;

#[derive(Clone, Copy)]
pub struct View<'a> {
    /// For a process this is only a header.
    pub core: CoreFile<'a>,
    pub memory: Segments<'a>,
    pub attached: Attached<'a>,
    pub registers: &'a Registers,
}

impl View<'_> {
    pub fn vm(&self) -> Vm<'_, Segments<'_>> {
        self.attached.vm(&self.memory)
    }

    /// The heap's areas, by address.
    pub fn areas(&self) -> Result<Vec<Area>, HeapError> {
        let mut areas = Vec::new();
        self.attached.heap().areas(&self.vm(), |area| {
            areas.push(area);
            Ok::<(), HeapError>(())
        })?;
        Ok(areas)
    }
}
