//! The last thing that a firmware does.

use super::board::{Board, board};
use super::console;

/// The exit status after a panic or an unhandled trap.
pub const FAILURE: u8 = 1;

/// Reports `status` to the runner, and powers the machine off.
pub fn halt(status: u8) -> ! {
    console::close(status);
    board().flush();
    board().power_off()
}
