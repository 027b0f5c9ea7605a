//! Turning interrupts on and off, and a handler for each [`Source`]. They are off when `main` starts.
//!
//! ```no_run
//! use hotcore::rt::interrupts;
//!
//! // SAFETY: this is not inside a critical section.
//! unsafe { interrupts::enable() };
//! interrupts::free(|| assert!(!interrupts::are_enabled()));
//! ```

mod mask;
mod source;

pub use mask::{are_enabled, disable, enable, free};
pub use source::Source;

/// Asks for the interrupt of a `level` from 1 to 15, until [`withdraw`]. Panics on any other.
pub fn request(level: u8) {
    // Under `-icount`, QEMU aborts if the write itself causes the interrupt.
    free(|| force(level, true));
}

/// Takes back a [`request`]. Its handler must, or it runs again at once.
pub fn withdraw(level: u8) {
    force(level, false);
}

#[inline]
fn force(level: u8, is_on: bool) {
    assert!(matches!(level, 1..=15), "interrupt levels go from 1 to 15");
    #[cfg(cpu = "v9")]
    super::cpu::force_level(level, is_on);
    #[cfg(not(cpu = "v9"))]
    source::controller().force(level, is_on);
}

/// Detaches every source, and withdraws every request. Interrupts must be off.
#[cfg(bare_metal)]
pub(super) fn reset() {
    use super::board::{Board, board};
    source::detach_all();
    if cfg!(cpu = "v9") || board().interrupt_controller().is_some() {
        (1..=15).for_each(withdraw);
    }
    #[cfg(cpu = "v9")]
    super::cpu::unmask_levels();
}
