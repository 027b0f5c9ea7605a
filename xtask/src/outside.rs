//! A user's first firmware, outside the checkout: `cargo install`, `hotcore new`, plain Cargo. Also a
//! user's first program on the host.

use crate::workspace::{in_workspace, path_with};
use anyhow::{Context, Result, ensure};
use hotcore_setup::{
    Board, Compiler, Firmware, cache_dir, host_cargo, jdk, output_of, run, write_files,
};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

const PACKAGES: [&str; 5] =
    ["hotcore", "hotcore-setup", "hotcore-host", "hotcore-compiler", "hotcore-cli"];
/// A user's crate that has the library's example as its program, and no other dependency.
const READER: &str =
    "[package]\nname = 'reader'\nedition = '2024'\n[dependencies]\nhotcore-host = '*'";
const READER_SOURCE: &str = include_str!("../../host/examples/class_of.rs");
/// Room for the code and the const tables, and not for a snapshot besides.
const MAX_PACKAGE_BYTES: u64 = 1_000_000;
const GREETING: &str = "Hello from SPARC V9, Ada!\n";
/// What tests/embedded/firmware.rs prints after the Java program's `main`.
const AFTER_MAIN: &str = "three at 41
Exception in thread \"main\" java.lang.ArithmeticException: / by zero
\tat App.read(App.java:53)
";
const PLAIN_TEST: &str = "#[test] fn plain() {}";
/// As docs/firmware.md has it.
const LIBRARY: &str = "#![no_std] #![cfg_attr(test, no_main)]
    #[cfg(test)] hotcore::tests! { fn in_a_library() {} }";
/// Needs more than the default stack.
const LARGE_FRAME: &str = r#"#![no_std] #![no_main]
    hotcore::entry!(|| {
        hotcore::println!("{}", core::hint::black_box(&mut [0_u8; 12 << 20]).len());
        0
    });"#;

/// The `.cargo/config.toml` of a crate from before `hotcore new` wrote `.cargo/rustc`.
const WRAPPER_ALONE: &str = r#"[build]
    target = "sparc64-none"
    rustc-wrapper = "hotcore"
    rustdoc = "hotcore"
    [target.sparc64-none]
    runner = "hotcore qemu""#;

/// A user's home folder, with the tool installed from the packages.
pub struct Installed {
    home: TempDir,
    packages: PathBuf,
}

/// Shares the checkout's built libraries, and so replaces its built tool until the next build.
pub fn install() -> Result<Installed> {
    eprintln!("==> the tool and the host's library, from the packages");
    let (home, packages) = (tempfile::tempdir()?, unpack_packages()?);
    install_tool(&packages, home.path())?;
    read_a_core(&packages, home.path())?;
    Ok(Installed { home, packages })
}

/// Makes a crate for each board, and uses it.
pub fn check(Installed { home, packages }: Installed) -> Result<()> {
    eprintln!("==> a firmware outside the checkout");
    let home = home.path();
    cache_without_core(&home.join("cache"))?;

    let (package, repository) = (packages.join("hotcore"), commit_checkout(&home.join("git"))?);
    let package = package.to_str().context("the checkout's path is not UTF-8")?;
    let new = |args: &[&str]| run(as_user("hotcore", home, "")?.arg("new").args(args));
    new(&["packaged", "--path", package])?;
    new(&["cloned", "--board=openboot", "--no-java", "--git", &repository])?;
    new(&["leon", "--board=leon3", "--path", package])?;
    use_every_command(home)?;
    run_and_test(home, "cloned", Board::OpenBoot, GREETING)?;
    run_and_test(home, "leon", Board::Leon3, "Hello from SPARC V8, Ada!\n")
}

