//! The executor beside `gcc -O2` on the target, and beside `java -Xint` on the host.

use super::Row;
use super::firmware::Figures;
use crate::in_workspace;
use anyhow::{Context, Result, ensure};
use hotcore_setup::{build_executable, host_cargo, jdk, output_of};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const RUNS: usize = 3;
const MOST_TIMES_C: f64 = 20.0;
const HELLO: &str = r#"public class Hello {
    public static void main(String[] args) { System.out.println("Hello, world"); }
}"#;

struct Program {
    class: &'static str,
    /// The input on the host, which takes `java -Xint` some tenths of a second.
    size: &'static str,
    on_target: &'static str,
    on_host: &'static str,
}

macro_rules! program {
    ($name:literal, $class:literal, $size:literal) => {
        Program {
            class: $class,
            size: $size,
            on_target: concat!($name, ", thousands of instructions"),
            on_host: concat!($name, " on the host, ms"),
        }
    };
}

const PROGRAMS: [Program; 5] = [
    program!("sieve", "Sieve", "7000000"),
    program!("n-body", "NBody", "200000"),
    program!("fannkuch", "Fannkuch", "9"),
    program!("binary trees", "BinaryTrees", "14"),
    program!("SHA-256", "Sha256", "400000"),
];

pub fn measure() -> Result<Vec<Row>> {
    let folder = TempDir::new()?;
    let image = folder.path().join("app.img");
    let classes = PROGRAMS.iter().map(|it| it.class).chain(["harness/Opaque", "harness/Show"]);
    let sources: Vec<_> = classes.map(source).collect();
    build(&sources, &image)?;
    let mut javac = Command::new(jdk(11)?.join("bin/javac"));
    output_of(javac.arg("-d").arg(folder.path()).args(&sources).arg(source("harness/Timed")))?;

    let mut rows = on_target(&image)?;
    rows.extend(hello_world(folder.path())?);
    rows.extend(calls(folder.path())?);
    rows.extend(on_host(&image, folder.path())?);
    Ok(rows)
}

fn source(class: &str) -> PathBuf {
    in_workspace(&format!("tests/programs/{class}.java"))
}

fn build(sources: &[PathBuf], image: &Path) -> Result<()> {
    let mut build = host_cargo("run");
    build.args(["-q", "-p", "hotcore-cli", "--", "build"]).args(sources).arg("-o").arg(image);
    output_of(&mut build).map(drop)
}

const fn alone(what: &'static str, figure: f64) -> Row {
    Row { what, figure, peer: None, at_most: None }
}

const fn at_most(limit: f64, what: &'static str, figure: f64) -> Row {
    Row { at_most: Some(limit), ..alone(what, figure) }
}

fn hello_world(folder: &Path) -> Result<[Row; 2]> {
    let (source, image) = (folder.join("Hello.java"), folder.join("hello.img"));
    fs::write(&source, HELLO)?;
    build(&[source], &image)?;
    let size = fs::metadata(&image)?.len() as f64;
    let load = Figures::measure("exec", Some(image))?.get("load")?;
    Ok([
        alone("loading hello world, thousands of instructions", load / 1e3),
        at_most(200.0, "the image of hello world, KB", size / 1e3),
    ])
}

fn calls(folder: &Path) -> Result<[Row; 7]> {
    let (mut sources, image) =
        (vec![in_workspace("xtask/src/bench/Calls.java")], folder.join("calls.img"));
    for receivers in [2, 64] {
        let path = folder.join(format!("Among{receivers}.java"));
        fs::write(&path, virtual_calls(receivers))?;
        sources.push(path);
    }
    build(&sources, &image)?;
    let figures = Figures::measure("exec", Some(image))?;
    let get = |name| figures.get(name).map(f64::round);
    let among_two = get("Among2.run")?;
    Ok([
        at_most(300.0, "a call from Rust of an empty method, instructions", get("empty")?),
        at_most(2000.0, "making a 512-byte array and passing it, instructions", get("array")?),
        at_most(100.0, "a call of a native from Java, instructions", get("Calls.natives")?),
        alone("System.identityHashCode, instructions", get("Calls.hashes")?),
        alone("System.arraycopy of 16 bytes, instructions", get("Calls.copies")?),
        alone("a virtual call with 2 receivers, instructions", among_two),
        at_most(among_two, "a virtual call with 64 receivers, instructions", get("Among64.run")?),
    ])
}

