//! Building and running images, and the bundled ones.

mod boundary;
mod class_path;
mod damaged;
mod listing;
mod services;
mod stats;
mod trial;

use crate::readers::{file, firmware, host, hotcore, text, whole};
use hotcore::exec::{Console, Handle, Image, Limits, Machine, Native, Value};
use hotcore::monitor::Run;
use hotcore_setup::{Boot, Output, Profile, build_example, jdk, output_of, run};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use tempfile::{TempDir, tempdir};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/java");
/// From the tables of maximal prime gaps (OEIS A002386) and of π(10ⁿ) (A006880).
const GAPS: &str = "114 from 492113 to 492227\n112 from 370261 to 370373\n78498\n";

fn example(name: &str) -> PathBuf {
    Path::new(EXAMPLES).join(name)
}

fn jdk_tool(name: &str) -> Command {
    Command::new(jdk(11).unwrap().join("bin").join(name))
}

/// Builds `App.java` with this text into `app.img`, both in a new folder.
fn build(source: &str) -> (TempDir, Output) {
    let folder = tempdir().unwrap();
    let (java, image) = (folder.path().join("App.java"), folder.path().join("app.img"));
    fs::write(&java, source).unwrap();
    let output = hotcore(&["build", text(&java), "-o", text(&image)]);
    (folder, output)
}

/// Makes these calls with natives for `Lights` that print, and returns all that is printed.
fn behaviour(image: &Path, calls: &[&str]) -> String {
    static KEPT: Mutex<Option<Handle>> = Mutex::new(None);
    let native = |name, descriptor, function| Native { name, descriptor, function };
    let natives = [
        native("Lights.log", "(Ljava/lang/String;I)V", |call| {
            let text = call.object(0)?;
            let text = call.machine.inspect(text, |it| it.expect_string().unwrap().to_string())?;
            writeln!(call.console.out, "{text} {:?}", call.arguments[1])?;
            Ok(Value::Void)
        }),
        native("Lights.setLamps", "(I)V", |call| {
            Ok(writeln!(call.console.out, "{:?}", call.arguments).map(|()| Value::Void)?)
        }),
        native("Lights.lamps", "()I", |_| Ok(Value::Int(-1))),
        native("Lights.keep", "(Ljava/lang/Object;)V", |call| {
            let object = call.object(0)?;
            *KEPT.lock().unwrap() = Some(call.machine.keep(object)?);
            Ok(Value::Void)
        }),
        native("Lights.kept", "()Ljava/lang/Object;", |_| Ok(Value::Object(*KEPT.lock().unwrap()))),
    ];
    *KEPT.lock().unwrap() = None;
    let bytes = fs::read(image).unwrap();
    let (image, limits) = (Image::parse(&bytes).unwrap(), Limits::default());
    let mut storage = vec![0; Machine::words_needed(&image, &limits)];
    let mut machine = Machine::load(image, limits, &natives, &mut storage).unwrap();
    let (mut out, mut err) = (String::new(), String::new());
    for call in calls {
        let run = Run::parse(call.split(' ')).unwrap();
        let status = run.execute(&mut machine, &mut Console { out: &mut out, err: &mut err });
        assert_eq!(status, 0, "{call}: {err}");
    }
    out
}

#[test]
fn the_bundled_images_do_what_their_sources_build_to_and_hold_no_jdk_code() {
    let primes = ["Primes.gaps 0 1", "Primes.gaps 3 1", "Primes.gaps 100000 99"];
    let lights = [&["Lights.tick"; 20][..], &["Lights.report"]].concat();
    for (source, bundled, calls) in
        [("Primes.java", "primes.img", &primes[..]), ("Lights.java", "lights.img", &lights)]
    {
        let (source, bundled, fresh) = (example(source), example(bundled), file(b""));
        let summary = whole(hotcore(&["build", text(&source), "-o", text(fresh.path())]));
        assert!(summary.contains(" methods, 0 of them the JDK's\n"), "{summary}");
        let expected = behaviour(fresh.path(), calls);
        assert!(expected.lines().count() > 10, "{expected}");
        assert_eq!(behaviour(&bundled, calls), expected, "build {} again", bundled.display());
        let graphs = whole(host(&bundled, "graph"));
        let is_own =
            |line: &str| ["  Primes", "  Lights", "  hotcore."].iter().any(|it| line.contains(it));
        assert!(graphs.lines().all(is_own), "{graphs}");
    }
}