/// Runs and tests a crate under a wrapper of the user's, as with sccache or rust-analyzer.
fn run_and_test(home: &Path, folder: &str, board: Board, greeting: &str) -> Result<()> {
    for (args, wanted) in [("run -q -- Ada", greeting), ("test -q", "test result: ok. 2 passed")] {
        let mut cargo = as_user("cargo", home, folder)?;
        // Its hotcore is compiled anew, which is quicker unoptimised.
        cargo.env("RUSTC_WRAPPER", "env").env("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
        let printed = output_of(cargo.args(args.split(' ')).stderr(Stdio::inherit()))?;
        ensure!(printed.contains(wanted), "on {board}, cargo {args} printed {printed:?}");
    }
    let built = home.join("target").join(board.target()).join("debug").join(folder);
    ensure!(Firmware::open(&built)?.board() == board, "the firmware is not for {board}");
    Ok(())
}

/// Takes the crate for `sun4u` through Cargo's commands, and through a user's mistakes.
fn use_every_command(home: &Path) -> Result<()> {
    let cargo = |args: &str| {
        output_of(
            as_user("cargo", home, "packaged")?.args(args.split(' ')).stderr(Stdio::inherit()),
        )
        .with_context(|| format!("cargo {args}"))
    };
    let expect = |args, wanted: &str| {
        let printed = cargo(args)?;
        ensure!(printed.contains(wanted), "cargo {args} printed {printed:?}, without {wanted:?}");
        Ok(())
    };
    expect("run -q -- Ada", GREETING)?;
    expect("test -q", "test result: ok. 2 passed")?;
    expect("run -q --release -- Ada", GREETING)?;
    expect("run -q -- --icount --loud", "V9, --loud!")?;
    expect("test -q -- --nocapture greeted", "ok. 1 passed")?;
    cargo("fmt --check")?;
    cargo("clippy -q --all-targets -- -D warnings")?;
    cargo("doc -q --no-deps")?;

    let write = |file, text: &str| fs::write(home.join("packaged").join(file), text);
    let refuse = |args: &str, wanted: &str| {
        let output = as_user("cargo", home, "packaged")?.args(args.split(' ')).output()?;
        let said = String::from_utf8(output.stderr)?;
        let is_refused = !output.status.success() && said.contains(wanted);
        ensure!(is_refused, "cargo {args} should fail with {wanted:?}, and said {said:?}");
        Ok(())
    };
    write("src/lib.rs", LIBRARY)?;
    refuse("test --doc", "`doctest = false`")?;
    expect("test --lib", "test in_a_library ... ok")?;
    write("src/main.rs", &(fs::read_to_string(home.join("packaged/src/main.rs"))? + PLAIN_TEST))?;
    refuse("test", "a plain `#[test]` cannot run")?;

    write(".cargo/config.toml", WRAPPER_ALONE)?;
    // Cargo must see each change to the folder, and a new file too.
    write("src/main.rs", include_str!("../../tests/embedded/firmware.rs"))?;
    write("java/App.java", include_str!("../../tests/embedded/App.java"))?;
    expect("run -q", &(on_a_jvm(&home.join("packaged"))? + AFTER_MAIN))?;
    write("java/Slip.java", "class Slip { int count = true; }")?;
    refuse("build", "java/Slip.java:1: error: incompatible types")?;
    write("build.rs", &fs::read_to_string(home.join("cloned/build.rs"))?)?;
    write("src/main.rs", LARGE_FRAME)?;

    write("memory.x", "__stack_size = 100001;")?;
    refuse("build", "make __stack_size a multiple of 16")?;
    write("memory.x", "__stack_size = 16M;")?;
    expect("run -q", "12582912\n")?;

    // A build script is stable Rust.
    write("build.rs", "#![feature(never_type)] fn main() {}")?;
    refuse("check", "E0554")
}

/// What the Java program of a crate prints on a JVM.
fn on_a_jvm(folder: &Path) -> Result<String> {
    output_of(Command::new(jdk(11)?.join("bin/java")).current_dir(folder).arg("java/App.java"))
}

/// A command in a folder of `home`, with the installed tool on the path.
fn as_user(program: &str, home: &Path, folder: &str) -> Result<Command> {
    let mut command = Command::new(program);
    command.current_dir(home.join(folder)).env("PATH", path_with(&home.join("bin"))?);
    command.env("HOTCORE_CACHE", home.join("cache")).env("CARGO_TARGET_DIR", home.join("target"));
    // CI sets it, and a user does not.
    command.env_remove("CARGO_PROFILE_DEV_CODEGEN_UNITS");
    Ok(command)
}

/// Unpacks what `cargo package` makes into a workspace that stands in for a registry.
fn unpack_packages() -> Result<PathBuf> {
    let (target, root) = (in_workspace("target"), in_workspace("target/unpacked"));
    let mut package = host_cargo("package");
    package.args(["-q", "--no-verify", "--allow-dirty", "--exclude-lockfile", "--target-dir"]);
    run(package.arg(&target).args(PACKAGES.map(|name| format!("--package={name}"))))?;
    if root.exists() {
        fs::remove_dir_all(&root)?;
    }
    let members = [&PACKAGES[..], &["reader"]].concat();
    let mut manifest = format!("[workspace]\nresolver = '3'\nmembers = {members:?}\n");
    write_files(&root, [("reader/Cargo.toml", READER), ("reader/src/main.rs", READER_SOURCE)])?;
    // With the checkout's profile and lock file, the dependencies are already built.
    let checkout = fs::read_to_string(in_workspace("Cargo.toml"))?;
    let profile =
        &checkout[checkout.find("[profile.dev]").context("Cargo.toml has no profile")?..];
    // The packages themselves get settings of their own below.
    manifest.extend(profile.split_inclusive('\n').filter(|line| !line.starts_with("hotcore-")));
    for name in PACKAGES {
        let file = target.join(format!("package/{name}-{}.crate", env!("CARGO_PKG_VERSION")));
        let size = fs::metadata(&file)?.len();
        ensure!(size <= MAX_PACKAGE_BYTES, "the package {name} has grown to {size} bytes");
        fs::create_dir_all(root.join(name))?;
        let mut tar = Command::new("tar");
        run(tar.current_dir(root.join(name)).args(["--strip-components=1", "-xmzf"]).arg(file))?;
        manifest += &format!("[patch.crates-io.{name}]\npath = '{name}'\n");
        manifest += &format!("[profile.dev.package.{name}]\nopt-level = 0\ndebug = false\n");
    }
    fs::write(root.join("Cargo.toml"), manifest)?;
    fs::copy(in_workspace("Cargo.lock"), root.join("Cargo.lock"))?;
    run(host_cargo("update").current_dir(&root).args(["-q", "--workspace", "--offline"]))?;
    Ok(root)
}

fn install_tool(packages: &Path, home: &Path) -> Result<()> {
    let mut install = host_cargo("install");
    install.args(["--debug", "--locked", "--offline", "--path"]).arg(packages.join("hotcore-cli"));
    run(install.arg("--root").arg(home).arg("--target-dir").arg(in_workspace("target")))
}

/// Builds the user's program against the packages, and runs it on a compressed core.
fn read_a_core(packages: &Path, home: &Path) -> Result<()> {
    let mut build = host_cargo("build");
    // With the tool, so that the libraries keep its features and are not compiled again.
    build.args(["-q", "--locked", "--offline", "-p", "reader", "-p", "hotcore-cli"]);
    run(build.current_dir(packages).arg("--target-dir").arg(in_workspace("target")))?;
    let mut reader = Command::new(in_workspace("target/debug/reader"));
    reader.current_dir(home).arg(in_workspace("tests/vms/sparcv9-jdk8/snapshot.xz"));
    let printed = output_of(reader.arg("0x7bf592d78"))?;
    ensure!(printed.trim() == "Zoo$Owl", "the program printed {printed:?}");
    Ok(())
}

/// A cache that shares the real one's downloads, and in which the tool must compile `core` for V9.
fn cache_without_core(cache: &Path) -> Result<()> {
    let for_leon3 = Compiler::default().sysroot_name(Board::Leon3)?;
    fs::create_dir(cache)?;
    for entry in fs::read_dir(cache_dir()?)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name == for_leon3 || !name.starts_with("sysroot") && !name.ends_with(".draft") {
            std::os::unix::fs::symlink(entry.path(), cache.join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// Commits the checkout's files, as they are now, to a new repository, and returns its URL.
fn commit_checkout(repository: &Path) -> Result<String> {
    run(Command::new("git").args(["init", "-q", "--bare"]).arg(repository))?;
    for args in ["add --all", "-c user.name=xtask -c user.email= commit -qm Checkout"] {
        let mut git = Command::new("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").env_remove("GIT_INDEX_FILE");
        git.env("GIT_DIR", repository).env("GIT_WORK_TREE", in_workspace(""));
        run(git.args(args.split(' ')))?;
    }
    Ok(format!("file://{}", repository.display()))
}
