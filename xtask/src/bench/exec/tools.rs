//! What builds and runs the programs: `hotcore build`, gcc, the firmware and a JVM.

use super::programs::{self, Program, java_source, java_sources};
use crate::bench::firmware::{Figures, build_with};
use anyhow::{Context, Result, ensure};
use hotcore_setup::{Boot, binutil, compile_c, host_cargo, jdk, output_of};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy)]
pub enum BackEnd {
    Compiled,
    Interpreted,
}

impl BackEnd {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Compiled => "compiled",
            Self::Interpreted => "interpreted",
        }
    }
}

/// With no entries named, every public static method is one.
pub fn build_image(sources: &[PathBuf], entries: &[String], image: &Path) -> Result<()> {
    let mut build = host_cargo("run");
    build.args(["-q", "-p", "hotcore-cli", "--", "build"]).args(sources).arg("-o").arg(image);
    output_of(build.args(entries.iter().flat_map(|entry| ["--entry", entry]))).map(drop)
}

/// The object of a program's C, in which `run` is `CLASS_run`.
pub fn c_object(program: &Program) -> Result<PathBuf> {
    let rename = format!("-Drun={}_run", program.class);
    compile_c(&program.c_source(), &["-mcpu=ultrasparc", "-fno-math-errno", &rename])
}

/// `benches/exec`, with every C program.
pub struct Firmware(PathBuf);

impl Firmware {
    pub fn build(folder: &Path) -> Result<Self> {
        let table = folder.join("peers.c");
        fs::write(&table, table_of_peers())?;
        let objects = programs::all().map(c_object).chain([compile_c(&table, &[])]);
        let objects = objects.collect::<Result<Vec<_>>>()?;
        // rust-lld lacks R_SPARC_OLO10, which gcc uses for the fields of a static struct.
        let linker = format!("-Clinker={}", binutil("ld")?.get_program().display());
        build_with("exec", &objects, &[&linker, "-Clinker-flavor=ld"]).map(Self)
    }

    pub fn run(&self, back_end: BackEnd, image: &Path) -> Result<Figures> {
        let (image, args) = (Some(image.into()), vec![back_end.name().into()]);
        Figures::of_boot(Boot { image, args, ..Boot::new(&self.0) })
    }
}

/// What `benches/exec/peers.rs` reads.
fn table_of_peers() -> String {
    let each = |text: fn(&Program) -> String| programs::all().map(text).collect::<String>();
    let functions = each(|it| format!("long {}_run(int);\n", it.class));
    let rows = each(|it| format!("{{{:?}, {}, {}_run}},\n", it.entry(), it.size, it.class));
    format!(
        "{functions}
        const struct {{ const char *entry; int size; long (*run)(int); }} peers[] = {{ {rows} }};
        const unsigned long peer_count = sizeof peers / sizeof *peers;"
    )
}

/// A real JVM, with the classes of every program.
pub struct Jvm {
    java: PathBuf,
    classes: PathBuf,
}

impl Jvm {
    pub fn compile(folder: &Path) -> Result<Self> {
        let (jdk, classes) = (jdk(11)?, folder.join("classes"));
        let mut javac = Command::new(jdk.join("bin/javac"));
        javac.args(["-Xlint:all", "-Werror", "-d"]).arg(&classes).arg(java_source("harness/Timed"));
        output_of(javac.args(java_sources(programs::all())))?;
        Ok(Self { java: jdk.join("bin/java"), classes })
    }

    /// Interprets a class's `run`, as [`timed`] has it.
    pub fn time(&self, class: &str, size: i32) -> Result<(f64, i64)> {
        let mut java = Command::new(&self.java);
        java.args(["-Xint", "-Xms32m", "-Xmx32m", "-cp"]).arg(&self.classes);
        timed(java.args(["Timed", class, &size.to_string()]))
    }

    /// The instructions of a program and of its C, after a check that both gave this JVM's result.
    pub fn checked_counts(&self, program: &Program, figures: &Figures) -> Result<(f64, f64)> {
        let (entry, expected) = (program.entry(), self.time(program.class, program.size)?.1);
        for name in [format!("{entry}-result"), format!("{entry}-c-result")] {
            let result: i64 = figures.text(&name)?.parse()?;
            ensure!(result == expected, "{name} is {result}, and on the JVM {expected}");
        }
        Ok((figures.get(&entry)?, figures.get(&format!("{entry}-c"))?))
    }
}

/// The milliseconds that a command says its call took, and the call's result.
pub fn timed(command: &mut Command) -> Result<(f64, i64)> {
    let line = output_of(command)?;
    let (nanoseconds, result) = line.trim().split_once(' ').context("no time was printed")?;
    Ok((nanoseconds.parse::<f64>()? / 1e6, result.parse()?))
}
