//! Start-up, exit and races with interrupts, through `examples/lifecycle.rs`.

use elf::abi::{PF_W, PT_LOAD};
use elf::{ElfBytes, endian::BigEndian};
use hotcore_setup::{Boot, Output, Profile, build_example};
use std::path::PathBuf;
use std::sync::LazyLock;

static FIRMWARE: LazyLock<PathBuf> =
    LazyLock::new(|| build_example("lifecycle", Profile::Dev).unwrap());

fn run(word: &str, input: &str) -> Output {
    Boot { args: vec![word.into()], icount: true, ..Boot::new(&*FIRMWARE) }.capture(input).unwrap()
}

#[test]
fn destructors_run_once_from_the_last_unless_it_panics() {
    for (word, status) in [("return", 0), ("exit", 4), ("exit-late", 5)] {
        let output = run(word, "");
        assert_eq!((output.status, &*output.stderr), (status, "first\nsecond\nthird\n"));
    }
    let output = run("panic", "");
    assert!(output.status == 1 && !output.stderr.contains("first\n"), "{output:?}");
}

/// The runner gives the machine 2 GB.
#[test]
fn every_start_clears_statics_and_finds_the_end_of_ram_whenever_an_interrupt_comes() {
    assert_eq!(run("restart", "").stdout, "0x80000000 0\n".repeat(400));
}

#[test]
fn input_does_not_end_early_when_a_handler_reads_it_too() {
    assert_eq!(run("share-input", &"x".repeat(5000)).stdout, "5000\n");
}

/// The packed firmware's loader copies only what the file holds.
#[test]
fn zero_filled_constants_are_in_the_file() {
    let bytes = std::fs::read(&*FIRMWARE).unwrap();
    let elf = ElfBytes::<BigEndian>::minimal_parse(&bytes).unwrap();
    let blank = elf.section_header_by_name(".blank").unwrap().unwrap();
    let mut segments = elf.segments().unwrap().iter().filter(|it| it.p_type == PT_LOAD);
    let home = segments.find(|it| (it.p_vaddr..it.p_vaddr + it.p_memsz).contains(&blank.sh_addr));
    let home = home.unwrap();
    assert_eq!(home.p_flags & PF_W, 0);
    let rest = &elf.segment_data(&home).unwrap()[(blank.sh_addr - home.p_vaddr) as usize..];
    assert_eq!(rest[..4096], [0; 4096]);
}
