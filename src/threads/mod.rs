//! A JVM's threads: their stacks, their locks and deadlocks, and the roots that keep objects alive.
//!
//! Nothing here allocates or locks, so it also works in firmware and in a signal handler.
//!
//! ```
//! # let bytes = hotcore_fixtures::SPARCV9_JDK8_COMPILED.snapshot;
//! use hotcore::jvm::{Jvm, Storage};
//! use hotcore::threads::{StackError, Threads};
//!
//! let mut storage = Storage::for_snapshot();
//! let jvm = Jvm::open(bytes, &mut storage)?;
//! let vm = jvm.vm();
//! let threads = Threads::new(jvm.attached(), &vm, jvm.attached().registers())?;
//!
//! let mut lines = Vec::new();
//! threads.for_each_deadlock(|deadlock| {
//!     let thread = deadlock.threads().next().expect("a deadlock has threads").thread;
//!     thread.for_each_frame(&mut |frame| Ok(lines.push(frame.location()?.to_string())))
//! })?;
//! assert!(lines.iter().any(|line| line == "Stuck.transfer(Stuck.java:65)"));
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```
//!
//! Frames are read on SPARC, amd64 and aarch64. Elsewhere a thread has all but its frames.

mod chunk;
mod code;
mod config;
mod context;
mod crash;
mod deadlock;
mod error;
mod fields;
mod found;
mod frame;
mod frame_locks;
mod locals;
mod locks;
mod method;
mod oop_map;
mod position;
mod references;
mod registers;
mod roots;
mod running;
mod scopes;
mod slots;
mod stack;
mod state;
mod stopped;
mod stream;
mod thread;
mod thread_roots;
mod walk;

pub use context::{Found, Threads};
pub use crash::{Crash, Signal};
pub use deadlock::{Deadlock, Stalled};
pub use error::StackError;
pub use frame::{JavaFrame, Location, Tier};
pub use frame_locks::FrameLock;
pub use locks::{Awaited, Wait};
pub use registers::{Registers, SignalContext};
pub use roots::Holder;
pub use state::State;
pub use thread::JavaThread;
