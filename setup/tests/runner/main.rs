//! The runner and the runtime together, through `examples/probe.rs`.

mod boards;
mod client;
mod prom;

use hotcore_setup::{Board, Boot, BootMode, Firmware, Output, Profile, debian_default_qemu};
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

const MODES: [BootMode; 3] = [BootMode::Direct, BootMode::Prom, BootMode::OpenBios];

fn probe(args: &[&str]) -> Boot {
    probe_on(Board::Sun4u, args)
}

fn probe_on(board: Board, args: &[&str]) -> Boot {
    static FIRMWARES: [OnceLock<PathBuf>; Board::ALL.len()] = [const { OnceLock::new() }; _];
    let build = || board.build_example("probe", Profile::Dev).unwrap();
    let firmware = FIRMWARES[board as usize].get_or_init(build);
    let timeout = Some(Duration::from_secs(60));
    Boot { args: args.iter().map(|&word| word.into()).collect(), timeout, ..Boot::new(firmware) }
}

fn output(boot: Boot) -> Output {
    boot.capture("").unwrap()
}

fn error(boot: Boot) -> String {
    boot.capture("").unwrap_err().to_string()
}

#[test]
fn arguments_and_streams_survive_on_both_qemus() {
    for qemu in [None, Some(debian_default_qemu().unwrap())] {
        for mode in MODES {
            let boot = probe(&["args", "a b,c", "", "ÿ.日本", "-x="]);
            let output = output(Boot { qemu: qemu.clone(), mode, ..boot });
            assert_eq!(output.stdout, "[a b,c]\n[]\n[ÿ.日本]\n[-x=]\n");
            assert_eq!(output.stderr, "args a b,c  ÿ.日本 -x=\n");
            assert_eq!(output.status, 0);
        }
    }
}

#[test]
fn the_command_line_has_a_limit() {
    let longest = "x".repeat(4090);
    assert_eq!(output(probe(&["args", &longest])).stdout, format!("[{longest}]\n"));
    assert!(error(probe(&["args", &(longest + "x")])).contains("4096 bytes"));
}

#[test]
fn the_exit_status_is_the_firmwares() {
    for (mode, status) in MODES.into_iter().zip([3, 255, 128]) {
        assert_eq!(output(Boot { mode, ..probe(&["exit", &status.to_string()]) }).status, status);
    }
}

#[test]
fn input_arrives_whole_and_ends() {
    for mode in MODES {
        let output = Boot { mode, ..probe(&["input"]) }.capture(&"a\n".repeat(1000)).unwrap();
        assert_eq!(output.stdout, "107000 None\n", "{mode:?}");
    }
}

#[test]
fn the_image_is_the_file() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("an image, with a comma");
    let describe =
        |mode| output(Boot { mode, image: Some(path.clone()), ..probe(&["image"]) }).stdout;
    let file = File::create(&path).unwrap();
    assert_eq!(describe(BootMode::Direct), "0 None None 0\n");
    file.write_all_at(&[7], 0).unwrap();
    file.write_all_at(&[9], (8 << 20) - 1).unwrap();
    for mode in MODES {
        assert_eq!(describe(mode), "8388608 Some(7) Some(9) 16\n", "{mode:?}");
    }
    file.set_len(26 << 30).unwrap();
    let too_large = Boot { image: Some(path.clone()), ..probe(&[]) }.capture("");
    fs::remove_file(&path).unwrap();
    assert!(too_large.unwrap_err().to_string().ends_with("is over 25 GB"));
    assert_eq!(output(probe(&["image"])).stdout, "no image\n");
}

#[test]
fn instructions_are_counted_exactly() {
    assert_eq!(output(Boot { icount: true, ..probe(&["count"]) }).stdout, "100 0\n");
}

