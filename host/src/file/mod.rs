//! A core's bytes, out of whatever they came in.

mod apport;
mod compression;
mod mapped;
mod other_files;
mod unpacked;
mod wrapping;

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hotcore::exec::Image;
use memmap2::{Mmap, MmapMut};

pub use self::mapped::{MappedBytes, exit_when_a_file_shrinks};
use self::unpacked::Unpacked;
use self::wrapping::Wrapping;
use crate::observer::{Observer, Progress, Task};

/// A crash report holds a compressed core, and may have been compressed and piped in its turn.
const MAX_WRAPPINGS: usize = 4;
/// What ABRT calls the core in a problem's folder.
const IN_FOLDER: [&str; 4] = ["coredump", "coredump.zst", "coredump.lz4", "coredump.xz"];

/// Opens a core. One that is no plain file is unpacked into a temporary file.
pub fn read(path: &Path, observer: &dyn Observer) -> Result<MappedBytes> {
    let file = open(path)?;
    let mut bytes = if file.metadata()?.is_file() {
        MappedBytes::new(file, path)?
    } else {
        Unpacked::from(path, |out| out.append(file))?
    };
    for _ in 0..=MAX_WRAPPINGS {
        let Some(wrapping) = Wrapping::of(&bytes) else {
            return other_files::refuse(&bytes, path).map(|()| bytes);
        };
        let progress = Progress::begin(observer, Task::Unpacking, bytes.len() as u64);
        let inner = Unpacked::from(path, |out| match wrapping {
            Wrapping::Compressed => compression::unpack(&bytes, &progress, out),
            Wrapping::Apport => apport::unpack(&bytes, &progress, out),
        });
        bytes.ensure_unchanged()?;
        bytes = inner?;
    }
    bail!("it is compressed more than {MAX_WRAPPINGS} times over; unpack it first")
}

fn open(path: &Path) -> Result<File> {
    if path == "-" {
        return Ok(io::stdin().as_fd().try_clone_to_owned()?.into());
    }
    if !path.is_dir() {
        return Ok(File::open(path)?);
    }
    for name in IN_FOLDER {
        match File::open(path.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            file => return file.context(name),
        }
    }
    bail!("not a core file: it is a folder with no `coredump`; name the core itself")
}

/// A copy of a plain file, if that is an image. Unlike a mapping, it outlasts a new build.
pub fn read_image(path: &Path) -> Result<Option<Mmap>> {
    // Only a plain file is tried, since a pipe cannot be read twice.
    let Some(Ok(mut file)) = path.is_file().then(|| File::open(path)) else { return Ok(None) };
    let mut start = [0; 64];
    if !file.read_at(&mut start, 0).is_ok_and(|length| Image::is_image(&start[..length])) {
        return Ok(None);
    }
    let mut bytes = MmapMut::map_anon(file.metadata()?.len().try_into()?)?;
    let read = file.read_exact(&mut bytes);
    let has_shrunk = read.as_ref().is_err_and(|it| it.kind() == io::ErrorKind::UnexpectedEof);
    ensure!(!has_shrunk, mapped::CHANGED);
    read?;
    Ok(Some(bytes.make_read_only()?))
}
