//! Cores of JVMs that crashed inside the VM, where another thread might be claiming memory.

use crate::cores::core_after;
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
