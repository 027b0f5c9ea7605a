//! Builds and boots the firmware in `examples/c`.

use crate::in_workspace;
use anyhow::{Result, ensure};
use hotcore_setup::{Board, Boot, run};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const VM: &str = "tests/vms/sparcv9-jdk11";

pub fn boot(board: Board, archive: &Path) -> Result<()> {
    let firmware = build(board, archive, "firmware", &["main.c".as_ref()])?;
    let output = Boot::new(firmware).capture("")?;
    print!("{}", output.stdout);
    ensure!(output.status == 0, "the C example failed with status {}", output.status);
    ensure!(output.stdout.ends_with("frames agree\n"), "the C example's output was lost");
    Ok(())
}

/// Links all of the example but its `main.c` with what `arguments` give the compiler.
pub fn build(board: Board, archive: &Path, name: &str, arguments: &[&OsStr]) -> Result<PathBuf> {
    let folder = archive.with_file_name("c-example");
    fs::create_dir_all(&folder)?;
    let packed = io::BufReader::new(File::open(in_workspace(VM).join("snapshot.xz"))?);
    let mut snapshot = File::create(folder.join("snapshot"))?;
    io::copy(&mut lzma_rust2::XzReader::new(packed, true), &mut snapshot)?;

    let firmware = folder.join(name).with_extension("elf");
    let mut gcc = board.cc()?;
    gcc.current_dir(in_workspace("examples/c"));
    gcc.args(["-nostdlib", "-static", "-no-pie", "-Tfirmware.ld"]);
    match board {
        Board::Leon3 => gcc.arg("start_leon3.S"),
        _ => gcc.args(["-Wa,-Av9a", "start.S"]),
    };
    gcc.arg("-Wl,--gc-sections,--build-id=none,--fatal-warnings,-z,noexecstack");
    for include in
        [folder, in_workspace("capi/include"), in_workspace(VM), in_workspace("tests/kinds")]
    {
        gcc.arg("-I").arg(include);
    }
    gcc.args(["data.S", "support.c", "heap.c", "-I."]).args(arguments);
    run(gcc.arg(archive).arg("-o").arg(&firmware))?;
    Ok(firmware)
}
