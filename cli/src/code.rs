//! `hotcore code`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use hotcore::exec::Image;
use hotcore_compiler::sparc;
use hotcore_host::paths::name;

use crate::output::with_stdout;

#[derive(clap::Args)]
pub struct Args {
    /// What `hotcore build` wrote
    image: PathBuf,
    /// A class, or a method with or without its descriptor [default: all methods]
    #[arg(value_name = "CLASS[.METHOD]")]
    only: Option<String>,
}

pub fn run(args: &Args) -> Result<u8> {
    let path = || name(&args.image);
    let bytes = std::fs::read(&args.image).with_context(path)?;
    let image = Image::parse(&bytes).with_context(path)?;
    with_stdout(|out| sparc::list(image, args.only.as_deref(), out).with_context(path))?;
    Ok(0)
}
