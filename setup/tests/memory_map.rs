//! A firmware with a `memory.x` of its own, or with sections that have no place in the map.

use anyhow::Result;
use hotcore_setup::{Boot, BootMode, build_executable, compile_c, output_of, target_cargo};
use std::path::Path;
use std::process::Command;

/// The command that builds `examples/probe.rs` with these lines as its `memory.x`.
fn link_with(name: &str, lines: &str) -> Result<Command> {
    let script = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&script, lines)?;
    let mut cargo = target_cargo("rustc")?;
    cargo.args(["-q", "--message-format=json-render-diagnostics", "-photcore", "--example=probe"]);
    cargo.arg("--").arg(format!("-Clink-arg=-T{}", script.display()));
    Ok(cargo)
}

// Both links write the same file, so they take turns.
#[test]
fn the_map_is_the_users() -> Result<()> {
    a_wrong_map_says_how_to_mend_it()?;
    the_map_can_be_moved()
}

fn the_map_can_be_moved() -> Result<()> {
    let map = "__ram_start = 64M; __stack_size = 9M;
        SECTIONS { .buffers (NOLOAD) : { . += 1M; } } INSERT AFTER .bss;";
    let firmware = build_executable(&mut link_with("moved.x", map)?)?;
    // The code starts at 76 MB, and the data at 80 MB.
    let free = Boot { args: vec!["free".into()], ..Boot::new(&firmware) }.capture("")?;
    assert_eq!(free.stdout, "81\n");
    for mode in [BootMode::Direct, BootMode::Prom, BootMode::OpenBios] {
        let boot = Boot { mode, args: vec!["stack".into()], ..Boot::new(&firmware) };
        // In megabytes, and in the mirror.
        assert_eq!(
            boot.capture("")?.stdout,
            format!("{:#x}\n", (30 << 10) + 64 + 9 - 1),
            "{mode:?}"
        );
    }
    // The stack outgrows its locked page, so spills miss in the TLB.
    let overflow = Boot { args: vec!["overflow".into()], ..Boot::new(&firmware) }.capture("")?;
    assert!(overflow.stderr.contains("stack overflow"), "{overflow:?}");
    Ok(())
}

fn a_wrong_map_says_how_to_mend_it() -> Result<()> {
    let output = link_with("wrong.x", "__ram_start = 0; __stack_size = 100001;")?.output()?;
    let messages = String::from_utf8(output.stderr)?;
    assert!(!output.status.success());
    assert!(messages.contains("make __stack_size a multiple of 16"), "{messages}");
    assert!(messages.contains("so that null stays unmapped"), "{messages}");
    Ok(())
}

/// What the linker says as it refuses one part of `refused_sections.S` with these scripts.
fn refusal(part: &str, scripts: [&str; 2]) -> Result<String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/refused_sections.S");
    let libraries = output_of(Command::new("rustc").arg("--print=target-libdir"))?;
    let mut lld = Command::new(Path::new(libraries.trim()).with_file_name("bin/rust-lld"));
    let folder = tempfile::tempdir()?;
    lld.args(["-flavor", "gnu", "--gc-sections"]).current_dir(&folder);
    for (name, script) in ["first.x", "second.x"].into_iter().zip(scripts) {
        std::fs::write(folder.path().join(name), script)?;
        lld.args(["-T", name]);
    }
    let output = lld.arg(compile_c(&source, &[&format!("-D{part}")])?).output()?;
    assert!(!output.status.success(), "{part} links");
    Ok(String::from_utf8(output.stderr)?)
}

const SCRIPT: &str = include_str!("../../linker.ld");

#[test]
fn a_section_that_could_not_work_is_refused_by_name() -> Result<()> {
    let messages = refusal("INDIRECT", [SCRIPT, ""])?;
    assert!(messages.contains("relocations in .rel.dyn"), "{messages}");

    let messages = refusal("SECTIONS", [SCRIPT, ""])?;
    let lines: Vec<_> = messages.lines().collect();
    for (reason, sections) in [
        ("no thread-local storage", &[".tdata.seed", ".tbss.errno"][..]),
        ("no writable code", &[".patches"]),
        ("only .init_array and", &[".ctors", ".ctors.65434", ".dtors", ".init", ".fini"]),
    ] {
        for section in sections {
            let names =
                |it: &[&str]| it[0].contains(&format!("({section})")) && it[1].contains(reason);
            assert!(lines.windows(2).any(names), "{section}: {messages}");
        }
    }
    Ok(())
}

#[test]
fn a_scripts_own_section_must_say_where_it_goes() -> Result<()> {
    let own = "SECTIONS { .buffers : { *(.buffers) } }";
    for (scripts, part) in [([SCRIPT, own], ".buffers range is"), ([own, SCRIPT], "INSERT AFTER")] {
        let messages = refusal("BUFFERS", scripts)?;
        assert!(messages.contains(part), "{messages}");
    }
    Ok(())
}
