//! What needs V8's own instructions.

pub mod faults;
pub mod interrupted;
pub mod switching;
