//! QEMU's command line, and the files that it names.

use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::Write;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

/// The V9 machine's IDE controller has two channels, each with a master and a slave.
const IDE_DRIVES: usize = 4;

/// Options for QEMU, which keep their temporary files open.
#[derive(Default)]
pub(crate) struct Options {
    pub words: Vec<String>,
    files: Vec<File>,
}

impl Options {
    pub fn add(&mut self, option: &str, value: impl Into<String>) {
        self.words.extend([option.into(), value.into()]);
    }

    /// Keeps the bytes in a file with no name, and returns the path by which QEMU opens it.
    pub fn hold(&mut self, bytes: &[u8]) -> Result<String> {
        Ok(self.keep(temporary_file(bytes)?))
    }

    /// Keeps the file open, and returns the path by which QEMU opens it.
    pub fn keep(&mut self, file: File) -> String {
        let path = path_of(&file).display().to_string();
        self.files.push(file);
        path
    }

    /// Puts a file's bytes into RAM.
    pub fn load(&mut self, path: &str, address: u64) {
        self.add("-device", format!("loader,file={},addr={address:#x},force-raw=on", escape(path)));
    }

    pub fn ram(&mut self, bytes: u64) {
        self.add("-m", format!("{}M", bytes >> 20));
    }

    /// Attaches raw files as IDE disks, from the primary master on.
    pub fn disks(&mut self, disks: &[PathBuf]) -> Result<()> {
        ensure!(disks.len() <= IDE_DRIVES, "the machine takes at most {IDE_DRIVES} disks");
        for (index, disk) in disks.iter().enumerate() {
            let Input { path, length } = Input::open(disk)?;
            ensure!(length > 0, "the disk {path} is empty");
            // With the driver named, a colon in the path is not taken for a protocol.
            let file = format!("file.driver=file,file.filename={}", escape(path));
            self.add("-drive", format!("if=ide,index={index},media=disk,format=raw,{file}"));
        }
        Ok(())
    }
}

/// A file of the user's that QEMU will open.
pub(crate) struct Input<'a> {
    pub path: &'a str,
    pub length: u64,
}

impl<'a> Input<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let path = path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?;
        let file = fs::metadata(path).with_context(|| format!("cannot read {path}"))?;
        ensure!(file.is_file(), "{path} is not a file");
        Ok(Self { path, length: file.len() })
    }
}

/// A file with no name, which nothing can leave behind.
pub(crate) fn temporary_file(bytes: &[u8]) -> Result<File> {
    tempfile::tempfile()
        .and_then(|mut file| file.write_all(bytes).map(|()| file))
        .with_context(|| format!("cannot write to {}", std::env::temp_dir().display()))
}

/// How another process opens a file that has no name.
pub fn path_of(file: &File) -> PathBuf {
    format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd()).into()
}

/// Text as one value in a list of QEMU's.
pub(crate) fn escape(value: &str) -> String {
    value.replace(',', ",,")
}
