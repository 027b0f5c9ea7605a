//! Further stacks, and switching between them: what a scheduler is built on.
//!
//! ```no_run
//! use hotcore::rt::context::{Context, Stack};
//! use hotcore::{println, rt};
//!
//! static MAIN: Context = Context::new();
//! static WORKER: Context = Context::new();
//!
//! fn work(first: usize) -> ! {
//!     for turn in first.. {
//!         println!("turn {turn}");
//!         // SAFETY: no critical section is open.
//!         unsafe { WORKER.switch_to(&MAIN) };
//!     }
//!     unreachable!()
//! }
//!
//! let stack = Stack::new(&mut rt::take_free_memory(), 64 << 10).expect("64 KB of free memory");
//! // SAFETY: nothing else uses the stack, and no critical section is open.
//! unsafe {
//!     WORKER.prepare(&stack, work, 1);
//!     MAIN.switch_to(&WORKER);
//!     MAIN.switch_to(&WORKER);
//! }
//! ```
//!
//! A switch from a [timer](super::timer)'s callback preempts the running code, and keeps its floats.
//! A backtrace shows the calls on the running stack, and an overflow is reported as on the main one.

use super::cpu::{self, Landing, STACK_ALIGN};
use super::interrupts;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use core::{fmt, mem, ptr};

/// Room for a handler, a report of its panic, and a few calls.
const SMALLEST_STACK: usize = 8192;

/// A stack with a guard below it. It lasts for good, and can serve one context after another.
#[derive(Debug)]
pub struct Stack(Range<usize>);

impl Stack {
    /// Cuts a stack of at least `bytes`, and at least 8 KB, from the front of `memory`.
    pub fn new(memory: &mut &'static mut [u8], bytes: usize) -> Result<Self, StackError> {
        let padding = memory.as_ptr().addr().wrapping_neg() % STACK_ALIGN;
        let size = bytes.max(SMALLEST_STACK).checked_next_multiple_of(STACK_ALIGN);
        #[cfg(cpu = "v8")]
        let size = size.and_then(|size| size.checked_add(cpu::guard_bytes(size)));
        let room = size.and_then(|size| memory.split_off_mut(..size.checked_add(padding)?));
        let room = &mut room.ok_or(StackError::NoRoom(bytes))?[padding..];
        cpu::guard_stack(room).map(Self).ok_or(StackError::TooMany)
    }
}

/// Why a [`Stack`] could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StackError {
    /// The memory does not hold a stack of this many bytes.
    NoRoom(usize),
    /// The runtime cannot guard any more stacks.
    TooMany,
}

impl fmt::Display for StackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoRoom(bytes) => write!(f, "the memory has no room for a stack of {bytes} bytes"),
            Self::TooMany => f.write_str("the MMU's table of stacks, devices and code is full"),
        }
    }
}

impl core::error::Error for StackError {}

/// The place of one flow of control while it waits. It is empty while that runs.
#[derive(Debug)]
pub struct Context {
    landing: Landing,
    is_waiting: AtomicBool,
}

// SAFETY: there is one CPU, and the landing is used only with interrupts off.
unsafe impl Sync for Context {}

impl Context {
    /// An empty context.
    pub const fn new() -> Self {
        Self { landing: Landing::new(), is_waiting: AtomicBool::new(false) }
    }

    /// Has the next switch to this context call `entry(argument)` on `stack`, with interrupts off.
    ///
    /// # Safety
    ///
    /// Nothing runs on the stack, and what waits on it is never resumed. That is not dropped, so
    /// nothing may point into the stack.
    pub unsafe fn prepare(&self, stack: &Stack, entry: fn(usize) -> !, argument: usize) {
        extern "C" fn begin(entry: usize, argument: usize) -> ! {
            // SAFETY: `prepare` has passed such a function.
            unsafe {
                mem::transmute::<*const (), fn(usize) -> !>(ptr::with_exposed_provenance(entry))(
                    argument,
                )
            }
        }
        interrupts::free(|| {
            // A trap's frame on this stack may still be owed its floats.
            cpu::settle_fpu();
            let entry = (entry as *const ()).expose_provenance();
            // SAFETY: the caller's promise.
            unsafe { self.landing.aim_at(stack.0.clone(), begin, [entry, argument]) };
            self.is_waiting.store(true, Relaxed);
        });
    }

    /// Keeps the running code in this context, and goes on with what waits in `next`.
    ///
    /// It returns when something switches back, with interrupts on or off as they were. It panics
    /// unless this context is empty and `next` is not.
    ///
    /// # Safety
    ///
    /// The other code may turn interrupts on, so no critical section may be open. In a handler, the
    /// trapped code is in none if interrupts were on.
    pub unsafe fn switch_to(&self, next: &Self) {
        extern "C" fn leave(next: usize) {
            // SAFETY: it is the landing of a context that was waiting, and interrupts are off.
            unsafe { (*ptr::with_exposed_provenance::<Landing>(next)).jump() }
        }
        interrupts::free(|| {
            assert!(next.is_waiting(), "a switch to an empty context");
            assert!(!self.is_waiting(), "a switch from a context that already holds one");
            next.is_waiting.store(false, Relaxed);
            self.is_waiting.store(true, Relaxed);
            self.landing.run(leave, ptr::from_ref(&next.landing).expose_provenance());
        });
    }

    /// Whether something waits in it.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting.load(Relaxed)
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}
