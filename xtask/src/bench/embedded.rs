//! The size and start-up of compiled Java in a crate from `hotcore new`, with that crate's own profile.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use hotcore_setup::{Boot, build_executable, host_cargo, output_of};

use super::Row;
use super::firmware::Figures;
use super::runtime::sizes;
use crate::workspace::{hotcore_tool, in_workspace, path_with};

pub fn measure() -> Result<Vec<Row>> {
    let (tool, home) = (hotcore_tool()?, tempfile::tempdir()?);
    let folder = home.path().join("fw");
    output_of(Command::new(&tool).arg("new").arg(&folder).arg("--path").arg(in_workspace("")))?;
    let path = path_with(tool.parent().context("the tool has no folder")?)?;
    let build = || {
        let mut cargo = host_cargo("build");
        cargo.args(["-q", "--message-format=json-render-diagnostics", "--release", "--target-dir"]);
        cargo.arg(in_workspace("target/embedded")).current_dir(&folder).env("PATH", &path);
        build_executable(&mut cargo)
    };
    let size = |greeting: &str| {
        let firmware = build()?;
        let output = Boot::new(&firmware).capture("")?;
        ensure!(output.status == 0 && output.stdout == greeting, "the firmware gave {output:?}");
        Ok(sizes(&firmware)?.0)
    };
    let put = |name, place| fs::write(folder.join(place), fs::read(in_workspace(name))?);

    let template = size("Hello from SPARC V9, world!\n")?;
    put("benches/embedded/App.java", "java/App.java")?;
    put("benches/embedded/hello.rs", "src/main.rs")?;
    let hello = size("Hello, world!\n")?;
    put("benches/embedded/start.rs", "src/main.rs")?;
    let start = Figures::of(build()?, None)?.get("start")?;
    Ok(vec![
        Row::alone("firmware with a compiled hello world, bytes", hello).at_most(65536.0),
        Row::alone("  that of `hotcore new`, which prints errors and traces", template),
        Row::alone("loading and running hello world, instructions", start).at_most(50_000.0),
    ])
}
