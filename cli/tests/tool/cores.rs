//! Cores of running processes, by the kernel and by gdb.

use crate::readers::text;
use hotcore_setup::{Packages, output_of};
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{Id, WaitPidFlag, waitid};
use nix::unistd::Pid;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Ends a child, whose working folder gets the core. The caller still has to reap it.
pub fn kernel_core(child: Pid) -> PathBuf {
    core_after(child, || kill(child, Signal::SIGABRT).unwrap())
}

/// The same, for a child that `end` makes crash.
pub fn core_after(child: Pid, end: impl FnOnce()) -> PathBuf {
    let folder = fs::read_link(format!("/proc/{child}/cwd")).unwrap();
    let limit = ["-c", "exec prlimit --pid $0 --core=$(ulimit -Hc):", &child.to_string()];
    output_of(Command::new("sh").args(limit)).unwrap();
    end();
    waitid(Id::Pid(child), WaitPidFlag::WEXITED | WaitPidFlag::WNOWAIT).unwrap();
    let mut cores = ["core".into(), format!("core.{child}")].map(|it| folder.join(it)).into_iter();
    let core = cores.find(|it| it.exists());
    let core =
        core.expect("no core was written: set kernel.core_pattern to `core`, and allow cores");
    // The next one must not be taken for this.
    fs::rename(core, folder.join("kernel.core")).unwrap();
    folder.join("kernel.core")
}

pub fn gcore(child: Pid, folder: &Path) -> PathBuf {
    let gdb = match output_of(Command::new("gdb").arg("--version")) {
        Ok(_) => "gdb".into(),
        Err(_) => {
            Packages { names: &["gdb-minimal"], ..Packages::default() }.program("gdb").unwrap()
        }
    };
    let (mut gdb, core) = (Command::new(gdb), folder.join("gdb.core"));
    gdb.args(["-nx", "-batch", "--readnever", "-iex", "set auto-solib-add off", "-p"]);
    output_of(gdb.args([&child.to_string(), "-ex", &format!("gcore {}", text(&core))])).unwrap();
    core
}

/// Chooses the sorts of memory that a child's cores have.
pub fn set_filter(child: Pid, bits: u32) {
    fs::write(format!("/proc/{child}/coredump_filter"), format!("{bits:#x}")).unwrap();
}
