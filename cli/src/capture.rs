//! `hotcore capture`.

use std::path::PathBuf;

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
    if let Ok(existing) = args.output.canonicalize() {
        let is_source = args.source.path.canonicalize().is_ok_and(|source| source == existing);
        ensure!(!is_source, "the snapshot would replace its source, which holds more");
    }
    let file = WholeFile::create(&args.output, Readers::Owner)?;
    let answer = args.source.source().open()?.write_snapshot(&file)?;
    file.finish()?;
    Ok(answer.status())
}
