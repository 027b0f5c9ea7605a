//! Files that are mapped, and that another program may cut short or rewrite meanwhile.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::ops::{Deref, Range};
use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use anyhow::{Result, ensure};
use memmap2::Mmap;
use nix::libc;
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};

use crate::paths::name;

pub const CHANGED: &str = "it changed while it was being read; try again once it is written";

/// The addresses of each mapped file, and what to say if a page of it is lost.
static MAPPED: Mutex<Vec<(Range<usize>, String)>> = Mutex::new(Vec::new());

/// What handled `SIGBUS` before, which for Rust is the report of an overflowed stack.
static FORMER_ACTION: LazyLock<nix::Result<SigAction>> = LazyLock::new(|| {
    let flags = SaFlags::SA_SIGINFO | SaFlags::SA_ONSTACK;
    let action = SigAction::new(SigHandler::SigAction(on_lost_page), flags, SigSet::empty());
    // SAFETY: the handler says why it is safe.
    unsafe { sigaction(Signal::SIGBUS, &action) }
});

/// Makes this process end with a message and status 1, and not by `SIGBUS`, if it reads a part of a
/// core that another program has cut off since it was opened.
///
/// This installs a signal handler, so it is for a program to call, and not for a library.
pub fn exit_when_a_file_shrinks() {
    LazyLock::force(&FORMER_ACTION);
}

/// A file's bytes. Reading one that the file has lost raises `SIGBUS`.
pub struct MappedBytes {
    bytes: Mmap,
    file: File,
    version: (u64, SystemTime),
}

impl MappedBytes {
    pub fn new(file: File, path: &Path) -> Result<Self> {
        let version = version(&file)?;
        // SAFETY: should the file change, the decoder is safe on any bytes.
        let bytes = unsafe { Mmap::map(&file) }?;
        let cause = "it shrank while it was being read, or its file system is full or failing";
        let addresses = bytes.as_ptr().addr()..bytes.as_ptr().addr() + bytes.len();
        mapped().push((addresses, format!("error: {}: {cause}\n", name(path))));
        Ok(Self { bytes, file, version })
    }

    /// Call this after reading. No signal tells of a file that is cut and then written again.
    pub fn ensure_unchanged(&self) -> Result<()> {
        ensure!(version(&self.file)? == self.version, CHANGED);
        Ok(())
    }
}

impl Deref for MappedBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for MappedBytes {
    fn drop(&mut self) {
        mapped().retain(|(addresses, _)| addresses.start != self.bytes.as_ptr().addr());
    }
}

fn version(file: &File) -> Result<(u64, SystemTime)> {
    let metadata = file.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
}

fn mapped() -> MutexGuard<'static, Vec<(Range<usize>, String)>> {
    MAPPED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It may take the lock, since no thread reads a mapped file while it holds that. Keeping it until
/// the end makes one message of several threads' faults.
extern "C" fn on_lost_page(_: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel passes a valid `siginfo_t`.
    let at = unsafe { (*info).si_addr() }.addr();
    if let Some((_, message)) = mapped().iter().find(|(addresses, _)| addresses.contains(&at)) {
        // SAFETY: both calls are allowed in a handler, and the message has this length.
        unsafe {
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(1);
        }
    }
    if let Ok(former) = &*FORMER_ACTION {
        // SAFETY: this was in place before. The access is repeated, and then goes to it.
        let _ = unsafe { sigaction(Signal::SIGBUS, former) };
    }
}
