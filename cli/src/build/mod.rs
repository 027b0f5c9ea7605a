//! `hotcore build`: from Java sources to an image.

mod driver;
mod dump;
mod jdk;
mod layout;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use hotcore::exec::{Error, Image, Limits, Machine};
use hotcore_setup::Scratch;

use self::jdk::Jdk;
use crate::output::{note, with_stdout};
use crate::run::{storage_for, words_of};
use hotcore_host::paths::name;
use hotcore_host::whole_file::{Readers, WholeFile};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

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
    let (output, work) = (&args.output, Scratch::inside(&env::temp_dir())?);
    let sources = args.sources.iter().enumerate().map(|(index, path)| {
        for_javac(path, &work.path().join(index.to_string())).with_context(|| name(path))
    });
    let sources = sources.collect::<Result<Vec<_>>>()?;
    let real_output = output.canonicalize().ok();
    let is_source = is_java(output)
        || args.sources.iter().any(|source| source.canonicalize().ok() == real_output);
    ensure!(!is_source, "{} is a Java source; name another file for the image", name(output));
    let file = WholeFile::create(output, Readers::Usual)?;

    let jdk = Jdk::find(args.jdk.as_deref())?;
    let (classes, dump) = (work.path().join("classes"), work.path().join("dump"));
    compile(&jdk, &args.sources, &sources, &classes)?;
    let Some(summary) = driver::run(&jdk, &classes, &dump)? else { return Ok(1) };
    let dump = fs::read(dump).context("a class initialiser ended the build")?;
    let image = layout::image(&dump).context("cannot lay the image out")?;
    check(&image)?;

    (&file).write_all(&image)?;
    file.finish()?;
    with_stdout(|out| Ok(out.write_str(&summary)?))?;
    Ok(0)
}

fn check(bytes: &[u8]) -> Result<()> {
    let (image, limits) = (Image::parse(bytes)?, Limits::default());
    let mut storage = storage_for(&image, &limits)?;
    let loaded = Machine::load(image, limits, &[], words_of(&mut storage));
    loaded.map(drop).map_err(|error| match (error, oversized(&image, error)) {
        (Error::Invalid(_, rule), Some(method)) => {
            anyhow!("{method} is too large, since {rule}; split it, or move code out of its `try`")
        }
        _ => anyhow!("the image does not load, which is a fault of hotcore's: {error}"),
    })
}

/// The name of the method or graph that is past one of the machine's limits.
fn oversized(image: &Image<'_>, error: Error) -> Option<String> {
    let Error::Invalid(at, rule) = error else { return None };
    let vm = image.vm();
    let name = vm.object(at).ok()?.reference("name").ok()??.expect_string().ok()?;
    rule.contains("at most").then(|| name.to_string())
}

fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "java")
}

/// The file to compile for `source`: a copy in `spare` if it has a byte order mark, which javac refuses.
fn for_javac(source: &Path, spare: &Path) -> Result<PathBuf> {
    ensure!(is_java(source), "name each Java source, a file that ends in .java");
    let text = fs::read(source)?;
    let Some(text) = text.strip_prefix(BYTE_ORDER_MARK) else {
        // Absolute, so that no name reads as an option.
        return Ok(std::path::absolute(source)?);
    };
    let copy = spare.join(source.file_name().unwrap_or_default());
    let written = fs::create_dir(spare).and_then(|()| fs::write(&copy, text));
    written.with_context(|| format!("cannot write {}", name(&copy)))?;
    Ok(copy)
}

fn compile(jdk: &Jdk, named: &[PathBuf], sources: &[PathBuf], classes: &Path) -> Result<()> {
    fs::create_dir(classes).with_context(|| format!("cannot make {}", name(classes)))?;
    let mut javac = jdk.javac(classes);
    let output = javac.args(["-g", "-XDstringConcat=inline"]).args(sources).output();
    let output = output.context("cannot start javac")?;
    let mut messages = String::from_utf8_lossy(&output.stderr).into_owned();
    for (source, named) in sources.iter().zip(named) {
        messages = messages.replace(&*source.to_string_lossy(), &name(named));
    }
    note(&messages);
    ensure!(!messages.contains("error: error while writing"), "cannot write to {}", name(classes));
    // For bytes that are not UTF-8, javac says "error" and then succeeds.
    let is_clean = output.status.success() && !messages.contains("error: unmappable character");
    ensure!(is_clean, "the program does not compile");
    Ok(())
}
