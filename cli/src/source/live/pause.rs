//! Holding a process still.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::time::Duration;
use std::{mem, thread};

use anyhow::Result;
use nix::errno::Errno;
use nix::libc;
use nix::sys::ptrace;
use nix::sys::signal::{SigSet, Signal};
use nix::sys::wait::{WaitPidFlag, waitpid};
use nix::unistd::Pid;

use super::process::{refusal, status, threads};

/// Does `work` while no thread of a process runs.
///
/// The threads are held under `ptrace`, by a thread of their own. The kernel lets them go when that
/// ends or the tool dies, which it would not do after `SIGSTOP`.
pub fn during<T: Send>(process: Pid, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let hold = || {
        let mut paused = Paused::default();
        // A thread that is not yet stopped may start another.
        while paused.stop_new_threads(process)? {}
        work()
    };
    // A tool that Ctrl-Z suspended now would keep the process waiting.
    SigSet::from(Signal::SIGTSTP).thread_block()?;
    let result = thread::scope(|scope| scope.spawn(hold).join());
    SigSet::from(Signal::SIGTSTP).thread_unblock()?;
    result.unwrap_or_else(|panic| resume_unwind(panic))
}

#[derive(Default)]
struct Paused {
    threads: BTreeMap<Pid, Held>,
}

#[derive(Clone, Copy)]
enum Held {
    /// With the signal that it was about to take, or 0.
    Stopped(i32),
    /// In the kernel, perhaps on a hung disk. It will stop before it runs any code of its own.
    Asleep,
}

impl Paused {
    /// Returns whether there were any.
    fn stop_new_threads(&mut self, process: Pid) -> Result<bool> {
        let mut listed = threads(process)?;
        listed.retain(|thread| !self.threads.contains_key(thread));
        let (mut asked, mut refused) = (Vec::new(), None);
        for thread in listed {
            match ptrace::seize(thread, ptrace::Options::empty())
                .and_then(|()| ptrace::interrupt(thread))
            {
                Ok(()) => asked.push(thread),
                Err(_) if matches!(status(thread, "State").as_deref(), None | Some("Z" | "X")) => {}
                Err(errno) => {
                    refused = Some(refusal(thread, errno.into()));
                    break;
                }
            }
        }
        // The first thread comes last, since its end is not reported before the others are reaped.
        asked.sort_by_key(|&thread| thread == process);
        for &thread in &asked {
            self.threads.extend(wait_for_stop(thread).map(|held| (thread, held)));
        }
        refused.map_or(Ok(!asked.is_empty()), Err)
    }
}

/// How a thread is held, or `None` if it ended instead.
///
/// The report is left in place, so the kernel still delivers its signal if the tool is killed.
/// This calls `libc`, since `nix` has no real-time signals and a JVM uses them.
fn wait_for_stop(thread: Pid) -> Option<Held> {
    let flags = libc::WSTOPPED | libc::WEXITED | libc::WNOWAIT | libc::WNOHANG | libc::__WALL;
    loop {
        // SAFETY: zeros are a valid `siginfo_t`, and `waitid` writes only that and sets its status.
        let (result, code, signal) = unsafe {
            let mut info: libc::siginfo_t = mem::zeroed();
            let id = thread.as_raw().cast_unsigned();
            (libc::waitid(libc::P_PID, id, &mut info, flags), info.si_code, info.si_status())
        };
        match (Errno::result(result), code) {
            (Ok(_), libc::CLD_TRAPPED) if signal >> 8 == libc::PTRACE_EVENT_STOP => {
                return Some(Held::Stopped(0));
            }
            (Ok(_), libc::CLD_TRAPPED) => return Some(Held::Stopped(signal)),
            (Ok(_), 0) if status(thread, "State").as_deref() == Some("D") => {
                return Some(Held::Asleep);
            }
            (Ok(_), 0) => thread::sleep(Duration::from_micros(20)),
            _ => {
                let _ = waitpid(thread, Some(WaitPidFlag::__WALL | WaitPidFlag::WNOHANG));
                return None;
            }
        }
    }
}

impl Drop for Paused {
    fn drop(&mut self) {
        for (thread, &held) in &self.threads {
            let Held::Stopped(signal) = held else { continue };
            // SAFETY: this request takes no pointer. It fails only for a thread that is gone.
            unsafe { libc::ptrace(libc::PTRACE_DETACH, thread.as_raw(), 0_usize, signal as usize) };
        }
    }
}
