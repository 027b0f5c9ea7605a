//! The Java stack of the thread that a signal has interrupted. Nothing here allocates or locks.

use std::ffi::c_void;
use std::fmt::Write;

use hotcore::jvm::Attached;
use hotcore::memory::{Address, ByteOrder, Memory, MemoryError, Scalar, Span};
use hotcore::threads::{SignalContext, StackError, Threads};

/// The process's own memory, read through the kernel. Finding a running thread's frame tries addresses
/// that may be anything, and a load from those must fail and not fault.
struct Probed;

impl Memory for Probed {
    type Window<'a> = &'a [u32];

    fn byte_order(&self) -> ByteOrder {
        ByteOrder::NATIVE
    }

    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        let (mut bytes, size) = ([0_u8; 8], T::SIZE as usize);
        let into = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: size };
        let from = libc::iovec { iov_base: at.get() as usize as *mut c_void, iov_len: size };
        // SAFETY: the kernel writes at most `size` bytes, which `bytes` has room for.
        let read = unsafe { libc::process_vm_readv(libc::getpid(), &into, 1, &from, 1, 0) };
        T::read(&bytes).filter(|_| read == size as isize).ok_or(MemoryError::Unmapped(at))
    }

    fn window(&self, _: Span) -> &[u32] {
        &[]
    }
}

/// Writes the frames of the thread whose `java.lang.Thread` is at `thread`, and whose registers the
/// kernel has saved at `context`.
pub fn write(
    attached: &Attached<'_>,
    thread: Address,
    context: Address,
    out: &mut dyn Write,
) -> Result<(), StackError> {
    let (vm, registers) = (attached.vm(&Probed), SignalContext(context));
    let Ok(threads) = Threads::new(attached, &vm, &registers) else { return Ok(()) };
    threads.thread(vm.object(thread)?)?.for_each_frame(&mut |frame| {
        // A line that is full ends by itself.
        let _ = write!(out, " at {}", frame.location()?);
        Ok(())
    })
}
