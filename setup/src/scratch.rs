//! A temporary folder that is removed even after `kill -9`, with the programs that work in it.

use anyhow::{Context, Result};
use nix::sys::signal::{SigHandler, Signal, signal};
use std::cell::Cell;
use std::fs::{self, File, Permissions};
use std::io::{self, PipeReader, PipeWriter, Write};
use std::marker::PhantomData;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// Waits until the pipe on its input closes, and then ends a process group and removes a folder.
///
/// The second try is for a program that wrote as it died, or made a folder read-only.
const JANITOR: &str = r#"trap '' HUP INT TERM; PATH=/usr/bin:/bin:$PATH; read -r _
    kill -s KILL -- "-$1"; rm -rf "$2" || { sleep 1; chmod -R u+rwx "$2"; rm -rf "$2"; }"#;

thread_local! {
    /// The process group of this thread's innermost [`Scratch`].
    static GROUP: Cell<Option<i32>> = const { Cell::new(None) };
}

/// A temporary folder. A second process removes it when this value or this process ends.
///
/// That process first kills each program that this thread has meanwhile started through
/// [`supervised`], [`run`](crate::run) or [`output_of`](crate::output_of), and all of theirs.
pub struct Scratch {
    folder: PathBuf,
    /// Only this process holds it, so the kernel closes it whatever happens.
    lifeline: Option<PipeWriter>,
    janitor: Child,
    /// Does nothing but give the group its id.
    leader: Child,
    outer_group: Option<i32>,
    stays_in_its_thread: PhantomData<*const ()>,
}

impl Scratch {
    /// A new folder in `parent`, for its owner alone.
    pub fn inside(parent: &Path) -> Result<Self> {
        let context = || format!("cannot make a folder in {}", parent.display());
        let mut builder = tempfile::Builder::new();
        builder.prefix(".hotcore-").permissions(Permissions::from_mode(0o700));
        let folder = builder.tempdir_in(parent).with_context(context)?;
        let scratch = Self::guard(folder.path(), None)?;
        _ = folder.keep();
        Ok(scratch)
    }

    /// Takes over a folder, by its absolute path. `lock` stays open until the folder is gone.
    pub(crate) fn guard(folder: &Path, lock: Option<File>) -> Result<Self> {
        let (watched, lifeline) = io::pipe()?;
        let context = "cannot start /bin/sh";
        let leader = shell("read -r _", watched.try_clone()?).spawn().context(context)?;
        let mut janitor = shell(JANITOR, watched);
        janitor.arg(leader.id().to_string()).arg(folder);
        janitor.stdout(lock.map_or_else(Stdio::null, Stdio::from));
        Ok(Self {
            folder: folder.into(),
            lifeline: Some(lifeline),
            janitor: janitor.spawn().context(context)?,
            outer_group: GROUP.replace(Some(leader.id().cast_signed())),
            leader,
            stays_in_its_thread: PhantomData,
        })
    }

    /// The folder's absolute path.
    pub fn path(&self) -> &Path {
        &self.folder
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        GROUP.set(self.outer_group);
        self.lifeline = None;
        _ = (self.janitor.wait(), self.leader.wait());
    }
}

/// Makes a program end with this thread's innermost [`Scratch`], if there is one.
pub fn supervised(command: &mut Command) -> &mut Command {
    let Some(group) = GROUP.get() else { return command };
    // The terminal would stop a program of another group for using it.
    let keep_running = || {
        for stop in [Signal::SIGTTIN, Signal::SIGTTOU] {
            // SAFETY: ignoring a signal installs no handler.
            unsafe { signal(stop, SigHandler::SigIgn) }?;
        }
        Ok(())
    };
    // SAFETY: the closure makes two system calls, and neither allocates nor locks.
    unsafe { command.process_group(group).pre_exec(keep_running) }
}

/// Writes new files, by their paths in `folder`, and puts them on disk. An error names the file.
pub fn write_files(
    folder: &Path,
    files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
) -> Result<()> {
    for (name, bytes) in files {
        let path = folder.join(&name);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let mut file = File::create_new(&path)?;
            file.write_all(bytes.as_ref()).and_then(|()| file.sync_data())
        };
        write().with_context(|| format!("cannot write {}", name.as_ref().display()))?;
    }
    Ok(())
}

/// In a group of its own, which a signal to this process's group misses.
fn shell(script: &str, input: PipeReader) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script, "sh"]).current_dir("/").process_group(0);
    shell.stdin(input).stdout(Stdio::null()).stderr(Stdio::null());
    shell
}
