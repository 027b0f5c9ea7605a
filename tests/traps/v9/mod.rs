//! What needs V9's own instructions.

pub mod emulated;
pub mod faults;
pub mod interrupted;
mod machine;
pub mod registers;
pub mod software;
mod stacks;
