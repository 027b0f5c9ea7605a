//! Names the bare-metal sparc64 target, and hands its firmware the linker script.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=linker.ld");
    println!("cargo::rustc-check-cfg=cfg(bare_sparc64, host_driven, threaded_code)");
    let variable = |name| env::var(name).unwrap_or_default();
    let arch = variable("CARGO_CFG_TARGET_ARCH");
    let is_bare_sparc64 = arch == "sparc64" && variable("CARGO_CFG_TARGET_OS") == "none";
    let is_amd64 = arch == "x86_64" && variable("CARGO_CFG_TARGET_POINTER_WIDTH") == "64";
    // Unoptimised, each of the executor's handlers would hold the code of all the others.
    if (is_bare_sparc64 || is_amd64) && variable("OPT_LEVEL") != "0" {
        println!("cargo::rustc-cfg=threaded_code");
    }
    if is_bare_sparc64 {
        println!("cargo::rustc-cfg=bare_sparc64");
        // The search path reaches dependent crates; they pass `-Thotcore.ld` themselves.
        let out = variable("OUT_DIR");
        fs::copy("linker.ld", Path::new(&out).join("hotcore.ld"))?;
        println!("cargo::rustc-link-search={out}");
        println!("cargo::rustc-link-arg=-Thotcore.ld");
    }
    Ok(())
}
