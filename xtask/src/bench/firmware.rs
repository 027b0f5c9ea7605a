//! Benchmark firmware: `benches/NAME.rs`, linked with its C peer `benches/NAME.c` if it has one.

use crate::in_workspace;
use anyhow::{Context, Result, ensure};
use hotcore_setup::{Boot, build_executable, compile_c, target_cargo};
use std::path::PathBuf;

/// The lines `NAME VALUE` that a firmware printed.
pub struct Figures(String);

impl Figures {
    /// Builds the firmware for release and runs it, counting instructions.
    pub fn measure(name: &str, image: Option<PathBuf>) -> Result<Self> {
        let mut cargo = target_cargo("rustc")?;
        cargo.args(["-q", "--message-format=json-render-diagnostics", "--profile=release"]);
        cargo.args(["-p", "hotcore", "--bench", name]);
        let peer = in_workspace(&format!("benches/{name}.c"));
        if peer.exists() {
            let object = compile_c(&peer, &["-mvis", "-Wa,-Av9a", "-fno-math-errno"])?;
            cargo.arg("--").arg(format!("-Clink-arg={}", object.display()));
        }
        Self::of(build_executable(&mut cargo)?, image).with_context(|| format!("benchmark {name}"))
    }

    /// Runs a firmware, counting instructions.
    pub fn of(firmware: PathBuf, image: Option<PathBuf>) -> Result<Self> {
        let output = Boot { image, icount: true, ..Boot::new(firmware) }.capture("")?;
        ensure!(output.status == 0, "the firmware failed:\n{}{}", output.stdout, output.stderr);
        Ok(Self(output.stdout))
    }

    fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.lines().filter_map(|line| line.rsplit_once(' '))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.pairs().map(|(name, _)| name)
    }

    pub fn get(&self, name: &str) -> Result<f64> {
        let value = self.pairs().find(|pair| pair.0 == name).map(|(_, value)| value);
        Ok(value.with_context(|| format!("the firmware printed no figure {name}"))?.parse()?)
    }
}
