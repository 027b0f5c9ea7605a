//! What `hotcore new` writes and refuses. `cargo xtask outside` builds and boots the result.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use hotcore_setup::output_of;
use tempfile::tempdir;

fn new(folder: &Path, args: &[&str]) -> anyhow::Result<String> {
    output_of(Command::new(env!("CARGO_BIN_EXE_hotcore")).current_dir(folder).arg("new").args(args))
}

/// The crate's package, as Cargo reads it.
fn metadata(folder: &Path) -> String {
    let args = ["metadata", "--no-deps", "--format-version=1", "--manifest-path"];
    output_of(Command::new(env!("CARGO")).args(args).arg(folder.join("Cargo.toml"))).unwrap()
}

#[test]
fn an_empty_folder_gets_its_own_name_and_the_tools_checkout() {
    let home = tempdir().unwrap();
    let folder = home.path().join("blinky");
    fs::create_dir(&folder).unwrap();
    new(&folder, &["."]).unwrap();
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    assert!(metadata(&folder).contains(r#""name":"blinky""#));
    assert!(metadata(&folder).contains(&format!(r#""path":{checkout:?}"#)));
}

#[test]
fn only_a_crate_with_java_needs_a_jdk() {
    let home = tempdir().unwrap();
    for (args, has_java) in [(&["with"][..], true), (&["without", "--no-java"], false)] {
        new(home.path(), args).unwrap();
        let folder = home.path().join(args[0]);
        let mentions = |file, word| fs::read_to_string(folder.join(file)).unwrap().contains(word);
        assert_eq!(folder.join("java/App.java").exists(), has_java);
        assert_eq!(mentions("build.rs", "embed"), has_java);
        assert_eq!(mentions("src/main.rs", "include_java!"), has_java);
    }
}

/// Cargo would build everything twice if the two answers differed, and sccache would go past a
/// compiler that took `+stable`.
#[test]
fn the_crates_compiler_is_the_same_under_any_wrapper() {
    let home = tempdir().unwrap();
    new(home.path(), &["fw"]).unwrap();
    let tool = Path::new(env!("CARGO_BIN_EXE_hotcore"));
    let path = format!("{}:{}", tool.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let ask = |wrapper: &str, option| {
        let compiler = home.path().join("fw/.cargo/rustc");
        output_of(Command::new(wrapper).env("PATH", &path).arg(compiler).arg(option))
    };
    let version = ask("env", "-vV").unwrap();
    assert!(version.starts_with("rustc ") && version.contains("\nhotcore: sysroot-"), "{version}");
    assert_eq!(ask("hotcore", "-vV").unwrap(), version);
    assert!(ask("env", "+stable").unwrap_err().to_string().contains("give the toolchain to Cargo"));
}

#[test]
fn embed_names_the_cause_of_a_refusal() {
    let home = tempdir().unwrap();
    fs::create_dir_all(home.path().join("java/empty")).unwrap();
    for (args, cause) in [
        (&["java"][..], "from a build.rs, or give --out-dir"),
        (&["java", "--out-dir=."], "java holds no .java file"),
        (&["absent", "--out-dir=."], "absent: No such file"),
        (&["java", "--out-dir=.", "--name=../up"], "--name takes letters"),
    ] {
        let mut embed = Command::new(env!("CARGO_BIN_EXE_hotcore"));
        embed.current_dir(&home).env_remove("OUT_DIR").arg("embed").args(args);
        let error = output_of(&mut embed).unwrap_err().to_string();
        assert!(error.contains(cause), "{args:?}: {error}");
        assert_eq!(fs::read_dir(&home).unwrap().count(), 1);
    }
}

#[test]
fn a_relative_path_moves_with_the_crate() {
    let home = tempdir().unwrap();
    let home = home.path().canonicalize().unwrap();
    let (before, after, vendored) = (home.join("before"), home.join("after"), r#"a "b" \c"#);
    fs::create_dir_all(before.join(vendored)).unwrap();
    let manifest = "[package]\nname = \"hotcore\"\n[lib]\npath = \"lib.rs\"\n";
    fs::write(before.join(vendored).join("Cargo.toml"), manifest).unwrap();
    fs::create_dir_all(before.join("deep/er")).unwrap();
    symlink("deep/er", before.join("link")).unwrap();
    new(&before, &["link/my fw", "--name", "fw", "--path", vendored]).unwrap();
    fs::rename(before, &after).unwrap();
    let wanted = format!(r#""path":{:?}"#, after.join(vendored));
    assert!(metadata(&after.join("deep/er/my fw")).contains(&wanted));
}

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("README.md"), "mine").unwrap();
    for (args, cause) in [
        (&[".", "--name=fw"][..], "is not empty"),
        (&["absent/..", "--name=fw"], "is not empty"),
        (&["README.md", "--name=fw"], "Not a directory"),
        (&["README.md/fw"], "Not a directory"),
        (&["1st"], "not a crate name"),
        (&["my fw"], "not a crate name"),
        (&["fw", "--name="], "not a crate name"),
        (&["hotcore"], "reserved"),
        (&["build"], "reserved"),
        (&["fn"], "reserved"),
        (&["fw", "--path", env!("CARGO_MANIFEST_DIR")], "does not hold the hotcore crate"),
        (&["fw", "--board=leon2"], "sun4u, openboot and leon3"),
        (&["fw", "--git=hotcore.git"], "takes a URL"),
        (&["fw", "--git=file:///hotcore.git", "--path=."], "cannot be used with"),
    ] {
        let error = new(home.path(), args).unwrap_err().to_string();
        assert!(error.contains(cause), "{args:?}: {error}");
        assert_eq!(fs::read_dir(&home).unwrap().count(), 1);
        assert_eq!(fs::read_to_string(home.path().join("README.md")).unwrap(), "mine");
    }
}
