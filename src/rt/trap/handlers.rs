//! The table of handlers.

use super::{Kind, Trap};
use core::sync::atomic::{AtomicU32, Ordering::SeqCst};
use core::{mem, ptr};

/// What a handler does with the trapped code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Action(pub(in crate::rt) usize);

impl Action {
    /// Run the instruction again. This is also how to return from an interrupt.
    pub const RETRY: Self = Self(0);
    /// Report the trap as if it had no handler.
    pub const FAIL: Self = Self(1);
    pub(in crate::rt) const SKIP: Self = Self(2);

    /// Go on with the next instruction.
    ///
    /// # Safety
    ///
    /// The trapped code must be sound without the instruction. That holds for assembly written
    /// to trap, and not for what the compiler emits.
    pub const unsafe fn skip() -> Self {
        Self::SKIP
    }
}

/// Runs on the trapped code's stack with interrupts off. It may use floats, trap and panic.
pub type Handler = fn(&mut Trap) -> Action;

/// An address, or zero, for each type. All code lies below 4 GB.
pub(in crate::rt) static HANDLERS: [AtomicU32; Kind::COUNT] =
    [const { AtomicU32::new(0) }; Kind::COUNT];

/// Makes `handler` handle every trap of this kind, and returns the handler that it replaces.
///
/// No handler sees a stack overflow, or a TLB miss that the runtime can fill.
pub fn set_handler(kind: Kind, handler: Handler) -> Option<Handler> {
    let address = u32::try_from((handler as *const ()).expose_provenance()).ok();
    replace(kind, address.expect("hotcore::rt runs on bare-metal SPARC only"))
}

/// Makes this kind of trap fatal again, and returns the handler that it had.
pub fn remove_handler(kind: Kind) -> Option<Handler> {
    replace(kind, 0)
}

/// Gives a trap that the runtime has seen first to the handler of its kind.
#[cfg(bare_metal)]
pub(crate) fn pass_on(trap: &mut Trap) -> Action {
    let entry = HANDLERS.get(usize::from(trap.kind().number()));
    entry.and_then(|it| handler_at(it.load(SeqCst))).map_or(Action::FAIL, |handler| handler(trap))
}

fn replace(kind: Kind, handler: u32) -> Option<Handler> {
    handler_at(HANDLERS[usize::from(kind.number())].swap(handler, SeqCst))
}

fn handler_at(entry: u32) -> Option<Handler> {
    let address = ptr::with_exposed_provenance(entry as usize);
    // SAFETY: the table holds only null and `Handler`s.
    unsafe { mem::transmute::<*const (), Option<Handler>>(address) }
}
