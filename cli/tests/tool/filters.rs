//! Cores with more or less in them, as `coredump_filter` chooses.

use crate::cores::{gcore, kernel_core, set_filter};
use crate::deployments::{SMALL, assert_served, server};
use crate::readers::{host, whole};
use crate::sources::assert_refused;

#[test]
fn private_memory_is_enough() {
    let (jvm, _folder) = server(17, |java, _| _ = java.args(SMALL).env("MALLOC_ARENA_MAX", "1"));
    set_filter(jvm.pid(), 0x01);
    assert_served(host(kernel_core(jvm.pid()), "histo"));
}

#[test]
fn a_core_without_private_memory_blames_the_filter() {
    for filter in [0x00, 0x32, 0x36] {
        let (jvm, folder) = server(8, |java, _| _ = java.args(SMALL));
        set_filter(jvm.pid(), filter);
        let by_gdb = (filter != 0).then(|| gcore(jvm.pid(), folder.path()));
        for core in by_gdb.into_iter().chain([kernel_core(jvm.pid())]) {
            assert_refused(host(core, "histo"), &["private memory", "coredump_filter"]);
        }
    }
}

#[test]
fn a_core_without_a_heap_in_a_file_blames_the_filter() {
    let (jvm, _folder) = server(17, |java, _| {
        java.args(SMALL).arg("-XX:AllocateHeapAt=.").env("MALLOC_ARENA_MAX", "1");
    });
    assert_served(host(jvm.pid().to_string(), "histo"));
    set_filter(jvm.pid(), 0x31);
    let core = kernel_core(jvm.pid());
    assert_refused(host(&core, "histo"), &["omits the heap", "coredump_filter"]);
    assert!(whole(host(&core, "info")).contains("release: JDK 17"));
}
