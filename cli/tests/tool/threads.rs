//! `threads` on the SPARC cores, against their JVMs' own thread dumps.

use crate::readers::{file, firmware, host, whole};
use crate::thread_dump::ThreadDump;
use hotcore_fixtures::{AMD64_JDK17, SPARCV9_JDK8, SPARCV9_JDK8_COMPILED, SPARCV9_JDK8_THREADS};
use serde_json::Value;

#[test]
fn the_host_and_the_firmware_print_every_frame_lock_and_deadlock() {
    for jvm in [&SPARCV9_JDK8_THREADS, &SPARCV9_JDK8_COMPILED] {
        let (snapshot, jvms) = (file(jvm.snapshot), ThreadDump::parse(jvm.text("threads.txt")));
        assert!(jvms.threads.len() >= 15 && jvms.deadlocks.len() == 2);
        let dump = whole(host(&snapshot, "threads"));
        assert_eq!(ThreadDump::parse(&dump), jvms);
        assert!(dump.ends_with("\nFound 2 deadlocks.\n"));
        let json = whole(host(&snapshot, "threads --json"));
        assert_eq!(whole(firmware(&snapshot, "", "threads\nthreads --json\n")), dump + &json);
    }
}

#[test]
fn json_has_the_same_frames_and_says_which_are_inlined() {
    let snapshot = file(SPARCV9_JDK8_COMPILED.snapshot);
    let dump: Value = serde_json::from_str(&whole(host(&snapshot, "threads --json"))).unwrap();
    let threads = dump["threads"].as_array().unwrap();
    let frames = threads.iter().flat_map(|it| it["frames"].as_array().unwrap());
    let jvms = ThreadDump::parse(SPARCV9_JDK8_COMPILED.text("threads.txt"));
    assert_eq!(
        frames.count(),
        jvms.threads.values().flatten().filter(|it| it.starts_with("at ")).count()
    );

    let blocked = threads.iter().find(|it| it["name"] == "hot-enter-cz4").unwrap();
    assert_eq!([&blocked["state"], &blocked["awaits"]["class"]], ["BLOCKED", "Stuck$Gate"]);
    let [inner, middle] = [0, 1].map(|index| &blocked["frames"][index]);
    assert_eq!([&inner["method"], &inner["tier"]], ["enterInner", "inlined"]);
    assert_eq!(
        [&middle["locks"][0]["object"], &middle["locks"][0]["state"]],
        ["0x7bc5d5568", "locked"]
    );
    assert_eq!(dump["deadlocks"].as_array().unwrap().len(), 2);
}

#[test]
fn an_older_snapshot_says_what_it_lacks() {
    for jvm in [&SPARCV9_JDK8, &AMD64_JDK17] {
        let snapshot = file(jvm.snapshot);
        for (command, status) in [("threads", 1), ("retained", 3)] {
            let output = host(&snapshot, command);
            assert_eq!(output.status, status, "{command}");
            assert!(output.stderr.contains("has no threads, stacks or roots"), "{}", output.stderr);
        }
    }
}
