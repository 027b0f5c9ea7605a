//! Names the conditions that the crate compiles under, and hands firmware the linker script.
//!
//! | Condition | Holds when |
//! |---|---|
//! | `bare_metal` | No operating system lies below, and hotcore has a runtime for the target |
//! | `cpu = "v9"` | The crate may use SPARC V9 instructions of its own choosing |
//! | `board = "sun4u"` | The devices are those of QEMU's `sun4u` |

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=linker.ld");
    println!("cargo::rustc-check-cfg=cfg(bare_metal, host_driven, threaded_code)");
    println!(r#"cargo::rustc-check-cfg=cfg(cpu, values("v9"))"#);
    println!(r#"cargo::rustc-check-cfg=cfg(board, values("sun4u"))"#);
    let variable = |name| env::var(name).unwrap_or_default();
    let arch = variable("CARGO_CFG_TARGET_ARCH");
    // SPARC's inline assembly is unstable, and only the bare-metal build turns it on.
    let is_v9 = arch == "sparc64" && variable("CARGO_CFG_TARGET_OS") == "none";
    let is_amd64 = arch == "x86_64" && variable("CARGO_CFG_TARGET_POINTER_WIDTH") == "64";
    // Unoptimised, each of the executor's handlers would hold the code of all the others.
    if (is_v9 || is_amd64) && variable("OPT_LEVEL") != "0" {
        println!("cargo::rustc-cfg=threaded_code");
    }
    if is_v9 {
        println!("cargo::rustc-cfg=bare_metal");
        println!(r#"cargo::rustc-cfg=cpu="v9""#);
        println!(r#"cargo::rustc-cfg=board="sun4u""#);
        // The search path reaches dependent crates; they pass `-Thotcore.ld` themselves.
        let out = variable("OUT_DIR");
        fs::copy("linker.ld", Path::new(&out).join("hotcore.ld"))?;
        println!("cargo::rustc-link-search={out}");
        println!("cargo::rustc-link-arg=-Thotcore.ld");
    }
    Ok(())
}
