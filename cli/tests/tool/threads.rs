//! `threads` on the SPARC cores, against their JVMs' own thread dumps.

use crate::readers::{file, firmware, host, whole};
use crate::thread_dump::ThreadDump;
use hotcore::config::RowKind;
use hotcore::heap::Thread;
use hotcore::memory::Address;
use hotcore::threads::{Registers, Threads};
use hotcore_fixtures::{
    AMD64_JDK17, Patched, SPARCV9_JDK8, SPARCV9_JDK8_COMPILED, SPARCV9_JDK8_THREADS,
};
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

/// One thread's general registers.
struct OneSet(Vec<u8>);

impl Registers for OneSet {
    fn for_each_set(&self, each: &mut dyn FnMut(&[u8])) {
        each(&self.0);
    }
}

/// The cores have no registers. So each thread in turn loses its anchor, is marked as running, and gets the
/// registers that it had as it left Java.
#[test]
fn a_running_sparc_thread_is_unwound_from_its_registers() {
    let jvms = ThreadDump::parse(SPARCV9_JDK8_COMPILED.text("threads.txt"));
    SPARCV9_JDK8_COMPILED.attach(|attached, memory| {
        let number = |kind, name| attached.tables().find(kind, name).unwrap().number;
        let [anchor, state] = ["JavaThread::_anchor", "JavaThread::_thread_state"]
            .map(|it| number(RowKind::Offset, it));
        let in_java = number(RowKind::Constant, "_thread_in_Java") as u32;
        let (vm, mut checked) = (attached.vm(memory), 0);
        let each = |thread: Thread<'_, _>| {
            let at = thread.address() + anchor;
            let [sp, pc] = [0, 1].map(|index| vm.pointer_in(at, index).unwrap().get());
            if sp == 0 {
                return Ok(());
            }
            let mut bytes = memory.bytes_from(at)?[..(state - anchor) as usize].to_vec();
            bytes[..16].fill(0);
            bytes.extend(in_java.to_be_bytes());
            // Linux lists the globals, outs, locals and ins, a state and the program counter.
            let mut set = [0; 36];
            (set[14], set[17], set[33]) = (sp - 2047, vm.pointer(Address::new(sp + 8))?.get(), pc);
            let (patched, set) =
                (Patched { memory, at, bytes: &bytes }, OneSet(set.map(u64::to_be_bytes).concat()));

            let vm = attached.vm(&patched);
            let threads = Threads::new(attached, &vm, &set).unwrap();
            let running = threads.thread(vm.object(thread.object()?.address())?)?;
            let mut lines = Vec::new();
            let walked = running.for_each_frame(&mut |frame| {
                lines.push(format!("at {}", frame.location()?));
                Ok(())
            });
            let key = format!("{} #{}", running.name()?.unwrap(), running.id()?);
            assert_eq!(walked, Ok(()), "{key}");
            assert!(
                lines.iter().eq(jvms.threads[&key].iter().filter(|it| it.starts_with("at "))),
                "{lines:#?}"
            );
            checked += 1;
            Ok(())
        };
        attached.heap().config().unwrap().for_each_thread(&vm, each).unwrap();
        assert_eq!(checked, 14);
    });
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
