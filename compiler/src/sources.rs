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
    let features = if is_clean { String::new() } else { newer_features(&printed).join(" and ") };
    ensure!(
        features.is_empty(),
        "the program does not compile: it uses {features}, which are newer than Java 11"
    );
    ensure!(is_clean, "the program does not compile as Java 11");
    Ok(classes)
}

/// The later Java in the lines that javac quotes. It knows none of it, so its own words are of no help.
fn newer_features(printed: &str) -> Vec<&'static str> {
    let lines: Vec<_> = printed.lines().map(str::trim).collect();
    let quoted = lines.windows(2).filter(|pair| pair[1] == "^").map(|pair| pair[0]);
    let mut features: Vec<_> = quoted.filter_map(newer_feature).collect();
    features.sort_unstable();
    features.dedup();
    features
}

fn newer_feature(line: &str) -> Option<&'static str> {
    let words: Vec<_> = line.split_whitespace().collect();
    let is_name = |word: &str| word.starts_with(char::is_alphabetic);
    let is_type = |word: &str| is_name(word) && !word.ends_with([')', ';', ',']);
    let feature = words.windows(3).find_map(|three| match *three {
        ["record", name, _] if is_name(name) && line.contains('(') => Some("records"),
        ["sealed" | "non-sealed", "class" | "interface" | "abstract", _] => Some("sealed classes"),
        ["instanceof", class, name] if is_type(class) && is_name(name) => Some("patterns"),
        ["case", _, "->"] | ["default", "->", _] => Some("switches with arrows"),
        ["=" | "return", "switch", _] => Some("switch expressions"),
        _ => None,
    });
    feature.or_else(|| line.ends_with(r#"""""#).then_some("text blocks"))
}

#[cfg(test)]
mod tests {
    use super::newer_feature;

    #[test]
    fn newer_syntax_is_told_from_a_slip() {
        for (line, feature) in [
            ("public record Point(int x) {}", Some("records")),
            ("sealed interface Shape permits Dot {}", Some("sealed classes")),
            ("if (it instanceof String text) {", Some("patterns")),
            ("case 1 -> run();", Some("switches with arrows")),
            ("return switch (kind) {", Some("switch expressions")),
            (r#"String poem = """"#, Some("text blocks")),
            ("Row record = next()", None),
            ("if (it instanceof String) run()", None),
            ("case 1: return x -> x", None),
        ] {
            assert_eq!(newer_feature(line), feature, "{line}");
        }
    }
}
