//! Writing a heap in the HPROF format, as the JVM's own dumps have it.

mod arrays;
mod classes;
mod dump;
mod mirrors;
mod names;
mod objects;
mod output;
mod plan;
mod records;
mod threads;

pub use dump::{HeapDump, write};
