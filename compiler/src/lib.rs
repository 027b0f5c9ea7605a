//! Turns Java programs into the images that [`hotcore::exec`] runs.
//!
//! A build has four steps:
//!
//! 1. javac compiles the [`Source`]s.
//! 2. A driver in Java has the [`Jdk`]'s Graal parse all that the program's public static methods
//!    reach, and dumps the graphs and objects.
//! 3. The dump is laid out in HotSpot's object layout, which is the image.
//! 4. The image is loaded once, as a check.
//!
//! The driver runs the program's class initialisers, so build only code that you trust.
//!
//! ```
//! use hotcore::exec::{Console, Image, Limits, Machine, Value};
//! use hotcore_compiler::{Jdk, Source, build};
//!
//! let sources = [Source::open("../examples/java/Primes.java")?];
//! let built = build(&sources, &Jdk::find(None)?, &mut std::io::stderr())?;
//!
//! let (image, limits) = (Image::parse(&built.image)?, Limits::default());
//! let mut memory = vec![0; Machine::words_needed(&image, &limits)];
//! let mut machine = Machine::load(image, limits, &[], &mut memory)?;
//! let gaps = machine.entry("Primes.gaps").expect("the program has it");
//! let console = &mut Console { out: &mut String::new(), err: &mut String::new() };
//! assert_eq!(machine.call(gaps, &[Value::Int(1000), Value::Int(0)], console)?, Value::Int(168));
//! # Ok::<(), anyhow::Error>(())
//! ```

mod check;
mod contents;
mod driver;
mod dump;
mod jdk;
mod layout;
mod paths;
mod sources;

use std::io::Write;
use std::{env, fs};

use anyhow::{Context, Result};
use hotcore_setup::Scratch;

pub use jdk::Jdk;
pub use paths::is_java;
pub use sources::Source;

/// What a [`build`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The bytes of the image.
    pub image: Vec<u8>,
    /// A line for the user, such as `12 methods, 3 of them the JDK's`.
    pub summary: String,
}

/// Builds the image of a program. Its public static methods are the image's entries.
///
/// javac's diagnostics, and whatever class initialisers print, go to `messages`. A failure to write
/// there does not stop the build. For a program outside the subset of Java that an image can hold,
/// the error says why, and through which calls.
pub fn build(sources: &[Source], jdk: &Jdk, messages: &mut dyn Write) -> Result<Built> {
    let work = Scratch::inside(&env::temp_dir())?;
    let classes = sources::compile(jdk, sources, work.path(), messages)?;
    let dump = work.path().join("dump");
    let summary = driver::run(jdk, &classes, &dump, messages)?;
    let dump = fs::read(dump).context("a class initialiser ended the build")?;
    let image = layout::image(&dump).context("cannot lay the image out")?;
    check::loads(&image)?;
    Ok(Built { image, summary })
}
