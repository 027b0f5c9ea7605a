//! Watching the processes that a test has started.
#![allow(dead_code, reason = "each test program uses a part")]

use nix::sys::signal::{self, SigHandler, Signal, kill};
use nix::unistd::Pid;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;
use std::{fs, thread};

pub const KILLS: [Signal; 3] = [Signal::SIGINT, Signal::SIGTERM, Signal::SIGKILL];

/// Polls for up to three minutes.
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let again = |_| attempt().or_else(|| (thread::sleep(Duration::from_millis(20)), None).1);
    (0..9000).find_map(again).expect(what)
}

/// Starts a program that SIGINT ends, even if a shell has told these tests to ignore it.
pub fn interruptible(command: &mut Command) -> Child {
    // SAFETY: the default action is no handler.
    let reset = || Ok(unsafe { signal::signal(Signal::SIGINT, SigHandler::SigDfl) }.map(drop)?);
    // SAFETY: the closure makes one system call.
    unsafe { command.pre_exec(reset) }.spawn().unwrap()
}

pub fn signal(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

/// Waits for the process with this id to die.
pub fn await_end(id: &str) {
    let status = || fs::read_to_string(format!("/proc/{id}/status"));
    let is_dead = || status().map_or(true, |text| text.contains("State:\tZ"));
    eventually("the process lives on", || is_dead().then_some(()));
}

/// The names in a folder, in order.
pub fn names(folder: impl AsRef<Path>) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().display().to_string()).collect();
    names.sort();
    names
}

pub fn await_empty(folder: impl AsRef<Path>) {
    eventually("files are left behind", || names(&folder).is_empty().then_some(()));
}
