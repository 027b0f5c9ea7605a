//! The tool as a firmware crate's `build.rustc`, `build.rustc-wrapper` and `build.rustdoc`.
//!
//! It adds the target to the calls that ask for it, so the crate needs no path of the cache, and
//! build scripts and procedural macros are compiled as plain stable Rust. A call may pass through
//! here twice, to the wrapper and then to the compiler, and gets nothing twice.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use hotcore_setup::{Board, Compiler, output_of};
use nix::unistd::dup2_stderr;

const RUSTDOC: &str = "rustdoc";
/// Starts the line that this adds to the compiler's version.
const SYSROOTS: &str = "hotcore: ";

/// A call that Cargo meant for rustc, clippy-driver or rustdoc.
pub struct Call {
    command: Command,
    compiler: Compiler,
}

impl Call {
    /// This process's command line, unless it is a user's.
    pub fn from_cargo() -> Option<Self> {
        let mut words: Vec<OsString> = env::args_os().skip(1).collect();
        let first = words.first()?;
        let is_named = |word: &OsStr, name| Path::new(word).file_name() == Some(OsStr::new(name));
        let compiler = if is_named(first, "rustc") {
            Compiler::new(first)
        } else if is_named(first, "clippy-driver") {
            Compiler::new(words.get(1)?)
        } else if first.as_encoded_bytes().starts_with(b"--") && has(&words, "--crate-name") {
            // Cargo has no wrapper for rustdoc, so this tool is called in its place.
            words.insert(0, RUSTDOC.into());
            Compiler::default()
        } else {
            return None;
        };
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        Some(Self { command, compiler })
    }

    /// Makes the call.
    pub fn run(self) -> Result<u8> {
        let Self { mut command, compiler } = self;
        let words: Vec<OsString> = command.get_args().map(Into::into).collect();
        // sccache takes a compiler that accepts `+stable` for rustup's, and calls rustc past it.
        ensure!(
            !has(&words, "+stable"),
            "give the toolchain to Cargo, as in `cargo +stable build`"
        );
        if has(&words, "-vV") {
            print!("{}", with_sysroots(output_of(&mut command)?, &compiler)?);
            return Ok(0);
        }
        let is_named = |target| has(&words, target) || has(&words, &format!("--target={target}"));
        let board = Board::ALL.into_iter().find(|board| is_named(board.target()));
        if let Some(board) = board.filter(|_| !has_prefix(&words, "--sysroot")) {
            // rustdoc crashes when it runs an example for a target that is not built in.
            ensure!(
                command.get_program() != RUSTDOC || !has(&words, "--test"),
                "doc examples cannot run on bare metal; put `doctest = false` under `[lib]` in Cargo.toml"
            );
            // Cargo remembers even a failed query, so none may depend on a download.
            let is_query = has_prefix(&words, "--print");
            let flags = if is_query { Compiler::query_flags } else { Compiler::flags };
            command.args(on_terminal(|| flags(&compiler, board))?).env("RUSTC_BOOTSTRAP", "1");
        }
        let error = command.exec();
        Err(error).with_context(|| format!("cannot start {}", command.get_program().display()))
    }
}

/// Cargo rebuilds when the compiler's version changes, as it must when `core` does.
fn with_sysroots(version: String, compiler: &Compiler) -> Result<String> {
    if version.lines().any(|line| line.starts_with(SYSROOTS)) {
        return Ok(version);
    }
    let [v9, v8] = [Board::Sun4u, Board::Leon3].map(|board| compiler.sysroot_name(board));
    Ok(format!("{version}{SYSROOTS}{} {}\n", v9?, v8?))
}

fn has_prefix(words: &[OsString], prefix: &str) -> bool {
    words.iter().any(|word| word.as_encoded_bytes().starts_with(prefix.as_bytes()))
}

fn has(words: &[OsString], wanted: &str) -> bool {
    words.iter().any(|word| word == wanted)
}

/// Sends what `install` says to the terminal, past Cargo, which would repeat it in every build.
pub fn on_terminal<T>(install: impl FnOnce() -> Result<T>) -> Result<T> {
    let open = |path| File::options().write(true).open(path);
    let cargo = io::stderr().as_fd().try_clone_to_owned()?;
    dup2_stderr(open("/dev/tty").or_else(|_| open("/dev/null"))?)?;
    let result = install();
    dup2_stderr(cargo)?;
    result
}
