//! Where the registers of a stopped process come from.

use elf::abi::NT_PRSTATUS;

use crate::jvm::Attached;
use crate::memory::CoreFile;

/// The registers of a process's threads, without which a running thread has no stack to show.
///
/// A [`CoreFile`] has them in its notes, and `()` stands for a source with none. A signal handler
/// can give its own thread's.
pub trait Registers {
    /// Calls `each` with every thread's general registers, in the VM's byte order and in the order
    /// of Linux's `elf_gregset_t`. The thread that took a signal comes first.
    fn for_each_set(&self, each: &mut dyn FnMut(&[u8]));

    /// The signal that ended the process, if one did.
    fn signal(&self) -> Option<u16> {
        None
    }
}

impl Registers for () {
    fn for_each_set(&self, _: &mut dyn FnMut(&[u8])) {}
}

impl Attached<'_> {
    /// The registers in its core. Memory of any other sort has none.
    pub fn registers(&self) -> &dyn Registers {
        self.core().map_or(&(), |core| core)
    }
}

impl CoreFile<'_> {
    /// Where a thread's note has its signal.
    pub const NOTE_SIGNAL: usize = 12;

    /// Where a thread's note has its general registers, on a machine with words of this size.
    pub const fn note_registers(word_size: u64) -> usize {
        if word_size == 8 { 112 } else { 72 }
    }
}

impl Registers for CoreFile<'_> {
    fn for_each_set(&self, each: &mut dyn FnMut(&[u8])) {
        let start = Self::note_registers(self.word_size());
        self.notes("CORE", NT_PRSTATUS as u32).filter_map(|note| note.get(start..)).for_each(each);
    }

    fn signal(&self) -> Option<u16> {
        let note = self.note("CORE", NT_PRSTATUS as u32)?;
        let signal = u16::from_ne_bytes(*note.get(Self::NOTE_SIGNAL..)?.first_chunk()?);
        Some(self.byte_order().convert(signal)).filter(|&it| it != 0)
    }
}
