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
fn the_users_java_settings_do_not_reach_the_image() {
    let home = project(
        r#"public class App {
            static final String SEEN = System.getProperty("leak", "none") + " é "
                + System.getProperty("user.language") + " " + new java.util.Date(0);
            public static String seen() { assert SEEN.isEmpty(); return SEEN; }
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
    assert_eq!(output.stdout.iter().filter(|&&byte| byte == b'\n').count(), 1);
    assert!(image() == plain);
    assert_eq!(seen(home.path()), "none é en Thu Jan 01 00:00:00 UTC 1970\n");
    assert!(names(home.path().join("tmp")).is_empty());
}

#[test]
fn hashes_that_no_code_can_ask_for_do_not_reach_the_image() {
    let home = project(
        r#"public class App {
            static {
                for (long count = System.nanoTime() % 100_000; count > 0; count--) {
                    new Object().hashCode();
                }
            }
            static final int[] KEPT = {42};
            public static int seen() { return KEPT[0]; }
        }"#,
    );
    let [first, second] = [(); 2].map(|()| {
        output_of(&mut build(home.path())).unwrap();
        fs::read(home.path().join("app.img")).unwrap()
    });
    assert!(first == second);
    assert_eq!(seen(home.path()), "42\n");
}

#[test]
fn a_hash_that_an_initialiser_saw_stays_for_each_way_to_ask() {
    for hash in ["KEPT.hashCode()", "System.identityHashCode(KEPT)", "App.class.hashCode()"] {
        let home = project(&format!(
            "public class App {{
                static Object KEPT = new Object();
                static final int HASH = {hash};
                public static boolean seen() {{ return {hash} == HASH; }}
            }}"
        ));
        output_of(&mut build(home.path())).unwrap();
        assert_eq!(seen(home.path()), "true\n", "{hash}");
    }
}

#[test]
fn the_clock_of_the_build_does_not_order_a_set() {
    let home = project(
        r#"public class App {
            public static String seen() {
                Integer[] all = new Integer[500];
                for (int i = 0; i < all.length; i++) all[i] = 2 * i;
                return "" + java.util.Set.of(all).iterator().next();
            }
        }"#,
    );
    let [first, second] = [(); 2].map(|()| {
        output_of(&mut build(home.path())).unwrap();
        seen(home.path())
    });
    assert_eq!(first, second);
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

#[test]
fn what_an_initialiser_prints_comes_before_a_refusal() {
    let home = project(
        r#"public class App {
            static { System.out.println("started"); System.exit(0); }
            public static void main() {}
        }"#,
    );
    let output = build(home.path()).output().unwrap();
    let expected = "started\nerror: a class initialiser called System.exit during the build\n";
    assert_eq!(String::from_utf8_lossy(&output.stderr), expected);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
}

#[test]
fn a_killed_build_leaves_no_jvm_and_no_file() {
    let source = r#"public class App {
        static {
            try {
                long child = new ProcessBuilder("sleep", "600").start().pid();
                String ids = ProcessHandle.current().pid() + " " + child + "\n";
                java.nio.file.Files.writeString(java.nio.file.Path.of("ids"), ids);
                Thread.sleep(600_000);
            } catch (Exception failure) {
                throw new Error(failure);
            }
        }
        public static void main() {}
    }"#;
    for kill in KILLS {
        let home = project(source);
        let mut tool = interruptible(&mut build(home.path()));
        let ids = eventually("the initialiser does not run", || {
            assert_eq!(tool.try_wait().unwrap(), None);
            fs::read_to_string(home.path().join("ids")).ok().filter(|it| it.ends_with('\n'))
        });
        assert!(!names(home.path().join("tmp")).is_empty());
        signal(&tool, kill);
        tool.wait().unwrap();
        ids.split_whitespace().for_each(await_end);
        await_empty(home.path().join("tmp"));
        assert_eq!(names(&home), ["App.java", "ids", "tmp"], "{kill}");
    }
}
