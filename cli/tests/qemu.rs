//! `hotcore qemu` and `hotcore pack` as processes: variables, signals, terminals and debuggers.

mod processes;

use elf::{ElfBytes, endian::BigEndian};
use hotcore_setup::{BootMode, Firmware, Profile, build_example};
use nix::sys::signal::Signal;
use nix::sys::termios::{LocalFlags, tcgetattr};
use processes::{KILLS, await_end, eventually, interruptible, names, signal};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{fs, thread};

static PROBE: LazyLock<PathBuf> = LazyLock::new(|| build_example("probe", Profile::Dev).unwrap());

fn probe(args: &[&str]) -> Command {
    qemu(&PROBE, args)
}

fn qemu(firmware: &Path, args: &[&str]) -> Command {
    let mut tool = Command::new(env!("CARGO_BIN_EXE_hotcore"));
    tool.args(["qemu", "--timeout=60"]).arg(firmware).args(args);
    tool.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    tool
}

fn first_line(stream: &mut Option<impl Read>) -> String {
    BufReader::new(stream.as_mut().unwrap()).lines().next().unwrap().unwrap()
}

#[test]
fn variables_stand_in_for_options() {
    let four = probe(&["windows"]).env("HOTCORE_CPU", "Fujitsu-Sparc64").output().unwrap();
    assert_eq!(four.stdout, b"4\n");
    let wrong = probe(&[]).env("HOTCORE_BOOT", "floppy").output().unwrap();
    assert_eq!(wrong.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&wrong.stderr).contains("direct, prom, openbios and disk"));
}

#[test]
fn disks_ram_and_qemus_own_options_are_passed_on() {
    let said = |tool: &mut Command| {
        let output = tool.output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let cpu = ["--qemu-arg", "-cpu", "--qemu-arg=Fujitsu-Sparc64"];
    for (word, options, variable, value, expected) in [
        ("windows", &cpu[..], "HOTCORE_QEMU_ARG", "-cpu Fujitsu-Sparc64", "4\n"),
        // The firmware takes 12 MB and a little.
        ("free-length", &["--ram=64M"], "HOTCORE_RAM", "64M", "51\n"),
        ("args", &["--ram=64"], "HOTCORE_RAM", "64", "such as 256M"),
        ("args", &["--disk=Cargo.toml", "--disk=b"], "HOTCORE_DISK", "Cargo.toml:b", "read b:"),
    ] {
        for said in [said(probe(options).arg(word)), said(probe(&[word]).env(variable, value))] {
            assert!(said.contains(expected), "{variable}: {said}");
        }
    }
}

#[test]
fn the_watchdog_ends_a_run() {
    let mut runner = probe(&["control", "T\x01"]).spawn().unwrap();
    let _open = runner.stdin.take();
    let output = runner.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "error: the test timed out after 1s\n");
}

#[test]
fn a_closed_pipe_fails_a_run_without_a_panic() {
    let mut runner = probe(&["chatter"]).spawn().unwrap();
    assert_eq!(first_line(&mut runner.stderr), "more");
    drop(runner.stderr.take());
    assert_eq!(runner.wait().unwrap().code(), Some(1));
}

#[test]
fn qemu_dies_with_the_runner_and_leaves_no_file() {
    let temporary = tempfile::tempdir().unwrap();
    for kill in KILLS {
        let mut runner = interruptible(probe(&["control", "r"]).env("TMPDIR", temporary.path()));
        assert_eq!(first_line(&mut runner.stdout), "sent");
        let parent = format!("PPid:\t{}\n", runner.id());
        let status = |id: &String| fs::read_to_string(format!("/proc/{id}/status"));
        let qemu =
            names("/proc").into_iter().find(|id| status(id).is_ok_and(|it| it.contains(&parent)));
        signal(&runner, kill);
        runner.wait().unwrap();
        await_end(&qemu.unwrap());
        assert!(names(&temporary).is_empty());
    }
}

/// `cargo xtask outside` tries the other side with Cargo itself.
#[test]
fn an_unknown_option_is_a_wrong_call_unless_it_follows_two_dashes() {
    for args in [&["--icout"][..], &["-x"], &["--icount", "--timout=1"], &["exit", "7", "--icout"]]
    {
        let output = probe(args).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && said.contains("unexpected argument"), "{said}");
    }
    for args in [&["exit", "7", "--icount"][..], &["--", "exit", "7"]] {
        assert_eq!(probe(args).output().unwrap().status.code(), Some(7));
    }
}

#[test]
fn a_raw_terminal_is_restored_however_the_run_ends() {
    let terminal = nix::pty::openpty(None, None).unwrap();
    let flags = || tcgetattr(&terminal.slave).unwrap().local_flags;
    let stdin = || terminal.slave.try_clone().unwrap();
    assert_eq!(probe(&["terminal"]).stdin(stdin()).output().unwrap().stdout, b"true\n");
    assert_eq!(probe(&["terminal"]).output().unwrap().stdout, b"false\n");
    let cooked = flags();
    let raw = cooked - LocalFlags::ECHO - LocalFlags::ICANON;
    for end in [None, Some(Signal::SIGINT), Some(Signal::SIGTERM)] {
        let mut runner = probe(&["control", "R"]).stdin(stdin()).spawn().unwrap();
        eventually("the terminal stays cooked", || (flags() == raw).then_some(()));
        match end {
            Some(end) => signal(&runner, end),
            None => assert_eq!(nix::unistd::write(&terminal.master, b"\x04"), Ok(1)),
        }
        assert_eq!(runner.wait().unwrap().success(), end.is_none());
        assert_eq!(flags(), cooked, "{end:?}");
    }
}

