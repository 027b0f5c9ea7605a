//! Files with no name, which vanish with the process.

use std::env;
use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;

use anyhow::{Context, Result};
use nix::fcntl::OFlag;
use tempfile::{Builder, NamedTempFile};

use crate::paths::name;

/// A file with no name, whose errors still tell the user which path is meant.
pub struct UnnamedFile {
    /// The open file.
    pub file: File,
    /// What each error of `Write` starts with.
    pub(crate) cannot_write: String,
}

impl UnnamedFile {
    /// One that `linkat` can name later, if the file system allows.
    pub(crate) fn inside(folder: &Path, mode: u32, cannot_write: String) -> io::Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).mode(mode).custom_flags(OFlag::O_TMPFILE.bits());
        let file = options.open(folder).or_else(|_| {
            let named =
                Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(folder);
            named.map(NamedTempFile::into_file)
        })?;
        Ok(Self { file, cannot_write })
    }

    /// One for its owner alone, in the folder for temporary files.
    pub fn temporary() -> Result<Self> {
        let folder = env::temp_dir();
        let cannot_write = format!("cannot write to {}", name(&folder));
        Self::inside(&folder, 0o600, cannot_write.clone()).context(cannot_write)
    }
}

impl Write for &UnnamedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&self.file).write(bytes).map_err(|error| {
            io::Error::new(error.kind(), format!("{}: {error}", self.cannot_write))
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
