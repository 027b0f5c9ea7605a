//! `cargo xtask fuzz`, and the checks that CI makes of the fuzz crate.

use crate::in_workspace;
use anyhow::{Context, Result, ensure};
use hotcore_setup::{host_cargo, install, output_of, run};
use std::path::PathBuf;
use std::process::Command;

const CARGO_FUZZ: &str = "cargo-fuzz@0.13.2";

#[derive(clap::Args)]
pub struct Fuzz {
    /// A file's name in fuzz/fuzz_targets, or all
    #[arg(default_value = "all")]
    target: String,
    /// How long to run each target
    #[arg(default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
}

impl Fuzz {
    pub fn run(&self) -> Result<()> {
        std::env::set_current_dir(in_workspace(""))?;
        let tool = cargo_fuzz()?;
        let known = output_of(Command::new(&tool).arg("list"))?;
        let targets: Vec<_> =
            known.lines().filter(|it| [it, "all"].contains(&&*self.target)).collect();
        let known = known.trim().replace('\n', ", ");
        ensure!(!targets.is_empty(), "no target is called {}; there are {known}", self.target);
        for target in targets {
            let corpus = in_workspace("fuzz/corpus").join(target);
            std::fs::create_dir_all(&corpus)?;
            let mut fuzz = Command::new(&tool);
            // Sanitizers need a nightly compiler. Overflow checks and assertions are on.
            fuzz.args([
                "run",
                "--sanitizer=none",
                "--features=engine",
                "--codegen-units=16",
                target,
            ]);
            fuzz.args([
                "--",
                "-timeout=20",
                "-max_len=16384",
                "-verbosity=0",
                "-print_final_stats=1",
            ]);
            if target == "image" {
                // A damaged program may loop for ever, so a child runs it, and is soon replaced.
                fuzz.args(["-fork=1", "-timeout=1", "-ignore_timeouts=1", "-timeout_exitcode=0"]);
                fuzz.arg("-max_len=129");
            }
            fuzz.arg(format!("-max_total_time={}", self.seconds));
            run(fuzz.env("HOTCORE_SEEDS", corpus)).with_context(|| format!("fuzzing {target}"))?;
        }
        Ok(())
    }
}

/// The crate is a workspace of its own, so the root's format and lints pass it by.
pub fn check() -> Result<()> {
    eprintln!("==> format and lints of the fuzz targets");
    let folder = in_workspace("fuzz");
    run(host_cargo("fmt").current_dir(&folder).arg("--check"))?;
    let options = ["--all-targets", "--target-dir=../target", "--", "-D", "warnings"];
    run(host_cargo("clippy").current_dir(&folder).args(options))
}

fn cargo_fuzz() -> Result<PathBuf> {
    let root = install(&CARGO_FUZZ.replace('@', "-"), CARGO_FUZZ, |root| {
        let mut cargo = host_cargo("install");
        cargo.args([CARGO_FUZZ, "--locked", "--debug", "--root"]).arg(root);
        run(cargo.arg("--target-dir").arg(root.with_file_name("target")))
    })?;
    Ok(root.join("bin/cargo-fuzz"))
}
