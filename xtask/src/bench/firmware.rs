//! Benchmark firmware: `benches/NAME.rs`, linked with its C peer `benches/NAME.c` if it has one.

use crate::in_workspace;
use anyhow::{Context, Result, ensure};
use hotcore_setup::{Board, Boot, build_executable};
use std::path::PathBuf;

/// The lines `NAME VALUE` that a firmware printed.
pub struct Figures(String);

impl Figures {
    /// [`measure_on`](Self::measure_on) `sun4u`.
    pub fn measure(name: &str, image: Option<PathBuf>) -> Result<Self> {
        Self::measure_on(Board::Sun4u, name, image)
    }

    /// Builds the firmware for release and runs it, counting instructions.
    pub fn measure_on(board: Board, name: &str, image: Option<PathBuf>) -> Result<Self> {
        let vis: &[_] = if board == Board::Leon3 { &[] } else { &["-mvis", "-Wa,-Av9a"] };
        let peer = Some(in_workspace(&format!("benches/{name}.c"))).filter(|it| it.exists());
        let object = peer.map(|it| board.compile_c(&it, &[vis, &["-fno-math-errno"]].concat()));
        let firmware = build_on(board, name, object.transpose()?.as_slice(), &[])?;
        Self::of(firmware, image).with_context(|| format!("benchmark {name} on {board}"))
    }

    /// Runs a firmware, counting instructions.
    pub fn of(firmware: PathBuf, image: Option<PathBuf>) -> Result<Self> {
        Self::of_boot(Boot { image, ..Boot::new(firmware) })
    }

    /// The same, with any settings.
    pub fn of_boot(boot: Boot) -> Result<Self> {
        let output = Boot { icount: true, ..boot }.capture("")?;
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
        Ok(self.text(name)?.parse()?)
    }

    pub fn text(&self, name: &str) -> Result<&str> {
        let value = self.pairs().find(|pair| pair.0 == name).map(|(_, value)| value);
        value.with_context(|| format!("the firmware printed no figure {name}"))
    }
}

/// [`build_on`] `sun4u`.
pub fn build_with(name: &str, objects: &[PathBuf], rustc_flags: &[&str]) -> Result<PathBuf> {
    build_on(Board::Sun4u, name, objects, rustc_flags)
}

/// Builds a benchmark's firmware for release, and links these objects in.
pub fn build_on(
    board: Board,
    name: &str,
    objects: &[PathBuf],
    rustc_flags: &[&str],
) -> Result<PathBuf> {
    let mut cargo = board.cargo("rustc")?;
    cargo.args(["-q", "--message-format=json-render-diagnostics", "--profile=release"]);
    cargo.args(["-p", "hotcore", "--bench", name, "--"]).args(rustc_flags);
    build_executable(cargo.args(objects.iter().map(|it| format!("-Clink-arg={}", it.display()))))
}
