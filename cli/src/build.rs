//! `hotcore build`: from Java sources to an image.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use hotcore_compiler::{Jdk, Source, build, is_java};
use hotcore_host::paths::name;
use hotcore_host::whole_file::{Readers, WholeFile};

use crate::output::with_stdout;

#[derive(clap::Args)]
pub struct Args {
    /// The program's sources, in UTF-8. Its public static methods are the image's entries
    #[arg(required = true, value_name = "FILE.java")]
    sources: Vec<PathBuf>,
    /// Where to write the image
    #[arg(short, long, value_name = "IMAGE")]
    output: PathBuf,
    /// A JDK 11 with Graal [default: JAVA11_HOME, else one is installed]
    #[arg(long, value_name = "DIR")]
    jdk: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<u8> {
    let sources = args.sources.iter().map(Source::open).collect::<Result<Vec<_>>>()?;
    let (output, real_output) = (&args.output, args.output.canonicalize().ok());
    let is_source = is_java(output)
        || args.sources.iter().any(|source| source.canonicalize().ok() == real_output);
    ensure!(!is_source, "{} is a Java source; name another file for the image", name(output));
    let file = WholeFile::create(output, Readers::Usual)?;

    let jdk = Jdk::find(args.jdk.as_deref())?;
    let built = build(&sources, &jdk, &mut io::stderr())?;
    (&file).write_all(&built.image)?;
    file.finish()?;
    with_stdout(|out| Ok(writeln!(out, "{}", built.summary)?))?;
    Ok(0)
}
