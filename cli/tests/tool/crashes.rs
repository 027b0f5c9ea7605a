//! Cores of JVMs with a running thread, which might be claiming memory.

use crate::cores::{core_after, gcore};
use crate::readers::{host, whole};
use crate::zoo::{Running, compile};
use hotcore_setup::jdk;
use tempfile::TempDir;

#[test]
fn the_thread_that_crashed_puts_nothing_in_doubt() {
    for (release, how) in [(8, "memory"), (8, "signal"), (17, "memory")] {
        let folder = TempDir::new().unwrap();
        let mut java = compile(&jdk(release).unwrap(), folder.path(), &["Secrets"]);
        java.args(crate::deployments::SMALL).env("MALLOC_ARENA_MAX", "1");
        java.args(["-Xint", "-Xmx16m", "-XX:+CrashOnOutOfMemoryError", "Secrets", how]);
        let mut jvm = Running::start(&mut java);
        jvm.until_ready();
        let histogram = whole(host(core_after(jvm.pid(), || jvm.go_on()), "histo"));
        assert_eq!(histogram.contains("Secrets$Node"), how == "memory", "{histogram}");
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
