//! Links the firmware and its tests with hotcore's linker script and memory.x.

use std::{env, fs};

fn main() {
    // The linker may run in another folder, so it gets the whole path of a copy.
    let map = env::var("OUT_DIR").expect("Cargo sets OUT_DIR") + "/memory.x";
    fs::copy("memory.x", &map).expect("cannot copy memory.x");
    println!("cargo::rerun-if-changed=memory.x");
    println!("cargo::rustc-link-arg=-T{map}");
    println!("cargo::rustc-link-arg=-Thotcore.ld");
}
