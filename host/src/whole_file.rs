//! Output files and folders, which appear whole or not at all.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hotcore_setup::{Scratch, write_files};
use nix::fcntl::{AT_FDCWD, AtFlags};
use nix::libc;
use nix::sys::signal::{SigSet, SigmaskHow};
use nix::sys::statfs::{PROC_SUPER_MAGIC, statfs};
use nix::unistd::{AccessFlags, access, linkat};
use tempfile::{Builder, NamedTempFile};

use crate::paths::{folder_of, name};
use crate::uncached;
use crate::unnamed_file::UnnamedFile;

/// After a write of this many bytes the disk starts on them, which shortens the wait at the end.
const WORTH_A_HEAD_START: usize = 512 << 10;

/// Who may read an output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readers {
    /// Those who could read the file that it replaces, or whom the umask allows.
    Usual,
    /// Its owner alone.
    Owner,
}

/// A file that has no name until [`finish`](Self::finish), so a failure or a kill leaves nothing.
///
/// Each error names the path, those of `Write` too.
pub struct WholeFile {
    draft: UnnamedFile,
    /// Where the path's links lead, since they are to stay links.
    target: PathBuf,
}

impl WholeFile {
    /// Call this before long work: it refuses a path that cannot be written.
    pub fn create(path: &Path, readers: Readers) -> Result<Self> {
        Self::open(path, readers).with_context(|| cannot_write(path))
    }

    /// Puts the file on disk, and then in the place of any earlier one.
    pub fn finish(self) -> Result<()> {
        self.take_name().context(self.draft.cannot_write)
    }

    /// Has `work` write the whole of a large file, past the page cache where that can be done, and then
    /// [finishes](Self::finish) it.
    pub fn fill<T, E: Into<anyhow::Error>>(
        self,
        work: impl FnOnce(&mut (dyn Write + Send)) -> Result<T, E>,
    ) -> Result<T> {
        let outcome = uncached::write_with(&self.draft.file, &self.draft, |out| work(out))?;
        outcome.map_err(E::into).and_then(|outcome| self.finish().map(|()| outcome))
    }

    fn open(path: &Path, readers: Readers) -> Result<Self> {
        let is_name = path != "-" && !path.as_os_str().as_encoded_bytes().ends_with(b"/");
        ensure!(is_name && path.file_name().is_some(), "name a file");
        let target = replaceable(path)?.context("it is no plain file")?;
        let folder = folder_of(&target);
        ensure!(folder.is_dir(), "there is no such folder");
        let mode = if readers == Readers::Owner { 0o600 } else { 0o666 };
        let draft = UnnamedFile::inside(folder, mode, cannot_write(path))?;
        if let Ok(earlier) = fs::metadata(&target) {
            // A rename would pay no heed to write protection.
            access(&target, AccessFlags::W_OK).map_err(io::Error::from)?;
            if readers == Readers::Usual {
                copy_access(&earlier, &draft.file);
            }
        }
        Ok(Self { draft, target })
    }

    fn take_name(&self) -> Result<()> {
        let (mut file, folder) = (&self.draft.file, folder_of(&self.target));
        file.sync_all()?;
        let own = format!("/proc/self/fd/{}", file.as_raw_fd());
        let link =
            |name: &Path| Ok(linkat(AT_FDCWD, &*own, AT_FDCWD, name, AtFlags::AT_SYMLINK_FOLLOW)?);
        if link(&self.target).is_ok() {
            return Ok(());
        }
        // Only a rename replaces a file.
        let rename = |linked: NamedTempFile<()>| linked.into_temp_path().persist(&self.target);
        if let Ok(renamed) = uninterrupted(|| Builder::new().make_in(folder, link).map(rename))? {
            return Ok(renamed.map_err(|failure| failure.error)?);
        }
        // A file system that cannot name an open file gets a copy.
        let scratch = Scratch::inside(folder)?;
        let name = scratch.path().join("copy");
        let mut copy = File::create_new(&name)?;
        copy_access(&file.metadata()?, &copy);
        file.rewind().and_then(|()| io::copy(&mut file, &mut copy))?;
        copy.sync_all()?;
        Ok(fs::rename(name, &self.target)?)
    }
}

impl Write for &WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = (&self.draft).write(bytes)?;
        if written >= WORTH_A_HEAD_START {
            start_writing_back(&self.draft.file);
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes a [`WholeFile`], unless `path` is a device, a pipe or the like of `/dev/stdout`.
pub fn write_to_file_or_stream(path: &Path, bytes: &[u8]) -> Result<()> {
    if replaceable(path).with_context(|| cannot_write(path))?.is_none() {
        return write_to_stream(path, bytes).with_context(|| cannot_write(path));
    }
    let file = WholeFile::create(path, Readers::Usual)?;
    (&file).write_all(bytes)?;
    file.finish()
}

/// Fills a folder that is absent or empty. Its path is absolute, and free of links and `..`.
pub fn write_folder(folder: &Path, files: &[(&str, String)]) -> Result<()> {
    let base = folder.ancestors().find(|it| it.exists()).unwrap_or(folder);
    let scratch = Scratch::inside(base)?;
    let staged = scratch.path();
    write_files(&staged.join(folder.strip_prefix(base)?), files.iter().cloned())?;
    // A new folder takes one rename. An empty one stays, since a shell may be in it.
    let names = fs::read_dir(staged)?.map(|entry| Ok(entry?.file_name()));
    let names = names.collect::<io::Result<Vec<_>>>()?;
    let shift = |name, from: &Path, to: &Path| fs::rename(from.join(name), to.join(name));
    Ok(uninterrupted(|| {
        names.iter().enumerate().try_for_each(|(done, name)| {
            shift(name, staged, base)
                .inspect_err(|_| names[..done].iter().for_each(|it| _ = shift(it, base, staged)))
        })
    })??)
}

/// Does not wait for the disk, and so leaves its errors for `sync_all` to report.
fn start_writing_back(file: &File) {
    // SAFETY: the call takes no pointer, and the file is open.
    unsafe { libc::sync_file_range(file.as_raw_fd(), 0, 0, libc::SYNC_FILE_RANGE_WRITE) };
}

/// Holds signals back during a few system calls that belong together.
fn uninterrupted<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    let before = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
    let result = work();
    before.thread_set_mask()?;
    Ok(result)
}

/// A plain file here is one that the shell has opened, with `>` or `>>`.
fn write_to_stream(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let before = fs::metadata(path)?;
    let mut stream = File::options().write(true).append(before.is_file()).open(path)?;
    stream.write_all(bytes).inspect_err(|_| _ = stream.set_len(before.len()))
}

/// The end of a path's links, if that is a plain file's name or a free one.
fn replaceable(path: &Path) -> io::Result<Option<PathBuf>> {
    // The kernel follows the links first, and refuses loops and what a stranger has put in /tmp.
    match fs::metadata(path) {
        Ok(found) if !found.is_file() => return Ok(None),
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    let mut path = path.to_owned();
    while let Ok(next) = fs::read_link(&path) {
        let folder = folder_of(&path);
        // Such a link stands for an open file, whatever name that has.
        if statfs(folder)?.filesystem_type() == PROC_SUPER_MAGIC {
            return Ok(None);
        }
        path = folder.join(next);
    }
    Ok(Some(path))
}

/// As far as it may: only root gives files away, and not every file system has modes.
fn copy_access(from: &Metadata, to: &File) {
    _ = fchown(to, None, Some(from.gid()));
    _ = to.set_permissions(Permissions::from_mode(from.mode() & 0o777));
    _ = fchown(to, Some(from.uid()), None);
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", name(path))
}
