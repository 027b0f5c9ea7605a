//! The targets' sysroots: Rust ships no `core` for bare-metal SPARC, so it is compiled here.

use crate::board::{Board, TARGET};
use crate::cache::{install, keyed};
use crate::conda::{conda_client, conda_package};
use crate::process::{announce, on_path, output_of, path_from_env};
use crate::tools::binutil;
use anyhow::{Context, Result, anyhow, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const SPEC: &str = include_str!("sparc64-none.json");
/// To LLVM this is a LEON3 with `casa`. Its `leon3` lacks that, and rustc warns of adding it.
const LEON3_CPU: &str = "-Ctarget-cpu=gr712rc";

const TEST_CRATE: &str = include_str!("test_crate.rs");

const COMMON_FLAGS: &str =
    "--edition=2024 --crate-type=rlib -Copt-level=3 --cap-lints=allow -Zunstable-options";
const LIBRARY_FLAGS: &str = "-Zforce-unstable-if-unmarked";
const BUILTINS_FLAGS: &str = r#"-Zforce-unstable-if-unmarked --cfg=intrinsics_enabled
    --cfg=optimizations_enabled --cfg=f16_enabled --cfg=f128_enabled
    --cfg=feature="compiler-builtins" --cfg=feature="mem"
    --cfg=feature="unmangled-names" --cfg=feature="unstable-intrinsics""#;

/// Each crate's name, folder in Rust's library, and flags. One needs those before it.
const LIBRARIES: [(&str, &str, &str); 3] = [
    ("core", "core", LIBRARY_FLAGS),
    ("compiler_builtins", "compiler-builtins/compiler-builtins", BUILTINS_FLAGS),
    ("alloc", "alloc", LIBRARY_FLAGS),
];

/// A `rustc`, each version of which has its own sysroot. The default is the one that Cargo finds.
#[derive(Clone, Debug)]
pub struct Compiler(PathBuf);

impl Default for Compiler {
    fn default() -> Self {
        Self(path_from_env("RUSTC").unwrap_or_else(|| "rustc".into()))
    }
}

impl Compiler {
    /// The compiler with this path, or this name on the path.
    pub fn new(rustc: impl Into<PathBuf>) -> Self {
        Self(rustc.into())
    }

    /// What it needs for the board, beside `--target` and `RUSTC_BOOTSTRAP=1`.
    pub fn flags(&self, board: Board) -> Result<Vec<String>> {
        let mut flags = flags_for(board, &self.sysroot(board)?);
        if board == Board::Leon3 {
            // rust-lld cannot link 32-bit SPARC.
            flags.push(format!("-Clinker={}", binutil("ld")?.get_program().display()));
            flags.extend(["-Clinker-flavor=ld", "-Clink-arg=-melf32_sparc"].map(String::from));
        }
        Ok(flags)
    }

    /// As [`flags`](Self::flags), but enough only for `--print`: `core` is not installed.
    pub fn query_flags(&self, board: Board) -> Result<Vec<String>> {
        let fill = |root: &Path| write_spec(root);
        Ok(flags_for(board, &install(&keyed("sysroot-spec", SPEC), "the target's spec", fill)?))
    }

    /// The name of the board's sysroot in the cache, which changes whenever the contents would.
    pub fn sysroot_name(&self, board: Board) -> Result<String> {
        let version = self.ask("-V")?;
        let cpu = if board == Board::Leon3 { LEON3_CPU } else { SPEC };
        Ok(keyed("sysroot", (version, cpu, TEST_CRATE, COMMON_FLAGS, LIBRARIES)))
    }

    fn sysroot(&self, board: Board) -> Result<PathBuf> {
        let what = format!("Rust's core library, compiled for {}", board.target());
        install(&self.sysroot_name(board)?, &what, |root| {
            let library = self.library_source()?;
            let target = root.join("lib/rustlib").join(board.target());
            fs::create_dir_all(target.join("lib"))?;
            if board.target() == TARGET {
                write_spec(root)?;
            }
            fs::write(target.join("test.rs"), TEST_CRATE)?;
            let compile = |name: &str, source: &Path, flags: &str| {
                let mut rustc = Command::new(&self.0);
                rustc.env("RUSTC_BOOTSTRAP", "1").arg(source).args(flags_for(board, root));
                rustc.args(["--target", board.target(), "--crate-name", name]);
                rustc.args(COMMON_FLAGS.split_whitespace()).args(flags.split_whitespace());
                output_of(rustc.arg("--out-dir").arg(target.join("lib"))).map(drop)
            };
            for (name, folder, flags) in LIBRARIES {
                compile(name, &library.join(folder).join("src/lib.rs"), flags)?;
            }
            compile("test", &target.join("test.rs"), "")
        })
    }

    fn library_source(&self) -> Result<PathBuf> {
        const LIBRARY: &str = "lib/rustlib/src/rust/library";
        let own = Path::new(self.ask("--print=sysroot")?.trim_end()).join(LIBRARY);
        if own.exists() {
            return Ok(own);
        }
        let from_conda = || {
            let version = self.ask("-V")?;
            let number = version.split(' ').nth(1).context("rustc has no version")?;
            Ok(conda_package("rust-src", number)?.join(LIBRARY))
        };
        let from_rustup = || {
            on_path("rustup").context("there is no rustup")?;
            announce(format_args!("the rust-src component with rustup"));
            output_of(Command::new("rustup").args(["component", "add", "rust-src"]))?;
            ensure!(own.exists(), "this compiler is not rustup's");
            Ok(own.clone())
        };
        // conda-forge lacks some versions, and rustup writes to the toolchain. It still comes
        // first where conda-forge would need a downloader compiled.
        let mut ways: [&dyn Fn() -> Result<PathBuf>; 2] = [&from_rustup, &from_conda];
        if conda_client().is_some() {
            ways.reverse();
        }
        ways[0]()
            .or_else(|first| ways[1]().map_err(|second| anyhow!("{first:#}; {second:#}")))
            .context("install your Rust toolchain's rust-src component")
    }

    fn ask(&self, option: &str) -> Result<String> {
        output_of(Command::new(&self.0).arg(option))
    }
}

/// Teaches a sysroot the V9 boards' target.
fn write_spec(root: &Path) -> Result<()> {
    let target = root.join("lib/rustlib").join(TARGET);
    fs::create_dir_all(target.join("lib"))?;
    Ok(fs::write(target.join("target.json"), SPEC)?)
}

fn flags_for(board: Board, sysroot: &Path) -> Vec<String> {
    let target = if board == Board::Leon3 { LEON3_CPU } else { "-Zunstable-options" };
    vec![target.into(), format!("--sysroot={}", sysroot.display())]
}
