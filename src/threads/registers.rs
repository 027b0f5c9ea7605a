//! Where the registers of a stopped process come from.

use elf::abi::NT_PRSTATUS;

use crate::config::snapshot::{NOTE_OWNER, REGISTERS_NOTE_TYPE, SIGNAL_NOTE_TYPE};
use crate::jvm::Attached;
use crate::memory::{Address, CoreFile};

/// Where a thread's note has its signal, and where its registers on a 64-bit and a 32-bit machine.
const STATUS_SIGNAL: usize = 12;
const STATUS_BYTES: usize = 112;
const NARROW_STATUS_BYTES: usize = 72;

/// The registers of a process's threads, without which a running thread has no stack to show.
///
/// A [`CoreFile`] has them in its notes, a [`SignalContext`] has one thread's, and `()` has none.
pub trait Registers {
    /// Calls `each` with every thread's general registers, in the VM's byte order and in the order
    /// of Linux's `elf_gregset_t`. The thread that took a signal comes first.
    fn for_each_set(&self, each: &mut dyn FnMut(&[u8]));

    /// The signal that ended the process, if one did.
    fn signal(&self) -> Option<u16> {
        None
    }

    /// Where the kernel has saved one thread's registers for a signal's handler.
    fn context(&self) -> Option<Address> {
        None
    }
}

/// The `ucontext_t` that a signal's handler is given, on amd64 or aarch64. With it the handler can walk
/// its own thread's stack, as `examples/agent` does.
#[derive(Clone, Copy, Debug)]
pub struct SignalContext(pub Address);

impl Registers for SignalContext {
    fn for_each_set(&self, _: &mut dyn FnMut(&[u8])) {}

    fn context(&self) -> Option<Address> {
        Some(self.0)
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

impl Registers for CoreFile<'_> {
    fn for_each_set(&self, each: &mut dyn FnMut(&[u8])) {
        let start = if self.word_size() == 8 { STATUS_BYTES } else { NARROW_STATUS_BYTES };
        let of_kernel = self.notes("CORE", NT_PRSTATUS as u32).filter_map(|note| note.get(start..));
        of_kernel.chain(self.notes(NOTE_OWNER, REGISTERS_NOTE_TYPE)).for_each(each);
    }

    fn signal(&self) -> Option<u16> {
        let of_kernel =
            self.note("CORE", NT_PRSTATUS as u32).and_then(|it| it.get(STATUS_SIGNAL..));
        let bytes = of_kernel.or_else(|| self.note(NOTE_OWNER, SIGNAL_NOTE_TYPE))?;
        Some(self.byte_order().convert(u16::from_ne_bytes(*bytes.first_chunk()?)))
            .filter(|&it| it != 0)
    }
}