/// A stored image is never built again, since it proves that its format still opens.
#[test]
fn the_stored_images_run_as_their_sources_do_on_a_jvm() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("tests/images");
    for (class, image) in
        [("Stored", "format-1.img"), ("Later", "format-2.img"), ("Later", "format-3.img")]
    {
        let (source, image) = (folder.join(format!("{class}.java")), folder.join(image));
        let expected =
            output_of(jdk_tool("java").arg("-Dfile.encoding=UTF-8").arg(source)).unwrap();
        assert_eq!(whole(host(&image, &format!("run {class}.main"))), expected);
        assert_eq!(whole(firmware(&image, &format!("run {class}.main"), "")), expected);
    }
}

#[test]
fn the_examples_pass_javacs_lints() {
    let classes = tempdir().unwrap();
    let files = fs::read_dir(EXAMPLES).unwrap().map(|entry| entry.unwrap().path());
    let mut javac = jdk_tool("javac");
    javac.args(["-Xlint:all", "-Werror", "-encoding", "UTF-8", "-d", text(classes.path())]);
    run(javac.args(files.filter(|it| text(it).ends_with(".java")))).unwrap();
}

#[test]
fn the_host_and_the_firmware_read_and_run_an_image_alike() {
    let image = example("primes.img");
    assert_eq!(whole(host(&image, "run Primes.gaps 1000000 2")), GAPS);
    for (line, status, part) in [
        ("run Primes.gaps 1000000 2 --heap 4M --stack=64k --stress-gc", 0, GAPS),
        ("run Primes.gaps 1000000 2 --heap 512K", 1, "java.lang.OutOfMemoryError"),
        ("run Primes.gaps -1 2", 1, "java.lang.NegativeArraySizeException"),
        ("run Primes.gap", 2, "no entry Primes.gap; it has\n    Primes.gaps(II)I\n"),
        ("run Primes.gaps 1 x", 2, "Primes.gaps(II)I: \"x\" is no int\n"),
        ("run Primes.gaps 1 1 --heap lots", 2, "lots: a size is like"),
        ("histo", 0, "hotcore.Program\n"),
        ("graph", 0, "Primes.gaps"),
    ] {
        let on_host = host(&image, line);
        assert_eq!(on_host.status, status, "{line}: {on_host:?}");
        assert!(on_host.stdout.contains(part) || on_host.stderr.contains(part), "{on_host:?}");
        assert_eq!(firmware(&image, line, ""), on_host, "{line}");
    }
}

#[test]
fn java_runs_on_ticks_and_a_handle_outlives_collections() {
    let output = Boot::new(build_example("ticks", Profile::Dev).unwrap()).capture("").unwrap();
    let lamps = "lamps: 4\nlamps: 6\nlamps: 1\nlamps: 2\nlamps: 4\ncollections: 5\n";
    assert_eq!(
        whole(output),
        format!("{lamps}red: 8\namber: 7\ngreen: 4\nred and amber: 3\nred: 0\n")
    );
}

