//! Building from jars and folders of classes, choosing entries, and what a build refuses.

use crate::readers::{host, whole};
use hotcore_setup::{Output, jdk, output_of};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

const APP: &str = r#"package app;
public class App {
    public static void main(String[] words) {
        System.out.println(lib.Tools.version() + " " + extra.Extra.name() + " " + lib.Tools.plug(words.length));
    }
    public static int twice(int number) { return 2 * number; }
    public static class Nested { public static int seven() { return 7; } }
}"#;
const TOOLS: &str = r#"package lib;
public class Tools {
    public static String version() { return Version.name(); }
    public static Object plug(int kind) {
        return kind == 1 ? optional.Plugin.name() : kind == 2 ? Tools.class.getDeclaredFields() : "plain";
    }
    public static Object worker() { return new Thread(); }
}"#;

/// A folder whose path has a space and a letter outside ASCII. Tools run inside it.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        Self(TempDir::with_prefix("my prójèct ").unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn copy(&self, from: &str, to: &str) {
        self.write(to, fs::read(self.path(from)).unwrap());
    }

    /// Runs a command line of a JDK's.
    fn tool(&self, release: u32, line: &str) -> String {
        let (name, arguments) = line.split_once(' ').unwrap();
        let mut tool = Command::new(jdk(release).unwrap().join("bin").join(name));
        tool.args((name != "java").then_some("-J-XX:TieredStopAtLevel=1"))
            .args(arguments.split(' '));
        output_of(tool.env("LC_ALL", "C.UTF-8").current_dir(&self.0)).unwrap()
    }

    /// Builds `app.img`, unless the arguments name another file.
    fn build(&self, arguments: &str) -> Output {
        let mut build = Command::new(env!("CARGO_BIN_EXE_hotcore"));
        build.arg("build").args(arguments.split_whitespace()).current_dir(&self.0);
        if !arguments.contains("-o ") {
            build.args(["-o", "app.img"]);
        }
        let output = build.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Output { status: output.status.code().unwrap().try_into().unwrap(), stdout, stderr }
    }

    fn run(&self, call: &str) -> Output {
        host(self.path("app.img"), &format!("run {call}"))
    }

    #[track_caller]
    fn assert_refused(&self, arguments: &str, reason: &str) {
        let output = self.build(arguments);
        assert!(output.status == 1 && output.stderr.contains(reason), "{arguments}: {output:?}");
    }

    /// `target/classes` uses `lib/tools.jar`. That has a class for Java 11 and one for 17, names a further jar
    /// in its manifest, and lacks an optional dependency. `fat.jar` has the same classes in one.
    fn with_libraries() -> Self {
        let project = Self::new();
        let named = |package: &str, class: &str, name: &str| {
            format!(
                "package {package}; public class {class} {{ public static String name() {{ return \"{name}\"; }} }}"
            )
        };
        project.write("App.java", APP);
        project.write("Tools.java", TOOLS);
        project.write("Version.java", named("lib", "Version", "v08"));
        project.write("Extra.java", named("extra", "Extra", "extra"));
        project.write("Plugin.java", named("optional", "Plugin", "plugin"));
        project.tool(
            17,
            "javac --release 8 -d all App.java Tools.java Version.java Extra.java Plugin.java",
        );
        for class in ["app/App.class", "app/App$Nested.class"] {
            project.copy(&format!("all/{class}"), &format!("target/classes/{class}"));
        }
        for release in [11, 17] {
            project.write("Version.java", named("lib", "Version", &format!("v{release}")));
            project.tool(17, &format!("javac --release {release} -d {release} Version.java"));
        }
        project.write("lib/notes.txt", "no jar");
        project.write("manifest", "Class-Path: absent.jar ../more%20jars/extra.jar\n");
        let versions = "--release 11 -C 11 lib --release 17 -C 17 lib";
        project.tool(17, &format!("jar -c -f lib/tools.jar -m manifest -C all lib {versions}"));
        project.tool(17, "jar -c -f extra.jar -C all extra");
        project.copy("extra.jar", "more jars/extra.jar");
        project.tool(17, "jar -c -f fat.jar -e app.App -C all app -C all lib -C all extra");
        project
    }
}

