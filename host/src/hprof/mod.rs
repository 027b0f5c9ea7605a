//! Writing a heap in the HPROF format, as the JVM's own dumps have it.

mod classes;
mod dump;
mod names;
mod objects;
mod plan;
mod records;
mod threads;

pub use dump::{HeapDump, write};
