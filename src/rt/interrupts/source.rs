//! A handler for each source of interrupts.

use super::mask::free;
use crate::rt::board::{Board, InterruptController, board};
use crate::rt::trap::{self, Action, Trap};
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use core::{mem, ptr};

static HANDLERS: [AtomicPtr<()>; 64] = [const { AtomicPtr::new(ptr::null_mut()) }; _];

/// A device's interrupt, by the number that the board gives it: a line of a LEON3's interrupt
/// controller, or an interrupt number (INO) of a Sun's host bridge.
///
/// ```no_run
/// use hotcore::rt::interrupts::{self, Source};
///
/// Source::new(0x20).attach(|| hotcore::println!("the disk is ready"));
/// // SAFETY: this is not inside a critical section.
/// unsafe { interrupts::enable() };
/// ```
///
/// An interrupt from a source with no handler ends the firmware with a report that names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source(u8);

impl Source {
    /// The source with this number.
    pub const fn new(number: u8) -> Self {
        Self(number)
    }

    /// Its number.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// Lets its interrupts through, and has each one call `handler` in place of any earlier one.
    ///
    /// The handler runs with interrupts off, and must make the device withdraw its request. Panics
    /// if the board has no such source.
    pub fn attach(self, handler: fn()) {
        let found = controller().trap_of(self.0).zip(HANDLERS.get(usize::from(self.0)));
        let Some((kind, slot)) = found else {
            panic!("the board has no interrupt source {}", self.0)
        };
        free(|| {
            slot.store(handler as *mut (), Relaxed);
            trap::set_handler(kind, serve);
            controller().set_enabled(self.0, true);
        });
    }

    /// Stops its interrupts, and forgets its handler.
    pub fn detach(self) {
        free(|| {
            if self.handler().is_some() {
                HANDLERS[usize::from(self.0)].store(ptr::null_mut(), Relaxed);
                controller().set_enabled(self.0, false);
            }
        });
    }

    fn handler(self) -> Option<fn()> {
        let address = HANDLERS.get(usize::from(self.0))?.load(Relaxed);
        // SAFETY: the table holds only null and such functions.
        unsafe { mem::transmute::<*mut (), Option<fn()>>(address) }
    }
}

pub(super) fn controller() -> &'static dyn InterruptController {
    board()
        .interrupt_controller()
        .unwrap_or_else(|| panic!("the board has no interrupt controller"))
}

fn serve(trap: &mut Trap) -> Action {
    let source = controller().pending(trap.kind()).map(Source);
    let Some((source, handler)) = source.and_then(|it| Some((it, it.handler()?))) else {
        return Action::FAIL;
    };
    handler();
    controller().finish(source.0);
    Action::RETRY
}

#[cfg(bare_metal)]
pub(super) fn detach_all() {
    (0..HANDLERS.len() as u8).map(Source).for_each(Source::detach);
}
