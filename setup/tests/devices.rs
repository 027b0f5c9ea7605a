//! The examples of devices, threads and boards, on each board that has what they need.

use hotcore_setup::{Board, Boot, Output, Profile, build_executable};
use std::fs;
use std::path::PathBuf;
use std::time::Duration;
use tempfile::NamedTempFile;

const PCI_BOARDS: [Board; 2] = [Board::Sun4u, Board::OpenBoot];
const NETWORK_CARD: &str = "e1000,bus=pciB,addr=1,romfile=,mac=02:00:00:c0:ff:ee,netdev=wire";

fn boot(firmware: PathBuf) -> Boot {
    Boot { timeout: Some(Duration::from_secs(60)), ..Boot::new(firmware) }
}

fn example(board: Board, name: &str) -> Boot {
    Boot { icount: true, ..boot(board.build_example(name, Profile::Dev).unwrap()) }
}

/// Builds `examples/crates/NAME`.
fn example_crate(board: Board, name: &str) -> PathBuf {
    let manifest = format!("{}/../examples/crates/{name}/Cargo.toml", env!("CARGO_MANIFEST_DIR"));
    let mut cargo = board.cargo("build").unwrap();
    cargo.args(["-q", "--locked", "--message-format=json-render-diagnostics"]);
    build_executable(cargo.args(["--manifest-path", &manifest])).unwrap()
}

#[track_caller]
fn stdout_of(boot: &Boot, input: &str) -> String {
    let output = boot.capture(input).unwrap();
    assert_eq!(output.status, 0, "{output:?}");
    output.stdout
}

fn failure_of(boot: Boot, argument: &str) -> String {
    let Output { status, stderr, .. } =
        Boot { args: vec![argument.into()], ..boot }.capture("").unwrap();
    assert_eq!(status, 1, "{stderr}");
    stderr
}

#[test]
fn an_embassy_task_writes_and_reads_sectors_by_interrupt_while_the_console_has_its_own() {
    // More than the console's queue holds, so its interrupt is masked and unmasked meanwhile.
    let lines: Vec<_> = (0..40).map(|it| format!("reading {it} is {}\n", it * it * 7919)).collect();
    for board in PCI_BOARDS {
        let disk = NamedTempFile::new().unwrap();
        fs::write(&disk, [0xee; 64 * 512]).unwrap();
        let boot = Boot { disks: vec![disk.path().into()], ..boot(example_crate(board, "logger")) };
        let echoes = lines.iter().enumerate().map(|(at, line)| format!("sector {at}: {line}"));
        let expected = echoes.collect::<String>() + "disk interrupts: 80\n";
        assert_eq!(stdout_of(&boot, &lines.concat()), expected, "{board}");

        let mut sectors: Vec<_> =
            lines.iter().flat_map(|line| format!("{line:\0<512}").into_bytes()).collect();
        sectors.resize(64 * 512, 0xee);
        assert!(fs::read(&disk).unwrap() == sectors, "{board}");
    }
}

/// The card is alone on a hub within QEMU, whose traffic goes to `capture`.
fn with_network_card(board: Board, capture: &NamedTempFile) -> Boot {
    let dump = format!("filter-dump,id=dump,netdev=wire,file={}", capture.path().display());
    let words = ["-netdev", "hubport,id=wire,hubid=0", "-device", NETWORK_CARD, "-object", &dump];
    Boot { qemu_args: words.map(Into::into).into(), ..example(board, "pci") }
}

#[test]
fn a_memory_mapped_card_sends_a_frame_from_the_stack_by_dma() {
    for board in PCI_BOARDS {
        let capture = NamedTempFile::new().unwrap();
        let stdout = stdout_of(&with_network_card(board, &capture), "");
        for line in [
            "01:03.0 1095:0646 class 01018f\n",
            "02:01.0 8086:100e class 020000\n",
            "128 KB of registers, station [02, 00, 00, c0, ff, ee]\n",
            "interrupt from source 20, sent: true\n",
        ] {
            assert!(stdout.contains(line), "{board}: {stdout}");
        }
        let frame =
            [&[0xff; 6][..], b"\x02\0\0\xc0\xff\xee\x88\xb5hello from hotcore", &[0xff; 28]];
        assert!(fs::read(&capture).unwrap().ends_with(&frame.concat()), "{board}");
    }
}

#[test]
fn an_interrupt_with_no_handler_is_named() {
    let capture = NamedTempFile::new().unwrap();
    let report = failure_of(with_network_card(Board::Sun4u, &capture), "unclaimed");
    assert!(report.contains(" from source 20, which has no handler\n"), "{report}");
}

#[test]
fn preempted_threads_keep_their_floats() {
    for board in Board::ALL {
        let stdout = stdout_of(&example(board, "threads"), "");
        let numbers = |name| {
            let line = stdout.lines().find(|it| it.starts_with(name)).unwrap();
            line.split(' ').filter_map(|it| it.parse().ok()).collect::<Vec<f64>>()
        };
        let [chaos, pi, switches] = ["chaos", "pi", "switches"].map(numbers);
        assert!(switches[0] >= 1000.0 && chaos[0].min(pi[0]) > 5000.0, "{board}: {stdout}");
        assert_eq!(chaos[1], (0..chaos[0] as u32).fold(0.5, |x, _| 3.9 * x * (1.0 - x)), "{board}");
        let terms =
            (0..pi[0] as u32).map(|it| [4.0, -4.0][it as usize % 2] / f64::from(2 * it + 1));
        assert_eq!(pi[1], terms.sum::<f64>(), "{board}");
    }
}

#[test]
fn a_report_follows_the_stack_of_the_thread_that_failed() {
    for board in Board::ALL {
        let report = failure_of(example(board, "threads"), "panic");
        assert!(report.contains(" threads::second_thread"), "{board}: {report}");
        assert!(!report.contains("threads::main"), "{board}: {report}");
    }
    for board in [Board::Sun4u, Board::Leon3] {
        let report = failure_of(example(board, "threads"), "overflow");
        assert!(report.contains("stack overflow at "), "{board}: {report}");
        assert!(report.contains(" threads::recurse"), "{board}: {report}");
    }
}

#[test]
fn a_firmware_may_bring_its_own_board() {
    for board in [Board::Sun4u, Board::Leon3] {
        let boot = Boot { args: vec!["unseen".into()], ..boot(example_crate(board, "own-board")) };
        assert_eq!(stdout_of(&boot, ""), "sensor 7 has 16384 KB free\n", "{board}");
    }
}
