//! Turns Java programs into the images that [`hotcore::exec`] runs.
//!
//! A build has five steps:
//!
//! 1. javac compiles the [`Program`]'s [`Source`]s.
//! 2. A driver in Java has the [`Jdk`]'s Graal parse all that the program's entries reach, and dumps
//!    the graphs and objects.
//! 3. The dump is laid out in HotSpot's object layout, which is the image.
//! 4. The image is loaded once, as a check.
//! 5. Its graphs are [compiled](sparc) to SPARC code, which is added to it.
//!
//! ```
//! use hotcore::exec::{Console, Image, Limits, Machine, Value};
//! use hotcore_compiler::{Jdk, Program, Source, build};
//!
//! let sources = vec![Source::open("../examples/java/Primes.java")?];
//! let program = Program { sources, ..Program::default() };
//! let built = build(&program, &Jdk::find(None)?, &mut std::io::stderr())?;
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
mod class_path;
mod contents;
mod driver;
mod dump;
mod embed;
mod jdk;
mod layout;
mod paths;
mod program;
mod sources;
pub mod sparc;

use std::io::Write;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use hotcore::exec::image::{self, Image};
use hotcore_setup::Scratch;

pub use class_path::ClassPath;
pub use embed::{Embedding, embed};
pub use jdk::Jdk;
pub use paths::is_java;
pub use program::Program;
pub use sources::Source;

/// What a [`build`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The bytes of the image.
    pub image: Vec<u8>,
    /// A few lines for the user, such as `12 methods, 3 of them the JDK's`.
    pub summary: String,
}

/// Builds the image of a program. The same program and JDK always give the same bytes.
///
/// javac's diagnostics and the build's warnings go to `messages`. A failure to write there does not
/// stop the build. For a program outside the subset of Java that an image can hold, the error lists
/// each place, with the calls that lead there.
pub fn build(program: &Program, jdk: &Jdk, messages: &mut dyn Write) -> Result<Built> {
    let work = Scratch::inside(&env::temp_dir())?;
    let Program { sources, class_path, .. } = program;
    ensure!(!sources.is_empty() || !class_path.is_empty(), "name a source or a class path");
    let compile = || sources::compile(jdk, sources, class_path, work.path(), messages);
    let classes = (!sources.is_empty()).then(compile).transpose()?;
    let dump = work.path().join("dump");
    let mut summary = driver::run(jdk, program, classes.as_deref(), &dump, messages)?;
    let dump = fs::read(dump).context("the driver left no dump")?;
    let mut image = layout::image(&dump).context("cannot lay the image out")?;
    check::loads(&image)?;
    if !program.omits_machine_code {
        let code = sparc::compile(&image::Program::bind(Image::parse(&image)?)?)
            .context("cannot compile the program to SPARC code")?;
        layout::add_machine_code(&mut image, &code)?;
        summary += &format!("\n{} bytes of SPARC code", code.len());
    }
    Ok(Built { image, summary })
}