#[test]
fn a_trap_or_a_panic_is_a_cause_a_backtrace_and_a_failure() {
    for (name, cause) in [
        ("panic", "as asked"),
        ("null", "page 0x0 is unmapped"),
        ("wild", "page 0xffffffffffffe000 is unmapped"),
        ("low", "page 0x100000 is unmapped"),
        ("overflow", "stack overflow"),
        ("misaligned", "misaligned address"),
        ("divide", "division by zero"),
    ] {
        let Output { status, stdout, stderr } = output(probe(&[name]));
        assert!(stderr.contains(cause), "{name}: {stderr}");
        assert_eq!(
            (status, &*stdout, stderr.lines().nth(1)),
            (1, "", Some("backtrace:")),
            "{name}"
        );
    }
}

#[test]
fn a_run_without_the_closing_word_is_an_error() {
    let timeout = Some(Duration::from_millis(500));
    assert!(error(Boot { timeout, ..probe(&["hang"]) }).contains("timed out"));
    assert!(error(probe(&["reset"])).contains("reset"));
    assert!(error(Boot { cpu: Some("none-such".into()), ..probe(&[]) }).contains("QEMU died"));
    assert!(error(Boot::new("Cargo.toml")).contains("not a SPARC ELF"));
}

#[test]
fn code_is_not_writable_and_data_is_not_executable() {
    let cases = [
        ("write-code", "0x6c"),
        ("write-constant", "0x6c"),
        ("run-data", "0x64"),
        ("run-stack", "0x64"),
    ];
    for (name, trap) in cases {
        for mode in MODES {
            let Output { status, stderr, .. } = output(Boot { mode, ..probe(&[name]) });
            assert!(
                status == 1 && stderr.contains(&format!("trap {trap}")),
                "{name}, {mode:?}: {stderr}"
            );
        }
    }
}

#[test]
fn the_tested_cpus_differ_in_their_windows() {
    let windows = |cpu: &str| output(Boot { cpu: Some(cpu.into()), ..probe(&["windows"]) }).stdout;
    assert_eq!(hotcore_setup::TESTED_CPUS.map(windows), ["4\n", "5\n", "8\n"]);
}

#[test]
fn a_firmware_must_fit_in_the_prom() {
    // The ELF file's first loaded segment grows to 4 MB.
    let mut elf = fs::read(probe(&[]).firmware).unwrap();
    let size_at = (0..).map(|index| 64 + 56 * index + 32).find(|&at| elf[at..at + 8] != [0; 8]);
    elf[size_at.unwrap()..][..8].copy_from_slice(&(4_u64 << 20).to_be_bytes());
    elf.resize(elf.len() + (4 << 20), 0);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, elf).unwrap();
    let error = Firmware::open(file.path()).unwrap().pack(BootMode::Prom).unwrap_err();
    assert!(format!("{error:#}").contains("the PROM holds 4096 KB"), "{error:#}");
}

#[test]
fn a_backtrace_has_names_and_lines() {
    let source = include_str!("../../../examples/probe.rs");
    let line = 1 + source.lines().position(|line| line.contains("as asked")).unwrap();
    let stderr = output(probe(&["panic"])).stderr;
    let place = format!("examples/probe.rs:{line}");
    let is_main = |frame: &str| frame.contains("main at ") && frame.ends_with(&place);
    assert!(stderr.lines().any(is_main), "{stderr}");
    assert!(stderr.ends_with(" _start\n"), "{stderr}");
}

#[test]
fn a_call_through_null_is_not_named_after_discarded_code() {
    let stderr = output(probe(&["run-null"])).stderr;
    assert!(stderr.contains("  #0 0x0 outside the code\n  #1 "), "{stderr}");
}

#[test]
fn a_panic_inside_a_panics_message_has_a_backtrace() {
    let stderr = output(probe(&["panic-twice"])).stderr;
    assert!(stderr.contains("outer \npanicked while panicking\nbacktrace:\n"), "{stderr}");
    assert!(stderr.ends_with(" _start\n"), "{stderr}");
}

#[test]
fn a_handler_does_not_split_a_log_record() {
    assert_eq!(output(probe(&["log"])).stderr, "[INFO probe] main\n[INFO probe] handler\n");
}
