//! What a path's name says, and how a message shows it.

use std::path::Path;

use hotcore::oops::Escaped;

/// Whether `path` is named as a Java source is.
///
/// ```
/// assert!(hotcore_compiler::is_java("src/App.java".as_ref()));
/// assert!(!hotcore_compiler::is_java("App.class".as_ref()));
/// ```
pub fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "java")
}

/// A path as text that is safe to print.
pub fn name(path: &Path) -> String {
    Escaped(&path.to_string_lossy()).to_string()
}
