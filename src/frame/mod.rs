//! Typed frames, as Truffle has them, and a reader of Truffle's own in a heap.
//!
//! A [`Descriptor`] names the slots of a function. Each call pushes a [`Frame`], a window into one
//! [`Stack`] whose cells the caller supplies.
//!
//! ```
//! use hotcore::frame::{Cell, Descriptor, FrameSlotKind, SlotValue, Stack};
//!
//! let mut descriptor = Descriptor::<&str, 4>::new();
//! let count = descriptor.add("count", FrameSlotKind::Int)?;
//!
//! let mut cells = heapless::Vec::<Cell, 64>::new();
//! let mut stack = Stack::new(&mut cells);
//! let mut frame = stack.push(&descriptor, &[SlotValue::Int(41)])?;
//! frame.set_value(count, frame.argument(0)?)?;
//! frame.set_int(count, frame.get_int(count)? + 1)?;
//! assert_eq!(frame.value(count)?, SlotValue::Int(42));
//!
//! let error = frame.get_long(count).unwrap_err();
//! assert_eq!(descriptor.explain(error).to_string(), "count: slot 0 holds Int, not Long");
//! stack.pop()?;
//! # Ok::<(), hotcore::frame::FrameError>(())
//! ```

mod descriptor;
mod error;
#[cfg(feature = "decoder")]
mod java;
mod slot;
mod slot_kind;
mod stack;
#[cfg(feature = "decoder")]
mod truffle;
mod value;
mod window;

pub use descriptor::{Descriptor, Version};
pub use error::FrameError;
pub use slot::Slot;
pub use slot_kind::FrameSlotKind;
pub use stack::Stack;
#[cfg(feature = "decoder")]
pub use truffle::{TruffleFrame, TruffleSlot};
pub use value::{Cell, SlotValue};
pub use window::Frame;
