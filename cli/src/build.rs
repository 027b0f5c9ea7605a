//! `hotcore build`: from Java sources and classes to an image.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use hotcore_compiler::{ClassPath, Jdk, Program, Source, build, is_java};
use hotcore_host::paths::name;
use hotcore_host::whole_file::{Readers, WholeFile};

use crate::output::with_stdout;

/// A Java program, as `build` and `embed` are told of it.
#[derive(clap::Args)]
pub struct ProgramArgs {
    /// The program's sources, in UTF-8
    #[arg(required_unless_present = "class_path", value_name = "FILE.java")]
    pub sources: Vec<PathBuf>,
    /// Jars and folders of classes, separated by colons. With no sources, the first is the program
    #[arg(long, visible_alias = "classpath", value_name = "PATH")]
    class_path: Vec<OsString>,
    /// A class or method that can be called [default: all the program's public static methods]
    #[arg(long = "entry", value_name = "CLASS[.METHOD]")]
    entries: Vec<String>,
    /// Name each library call outside the subset, and each class that is initialised at run time
    #[arg(long)]
    explain: bool,
    /// A JDK 11 with Graal [default: JAVA11_HOME, else one is installed]
    #[arg(long, value_name = "DIR")]
    pub jdk: Option<PathBuf>,
}

impl ProgramArgs {
    /// The parts of the class path, as they were given.
    pub fn class_path(&self) -> impl Iterator<Item = PathBuf> {
        self.class_path.iter().flat_map(std::env::split_paths)
    }

    /// The program, with these files as its sources.
    pub fn open(&self, sources: &[PathBuf]) -> Result<Program> {
        let sources = sources.iter().map(Source::open).collect::<Result<Vec<_>>>()?;
        let class_path = ClassPath::open(self.class_path())?;
        ensure!(
            !sources.is_empty() || !class_path.is_empty(),
            "there is no source, and the class path has no jar"
        );
        let (entries, explains) = (self.entries.clone(), self.explain);
        Ok(Program { sources, class_path, entries, explains, ..Program::default() })
    }
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// Leave the SPARC code out: the build is quicker, and the image can only be interpreted
    #[arg(long)]
    no_machine_code: bool,
    /// Where to write the image
    #[arg(short, long, value_name = "IMAGE")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<u8> {
    let sources = &args.program.sources;
    let program =
        Program { omits_machine_code: args.no_machine_code, ..args.program.open(sources)? };
    let (output, real_output) = (&args.output, args.output.canonicalize().ok());
    let is_source =
        is_java(output) || sources.iter().any(|source| source.canonicalize().ok() == real_output);
    ensure!(!is_source, "{} is a Java source; name another file for the image", name(output));
    // A jar's manifest can put further jars on the class path.
    let is_library = output.extension().is_some_and(|it| it == "jar" || it == "class")
        || real_output.is_some_and(|it| program.class_path.holds(&it));
    ensure!(!is_library, "{} is a jar or class; name another file for the image", name(output));
    let file = WholeFile::create(output, Readers::Usual)?;

    let jdk = Jdk::find(args.program.jdk.as_deref())?;
    let built = build(&program, &jdk, &mut io::stderr())?;
    (&file).write_all(&built.image)?;
    file.finish()?;
    with_stdout(|out| Ok(writeln!(out, "{}", built.summary)?))?;
    Ok(0)
}
