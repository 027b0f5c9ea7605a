//! Another process's mappings and memory.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IoSliceMut};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicI32, Ordering};

use anyhow::{Context, Error, Result, anyhow};
use hotcore::memory::{Address, Span};
use nix::errno::Errno;
use nix::sys::uio::{RemoteIoVec, process_vm_readv};
use nix::unistd::{Pid, SysconfVar, sysconf};

use crate::mappings::listed_path;
use crate::spans::merged;

const ENDED: &str = "the process has ended, or is a part of the kernel";

/// A readable line of `/proc/PID/maps`.
pub struct Mapping {
    pub span: Span,
    pub is_private: bool,
    pub is_writable: bool,
    /// The file and the offset in it.
    pub file: Option<(MappedFile, u64)>,
}

/// A path alone does not tell files apart: deleted ones and memfds may share it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct MappedFile {
    pub path: PathBuf,
    inode: u64,
}

impl Mapping {
    fn parse(line: &[u8]) -> Option<Self> {
        let mut columns = line.splitn(6, |&byte| byte == b' ');
        let mut next = || str::from_utf8(columns.next()?).ok();
        let ((start, end), access) = (next()?.split_once('-')?, next()?);
        let (offset, _device, inode) = (u64::from_str_radix(next()?, 16).ok()?, next()?, next()?);
        let path = listed_path(columns.next().unwrap_or_default().trim_ascii_start());
        let inode = inode.parse().ok()?;
        let is_file = inode != 0 && !path.starts_with("/anon_hugepage");
        access.starts_with('r').then_some(Self {
            span: Span::new(start.parse().ok()?, end.parse().ok()?),
            is_private: access.ends_with('p'),
            is_writable: access.contains('w'),
            file: is_file.then(|| (MappedFile { path: path.to_owned(), inode }, offset)),
        })
    }
}

pub struct Process {
    pub id: Pid,
    /// The thread through which its memory was last reached.
    thread: AtomicI32,
    pagemap: File,
    page: u64,
}

impl Process {
    /// The process with this id, or the one that has a thread with it.
    pub fn open(id: i32) -> Result<Self> {
        let group = status(Pid::from_raw(id), "Tgid");
        let id = group.context("no file has this name, and no process this id")?;
        let id = Pid::from_raw(id.parse()?);
        let thread = AtomicI32::new(id.as_raw());
        let pagemap = through_a_thread(id, &thread, |thread| {
            File::open(format!("/proc/{id}/task/{thread}/pagemap"))
        })?;
        let page = sysconf(SysconfVar::PAGE_SIZE)?.context("the page size is unknown")?;
        Ok(Self { id, thread, pagemap, page: page.try_into()? })
    }

    pub fn mappings(&self) -> Result<Vec<Mapping>> {
        let maps = through_a_thread(self.id, &self.thread, |thread| {
            let maps = fs::read(format!("/proc/{}/task/{thread}/maps", self.id))?;
            if maps.is_empty() { Err(Errno::ESRCH.into()) } else { Ok(maps) }
        })?;
        Ok(maps.split(|&byte| byte == b'\n').filter_map(Mapping::parse).collect())
    }

    /// Fills `into`, but for the spans that it returns. A readable mapping can have pages that are
    /// not: a stack's guard, or those past the end of a file.
    pub fn read(&self, at: Address, into: &mut [u8]) -> Result<Vec<Span>> {
        let (mut done, mut unreadable) = (0, Vec::new());
        while done < into.len() {
            let (at, rest) = (at + done as u64, &mut into[done..]);
            let from = RemoteIoVec { base: at.get().try_into()?, len: rest.len() };
            let read = through_a_thread(self.id, &self.thread, |thread| {
                match process_vm_readv(thread, &mut [IoSliceMut::new(rest)], &[from]) {
                    Err(Errno::EFAULT) => Ok(0),
                    read => Ok(read?),
                }
            })?;
            done += read;
            if read == 0 {
                let skipped = (self.page - at.get() % self.page).min(from.len as u64);
                unreadable.push(Span::sized(at, skipped));
                done += skipped as usize;
            }
        }
        Ok(unreadable)
    }

