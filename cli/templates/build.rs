//! Compiles the folder `java`, and links the firmware and its tests with hotcore's linker script and
//! memory.x.

use std::process::Command;
use std::{env, fs};

fn main() {
    // This writes what `include_java!` includes, and tells Cargo when to run again.
    let status = Command::new("hotcore").args(["embed", "java"]).status();
    let status = status.expect("the `hotcore` tool is not on the path");
    assert!(status.success(), "the Java program does not build");

    // The linker may run in another folder, so it gets the whole path of a copy.
    let map = env::var("OUT_DIR").expect("Cargo sets OUT_DIR") + "/memory.x";
    fs::copy("memory.x", &map).expect("cannot copy memory.x");
    println!("cargo::rerun-if-changed=memory.x");
    println!("cargo::rustc-link-arg=-T{map}");
    println!("cargo::rustc-link-arg=-Thotcore.ld");
}
