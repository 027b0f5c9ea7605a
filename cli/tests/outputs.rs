//! Each output appears whole or not at all, wherever its path leads.

mod processes;

use hotcore_setup::{BootMode, Firmware, Profile, build_example, output_of, run};
use processes::{await_empty, names};
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use tempfile::tempdir;

static PROBE: LazyLock<PathBuf> = LazyLock::new(|| build_example("probe", Profile::Dev).unwrap());

/// A write past the first 512 bytes of a file fails, as on a full disk.
const FULL: &str = "trap '' XFSZ; ulimit -f 1";
/// Such a write kills the tool.
const FATAL: &str = "ulimit -c 0; ulimit -f 1";

/// The tool in `folder`, after some commands of the shell's.
fn hotcore(folder: impl AsRef<Path>, limits: &str) -> Command {
    let mut tool = Command::new("sh");
    tool.args(["-c", &format!("{limits}; exec \"$@\""), "sh", env!("CARGO_BIN_EXE_hotcore")]);
    tool.current_dir(folder);
    tool
}

fn pack(folder: impl AsRef<Path>, limits: &str, output: &str) -> Command {
    let mut tool = hotcore(folder, limits);
    tool.args(["pack", "--boot=prom", "-o", output]).arg(&*PROBE);
    tool
}

fn packed() -> Vec<u8> {
    Firmware::open(&PROBE).unwrap().pack(BootMode::Prom).unwrap()
}

fn error_of(command: &mut Command) -> String {
    output_of(command).unwrap_err().to_string()
}

#[test]
fn a_pack_that_cannot_finish_changes_nothing() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("old.rom"), "good").unwrap();
    for output in ["old.rom", "new.rom"] {
        let error = error_of(&mut pack(&home, FULL, output));
        assert!(error.contains(&format!("cannot write {output}: File too large")), "{error}");
        assert_eq!(pack(&home, FATAL, output).status().unwrap().code(), None);
    }
    symlink("loop", home.path().join("loop")).unwrap();
    for (output, cause) in [
        ("absent/a.rom", "there is no such folder"),
        ("absent/", "name a file"),
        (".", "Is a directory"),
        ("loop", "Too many levels"),
    ] {
        let error = error_of(&mut pack(&home, ":", output));
        assert!(error.contains(&format!("cannot write {output}: {cause}")), "{error}");
    }
    assert_eq!(names(&home), ["loop", "old.rom"]);
    assert_eq!(fs::read(home.path().join("old.rom")).unwrap(), b"good");
}

#[test]
fn a_link_stays_a_link_and_a_file_keeps_its_mode() {
    let home = tempdir().unwrap();
    let (link, file) = (home.path().join("links/a.rom"), home.path().join("a.rom"));
    fs::create_dir(home.path().join("links")).unwrap();
    symlink("../a.rom", &link).unwrap();
    for mode in [0o640, 0o705] {
        run(&mut pack(&home, "umask 027", "links/a.rom")).unwrap();
        assert!(link.is_symlink() && fs::read(&file).unwrap() == packed());
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, mode);
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o705)).unwrap();
    }
    assert_eq!(names(&home), ["a.rom", "links"]);
}

#[test]
fn standard_output_is_written_and_never_replaced() {
    let home = tempdir().unwrap();
    // What /dev/stdout is, but a fault here harms nothing.
    symlink("/proc/self/fd/1", home.path().join("stdout")).unwrap();
    assert!(pack(&home, ":", "stdout").output().unwrap().stdout == packed());

    let log = home.path().join("log");
    fs::write(&log, "first").unwrap();
    let appending = || File::options().append(true).open(&log).unwrap();
    assert!(error_of(pack(&home, FULL, "stdout").stdout(appending())).contains("too large"));
    run(pack(&home, ":", "stdout").stdout(appending())).unwrap();
    assert!(fs::read(&log).unwrap() == [b"first".to_vec(), packed()].concat());

    let mut capture = hotcore(&home, ":");
    capture.args(["capture", "log", "-o", "stdout"]).stdout(tempfile::tempfile().unwrap());
    assert!(error_of(&mut capture).contains("cannot write stdout: it is no plain file"));
    assert!(home.path().join("stdout").is_symlink());
}

#[test]
fn a_crate_that_cannot_be_finished_leaves_no_trace() {
    for folder in ["fw", "deep/er/fw", "."] {
        let home = tempdir().unwrap();
        let args = ["new", folder, "--name=fw"];
        let error = error_of(hotcore(&home, FULL).args(args));
        assert!(error.contains(&format!("cannot make a crate in {folder}: ")), "{error}");
        assert!(error.contains("too large") && names(&home).is_empty(), "{error}");
        assert_eq!(hotcore(&home, FATAL).args(args).status().unwrap().code(), None);
        await_empty(&home);

        output_of(hotcore(&home, "umask 022").args(args)).unwrap();
        let made = home.path().join(folder);
        let all = ".cargo .gitignore Cargo.toml README.md build.rs java memory.x src tests";
        assert_eq!(names(&made).join(" "), all);
        assert!(folder == "." || made.metadata().unwrap().permissions().mode() & 0o777 == 0o755);
    }
}

#[test]
fn a_full_folder_for_temporary_files_is_named() {
    let home = tempdir().unwrap();
    let image = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/java/primes.img");
    for options in [&[][..], &["--image", image]] {
        let mut qemu = hotcore(&home, FULL);
        let error =
            error_of(qemu.env("TMPDIR", home.path()).arg("qemu").arg(&*PROBE).args(options));
        assert!(error.contains(&format!("cannot write to {}", home.path().display())), "{error}");
    }
}
