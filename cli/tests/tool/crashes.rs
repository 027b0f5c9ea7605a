//! Cores of JVMs with a running thread, which might be claiming memory.

use crate::cores::{core_after, gcore};
use crate::readers::{host, whole};
use crate::zoo::{Running, compile};
use hotcore_setup::jdk;
use tempfile::TempDir;

#[test]
fn the_thread_that_crashed_comes_first_and_puts_nothing_in_doubt() {
    for (release, how) in [(8, "memory"), (8, "signal"), (17, "memory")] {
        let folder = TempDir::new().unwrap();
        let mut java = compile(&jdk(release).unwrap(), folder.path(), &["Secrets"]);
        java.args(crate::deployments::SMALL).env("MALLOC_ARENA_MAX", "1");
        java.args(["-Xint", "-Xmx16m", "-XX:+CrashOnOutOfMemoryError", "Secrets", how]);
        let mut jvm = Running::start(&mut java);
        jvm.until_ready();
        let core = core_after(jvm.pid(), || jvm.go_on());
        let histogram = whole(host(&core, "histo"));
        assert_eq!(histogram.contains("Secrets$Node"), how == "memory", "{histogram}");

        let (dump, signal) =
            (whole(host(&core, "threads")), if how == "memory" { "SIGABRT" } else { "SIGSEGV" });
        let (first, rest) = dump.split_once('\n').unwrap();
        assert!(first.starts_with(signal) && first.contains(" in thread \"main\""), "{first}");
        assert!(first.ends_with("The JVM reported a fatal error."), "{first}");
        assert!(rest.split("\n\"").nth(1).unwrap().contains("\tat Secrets.crash("), "{rest}");
    }
}

/// Its registers are then those of the JVM's signal handler, and its own are on its stack.
#[test]
fn a_crash_in_compiled_code_has_its_frames() {
    for release in [8, 21] {
        let folder = TempDir::new().unwrap();
        let mut java = compile(&jdk(release).unwrap(), folder.path(), &["Wild"]);
        java.args(crate::deployments::SMALL).env("MALLOC_ARENA_MAX", "1");
        let mut jvm =
            Running::start(java.args(["-Xmx16m", "-Xbatch", "-XX:-TieredCompilation", "Wild"]));
        jvm.until_ready();
        let dump = whole(host(core_after(jvm.pid(), || jvm.go_on()), "threads"));
        let log =
            std::fs::read_to_string(folder.path().join(format!("hs_err_pid{}.log", jvm.pid())))
                .unwrap();
        assert!(log.contains("# J ") && log.contains("_thread_in_Java"), "{log}");
        assert!(dump.starts_with("SIGSEGV (signal 11) in thread \"main\", at pc 0x"), "{dump}");
        let frames = dump
            .split("\n\"")
            .nth(1)
            .unwrap()
            .lines()
            .filter_map(|it| it.strip_prefix("\tat Wild."));
        let methods: Vec<_> = frames.map(|it| it.split('(').next().unwrap()).collect();
        assert!(methods.ends_with(&["store", "main"]), "{dump}");
    }
}

/// On JDK 8 only its machine code shows that a thread in Java has claimed nothing.
#[test]
fn a_core_says_where_in_its_code_a_thread_was() {
    let folder = TempDir::new().unwrap();
    let mut java = compile(&jdk(8).unwrap(), folder.path(), &["Turns"]);
    java.args(crate::deployments::SMALL).env("MALLOC_ARENA_MAX", "1");
    let mut jvm = Running::start(java.args(["-Xint", "-Xmx48m", "Turns", "0"]));
    jvm.until_ready();
    let both = (0..200).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        jvm.while_stopped(|| {
            let live = host(jvm.pid().to_string(), "histo");
            (live.status == 0 && live.stdout.contains("Turns$Even"))
                .then(|| (live.stdout, host(gcore(jvm.pid(), folder.path()), "histo")))
        })
    });
    let (live, core) = both.expect("a whole answer");
    assert_eq!(whole(core), live);
}
