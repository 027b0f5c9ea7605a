//! A program's source files, and javac.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::class_path::ClassPath;
use crate::jdk::Jdk;
use crate::paths::{is_java, name};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// One file of Java source, in UTF-8.
#[derive(Clone, Debug)]
pub struct Source {
    path: PathBuf,
    /// Its text, if a byte order mark came first. javac refuses those, and is given a copy.
    unmarked: Option<Vec<u8>>,
}

impl Source {
    /// The file at `path`, after a check that it is named as a source and can be read.
    ///
    /// ```
    /// let error = hotcore_compiler::Source::open("App.class").unwrap_err();
    /// assert!(format!("{error:#}").ends_with("a file that ends in .java"));
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || {
            ensure!(is_java(path), "name each Java source, a file that ends in .java");
            Ok(fs::read(path)?.strip_prefix(BYTE_ORDER_MARK).map(<[u8]>::to_vec))
        };
        Ok(Self { unmarked: read().with_context(|| name(path))?, path: path.to_owned() })
    }

    /// The file to give javac. A copy goes into the new folder `spare`.
    fn for_javac(&self, spare: &Path) -> Result<PathBuf> {
        let Some(text) = &self.unmarked else {
            // Absolute, so that no name reads as an option.
            return Ok(std::path::absolute(&self.path)?);
        };
        let copy = spare.join(self.path.file_name().unwrap_or_default());
        let written = fs::create_dir(spare).and_then(|()| fs::write(&copy, text));
        written.with_context(|| format!("cannot write {}", name(&copy)))?;
        Ok(copy)
    }
}

/// Compiles a program inside the folder `work`, and returns the folder of its classes.
pub fn compile(
    jdk: &Jdk,
    sources: &[Source],
    class_path: &ClassPath,
    work: &Path,
    messages: &mut dyn Write,
) -> Result<PathBuf> {
    // An image has no modules, and a module could not see the class path.
    let sources: Vec<_> =
        sources.iter().filter(|it| !it.path.ends_with("module-info.java")).collect();
    let files = sources.iter().enumerate();
    let files = files.map(|(index, source)| source.for_javac(&work.join(index.to_string())));
    let (files, classes) = (files.collect::<Result<Vec<_>>>()?, work.join("classes"));
    fs::create_dir(&classes).with_context(|| format!("cannot make {}", name(&classes)))?;

    let mut javac = jdk.javac(&classes, &class_path.after(Some(&classes))?);
    let output = javac.arg("-g").args(&files).output();
    let output = output.context("cannot start javac")?;
    let mut printed = String::from_utf8_lossy(&output.stderr).into_owned();
    for (file, source) in files.iter().zip(sources) {
        printed = printed.replace(&*file.to_string_lossy(), &name(&source.path));
    }
    _ = messages.write_all(printed.as_bytes());
    ensure!(!printed.contains("error: error while writing"), "cannot write to {}", name(&classes));
    // For bytes that are not UTF-8, javac says "error" and then succeeds.
    let is_clean = output.status.success() && !printed.contains("error: unmappable character");
    let is_newer = printed.contains("class file has wrong version");
    ensure!(!is_newer, "a class is newer than Java 11: compile it with --release 11");
    ensure!(is_clean, "the program does not compile as Java 11, and an image holds nothing newer");
    Ok(classes)
}
