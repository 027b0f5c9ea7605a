//! `cargo xtask capi`: the static library and its header.

use crate::{c_example, in_workspace, library};
use anyhow::{Context, Result, anyhow, ensure};
use hotcore_setup::{Board, Scratch, binutil, write_files};
use std::fs;
use std::path::PathBuf;

const HEADER: &str = "capi/include/hotcore.h";

pub fn run(board: Board) -> Result<()> {
    let (text, scratch) = (header()?, Scratch::inside(&in_workspace("capi"))?);
    write_files(scratch.path(), [(HEADER, text)])?;
    fs::rename(scratch.path().join(HEADER), in_workspace(HEADER)).context(HEADER)?;
    println!("library: {}\nheader:  {}", build(board)?.display(), in_workspace(HEADER).display());
    Ok(())
}

pub fn check(boards: &[Board]) -> Result<()> {
    let is_current = fs::read(in_workspace(HEADER))? == header()?;
    ensure!(is_current, "{HEADER} is out of date: run `cargo xtask capi`");
    boards.iter().copied().try_for_each(check_library)
}

fn check_library(board: Board) -> Result<()> {
    eprintln!("==> the C library for {board}");
    let archive = build(board)?;
    let mut foreign = library::symbols(board, &archive, "--defined-only")?;
    foreign.retain(|name| !is_exported(name));
    ensure!(foreign.is_empty(), "libhotcore.a exports {foreign:?}");
    let needed = library::symbols(board, &archive, "--undefined-only")?;
    ensure!(needed == ["hotcore_panic"], "libhotcore.a needs {needed:?}");
    c_example::boot(board, &archive)?;
    hotcore_setup::run(board.cargo("clippy")?.args([
        "-q",
        "-p",
        "hotcore-capi",
        "--",
        "-Dwarnings",
    ]))
}

fn header() -> Result<Vec<u8>> {
    let config = cbindgen::Config::from_file(in_workspace("capi/cbindgen.toml"));
    let builder = cbindgen::Builder::new().with_config(config.map_err(|cause| anyhow!(cause))?);
    let mut text = Vec::new();
    builder.with_src(in_workspace("capi/src/lib.rs")).generate()?.write(&mut text);
    Ok(text)
}

fn is_exported(name: &str) -> bool {
    name.starts_with("hotcore_") || name.starts_with("_Qp_")
}

/// Rust's archive also exports `memcpy`, libgcc's routines and the panic handler. This links it
/// into one object in which those are local, so that none can clash with a firmware's.
pub fn build(board: Board) -> Result<PathBuf> {
    ensure!(board != Board::OpenBoot, "the library has no start-up code, so use the one for sun4u");
    let rusts = library::build(board, "hotcore-capi", &["--release"])?;
    let archive = rusts.with_file_name("libhotcore.a");
    let scratch = Scratch::inside(&rusts.with_file_name(""))?;
    let [object, draft] = ["hotcore.o", "libhotcore.a"].map(|name| scratch.path().join(name));
    let mut exported = library::symbols(board, &rusts, "--defined-only")?;
    exported.retain(|name| is_exported(name));

    let mut ld = binutil("ld")?;
    ld.args((board == Board::Leon3).then_some("-melf32_sparc"));
    ld.args(["-r", "--gc-sections", "--strip-debug", "-z", "noexecstack"]);
    ld.args(exported.iter().map(|name| format!("--undefined={name}")));
    hotcore_setup::run(ld.arg(&rusts).arg("-o").arg(&object))?;

    let mut objcopy = binutil("objcopy")?;
    objcopy.args(["--wildcard", "--keep-global-symbol=hotcore_*", "--keep-global-symbol=_Qp_*"]);
    objcopy.args(["--weaken-symbol=_Qp_*", "--remove-section=.llvm*", "--strip-unneeded"]);
    hotcore_setup::run(objcopy.arg(&object))?;
    hotcore_setup::run(binutil("ar")?.arg("rcsD").arg(&draft).arg(&object))?;
    fs::rename(draft, &archive).with_context(|| archive.display().to_string())?;
    Ok(archive)
}
