//! The machine around the CPU. Each board is a module with a type that implements [`Board`].

#[cfg(not(bare_metal))]
mod absent;
mod interface;
#[cfg(board = "sun4u")]
mod sun4u;

#[cfg(not(bare_metal))]
pub use absent::Absent as ThisBoard;
pub use interface::{ARGUMENT_END, Board, NEVER};
#[cfg(board = "sun4u")]
pub use sun4u::Sun4u as ThisBoard;
