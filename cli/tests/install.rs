//! How the tool gets a JDK and the source of `core`, with an empty cache and a path of the test's own.

mod processes;

use hotcore_setup::{output_of, run};
use processes::{KILLS, await_empty, await_end, eventually, interruptible, names, signal};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};
use tempfile::{TempDir, tempdir};

const TOOL: &str = env!("CARGO_BIN_EXE_hotcore");

/// Makes the prefix, and notes its own name. The build then stops, as that is no JDK.
const SUCCEEDS: &str = r#"mkdir "$prefix"; echo "${0##*/}" >>calls"#;
/// Stays in the middle of a download, with a helper of its own.
const HANGS: &str = r#"mkdir "$prefix" "$CONDA_PKGS_DIRS"; sleep 600 & echo $$ $! >ids; wait"#;

struct Machine(TempDir);

impl Machine {
    fn new() -> Self {
        let machine = Self(tempdir().unwrap());
        fs::create_dir(machine.path("bin")).unwrap();
        let source = "public class App { public static int answer() { return 42; } }";
        fs::write(machine.path("App.java"), source).unwrap();
        machine
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn add_program(&self, name: &str, script: &str) {
        fs::write(self.path("script"), format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{script}")).unwrap();
        // Another thread's child may hold a file that this process wrote, which then cannot run.
        let mut install = Command::new("install");
        run(install.arg(self.path("script")).arg(self.path("bin").join(name))).unwrap();
    }

    fn add_client(&self, name: &str, create: &str) {
        self.add_program(
            name,
            &format!("[ $1 = create ] || exit 0; for prefix; do :; done; {create}"),
        );
    }

    fn build(&self) -> Command {
        self.hotcore(&["build", "App.java", "-o", "app.img"])
    }

    fn hotcore(&self, args: &[&str]) -> Command {
        let mut tool = Command::new(TOOL);
        tool.current_dir(&self.0).args(args);
        tool.env("PATH", self.path("bin")).env("HOTCORE_CACHE", self.path("cache"));
        tool.env_remove("JAVA11_HOME").env_remove("CARGO").stderr(Stdio::piped());
        tool
    }

    fn error(&self) -> String {
        output_of(&mut self.build()).unwrap_err().to_string()
    }

    fn calls(&self) -> String {
        fs::read_to_string(self.path("calls")).unwrap()
    }
}

#[test]
fn any_client_that_runs_is_used() {
    let clients = ["micromamba", "mamba", "conda"];
    for client in clients {
        let machine = Machine::new();
        clients.iter().for_each(|stub| machine.add_program(stub, "exit 127"));
        machine.add_client(client, SUCCEEDS);
        assert!(machine.error().contains("cache/openjdk-11 is no JDK"));
        assert_eq!(machine.calls(), format!("{client}\n"));
        assert_eq!(names(machine.path("cache")), ["openjdk-11"]);
    }
}

#[test]
fn with_no_client_the_downloader_is_compiled_once_and_used() {
    let machine = Machine::new();
    machine.add_program("downloader", r#"mkdir "$4"; echo "$1 $2 $3" >>calls"#);
    let (original, program) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/../setup/fetcher"), machine.path("bin/downloader"));
    let cargo = format!(
        r#"for word; do case $word in *Cargo.toml) source=${{word%/*}};; esac; done
        diff -r -x tests -x target "$source" {original:?} >&2 && mv {program:?} "$source" &&
        echo "{{\"executable\": \"$source/downloader\"}}""#
    );
    machine.add_program("cargo", &cargo);
    for _ in 0..2 {
        let error = machine.error();
        assert!(error.contains("cache/openjdk-11 is no JDK"), "{error}");
        fs::remove_dir(machine.path("cache/openjdk-11")).unwrap();
    }
    assert_eq!(machine.calls(), "conda-forge openjdk 11\n".repeat(2));
}

#[test]
fn the_source_of_core_is_sought_in_both_places() {
    for (other, order) in [("cargo", "rustup\ncargo\n"), ("conda", "conda\nrustup\n")] {
        let machine = Machine::new();
        machine.add_program("rustc", "case $1 in -V) echo rustc 1.95.0;; *) pwd;; esac");
        let fails =
            r#"[ $1 = --version ] && exit; echo "${0##*/}" >>"$HOTCORE_CACHE/../calls"; exit 1"#;
        ["rustup", other].iter().for_each(|name| machine.add_program(name, fails));
        let mut wrapper = machine.hotcore(&["rustc", "--target", "sparc64-none"]);
        let error = output_of(&mut wrapper).unwrap_err().to_string();
        assert!(
            error.contains("rustup failed") && error.contains(&format!("{other} failed")),
            "{error}"
        );
        assert_eq!(machine.calls(), order);
    }
}

#[test]
fn a_failed_install_says_why_and_where_and_leaves_nothing() {
    let machine = Machine::new();
    machine.add_client("conda", r#"mkdir "$prefix"; echo No space left >&2; exit 1"#);
    let error = machine.error();
    assert!(error.contains("cache/openjdk-11: conda failed") && error.contains("No space left"));
    assert!(names(machine.path("cache")).is_empty());
}

#[test]
fn a_killed_install_leaves_no_installer_and_no_file() {
    for kill in KILLS {
        let machine = Machine::new();
        machine.add_client("micromamba", HANGS);
        let mut tool = interruptible(&mut machine.build());
        let ids = eventually("the installer does not start", || {
            fs::read_to_string(machine.path("ids")).ok().filter(|it| it.ends_with('\n'))
        });
        signal(&tool, kill);
        tool.wait().unwrap();
        ids.split_whitespace().for_each(await_end);
        await_empty(machine.path("cache"));
    }
}

#[test]
fn builds_at_once_install_once_over_what_a_power_cut_left() {
    let machine = Machine::new();
    machine.add_client("micromamba", &format!("set -e; sleep 0.2; {SUCCEEDS}"));
    fs::create_dir_all(machine.path("cache/openjdk-11.draft/work/half")).unwrap();
    for tool in [(); 6].map(|()| machine.build().spawn().unwrap()) {
        let error = String::from_utf8(tool.wait_with_output().unwrap().stderr).unwrap();
        assert!(error.contains("cache/openjdk-11 is no JDK"), "{error}");
    }
    assert_eq!(machine.calls(), "micromamba\n");
    assert_eq!(names(machine.path("cache")), ["openjdk-11"]);
    assert!(names(machine.path("cache/openjdk-11")).is_empty());
}

#[test]
#[ignore = "it compiles for minutes; `cargo xtask fetcher` runs it"]
fn an_image_is_built_with_no_client_from_the_real_channel() {
    let machine = Machine::new();
    ["micromamba", "mamba", "conda"].iter().for_each(|it| machine.add_program(it, "exit 127"));
    let path = format!("{}:{}", machine.path("bin").display(), env::var("PATH").unwrap());
    run(machine.build().env("PATH", path).stderr(Stdio::inherit())).unwrap();
    let mut tool = Command::new(TOOL);
    let answer = output_of(tool.arg("run").arg(machine.path("app.img")).arg("App.answer"));
    assert_eq!(answer.unwrap(), "42\n");
}
