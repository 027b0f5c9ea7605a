//! Names the conditions that the crate compiles under, and hands firmware the linker script.
//!
//! | Condition | Holds when |
//! |---|---|
//! | `bare_metal` | No operating system lies below, and hotcore has a runtime for the target |
//! | `cpu = "v9"` | The crate may use SPARC V9 instructions of its own choosing |
//! | `cpu = "v8"` | The same for the 32-bit SPARC V8 |
//! | `board = "sun4u"` | The firmware starts on QEMU's `sun4u`, and drives its devices |
//! | `board = "openboot"` | The firmware is the client of an IEEE 1275 PROM |
//! | `board = "leon3"` | The firmware starts on a LEON3 |

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    // Otherwise any file's change would run this again.
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(bare_metal, host_driven, threaded_code)");
    println!(r#"cargo::rustc-check-cfg=cfg(cpu, values("v8", "v9"))"#);
    println!(r#"cargo::rustc-check-cfg=cfg(board, values("sun4u", "openboot", "leon3"))"#);
    let variable = |name| env::var(name).unwrap_or_default();
    let arch = variable("CARGO_CFG_TARGET_ARCH");
    // SPARC's inline assembly is unstable, and only the bare-metal build turns it on.
    let is_bare = variable("CARGO_CFG_TARGET_OS") == "none";
    let is_sparc = is_bare && arch.starts_with("sparc");
    let is_amd64 = arch == "x86_64" && variable("CARGO_CFG_TARGET_POINTER_WIDTH") == "64";
    // Unoptimised, each of the executor's handlers would hold the code of all the others.
    if (is_sparc || is_amd64) && variable("OPT_LEVEL") != "0" {
        println!("cargo::rustc-cfg=threaded_code");
    }
    let is_client = env::var_os("CARGO_FEATURE_OPENBOOT").is_some();
    let (cpu, board, script) = match &*arch {
        "sparc64" if is_bare && is_client => ("v9", "openboot", "linker.ld"),
        "sparc64" if is_bare => ("v9", "sun4u", "linker.ld"),
        "sparc" if is_bare => ("v8", "leon3", "leon3.ld"),
        _ => return Ok(()),
    };
    println!("cargo::rustc-cfg=bare_metal");
    println!(r#"cargo::rustc-cfg=cpu="{cpu}""#);
    println!(r#"cargo::rustc-cfg=board="{board}""#);
    // The search path reaches dependent crates; they pass `-Thotcore.ld` themselves.
    let out = variable("OUT_DIR");
    println!("cargo::rerun-if-changed={script}");
    fs::copy(script, Path::new(&out).join("hotcore.ld"))?;
    println!("cargo::rustc-link-search={out}");
    println!("cargo::rustc-link-arg=-Thotcore.ld");
    Ok(())
}
