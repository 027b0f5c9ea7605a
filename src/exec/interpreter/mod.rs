//! The back end that runs on every CPU: verified graphs become compact code, and a loop runs that.

mod code;
mod emit;
mod inner_loop;
mod instruction;
mod load;
mod outer_loop;
mod step;
#[cfg(threaded_code)]
mod threaded;
