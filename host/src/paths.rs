//! Paths, as messages and output files need them.

use std::path::Path;

use hotcore::oops::Escaped;

/// A path as text that is safe to print.
pub fn name(path: &Path) -> String {
    Escaped(&path.to_string_lossy()).to_string()
}

/// The folder that holds a file, which for a bare name is the current one.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
