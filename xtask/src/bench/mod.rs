//! `cargo xtask bench`: one module per topic, each giving rows of figure, peer and target.

mod boards;
mod calls;
mod collector;
mod commands;
mod decoder;
mod embedded;
mod exec;
mod firmware;
mod frames;
mod histo;
mod leaks;
mod monitor;
mod row;
mod runtime;
mod size;
mod timing;
mod vectors;

use anyhow::{Result, ensure};
pub use row::Row;
use std::process::ExitCode;

type Topic = (&'static str, fn() -> Result<Vec<Row>>);

const TOPICS: &[Topic] = &[
    ("boards", boards::measure),
    ("calls", calls::measure),
    ("collector", collector::measure),
    ("commands", commands::measure),
    ("decoder", decoder::measure),
    ("decoder-leon3", decoder::measure_on_leon3),
    ("embedded", embedded::measure),
    ("exec", exec::measure),
    ("frames", frames::measure),
    ("histo", histo::measure),
    ("leaks", leaks::measure),
    ("monitor", monitor::measure),
    ("runtime", runtime::measure),
    ("runtime-leon3", runtime::measure_leon3),
    ("size", size::measure),
    ("vectors", vectors::measure),
];

/// Runs the topics whose name contains `filter`, and fails if one misses a target.
pub fn run(filter: &str) -> Result<ExitCode> {
    let names: Vec<_> = TOPICS.iter().map(|&(name, _)| name).collect();
    let any_matches = names.iter().any(|name| name.contains(filter));
    ensure!(any_matches, "no topic matches {filter:?}; there are: {}", names.join(", "));
    let mut code = ExitCode::SUCCESS;
    for (name, measure) in TOPICS.iter().filter(|(name, _)| name.contains(filter)) {
        let rows = measure()?;
        println!("{name:<62} {:>10}  {:<24} target", "hotcore", "peer");
        for Row { what, figure, peer, at_most } in rows {
            let peer = peer.map_or("-".into(), |(name, figure)| format!("{figure:.1} ({name})"));
            // A multiple near 1 needs a second decimal.
            let decimals = if figure < 2.0 && figure.fract() != 0.0 { 2 } else { 1 };
            let target = match at_most {
                None => "-".into(),
                Some(limit) if figure <= limit => format!("at most {limit:.decimals$}: met"),
                Some(limit) => {
                    code = ExitCode::FAILURE;
                    format!("at most {limit:.decimals$}: MISSED")
                }
            };
            println!("  {what:<60} {figure:>10.decimals$}  {peer:<24} {target}");
        }
    }
    Ok(code)
}