const CALLS: &str = "\u{feff}public class App {\r
    static class Kept { Kept last; }\r
    static Kept kept;\r
    static int depth(Kept it) { return it == null ? 0 : 1 + depth(it.last); }\r
    public static int keep() { Kept it = new Kept(); it.last = kept; kept = it; return depth(it); }\r
    public static String say(String text) { return \"€\" + text; }\r
    public static String say(long number) { return \"long\"; }\r
    public static String say(int number) { return \"int\"; }\r
    public static String say(char a, boolean b, String[] rest) { return \"\" + a + b + rest.length; }\r
    static void fail(int code) { throw new Failure(code); }\r
    static class Failure extends Error {\r
        int code;\r
        Failure(int code) { this.code = code; }\r
        public String getLocalizedMessage() { return \"code \" + code; }\r
        public String toString() { return super.toString() + '!'; }\r
    }\r
    public static void main(String[] words) {\r
        System.out.println(words[0]);\r
        fail(7);\r
    }\r
}\r
";

#[test]
fn arguments_overloads_exceptions_and_the_console() {
    let (folder, output) = build(CALLS);
    whole(output);
    let image = folder.path().join("app.img");
    for (words, result) in [
        ("-5", "int"),
        ("5000000000", "long"),
        ("héllo", "€héllo"),
        ("-- --heap", "€--heap"),
        ("é true", "étrue0"),
        ("x false a b", "xfalse2"),
    ] {
        assert_eq!(whole(host(&image, &format!("run App.say {words}"))), format!("{result}\n"));
    }

    let source = folder.path().join("App.java");
    fs::write(&source, CALLS.trim_start_matches('\u{feff}')).unwrap();
    run(jdk_tool("javac").args(["-encoding", "UTF-8"]).arg(source)).unwrap();
    let jvm =
        jdk_tool("java").arg("-cp").arg(folder.path()).args(["App", "first"]).output().unwrap();
    let [stdout, stderr] = [jvm.stdout, jvm.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(host(&image, "run App.main first"), Output { status: 1, stdout, stderr });

    let script = "run App.keep\nrun App.say 'a  b'\nrun App.say \"c\nrun App.keep\nhisto\n\
                  run App.keep --heap 1M\n";
    let console = firmware(&image, "", script);
    assert_eq!(console.stderr, "error: \"c: a quote must be closed at the end of a word\n");
    assert!(console.stdout.starts_with("1\n€a  b\n2\n") && console.stdout.ends_with("\n1\n"));
    let kept = console.stdout.lines().find(|line| line.ends_with(" App$Kept")).unwrap();
    assert_eq!(kept.split_whitespace().nth(1), Some("2"));
}

#[test]
fn long_chains_large_arrays_and_hidden_fields_survive() {
    let (folder, output) = build(
        "public class App {
            static class Link { int value = 1; Link next; }
            static class Wide extends Link { long value = 1L << 32; }
            static Link chain;
            static char[] letters = new char[1 << 20];
            static {
                for (int i = 0; i < 100000; i++) { Link it = new Wide(); it.next = chain; chain = it; }
                java.util.Arrays.fill(letters, (char) 0x100);
            }
            public static long sum() {
                long sum = 0;
                for (Link it = chain; it != null; it = it.next) { sum += it.value + ((Wide) it).value; }
                for (char letter : letters) { sum += letter; }
                return sum;
            }
        }",
    );
    whole(output);
    let sum = 100_000 * (1 + (1_u64 << 32)) + (0x100 << 20);
    assert_eq!(whole(host(folder.path().join("app.img"), "run App.sum")), format!("{sum}\n"));
}

#[test]
fn a_module_with_any_names_builds_in_the_c_locale() {
    let folder = tempfile::Builder::new().prefix("prög").tempdir().unwrap();
    let source = "package app; public class App { public static class Größe {
        public static void print() { System.out.println(Größe.class.getName()); }
    } }";
    fs::write(folder.path().join("App.java"), source).unwrap();
    fs::write(folder.path().join("module-info.java"), "module app {}").unwrap();
    let mut build = Command::new(env!("CARGO_BIN_EXE_hotcore"));
    build.args(["build", "App.java", "module-info.java", "-o", "app.img"]);
    output_of(build.current_dir(&folder).env("LC_ALL", "C")).unwrap();
    let printed = whole(host(folder.path().join("app.img"), "run app.App.Größe.print"));
    assert_eq!(printed, "app.App$Größe\n");
}

#[test]
fn each_kind_of_call_outside_the_subset_is_refused_with_its_reason() {
    let refused = [
        ("new Thread()", "new java.lang.Thread is outside the subset, which has no threads"),
        ("java.util.concurrent.Executors.newCachedThreadPool()", "no threads"),
        ("App.class.getDeclaredMethods()", "Class.getDeclaredMethods is outside the subset"),
        ("Class.forName(\"Other\")", "no class loading"),
        ("java.lang.invoke.MethodHandles.lookup()", "no method handles"),
        ("new java.io.FileInputStream(\"x\")", "no files"),
        ("new java.io.FileReader(\"x\")", "java.io.FileReader.<init> cannot run in an image: "),
        ("new java.net.Socket()", "no network"),
        ("java.nio.ByteBuffer.allocateDirect(1)", "no direct buffers"),
        ("java.security.Security.getProviders()", "providers"),
    ];
    let methods = refused.iter().zip(0..).map(|((call, _), index)| {
        format!("public static Object entry{index}() throws Exception {{ return {call}; }}\n")
    });
    let (folder, output) = build(&format!("public class App {{\n{}}}", String::from_iter(methods)));
    assert!(output.status == 1 && !folder.path().join("app.img").exists(), "{output:?}");
    for ((_, reason), index) in refused.iter().zip(0..) {
        let place = format!("\n    at App.entry{index}(App.java:{})\n", index + 2);
        let before = &output.stderr[..output.stderr.rfind(&place).expect(&output.stderr)];
        let heading = before.lines().rfind(|line| !line.starts_with(' ')).unwrap();
        assert!(heading.contains(reason), "{heading}");
    }
}

#[test]
fn a_method_past_a_limit_is_refused_by_name() {
    // A division takes two of a method's 32,767 instructions.
    let body = "n = n / m / m / m / m / m;".repeat(3300);
    let method = format!("public static int ratio(int n, int m) {{ {body} return n; }}");
    let (_folder, output) = build(&format!("public class App {{ {method} }}"));
    assert!(output.stderr.starts_with("error: App.ratio is too large, since "), "{output:?}");
}

#[test]
fn tables_are_made_during_the_build_and_all_else_on_the_target() {
    let (folder, output) = build(
        r#"import java.util.*;
        public class App {
            enum Unit { ONE { int size() { return 1; } }; abstract int size(); }
            static class Tables {
                static final double[] SINES = new double[1 << 16];
                static final Map<String, Unit> UNITS = new HashMap<>(Map.of("one", Unit.valueOf("ONE")));
                static final java.math.BigInteger LARGE = java.math.BigInteger.TEN.pow(40);
                static { Arrays.setAll(SINES, i -> Math.sin(i)); }
            }
            static class Seeded { static final long NUMBER = new Random().nextLong(); }
            static class Broken { static int number = 1 / Tables.LARGE.signum() / Unit.ONE.ordinal(); }
            public static int tables() { return (int) (Tables.SINES[11] * 10) + Tables.UNITS.get("one").size(); }
            public static long seeded() { return Seeded.NUMBER; }
            public static void main(String[] words) { System.out.println(Broken.number); }
        }"#,
    );
    whole(output);
    let (image, source) = (folder.path().join("app.img"), folder.path().join("App.java"));
    // The sines alone would not fit in this heap. Sin 11 is -0.99999.
    assert_eq!(whole(host(&image, "run App.tables --heap 4K")), "-8\n");
    let [first, second] = [(); 2].map(|()| whole(host(&image, "run App.seeded")));
    assert_ne!(first, second);

    run(jdk_tool("javac").arg(source)).unwrap();
    let jvm = jdk_tool("java").arg("-cp").arg(folder.path()).arg("App").output().unwrap();
    let [stdout, stderr] = [jvm.stdout, jvm.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(stderr.contains("ExceptionInInitializerError"), "{stderr}");
    assert_eq!(host(&image, "run App.main"), Output { status: 1, stdout, stderr });
}

#[test]
fn a_wrong_build_loses_nothing() {
    let broken = "\u{feff}class App {\n  int x = ;\n}";
    let (folder, output) = build(broken);
    let source = folder.path().join("App.java");
    assert!(output.stderr.starts_with(&format!("{}:2: error", source.display())), "{output:?}");
    assert_eq!(output.status, 1);
    let (source, image, folder) = (text(&source), file(b"old"), text(folder.path()));
    for (args, reason) in [
        (&[source, "-o", source][..], "is a Java source"),
        (&[source, "-o", folder], "no plain file"),
        (&[folder, "-o", text(image.path())], "name each Java source"),
        (&["Absent.java", "-o", text(image.path())], "Absent.java: No such file"),
        (&[source, "-o", text(image.path()), "--jdk", folder], "is no JDK"),
    ] {
        let output = hotcore(&[&["build"], args].concat());
        assert!(output.status == 1 && output.stderr.contains(reason), "{output:?}");
    }
    assert_eq!(fs::read_to_string(source).unwrap(), broken);
    assert_eq!(fs::read(image.path()).unwrap(), b"old");
}

#[test]
fn a_damaged_image_is_refused() {
    let good = fs::read(example("primes.img")).unwrap();
    let changed = |at: usize, bits: u8| {
        let mut bytes = good.clone();
        bytes[at] ^= bits;
        bytes
    };
    for (bytes, reason) in [
        (good[..good.len() - 1].to_vec(), "the image is cut off"),
        (good[..20].to_vec(), "the image is cut off"),
        (changed(good.len() / 2, 0x10), "the image is damaged"),
        (changed(11, good[11] ^ 9), "format version 9"),
    ] {
        let (image, run) = (file(&bytes), "run Primes.gaps 9 1");
        for output in [host(&image, run), host(&image, "histo"), firmware(&image, run, "")] {
            assert!(output.status == 1 && output.stderr.contains(reason), "{output:?}");
            assert_eq!((output.stderr.lines().count(), &*output.stdout), (1, ""));
        }
    }
}
