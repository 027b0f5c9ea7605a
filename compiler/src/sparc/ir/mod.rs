//! A method as the back end changes it: blocks of values in static single assignment form.
//!
//! Only a jump passes values to a block's parameters. Each target of any other exit has no other
//! predecessor, which [`Function::split_edges`] restores.

mod cfg;
mod copy;
mod function;
mod op;
mod pressure;
pub mod test;
mod tidy;

pub use cfg::{Cfg, Loop};
pub use copy::{Copies, Variables};
pub use function::{Block, BlockData, Exit, Frames, Function, Node, Operands, Value};
pub use op::{Access, Arithmetic, Callee, Op, Region, Symbol, Type};
pub use test::Test;
