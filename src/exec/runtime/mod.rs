//! What running Java code needs, however it runs.
//!
//! A back end implements [`Backend`] and gives it to [`Machine::new`]. The machine then calls it to
//! run a method and to read the stack. It calls the machine to allocate, to throw and to run natives.

mod allocation;
mod arguments;
mod array_copy;
mod arrays;
mod assemble;
mod bindings;
mod calls;
mod cells;
mod collector;
mod copying;
mod declared;
mod descriptor;
#[cfg(all(cpu = "v9", feature = "rt-base"))]
mod direct;
mod dispatch;
mod error;
mod exceptions;
mod fields;
mod handles;
mod heap;
#[cfg(test)]
mod heap_tests;
mod host;
#[cfg(all(cpu = "v9", feature = "rt-base"))]
mod initialisers;
mod klasses;
mod lent;
mod machine;
#[cfg(feature = "monitor")]
mod measure;
mod native_function;
mod natives;
mod objects;
mod pool;
mod prepared;
mod printing;
mod references;
mod services;
mod stack;
mod streams;
mod strings;
mod substitutions;
mod tables;
mod traces;
mod typed;
mod uncaught;
#[cfg(feature = "rt-base")]
mod unpack;
mod value;
mod zeroing;

pub use arrays::{BigEndian, Element};
pub(crate) use cells::Coding;
pub(crate) use collector::Collection;
#[cfg(all(cpu = "v9", feature = "rt-base"))]
pub(crate) use direct::SlotFunction;
pub(crate) use error::INTERPRETED;
pub use error::{Error, NativeName, Service};
pub use fields::{Class, Field};
pub(crate) use heap::UNLOCKED;
pub use heap::{ManagedHeap, Statistics};
pub use host::{Host, Stream};
pub(crate) use machine::{Backend, Outcome};
pub use machine::{Call, Limits, Machine, Native};
pub use native_function::native_function;
pub(crate) use natives::Caller;
pub(crate) use pool::{PoolWriter, halves, pair};
pub use prepared::{Packed, Preparation};
pub(crate) use stack::{Code, Place, Stack};
pub use typed::{JavaType, TypedFunction, checked_descriptor};
pub use value::{Console, Handle, Value};