#[test]
fn jars_and_folders_are_read_as_a_jvm_reads_them() {
    let project = Project::with_libraries();
    let built = project.build("--class-path target/classes:lib/* --explain");
    assert!(built.stdout.contains("\n2 calls outside the subset throw an Error"), "{built:?}");
    let expected = project.tool(11, "java -cp target/classes:lib/* app.App");
    assert_eq!(expected, "v11 extra plain\n");
    assert_eq!(whole(project.run("app.App.main")), expected);
    for (words, error, reason) in [
        ("a", "NoClassDefFoundError", "the class optional.Plugin is not on the class path"),
        (
            "a b",
            "UnsatisfiedLinkError",
            "java.lang.Class.getDeclaredFields is outside the subset, which has no reflection",
        ),
    ] {
        let explained = format!(
            "{reason}\n    at lib.Tools.plug(Tools.java:5)\n    at app.App.main(App.java:4)\n"
        );
        assert!(built.stderr.contains(&explained), "{built:?}");
        let failed = project.run(&format!("app.App.main {words}"));
        let thrown = format!("java.lang.{error}: {reason}\n\tat lib.Tools.plug(Tools.java:5)\n");
        assert!(failed.status == 1 && failed.stderr.contains(&thrown), "{failed:?}");
    }

    // The manifest tells the program from the libraries beside it.
    whole(project.build("--class-path fat.jar"));
    assert_eq!(whole(project.run("app.App.main")), project.tool(11, "java -jar fat.jar"));
    assert_eq!(whole(project.run("app.App.twice 4")), "8\n");

    whole(project.build("--class-path fat.jar --entry app.App.twice --entry app.App.Nested"));
    assert_eq!(whole(project.run("app.App.Nested.seven")), "7\n");
    let listed = project.run("app.App.main").stderr;
    assert!(listed.contains("app.App.twice(I)I") && !listed.contains("main(["), "{listed}");

    for (arguments, reason) in [
        (
            "target/classes",
            "the class lib.Tools is not on the class path\n    at app.App.main(App.java:4)",
        ),
        ("fat.jar --entry app.Ap", "the entry app.Ap names no class"),
        (
            "fat.jar --entry app.App.thrice",
            "no public static method\n    there is app.App.main(String[])",
        ),
        ("17", "lib.Version is compiled for Java 17, which is newer than Java 11"),
        ("lib/tools.jar -o lib/tools.jar", "name another file for the image"),
        ("lib/tools.jar -o extra.jar", "name another file for the image"),
    ] {
        project.assert_refused(&format!("--class-path {arguments}"), reason);
    }
}

#[test]
fn what_is_no_program_of_java_11_is_refused() {
    let project = Project::new();
    assert_eq!(project.build("").status, 2);
    project.write("cut.jar", b"PK\x03\x04 and no more");
    project.write("empty/notes.txt", "");
    project.write("Point.java", "record Point(int x, int y) {}");
    project.write("Poem.java", "class Poem { String text = \"\"\"\n  roses\n  \"\"\"; }");
    for (arguments, reason) in [
        ("--class-path absent.jar", "absent.jar on the class path: No such file"),
        ("--class-path cut.jar", "cut.jar is no readable jar"),
        ("--class-path empty", "empty holds no class"),
        ("--class-path empty/*", "the class path has no jar"),
        ("Point.java Poem.java", "it uses records and text blocks, which are newer than Java 11"),
    ] {
        project.assert_refused(arguments, reason);
    }
    assert!(!project.path("app.img").exists());
}

#[test]
fn one_report_has_each_call_with_the_chain_that_leads_there() {
    let project = Project::new();
    let source = r#"import java.util.*;
        public class App {
            interface Shape { Object draw(); }
            static class Plain implements Shape { public Object draw() { return "."; } }
            static class Fancy implements Shape { public Object draw() { return new Thread(); } }
            static class Key implements Comparable<Key> {
                public int compareTo(Key other) { return Key.class.getDeclaredFields().length; }
            }
            static class Settings { static Object file = new java.io.File("settings"); }
            static Object paint(Shape shape) { return shape.draw(); }
            static void decoy(List<Runnable> all, Comparable<String> word) { all.get(word.compareTo("")).run(); }
            static void sort(Object[] keys) { keys[0] = new Key(); Arrays.sort(keys); }
            static void later(Optional<String> word) { word.ifPresent(it -> System.loadLibrary(it)); }
            static Object read() { return Settings.file; }
            public static void main(String[] words) throws Exception {
                decoy(List.of(() -> {}), words[0]);
                paint(words.length > 1 ? new Plain() : new Fancy());
                sort(new Object[words.length]);
                later(Optional.of(words[0]));
                read();
                List.of(new Timer(), Class.forName(words[0]));
            }
        }"#;
    project.write("App.java", source);
    let report = project.build("App.java").stderr;
    assert!(report.starts_with("error: the program leaves the subset in 6 places\n"), "{report}");
    // The lines of the program that each chain passes, by what it leads to.
    let mut chains = Vec::<(&str, Vec<u32>)>::new();
    for line in report.lines().skip(1) {
        if !line.starts_with(' ') {
            chains.push((line.split(" is outside").next().unwrap(), Vec::new()));
        } else if let Some((_, place)) = line.split_once("(App.java:") {
            chains.last_mut().unwrap().1.push(place.trim_end_matches(')').parse().unwrap());
        }
    }
    // A bridge method stands on its class's line.
    let expected = [
        ("java.lang.Class.forName", vec![21]),
        ("java.lang.Class.getDeclaredFields", vec![7, 6, 12, 18]),
        ("java.lang.System.loadLibrary", vec![13, 13, 19]),
        ("new java.io.File", vec![9, 14, 20]),
        ("new java.lang.Thread", vec![5, 10, 17]),
        ("new java.util.Timer", vec![21]),
    ];
    chains.sort();
    assert_eq!(chains, expected, "{report}");
}
