//! The natives through which Java reaches its host, with the tool, the monitor and no host at all.

use super::build;
use crate::readers::{MONITOR, file, firmware, text, whole};
use hotcore::exec::{Console, Error, Image, Limits, Machine, Service, Value};
use std::fs::File;
use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::SystemTime;
use tempfile::NamedTempFile;

/// The two classes stand in for those with a `.` for each `_`, which a program cannot declare.
const SOURCE: &str = r#"
class hotcore_Machine {
    static native void print(boolean isError, String text);
    static native void print(boolean isError, long number);
    static native void print(boolean isError, char unit);
    static native void write(boolean isError, byte[] bytes, int start, int count);
    static native void write(boolean isError, int value);
    static native void flush(boolean isError);
    static native int read(byte[] bytes, int start, int count);
    static native int available();
    static native void exit(int status);
    static native void sleep(long nanoseconds);
    static native long seed();
    static native String property(int index);
}
class java_lang_System {
    static native long nanoTime();
    static native long currentTimeMillis();
}
public class App extends hotcore_Machine {
    public static void copy() {
        byte[] buffer = new byte[100];
        for (int count; (count = read(buffer, 7, 90)) >= 0;) { write(false, buffer, 7, count); }
    }
    public static int left() { read(new byte[3], 0, 3); return available(); }
    public static void mixed() {
        print(false, "\ud83e"); print(false, '\udd89'); print(true, Long.MIN_VALUE);
        print(false, "\udd89\ud83e\u00e9"); write(false, 0xe2); flush(false);
        write(false, new byte[] {(byte) 0x82, (byte) 0xac}, 0, 2);
        try { exit(42); } finally { print(false, "unreachable"); }
    }
    public static void binary() { write(false, 0xff); }
    public static void beyond() { write(false, new byte[4], 2, Integer.MAX_VALUE); }
    public static long now() { return java_lang_System.currentTimeMillis(); }
    public static long draw() { long first = seed(); return first == seed() ? 0 : first; }
    public static void nap() { sleep(1); }
    public static boolean slept() {
        long start = java_lang_System.nanoTime();
        sleep(20_000_000);
        return java_lang_System.nanoTime() - start >= 20_000_000;
    }
    public static void properties() {
        for (int i = 0; property(i) != null; i++) { print(false, property(i)); print(false, ';'); }
    }
}"#;

static IMAGE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (folder, output) = build(SOURCE);
    whole(output);
    let original = std::fs::read(folder.path().join("app.img")).unwrap();
    let mut bytes = original.clone();
    for class in ["hotcore_Machine.", "java_lang_System."] {
        for at in (0..original.len()).filter(|&at| original[at..].starts_with(class.as_bytes())) {
            bytes[at..][..class.len()].copy_from_slice(class.replace('_', ".").as_bytes());
        }
    }
    Image::seal(&mut bytes, Image::parse(&original).unwrap().contents()).unwrap();
    bytes
});

/// The commands that run a line with the tool, and with the monitor.
fn commands(image: &NamedTempFile, line: &str) -> [Command; 2] {
    let (image, monitor) = (text(image.path()), text(&MONITOR));
    [&["run", image][..], &["qemu", monitor, "--image", image, "--", "run"]].map(|start| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hotcore"));
        command.args(start).args(line.split(' '));
        command
    })
}

fn run_both(line: &str, input: &[u8]) -> [Output; 2] {
    let (image, input) = (file(&IMAGE), file(input));
    commands(&image, line)
        .map(|mut it| it.stdin(File::open(input.path()).unwrap()).output().unwrap())
}

fn numbers(line: &str) -> [i64; 2] {
    run_both(line, b"").map(|it| String::from_utf8(it.stdout).unwrap().trim().parse().unwrap())
}

#[test]
fn every_byte_passes_from_input_to_output() {
    let bytes: Vec<u8> = (0..=255).cycle().take(1000).chain([0xff, b'.', 0xe2]).collect();
    for output in run_both("App.copy", &bytes) {
        assert_eq!((output.status.code(), output.stdout), (Some(0), bytes.clone()));
    }
}