/// A client of GDB's remote protocol.
struct Debugger(BufReader<TcpStream>);

impl Debugger {
    fn start(mut tool: Command) -> (Child, Self) {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        tool.env("HOTCORE_GDB", "1").env("HOTCORE_GDB_PORT", address.port().to_string());
        let mut runner = tool.spawn().unwrap();
        assert!(first_line(&mut runner.stderr).contains(&format!("target remote {address}")));
        let stream = eventually("QEMU does not listen", || TcpStream::connect(address).ok());
        stream.set_nodelay(true).unwrap();
        (runner, Self(BufReader::new(stream)))
    }

    fn send(&mut self, packet: &str) {
        let sum = packet.bytes().fold(0, u8::wrapping_add);
        self.0.get_mut().write_all(format!("+${packet}#{sum:02x}").as_bytes()).unwrap();
    }

    fn ask(&mut self, packet: &str) -> String {
        self.send(packet);
        let mut reply = Vec::new();
        self.0.skip_until(b'$').unwrap();
        self.0.read_until(b'#', &mut reply).unwrap();
        String::from_utf8(reply).unwrap()
    }

    /// Runs to a breakpoint at this symbol of `firmware`.
    fn run_to(&mut self, firmware: &Path, name: &str) {
        let bytes = fs::read(firmware).unwrap();
        let elf = ElfBytes::<BigEndian>::minimal_parse(&bytes).unwrap();
        let (symbols, names) = elf.symbol_table().unwrap().unwrap();
        let symbol = symbols.iter().find(|it| names.get(it.st_name as usize).unwrap() == name);
        let address = symbol.unwrap().st_value;
        assert_eq!(self.ask(&format!("Z0,{address:x},4")), "OK#");
        assert!(self.ask("c").starts_with("T05"));
        assert_eq!(self.ask(&format!("z0,{address:x},4")), "OK#");
    }
}

#[test]
fn the_firmware_waits_for_a_debugger_and_survives_its_reads() {
    // The stack, which is in the data TLB alone; RAM that is in neither; and two unmapped pages.
    const STACK: u64 = 0x7_806f_f000;
    for address in [STACK, 0x4000_0000, 0, 0x7_0000_0000] {
        let (mut runner, mut debugger) = Debugger::start(probe(&["exit", "7"]));
        debugger.run_to(&PROBE, "hotcore_main");
        let bytes = debugger.ask(&format!("m{address:x},4"));
        assert_eq!(bytes.starts_with('E'), address != STACK, "{address:#x}: {bytes}");
        debugger.send("c");
        assert_eq!(runner.wait().unwrap().code(), Some(7), "{address:#x}");
    }
}

#[test]
fn a_debuggers_read_does_not_hide_a_real_fault() {
    let (runner, mut debugger) = Debugger::start(probe(&["null"]));
    debugger.run_to(&PROBE, "probe_null");
    debugger.ask("m0,4");
    debugger.send("c");
    let report = String::from_utf8(runner.wait_with_output().unwrap().stderr).unwrap();
    assert!(report.contains("page 0x0 is unmapped"), "{report}");
}

#[test]
fn a_test_does_not_time_out_under_a_debugger() {
    let firmware = build_example("failing_tests", Profile::Dev).unwrap();
    let (mut runner, mut debugger) = Debugger::start(qemu(&firmware, &["--", "--exact", "hangs"]));
    debugger.run_to(&firmware, "hotcore_catch");
    debugger.send("c");
    // Its limit is 1 s, which the harness sees by the second tick of the clock.
    thread::sleep(Duration::from_millis(2500));
    let status = runner.try_wait().unwrap();
    runner.kill().and_then(|()| runner.wait()).unwrap();
    assert_eq!(status, None);
}

#[test]
fn a_busy_port_is_only_an_error() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let output = probe(&["--gdb", "--gdb-port", &port]).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.starts_with("error: cannot wait for a debugger on port"), "{said}");
}

#[test]
fn pack_writes_what_the_runner_boots() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let pack = |firmware: &Path| {
        let mut tool = Command::new(env!("CARGO_BIN_EXE_hotcore"));
        tool.args(["pack", "--boot=prom", "-o"]).args([file.path(), firmware]).output().unwrap()
    };
    fs::copy(&*PROBE, &file).unwrap();
    assert!(String::from_utf8_lossy(&pack(file.path()).stderr).contains("the firmware itself"));
    assert!(pack(&PROBE).status.success());
    assert!(
        fs::read(&file).unwrap() == Firmware::open(&PROBE).unwrap().pack(BootMode::Prom).unwrap()
    );
}
