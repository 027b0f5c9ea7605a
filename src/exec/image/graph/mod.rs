//! From Graal's nodes to verified statements.

mod arithmetic;
mod call;
mod condition;
mod fields;
mod lists;
mod location;
mod nodes;
mod operand;
mod operation;
mod reader;
mod statements;
mod window;

pub use arithmetic::{Division, IntegerOp, RealOp, Unary};
pub use call::{Call, Callee, Catch};
pub use condition::{Condition, IntegerTest, RealTest, Test};
pub use lists::{Arguments, Move, Moves, Safepoint, Switch};
pub use location::{Location, StoreCheck};
pub use operand::{Block, Constant, Integer, Operand, Real, Variable};
pub use operation::{Operation, Statement};
pub use reader::{Graph, Graphs};
pub use statements::Statements;