#[test]
fn available_counts_what_is_left_in_a_file_or_a_pipe() {
    let (image, input) = (file(&IMAGE), file(b"0123456789"));
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"0123456789").unwrap();
    for stdin in [Stdio::from(File::open(input.path()).unwrap()), reader.into()] {
        let [mut tool, _] = commands(&image, "App.left");
        assert_eq!(tool.stdin(stdin).output().unwrap().stdout, b"7\n");
    }
}

#[test]
fn text_is_utf_8_and_exit_is_silent() {
    for Output { status, stdout, stderr } in run_both("App.mixed", b"") {
        let [out, err] = [stdout, stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!((status.code(), &*out, &*err), (Some(42), "🦉??é€", "-9223372036854775808"));
    }
}

#[test]
fn the_two_streams_keep_their_order() {
    let (image, both) = (file(&IMAGE), file(b""));
    let [mut tool, _] = commands(&image, "App.mixed");
    let [out, err] = [(); 2].map(|()| both.as_file().try_clone().unwrap());
    tool.stdout(out).stderr(err).status().unwrap();
    assert_eq!(std::fs::read_to_string(both.path()).unwrap(), "🦉-9223372036854775808??é€");
}

#[test]
fn the_clocks_are_real_and_seeds_differ() {
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64;
    let (before, times, after) = (now(), numbers("App.now"), now());
    // The board's clock counts whole seconds.
    assert!(times.iter().all(|it| (before - 2000..=after).contains(it)), "{before} {times:?}");
    assert!(run_both("App.slept", b"").iter().all(|it| it.stdout == b"true\n"));
    let seeds = [numbers("App.draw"), numbers("App.draw"), [0; 2]].concat();
    assert_eq!(std::collections::HashSet::<i64>::from_iter(seeds).len(), 5);
}

#[test]
fn properties_arrive_in_order() {
    for output in run_both("App.properties --property a=1=2 --property=é=", b"") {
        assert_eq!(String::from_utf8(output.stdout).unwrap(), "a=1=2;é=;");
    }
    for output in run_both("App.properties --property a", b"") {
        assert_eq!(output.status.code(), Some(2));
    }
    let script = "run App.properties\nrun App.properties --property b=2\nrun App.properties\n";
    assert_eq!(whole(firmware(file(&IMAGE).path(), "", script)), "b=2;b=2;");
}

#[test]
fn without_a_host_each_service_is_harmless_or_names_itself() {
    let (image, limits) =
        (Image::parse(&IMAGE).unwrap(), Limits { heap_bytes: 1 << 20, ..Limits::default() });
    let mut memory = vec![0; Machine::words_needed(&image, &limits)];
    let mut machine = Machine::load(image, limits, &[], &mut memory).unwrap();
    assert_eq!(machine.set_properties(["a=1", "b"]), Err(Error::WrongProperty(1)));
    let (mut out, mut err) = (String::new(), String::new());
    let mut call = |name: &str| {
        let entry = machine.find_entry(&format!("App.{name}")).unwrap();
        machine.call(entry, &[], &mut Console { out: &mut out, err: &mut err })
    };
    assert_eq!(
        ["copy", "properties", "left"].map(&mut call),
        [Value::Void, Value::Void, Value::Int(0)].map(Ok)
    );
    assert_eq!(call("mixed"), Err(Error::Exit(42)));
    let services =
        [Service::BinaryOutput, Service::UnixTime, Service::Seed, Service::Sleep, Service::Uptime];
    let errors = ["binary", "now", "draw", "nap", "slept"].map(&mut call);
    assert_eq!(errors, services.map(|it| Err(Error::Unsupplied(it))));
    assert_eq!(call("beyond").unwrap_err().to_string(), "java.lang.ArrayIndexOutOfBoundsException");
    assert_eq!((&*out, &*err), ("🦉??é€", "-9223372036854775808"));
}