    /// The pages of a private mapping that the process has written to. The rest are as its file has
    /// them, or zeros if it has no file.
    pub fn written(&self, span: Span) -> Result<Vec<Span>> {
        const PRESENT: u64 = 1 << 63;
        const SWAPPED: u64 = 1 << 62;
        const OF_FILE: u64 = 1 << 61;
        let mut entries = vec![[0; 8]; (span.len() / self.page).try_into()?];
        let read = self
            .pagemap
            .read_exact_at(entries.as_flattened_mut(), span.start.get() / self.page * 8);
        read.context("the process ended while it was being read")?;
        let pages = entries.into_iter().map(u64::from_ne_bytes).zip(0..);
        let pages =
            pages.filter(|(entry, _)| entry & (PRESENT | SWAPPED) != 0 && entry & OF_FILE == 0);
        Ok(merged(
            pages
                .map(|(_, index)| Span::sized(span.start + index * self.page, self.page))
                .collect(),
        ))
    }
}

/// Reaches a process through the `last` thread that served, or else through another. Any may have
/// ended, the first one too, whose id the process keeps.
fn through_a_thread<T>(
    process: Pid,
    last: &AtomicI32,
    mut reach: impl FnMut(Pid) -> io::Result<T>,
) -> Result<T> {
    if let Ok(reached) = reach(Pid::from_raw(last.load(Ordering::Relaxed))) {
        return Ok(reached);
    }
    for thread in threads(process)? {
        match reach(thread) {
            Ok(reached) => {
                last.store(thread.as_raw(), Ordering::Relaxed);
                return Ok(reached);
            }
            // A thread gives up its memory first as it ends.
            Err(_) if status(thread, "VmSize").is_none() => {}
            Err(error) => return Err(refusal(thread, error)),
        }
    }
    Err(anyhow!(ENDED))
}

/// The threads of a process, oldest first.
pub fn threads(process: Pid) -> Result<Vec<Pid>> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).map_err(|_| anyhow!(ENDED))?;
    let ids = entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    Ok(ids.map(Pid::from_raw).collect())
}

/// One value of `/proc/ID/status`.
pub fn status(id: Pid, key: &str) -> Option<String> {
    value_in(&format!("/proc/{id}/status"), key)
}

/// The first word after `key:` in one of the kernel's files.
pub fn value_in(path: &str, key: &str) -> Option<String> {
    let text = fs::read(path).ok()?;
    let text = String::from_utf8_lossy(&text);
    let value = text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?;
    value.split_whitespace().next().map(Into::into)
}

/// Says why the kernel would not let the tool at a process or thread, and what to do.
pub fn refusal(id: Pid, error: io::Error) -> Error {
    if error.kind() != ErrorKind::PermissionDenied {
        return Error::from(error).context("cannot read the process");
    }
    let owner = status(id, "Uid").unwrap_or_default();
    let own = status(Pid::this(), "Uid").unwrap_or_default();
    let scope = fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
    let cause = match (status(id, "TracerPid").as_deref(), scope.trim()) {
        (Some(tracer), _) if tracer != "0" => {
            format!("process {tracer} is tracing it; detach that debugger first")
        }
        _ if owner != own && own != "0" => {
            format!("it belongs to user {owner}; run hotcore as that user or as root")
        }
        (_, "3") => "kernel.yama.ptrace_scope is 3, which allows none; read a core of it".into(),
        (_, scope @ ("1" | "2")) if own != "0" => {
            format!("kernel.yama.ptrace_scope is {scope}; run hotcore as root")
        }
        _ => "hotcore lacks CAP_SYS_PTRACE; in a container, add that capability".into(),
    };
    anyhow!("ptrace is refused: {cause}")
}
