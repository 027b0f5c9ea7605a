//! Jars and folders of classes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};

use crate::paths::name;

/// Jars and folders of classes. Of two classes with one name, that of the earlier part counts.
#[derive(Clone, Debug, Default)]
pub struct ClassPath(Vec<PathBuf>);

impl ClassPath {
    /// Checks that each part exists. As for `java`, `lib/*` stands for the jars in `lib`.
    ///
    /// ```
    /// let error = hotcore_compiler::ClassPath::open(["absent.jar"]).unwrap_err();
    /// assert!(format!("{error:#}").starts_with("absent.jar on the class path: No such file"));
    /// ```
    pub fn open(parts: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut all = Vec::new();
        for part in parts {
            let part = part.as_ref();
            all.extend(expand(part).with_context(|| format!("{} on the class path", name(part)))?);
        }
        Ok(Self(all))
    }

    /// Whether the file at this canonical path is one of its jars or classes.
    pub fn holds(&self, file: &Path) -> bool {
        let is_class = file.extension().is_some_and(|it| it == "class");
        self.0.iter().any(|part| part == file || is_class && file.starts_with(part))
    }

    /// Whether it has no part, as when `lib/*` finds no jar.
    pub const fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As an argument for a JVM, with `first` before its own parts.
    pub(crate) fn after(&self, first: Option<&Path>) -> Result<OsString> {
        Ok(env::join_paths(first.into_iter().chain(self.0.iter().map(PathBuf::as_path)))?)
    }
}

fn expand(part: &Path) -> io::Result<Vec<PathBuf>> {
    // An empty part is the current folder.
    let part = Path::new(".").join(part);
    let Some(folder) = part.parent().filter(|_| part.ends_with("*")) else {
        return Ok(vec![part.canonicalize()?]);
    };
    let mut jars = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jar")) {
            jars.push(path);
        }
    }
    jars.sort();
    jars.iter().map(fs::canonicalize).collect()
}
