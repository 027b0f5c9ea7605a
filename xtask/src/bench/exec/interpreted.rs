//! The interpreter beside C on the target, and beside `java -Xint` on the host.

use super::beside_c::{Comparison, compare};
use super::programs::{self, Program, java_sources};
use super::tools::{BackEnd, Firmware, Jvm, build_image, timed};
use crate::bench::Row;
use anyhow::{Result, ensure};
use hotcore_setup::{build_executable, host_cargo};
use std::fs;
use std::path::Path;
use std::process::Command;

const RUNS: usize = 3;
const MOST_TIMES_C: f64 = 20.0;
const HELLO: &str = r#"public class Hello {
    public static void main(String[] args) { System.out.println("Hello, world"); }
}"#;

/// The classes that are interpreted, each with an input that takes `java -Xint` some tenths of a second.
const ON_HOST: [(&str, i32); 5] = [
    ("Sieve", 7_000_000),
    ("NBody", 200_000),
    ("Fannkuch", 9),
    ("BinaryTrees", 14),
    ("Sha256", 400_000),
];

fn with_host_sizes() -> impl Iterator<Item = (&'static Program, i32)> {
    let size = |class| Some(ON_HOST.iter().find(|it| it.0 == class)?.1);
    programs::all().filter_map(move |program| Some((program, size(program.class)?)))
}

pub fn measure(firmware: &Firmware, jvm: &Jvm, folder: &Path) -> Result<Vec<Row>> {
    let programs = || with_host_sizes().map(|(program, _)| program);
    let image = folder.join("interpreted.img");
    build_image(&java_sources(programs()), &[], &image)?;
    let figures = firmware.run(BackEnd::Interpreted, &image)?;
    let Comparison { mut rows, geometric_mean, .. } =
        compare(programs(), BackEnd::Interpreted, &figures, jvm)?;
    let mean = Row::alone("interpreted: geometric mean of the multiples", geometric_mean);
    let load = figures.get("load")? / 1e3;
    rows.push(mean.at_most(MOST_TIMES_C));
    rows.push(Row::alone("interpreted: loading all five, thousands of instructions", load));
    rows.extend(hello_world(firmware, folder)?);
    rows.extend(on_host(&image, jvm)?);
    Ok(rows)
}

fn hello_world(firmware: &Firmware, folder: &Path) -> Result<[Row; 2]> {
    let (source, image) = (folder.join("Hello.java"), folder.join("hello.img"));
    fs::write(&source, HELLO)?;
    build_image(&[source], &[], &image)?;
    let size = fs::metadata(&image)?.len() as f64;
    let load = firmware.run(BackEnd::Interpreted, &image)?.get("load")?;
    Ok([
        Row::alone("interpreted: loading hello world, thousands of instructions", load / 1e3),
        Row::alone("the image of hello world, KB", size / 1e3).at_most(200.0),
    ])
}

fn on_host(image: &Path, jvm: &Jvm) -> Result<Vec<Row>> {
    let mut cargo = host_cargo("build");
    cargo.args(["-q", "--release", "--message-format=json-render-diagnostics"]);
    let executor = build_executable(cargo.args(["-p", "hotcore", "--bench", "exec"]))?;
    let mut rows = Vec::new();
    for (&Program { name, class, .. }, size) in with_host_sizes() {
        let mut ours = Command::new(&executor);
        ours.arg(image).args([class, &size.to_string()]);
        let (mut figure, mut peer) = (f64::INFINITY, f64::INFINITY);
        // In turns, so that a busy spell slows both.
        for _ in 0..RUNS {
            let (our_ms, result) = timed(&mut ours)?;
            let (their_ms, expected) = jvm.time(class, size)?;
            ensure!(result == expected, "{class} gives {result}, and on the JVM {expected}");
            (figure, peer) = (figure.min(our_ms), peer.min(their_ms));
        }
        let row = Row::alone(format!("{name} on the host, ms").leak(), figure).at_most(peer);
        rows.push(Row { peer: Some(("java -Xint", peer)), ..row });
    }
    Ok(rows)
}
