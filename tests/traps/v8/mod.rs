//! What needs V8's own instructions, or LEON3's devices.

pub mod devices;
pub mod faults;
pub mod interrupted;
pub mod stacks;
