//! The ways to run an image.

use hotcore::exec::Image;
use hotcore_setup::{Boot, Profile, TESTED_CPUS, build_example, output_of};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

static MONITOR: LazyLock<PathBuf> =
    LazyLock::new(|| build_example("monitor", Profile::Dev).unwrap());

/// A command whose answer marks the end of each call's output at the console.
const SEPARATOR: &str = "calc WORD add 0x5e9a 0";

/// Small, so that programs collect and `FullHeap` and `DeepStack` end soon.
pub const LIMITS: &str = "--heap 1048576 --stack 65536";
/// With a collection at every allocation.
pub const STRESSED: &str = "--heap 1048576 --stack 65536 --stress-gc";
/// With timer interrupts firing.
pub const INTERRUPTED: &str = "--heap 1048576 --stack 65536 --interrupt-every 100us";
/// With both.
pub const DISTURBED: &str = "--heap 1048576 --stack 65536 --stress-gc --interrupt-every 100us";

/// Runs calls such as `App.main --stress-gc` on an image.
pub type Runner = fn(&Path, &[String]) -> Transcript;

/// What some calls printed.
#[derive(Default)]
pub struct Transcript {
    /// The standard output of each, as far as the run came.
    pub outputs: Vec<String>,
    /// All their standard error, and any failing status.
    pub errors: String,
}

/// The host tool.
pub fn hotcore() -> Command {
    Command::new(env!("CARGO_BIN_EXE_hotcore"))
}

/// Interprets each call in a process of its own.
pub fn host(image: &Path, calls: &[String]) -> Transcript {
    let mut transcript = Transcript::default();
    for call in calls {
        let output = hotcore().arg("run").arg(image).args(call.split(' ')).output().unwrap();
        transcript.outputs.push(String::from_utf8(output.stdout).unwrap());
        if !output.status.success() || !output.stderr.is_empty() {
            let messages = String::from_utf8_lossy(&output.stderr);
            transcript.errors += &format!("{call} ({})\n{messages}", output.status);
        }
    }
    transcript
}

/// Runs the image's machine code on the CPU with eight register windows.
pub fn compiled(image: &Path, calls: &[String]) -> Transcript {
    compiled_on::<8>(image, calls)
}

/// Runs the image's machine code on the CPU with so many register windows.
pub fn compiled_on<const WINDOWS: u8>(image: &Path, calls: &[String]) -> Transcript {
    let bytes = std::fs::read(image).unwrap();
    let has_code = Image::parse(&bytes).unwrap().machine_code().is_some();
    assert!(has_code, "the monitor would interpret {}", image.display());
    let (cpu, _) = TESTED_CPUS.into_iter().zip([4, 5, 8]).find(|it| it.1 == WINDOWS).unwrap();
    firmware(image, calls, Some(cpu))
}

/// Interprets the image under QEMU.
pub fn interpreted(image: &Path, calls: &[String]) -> Transcript {
    firmware(image, &Vec::from_iter(calls.iter().map(|it| format!("{it} --interpret"))), None)
}

/// Runs all calls in one boot of the monitor.
fn firmware(image: &Path, calls: &[String], cpu: Option<&str>) -> Transcript {
    let separator = output_of(hotcore().args(SEPARATOR.split(' '))).unwrap();
    let script: String = calls.iter().map(|call| format!("run {call}\n{SEPARATOR}\n")).collect();
    let boot = Boot { image: Some(image.into()), cpu: cpu.map(Into::into), ..Boot::new(&*MONITOR) };
    let output = boot.capture(&script).unwrap();
    let outputs = output.stdout.split_terminator(&separator).map(Into::into).collect();
    let mut errors = output.stderr;
    if output.status != 0 {
        errors += &format!("the firmware ended with status {}\n", output.status);
    }
    Transcript { outputs, errors }
}
