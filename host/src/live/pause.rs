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
use crate::registers::{REGISTER_SETS, Registers};

/// Does `work` while no thread of a process runs.
///
/// The threads are held under `ptrace`, by a thread of their own. The kernel lets them go when that
/// ends or the tool dies, which it would not do after `SIGSTOP`.
pub fn during<T: Send>(
    process: Pid,
    work: impl FnOnce(&mut Paused) -> Result<T> + Send,
) -> Result<T> {
    let hold = || {
        let mut paused = Paused { process, threads: BTreeMap::new() };
        paused.stop_all()?;
        work(&mut paused)
    };
    // A tool that Ctrl-Z suspended now would keep the process waiting.
    SigSet::from(Signal::SIGTSTP).thread_block()?;
    let result = thread::scope(|scope| scope.spawn(hold).join());
    SigSet::from(Signal::SIGTSTP).thread_unblock()?;
    result.unwrap_or_else(|panic| resume_unwind(panic))
}

pub struct Paused {
    process: Pid,
    threads: BTreeMap<Pid, Held>,
}

#[derive(Clone, Copy)]
enum Held {
    /// With the signal that it was about to take, or 0.
    Stopped(i32),
    /// By a signal such as `SIGSTOP`, so it is not for the tool to let it run.
    Suspended,
    /// In the kernel, perhaps on a hung disk. It will stop before it runs any code of its own.
    Asleep,
}

impl Paused {
    /// Lets some threads run for a `time` while the rest stay still, and says whether any could.
    pub fn let_run(&mut self, threads: &[Pid], time: Duration) -> bool {
        let resume = |thread: &&Pid| match self.threads.get(thread) {
            Some(&Held::Stopped(signal)) => restart(Restart::Traced, **thread, signal),
            _ => false,
        };
        let mut running: Vec<_> = threads.iter().filter(resume).copied().collect();
        if running.is_empty() {
            return false;
        }
        thread::sleep(time);
        // It fails for a thread that has ended, which the wait then reports.
        running.iter().for_each(|&thread| _ = ptrace::interrupt(thread));
        self.wait_for(&mut running);
        self.stop_all().is_ok()
    }

    pub fn registers(&self) -> Registers {
        Registers::of_process(
            self.threads.keys().map(|&thread| self.registers_of(thread)).collect(),
        )
    }

    pub fn registers_of(&self, thread: Pid) -> Vec<u8> {
        let read = |set: u32| {
            let mut bytes = vec![0u8; 1024];
            let mut room =
                libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: bytes.len() };
            // SAFETY: the kernel writes at most `iov_len` bytes there, and then that length.
            let result = unsafe {
                libc::ptrace(libc::PTRACE_GETREGSET, thread.as_raw(), set as usize, &raw mut room)
            };
            bytes.truncate(room.iov_len);
            (result == 0).then_some(bytes)
        };
        REGISTER_SETS.into_iter().filter_map(read).flatten().collect()
    }

    fn stop_all(&mut self) -> Result<()> {
        // A thread that is not yet stopped may start another.
        while self.stop_new_threads()? {}
        Ok(())
    }

    fn wait_for(&mut self, asked: &mut [Pid]) {
        // The first thread comes last, since its end is not reported before the others are reaped.
        asked.sort_by_key(|&thread| thread == self.process);
        for &mut thread in asked {
            self.threads.remove(&thread);
            self.threads.extend(wait_for_stop(thread).map(|held| (thread, held)));
        }
    }

    /// Returns whether there were any.
    fn stop_new_threads(&mut self) -> Result<bool> {
        let mut listed = threads(self.process)?;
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
        self.wait_for(&mut asked);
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
                let is_own = signal & 0xff == libc::SIGTRAP;
                return Some(if is_own { Held::Stopped(0) } else { Held::Suspended });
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

enum Restart {
    Traced,
    Free,
}

/// Restarts a thread, which then takes `signal` unless that is 0. It fails if the thread is gone.
fn restart(how: Restart, thread: Pid, signal: i32) -> bool {
    let request = match how {
        Restart::Traced => libc::PTRACE_CONT,
        Restart::Free => libc::PTRACE_DETACH,
    };
    // SAFETY: neither request takes a pointer.
    unsafe { libc::ptrace(request, thread.as_raw(), 0_usize, signal as usize) == 0 }
}

impl Drop for Paused {
    fn drop(&mut self) {
        for (&thread, &held) in &self.threads {
            match held {
                Held::Stopped(signal) => _ = restart(Restart::Free, thread, signal),
                Held::Suspended => _ = restart(Restart::Free, thread, 0),
                Held::Asleep => {}
            }
        }
    }
}
