//! The per-user folder that holds every installed tool.

use crate::process::{announce, path_from_env};
use crate::scratch::Scratch;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// `HOTCORE_CACHE`, else `hotcore` in `XDG_CACHE_HOME` or `~/.cache`.
pub fn cache_dir() -> Result<PathBuf> {
    let folder = path_from_env("HOTCORE_CACHE")
        .or_else(|| Some(path_from_env("XDG_CACHE_HOME")?.join("hotcore")))
        .or_else(|| Some(std::env::home_dir()?.join(".cache/hotcore")))
        .context("there is no home folder; set HOTCORE_CACHE")?;
    Ok(std::path::absolute(folder)?)
}

/// A folder name that changes whenever `inputs` do.
pub fn keyed(name: &str, inputs: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    inputs.hash(&mut hasher);
    format!("{name}-{:016x}", hasher.finish())
}

/// The cache's folder `name`, which `fill` makes on first use.
///
/// `fill` is given a path that does not exist yet, in a [`Scratch`] that it may use too. Its work is
/// renamed into place, so the folder is whole or absent even when set-up is killed or runs twice.
pub fn cached(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let cache = cache_dir()?;
    let (folder, draft) = (cache.join(name), cache.join(format!("{name}.draft")));
    let cannot_write = || format!("cannot write to {}", cache.display());
    if folder.exists() {
        return Ok(folder);
    }
    let lock = fs::create_dir_all(&cache).and_then(|()| claim(&draft));
    let scratch = Scratch::guard(&draft, Some(lock.with_context(cannot_write)?))?;
    if !folder.exists() {
        let work = scratch.path().join("work");
        fill(&work)?;
        fs::rename(work, &folder).with_context(cannot_write)?;
    }
    Ok(folder)
}

/// As [`cached`], and tells the user first.
pub fn install(name: &str, what: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let place = format!("{what} into {}", cache_dir()?.join(name).display());
    cached(name, |folder| {
        announce(format_args!("{place}"));
        fill(folder).with_context(|| format!("cannot install {place}"))
    })
}

/// Makes an empty folder and locks it, once any other holder has removed theirs.
fn claim(folder: &Path) -> io::Result<File> {
    loop {
        let lock = match fs::create_dir(folder) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
            _ => File::open(folder),
        };
        let lock = match lock {
            Err(error) if error.kind() == ErrorKind::NotFound && !folder.is_symlink() => continue,
            lock => lock?,
        };
        lock.lock()?;
        let locked = lock.metadata()?.ino();
        if fs::metadata(folder).is_ok_and(|found| found.ino() == locked) {
            if fs::read_dir(folder)?.next().is_none() {
                return Ok(lock);
            }
            // A power cut has left this.
            fs::remove_dir_all(folder)?;
        }
    }
}
