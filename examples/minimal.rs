//! A firmware to start from: `cargo sparc64 run --example minimal -- Ada`.
#![no_std]
#![no_main]

use hotcore::{println, rt};

hotcore::entry!(main);

fn main() -> u8 {
    let cpu = if cfg!(target_arch = "sparc") { "V8" } else { "V9" };
    println!("Hello from SPARC {cpu}, {}!", rt::args().next().unwrap_or("world"));
    0
}
