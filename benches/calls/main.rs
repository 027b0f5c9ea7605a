//! Counts the instructions in each call that a firmware would put in a loop.
//!
//! `capi.c` does the same for the C library.
#![no_std]
#![no_main]

mod arithmetic;
mod decoder;
mod own;
mod rows;
mod runtime;

hotcore::entry!(main);

fn main() -> u8 {
    let topics =
        [decoder::snapshot, arithmetic::kinds, own::frames, own::define, own::exec, runtime::calls];
    topics.iter().for_each(|topic| topic().expect("the inputs are there"));
    0
}
