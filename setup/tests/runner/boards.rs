//! What the runner does on every board.

use super::{error, output, probe, probe_on};
use elf::{ElfBytes, endian::BigEndian};
use hotcore_setup::{Board, Boot, BootMode, Firmware, binutil, output_of};
use tempfile::NamedTempFile;

/// The rest of this suite runs on `sun4u`.
const OTHER_BOARDS: [Board; 2] = [Board::OpenBoot, Board::Leon3];

fn file_of(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

#[test]
fn arguments_input_and_the_status_get_through() {
    for board in OTHER_BOARDS {
        let words = ["args", "hotcore.seed=1", "a b,c", "", "%20ÿ\r\n"];
        let printed = output(probe_on(board, &words)).stdout;
        assert_eq!(printed, "[hotcore.seed=1]\n[a b,c]\n[]\n[%20ÿ\r\n]\n", "{board}");
        // Its bytes add up to 0x61 + 0xc3 + 0xbf + 0x0d + 0x0a, and overfill the UART.
        let typed = probe_on(board, &["input"]).capture(&"aÿ\r\n\0".repeat(400)).unwrap();
        assert_eq!(typed.stdout, "202400 None\n", "{board}");
        // As a byte on the line, this status is a line feed.
        assert_eq!(output(probe_on(board, &["exit", "10"])).status, 10, "{board}");
    }
}

#[test]
fn text_has_left_when_its_call_returns() {
    for board in OTHER_BOARDS {
        assert_eq!(output(probe_on(board, &["prompt"])).stdout, "  1|2|  3|  4\n|", "{board}");
    }
}

#[test]
fn the_image_is_the_file() {
    let image = file_of(&[&[7][..], &vec![0; 100_000], &[9]].concat());
    for board in OTHER_BOARDS {
        let boot = Boot { image: Some(image.path().into()), ..probe_on(board, &["image"]) };
        assert_eq!(output(boot).stdout, "100002 Some(7) Some(9) 16\n", "{board}");
    }
}

#[test]
fn the_firmware_finds_the_ram_that_was_asked_for() {
    for board in Board::ALL {
        let free = output(Boot { ram: Some(128 << 20), ..probe_on(board, &["free-length"]) });
        let megabytes: u64 = free.stdout.trim().parse().unwrap();
        assert!((96..128).contains(&megabytes), "{board} has {megabytes} MB free");
    }
}

#[test]
fn a_machine_that_cannot_be_made_is_refused_with_the_cause() {
    let (disk, empty) = (file_of(&[0; 512]), file_of(&[]));
    let disks = |file: &NamedTempFile, count| vec![file.path().to_owned(); count];
    let on = |board| probe_on(board, &[]);
    for (boot, cause) in [
        (Boot { ram: Some(130 << 20), ..probe(&[]) }, "a multiple of 4 MB"),
        (Boot { ram: Some(8 << 20), ..probe(&[]) }, "the firmware does not fit in 8 MB"),
        (Boot { ram: Some(2 << 30), ..on(Board::Leon3) }, "at most 1024 MB"),
        (Boot { disks: vec!["absent".into()], ..probe(&[]) }, "cannot read absent"),
        (Boot { disks: disks(&empty, 1), ..probe(&[]) }, "is empty"),
        (Boot { disks: disks(&disk, 5), ..on(Board::OpenBoot) }, "at most 4 disks"),
        (Boot { disks: disks(&disk, 1), ..on(Board::Leon3) }, "no disk controller"),
        (Boot { qemu_args: vec!["-none-such".into()], ..probe(&[]) }, "-none-such"),
        (Boot { mode: BootMode::Disk, ..probe(&[]) }, "is for sun4u"),
        (Boot { mode: BootMode::Prom, ..on(Board::OpenBoot) }, "is for openboot"),
        (Boot { mode: BootMode::OpenBios, ..on(Board::Leon3) }, "is for leon3"),
    ] {
        let error = error(boot);
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn size_does_not_count_the_stack() {
    // The default on `leon3`. The other boards' is larger.
    const STACK: u64 = 1 << 20;
    for board in Board::ALL {
        let table = output_of(binutil("size").unwrap().arg(probe_on(board, &[]).firmware)).unwrap();
        let text_data_and_bss = table.lines().nth(1).unwrap().split_whitespace().take(3);
        let sum: u64 = text_data_and_bss.map(|it| it.parse::<u64>().unwrap()).sum();
        assert!(sum < STACK, "{board}: {table}");
    }
}

/// QEMU places a kernel by its physical address, but a real PROM by its virtual one.
#[test]
fn a_packed_kernel_is_entered_inside_its_segment() {
    let kernel = Firmware::open(&probe(&[]).firmware).unwrap().pack(BootMode::OpenBios).unwrap();
    let elf = ElfBytes::<BigEndian>::minimal_parse(&kernel).unwrap();
    let segment = elf.segments().unwrap().get(0).unwrap();
    assert!((segment.p_vaddr..segment.p_vaddr + segment.p_filesz).contains(&elf.ehdr.e_entry));
}
