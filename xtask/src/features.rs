//! `cargo xtask features`: each feature compiles alone, and by default no symbol can clash.

use crate::library;
use anyhow::{Context, Result, ensure};
use hotcore_setup::{Board, host_cargo, output_of, run};
use serde_json::Value;

/// Nothing here is run, so optimising and line tables would only take time.
const QUICK: [&str; 2] = [
    "--config=profile.dev.package.hotcore.opt-level=0",
    "--config=profile.dev.package.hotcore.debug=false",
];

/// Only the runtime differs by CPU, so on `leon3` its least and its most are enough.
const ON_LEON3: [&str; 2] = ["rt-base", "rt,own-board,embassy-time,embedded-hal,embedded-io,log"];

pub fn check() -> Result<()> {
    eprintln!("==> target build with the default features");
    let archive = library::build(Board::Sun4u, "hotcore", &QUICK)?;
    let symbols = library::symbols(Board::Sun4u, &archive, "--defined-only")?;
    ensure!(!symbols.is_empty(), "nm finds no symbol in {}", archive.display());
    let is_mangled = |name: &&String| {
        // Constants that two codegen units share are named after a hash of their contents.
        ["_ZN", "_R", "anon.", "alloc_"].iter().any(|prefix| name.starts_with(prefix))
    };
    let plain: Vec<_> = symbols.iter().filter(|name| !is_mangled(name)).collect();
    ensure!(plain.is_empty(), "by default, hotcore defines {plain:?}");

    let alone = features()?.into_iter().filter(|feature| feature != "default");
    let on_v9 = alone.chain([String::new()]).map(|feature| (Board::Sun4u, feature));
    for (board, feature) in on_v9.chain(ON_LEON3.map(|it| (Board::Leon3, it.into()))) {
        eprintln!("==> lints for {} with only the features [{feature}]", board.target());
        let mut cargo = board.cargo("clippy")?;
        cargo.args(["-q", "--lib", "-p", "hotcore", "--no-default-features", "--features"]);
        // A warning of dead code means that a feature compiles more than it needs.
        run(cargo.arg(feature).args(["--", "-D", "warnings"]))?;
    }
    Ok(())
}

fn features() -> Result<Vec<String>> {
    let metadata = output_of(host_cargo("metadata").args(["--no-deps", "--format-version=1"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let hotcore = packages.find(|package| package["name"] == "hotcore");
    let features = hotcore.and_then(|package| package["features"].as_object());
    Ok(features.context("Cargo lists no features of hotcore")?.keys().cloned().collect())
}
