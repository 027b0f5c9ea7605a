//! `hotcore embed`: from Java to the Rust source that a firmware includes. A build script calls it, so
//! what it prints is for Cargo.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use hotcore_compiler::{Jdk, build, embed, is_java};
use hotcore_host::paths::name;
use hotcore_host::whole_file::{Readers, WholeFile};

use crate::build::ProgramArgs;
use crate::output::{note, with_stdout};
use crate::rustc::on_terminal;

#[derive(clap::Args)]
#[command(mut_arg("sources", |it| {
    it.value_name("SOURCE").help("Java sources, and folders in which each .java file is one")
}))]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// What `include_java!` calls the program, for a firmware that has several
    #[arg(long, default_value = "java")]
    name: String,
    /// Where to write NAME.rs [default: OUT_DIR, which Cargo sets for a build script]
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<u8> {
    let is_word = args.name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    ensure!(is_word && !args.name.is_empty(), "--name takes letters, digits, - and _");
    let folder = args.out_dir.clone().or_else(|| env::var_os("OUT_DIR").map(Into::into));
    let folder = folder.context("call `hotcore embed` from a build.rs, or give --out-dir")?;
    let mut sources = Vec::new();
    for given in &args.program.sources {
        let before = sources.len();
        add_sources(given, &mut sources).with_context(|| name(given))?;
        ensure!(sources.len() > before, "{} holds no .java file", name(given));
    }
    let program = args.program.open(&sources)?;
    let file = WholeFile::create(&folder.join(format!("{}.rs", args.name)), Readers::Usual)?;

    // Cargo shows nothing of a build script while it runs, and a download takes a while.
    let jdk = on_terminal(|| Jdk::find(args.program.jdk.as_deref()))?;
    let mut messages = Vec::new();
    let built = build(&program, &jdk, &mut messages);
    let built = built.inspect_err(|_| _ = io::stderr().write_all(&messages))?;
    let embedding = embed(&built.image)?;
    (&file).write_all(embedding.source.as_bytes())?;
    file.finish()?;
    let is_for_v8 = env::var_os("CARGO_CFG_TARGET_ARCH").is_some_and(|arch| arch == "sparc");
    let bytes = if is_for_v8 { embedding.interpreted_bytes } else { embedding.bytes };
    note(format_args!("{}\n{bytes} bytes in the firmware\n", built.summary));

    let libraries = args.program.class_path().map(|part| match part.parent() {
        Some(folder) if part.ends_with("*") => Path::new(".").join(folder),
        _ => part,
    });
    let inputs = args.program.sources.iter().cloned().chain(libraries).chain(env::current_exe());
    with_stdout(|out| {
        for input in inputs {
            writeln!(out, "cargo::rerun-if-changed={}", input.display())?;
        }
        writeln!(out, "cargo::rerun-if-env-changed=JAVA11_HOME")?;
        for line in String::from_utf8_lossy(&messages).lines() {
            writeln!(out, "cargo::warning={line}")?;
        }
        Ok(())
    })?;
    Ok(0)
}

/// Adds a file, or the Java sources at any depth of a folder, in the order of their names.
fn add_sources(path: &Path, sources: &mut Vec<PathBuf>) -> io::Result<()> {
    if !fs::metadata(path)?.is_dir() {
        sources.push(path.to_owned());
        return Ok(());
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    let mut wanted = entries.iter().filter(|it| it.is_dir() || is_java(it));
    wanted.try_for_each(|entry| add_sources(entry, sources))
}