/// A class whose `run` calls one method on objects of so many classes, a power of 2, in turn.
fn virtual_calls(receivers: usize) -> String {
    let each = |text: fn(usize) -> String| (0..receivers).map(text).collect::<String>();
    let classes = each(|n| {
        format!("static class R{n} implements R {{ public int get() {{ return {n}; }} }}")
    });
    let objects = each(|n| format!("new R{n}(),"));
    format!(
        "public class Among{receivers} {{
            interface R {{ int get(); }}
            {classes}
            static final R[] ALL = {{ {objects} }};
            public static long run(int count) {{
                R[] all = ALL;
                int sum = 0;
                for (int i = 0; i < count; i++) {{ sum += all[i & {receivers} - 1].get(); }}
                return sum;
            }}
        }}"
    )
}

fn on_target(image: &Path) -> Result<Vec<Row>> {
    let figures = Figures::measure("exec", Some(image.into()))?;
    let thousands = |name: &str| figures.get(name).map(|count| count / 1e3);
    let (mut rows, mut product) = (Vec::new(), 1.0);
    for Program { class, on_target, .. } in PROGRAMS {
        let (ours, c) =
            (thousands(&format!("{class}.run"))?, thousands(&format!("{class}.run-c"))?);
        product *= ours / c;
        rows.push(Row { peer: Some(("gcc -O2", c)), ..alone(on_target, ours) });
        rows.push(alone("  as a multiple of C", ours / c));
    }
    let mean = product.powf(1.0 / PROGRAMS.len() as f64);
    rows.push(at_most(MOST_TIMES_C, "geometric mean of the multiples", mean));
    rows.push(alone("loading all five, thousands of instructions", thousands("load")?));
    Ok(rows)
}

fn on_host(image: &Path, classes: &Path) -> Result<Vec<Row>> {
    let mut cargo = host_cargo("build");
    cargo.args(["-q", "--release", "--message-format=json-render-diagnostics"]);
    let executor = build_executable(cargo.args(["-p", "hotcore", "--bench", "exec"]))?;
    let java = jdk(11)?.join("bin/java");
    let mut rows = Vec::new();
    for Program { class, size, on_host, .. } in PROGRAMS {
        let (mut ours, mut theirs) = (Command::new(&executor), Command::new(&java));
        ours.arg(image).args([class, size]);
        theirs.args(["-Xint", "-Xms32m", "-Xmx32m", "-cp"]).arg(classes);
        theirs.args(["Timed", class, size]);
        let (mut figure, mut peer) = (f64::INFINITY, f64::INFINITY);
        // In turns, so that a busy spell slows both.
        for _ in 0..RUNS {
            let ((our_ms, result), (their_ms, expected)) = (timed(&mut ours)?, timed(&mut theirs)?);
            ensure!(result == expected, "{class} gives {result}, and on the JVM {expected}");
            (figure, peer) = (figure.min(our_ms), peer.min(their_ms));
        }
        rows.push(Row { peer: Some(("java -Xint", peer)), ..at_most(peer, on_host, figure) });
    }
    Ok(rows)
}

/// The milliseconds that a command says its call took, and the call's result.
fn timed(command: &mut Command) -> Result<(f64, i64)> {
    let line = output_of(command)?;
    let (nanoseconds, result) = line.trim().split_once(' ').context("no time was printed")?;
    Ok((nanoseconds.parse::<f64>()? / 1e6, result.parse()?))
}
