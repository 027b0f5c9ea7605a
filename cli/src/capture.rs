//! `hotcore capture`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use hotcore_host::whole_file::{Readers, WholeFile};

use crate::source::SourceArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Where to write the snapshot. Only its owner can read it, since a heap holds secrets
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<u8> {
    let file = private_output(&args.output, &args.source, "snapshot")?;
    let answer = args.source.source().open()?.write_snapshot(&file)?;
    file.finish()?;
    Ok(answer.status())
}

/// A file for `what` is made from `source`, which only its owner can read.
pub fn private_output(path: &Path, source: &SourceArgs, what: &str) -> Result<WholeFile> {
    if let Ok(existing) = path.canonicalize() {
        let is_source = source.path.canonicalize().is_ok_and(|source| source == existing);
        ensure!(!is_source, "the {what} would replace its source, which holds more");
    }
    WholeFile::create(path, Readers::Owner)
}
