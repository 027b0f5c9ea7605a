//! `hotcore build` as a process: what its surroundings may not change, and what it may not leave.

mod processes;

use hotcore_setup::output_of;
use processes::{KILLS, await_empty, await_end, eventually, interruptible, names, signal};
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::{TempDir, tempdir};

const TOOL: &str = env!("CARGO_BIN_EXE_hotcore");

/// A folder with `App.java`, and `tmp` for temporary files.
fn project(source: &str) -> TempDir {
    let home = tempdir().unwrap();
    fs::write(home.path().join("App.java"), source).unwrap();
    fs::create_dir(home.path().join("tmp")).unwrap();
    home
}

fn build(home: &Path) -> Command {
    let mut tool = Command::new(TOOL);
    tool.args(["build", "App.java", "-o", "app.img"]);
    tool.current_dir(home).env("TMPDIR", home.join("tmp"));
    tool
}

/// What `App.seen` returns.
fn seen(home: &Path) -> String {
    output_of(Command::new(TOOL).current_dir(home).args(["run", "app.img", "App.seen"])).unwrap()
}

#[test]
fn the_same_sources_give_the_same_bytes_whatever_the_users_java_settings() {
    let home = project(
        r#"import java.util.*;
        public class App {
            enum Key { A, B, C, D, E }
            static final Object KEPT = new Object();
            static final Set<Object> HASHED = new HashSet<>(List.of(Key.values()));
            static final int HASH = KEPT.hashCode() + App.class.hashCode();
            static class Late {
                static final String SEEN = System.getProperty("leak", "none") + " é "
                    + System.getProperty("user.name") + String.format(" %.1f %S", 1.5, "i");
            }
            public static String seen() {
                assert Late.SEEN.isEmpty();
                boolean keepsHashes = System.identityHashCode(KEPT) + App.class.hashCode() == HASH;
                return Late.SEEN + " " + keepsHashes + " " + Set.of(Key.values()).stream().allMatch(HASHED::contains);
            }
        }"#,
    );
    let image = || fs::read(home.path().join("app.img")).unwrap();
    output_of(&mut build(home.path())).unwrap();
    let plain = image();
    let mut tool = build(home.path());
    tool.envs([
        ("JAVA_TOOL_OPTIONS", "-ea -Dleak=tool -XX:+UseG1GC"),
        ("_JAVA_OPTIONS", "-Dleak=last -Xmx2m"),
        ("JDK_JAVA_OPTIONS", "--no-such-option"),
        ("JDK_JAVAC_OPTIONS", "--release 6"),
        ("JDK_ALTERNATE_VM", "absent"),
        ("JAVA_COMPILER", "absent"),
        ("_JAVA_LAUNCHER_DEBUG", "1"),
        ("CLASSPATH", "/"),
        ("LC_ALL", "tr_TR.ISO-8859-9"),
        ("TZ", "Asia/Tokyo"),
    ]);
    let output = tool.output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    assert!(image() == plain);
    assert_eq!(seen(home.path()), "none é null 1.5 I true true\n");
    assert!(names(home.path().join("tmp")).is_empty());
}

#[test]
fn none_of_the_programs_code_runs_on_the_builds_jvm() {
    let home = project(
        r#"import java.lang.annotation.*;
        public class App {
            static int leak() { System.out.println("leak"); System.err.println("leak"); return 1; }
            enum Level { LOW; static { leak(); } }
            @Retention(RetentionPolicy.RUNTIME) @interface Marked { Level value(); int ID = leak(); }
            interface Task { int ID = leak(); default int id() { return ID; } int run(); }
            @Marked(Level.LOW) static class Other { static { leak(); } @Marked(Level.LOW) static int one() { return 1; } }
            static { leak(); }
            @Marked(Level.LOW) public static int seen() {
                Task task = Other::one;
                return task.run() + task.id() + Level.class.getEnumConstants().length + Marked.ID;
            }
        }"#,
    );
    let output = build(home.path()).output().unwrap();
    let printed = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap()).concat();
    assert!(output.status.success() && !printed.contains("leak"), "{printed}");
    assert_eq!(seen(home.path()), "leak\n".repeat(5) + "4\n");
}

#[test]
fn a_full_folder_for_temporary_files_is_named() {
    let home = project("public class App { public static int answer() { return 42; } }");
    output_of(&mut build(home.path())).unwrap();
    let good = fs::read(home.path().join("app.img")).unwrap();
    // The first limit stops javac, and the second the driver.
    for blocks in [0, 1] {
        let mut tool = Command::new("sh");
        tool.args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\""), "sh", TOOL]);
        tool.args(build(home.path()).get_args()).current_dir(&home).env("TMPDIR", "tmp");
        let error = output_of(&mut tool).unwrap_err().to_string();
        assert!(
            error.contains("error: cannot write ") && error.contains("/tmp/.hotcore-"),
            "{error}"
        );
        assert!(names(home.path().join("tmp")).is_empty());
        assert!(fs::read(home.path().join("app.img")).unwrap() == good);
    }
}

#[test]
fn a_working_copy_of_the_driver_has_no_warning_and_a_runtime_that_stands_alone() {
    let home = project("public class App { public static int answer() { return 42; } }");
    let (original, copy) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/../compiler/java"), home.path().join("java"));
    output_of(Command::new("cp").args(["-r", original]).arg(&copy)).unwrap();
    for (member, complaint) in
        [("java.util.List raw;", "[rawtypes]"), ("Refusal ofTheBuilder;", "cannot find symbol")]
    {
        let source = format!("package hotcore; class Extra {{ {member} }}");
        fs::write(copy.join("runtime/hotcore/Extra.java"), source).unwrap();
        let error = output_of(build(home.path()).env("HOTCORE_JAVA_DRIVER", &copy)).unwrap_err();
        assert!(error.to_string().contains(complaint), "{error}");
    }
}

/// The id of the JVM that runs the driver, once the tool has started it.
fn driver_of(home: &Path) -> Option<String> {
    let is_driver =
        |line: &str| line.contains("hotcore.Main") && line.contains(home.to_str().unwrap());
    let mut processes = fs::read_dir("/proc").unwrap().map(|entry| entry.unwrap().path());
    let found =
        processes.find(|it| fs::read_to_string(it.join("cmdline")).is_ok_and(|it| is_driver(&it)));
    Some(found?.file_name()?.to_str()?.to_owned())
}

#[test]
fn a_killed_build_leaves_no_jvm_and_no_file() {
    // The build gives each of these a while before it leaves it for the target.
    let slow = "{ static int n; static { while (n >= 0) {} } public static void run() {} }";
    let source: String = (0..200).map(|index| format!("class Slow{index} {slow}\n")).collect();
    for kill in KILLS {
        let home = project(&source);
        let mut tool = interruptible(&mut build(home.path()));
        let driver = eventually("the driver does not run", || {
            assert_eq!(tool.try_wait().unwrap(), None);
            driver_of(home.path())
        });
        assert!(!names(home.path().join("tmp")).is_empty());
        signal(&tool, kill);
        tool.wait().unwrap();
        await_end(&driver);
        await_empty(home.path().join("tmp"));
        assert_eq!(names(&home), ["App.java", "tmp"], "{kill}");
    }
}
