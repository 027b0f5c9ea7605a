//! The machine around the CPU. All that differs between boards lies behind [`Board`].
//!
//! The target and the features choose a [`BuiltIn`] board. For a board of your own, turn the feature
//! `own-board` on, and give [`board!`](crate::board) a value that implements the trait:
//!
//! ```no_run
//! use hotcore::rt::board::{Board, BuiltIn};
//! use hotcore::rt::trap::Kind;
//!
//! /// The built-in board with 64 MB of RAM, and a console that only writes.
//! struct Logger;
//!
//! // SAFETY: the board has that much RAM.
//! unsafe impl Board for Logger {
//!     unsafe fn init(&self) { unsafe { BuiltIn.init() } }
//!     fn ram_end(&self) -> usize { 64 << 20 }
//!     fn power_off(&self) -> ! { BuiltIn.power_off() }
//!     fn send(&self, bytes: &[u8]) { BuiltIn.send(bytes) }
//!     fn try_receive(&self) -> Option<u8> { None }
//!     fn ticks(&self) -> u64 { BuiltIn.ticks() }
//!     fn ticks_per_second(&self) -> u64 { BuiltIn.ticks_per_second() }
//!     fn alarm_trap(&self) -> Kind { BuiltIn.alarm_trap() }
//!     fn set_alarm(&self, deadline: u64) { BuiltIn.set_alarm(deadline) }
//! }
//!
//! hotcore::board!(Logger);
//! ```

#[cfg(not(bare_metal))]
mod absent;
mod interface;
#[cfg(board = "leon3")]
mod leon3;
#[cfg(board = "openboot")]
mod openboot;
#[cfg(cpu = "v9")]
mod sabre;
#[cfg(board = "sun4u")]
mod sun4u;

#[cfg(not(bare_metal))]
pub use absent::Absent as BuiltIn;
pub(super) use interface::numbers;
pub use interface::{ARGUMENT_END, Board, InterruptController, NEVER, PciHost};
#[cfg(board = "leon3")]
pub use leon3::{Leon3 as BuiltIn, amba};
#[cfg(board = "openboot")]
pub use openboot::OpenBoot as BuiltIn;
#[cfg(board = "sun4u")]
pub use sun4u::Sun4u as BuiltIn;

#[cfg(not(all(bare_metal, feature = "own-board")))]
#[inline(always)]
pub(crate) fn board() -> &'static BuiltIn {
    &BuiltIn
}

#[cfg(all(bare_metal, feature = "own-board"))]
#[inline(always)]
pub(crate) fn board() -> &'static (impl Board + ?Sized) {
    unsafe extern "Rust" {
        safe static hotcore_board: &'static dyn Board;
    }
    hotcore_board
}

/// Whether the board has the parameter.
pub(crate) fn has(name: &str) -> bool {
    board().parameter(name, &mut []).is_some()
}

/// Makes a constant that implements [`Board`](crate::rt::board::Board) the firmware's board.
///
/// It needs the feature `own-board`. The [module](crate::rt::board) has an example.
#[cfg(feature = "own-board")]
#[macro_export]
macro_rules! board {
    ($board:expr) => {
        const _: () = {
            #[unsafe(export_name = "hotcore_board")]
            static BOARD: &'static dyn $crate::rt::board::Board = &$board;
        };
    };
}

/// Makes a constant that implements [`Board`](crate::rt::board::Board) the firmware's board.
///
/// It needs the feature `own-board`. The [module](crate::rt::board) has an example.
#[cfg(not(feature = "own-board"))]
#[macro_export]
macro_rules! board {
    ($board:expr) => {
        #[cfg(target_os = "none")]
        compile_error!("`hotcore::board!` needs hotcore's feature `own-board`");
        const _: &'static dyn $crate::rt::board::Board = &$board;
    };
}
