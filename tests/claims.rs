//! A real heap in which one thread is stopped where it may have claimed memory and not written it.
//! All headers decode and line up, as stale ones can.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[path = "corruptions/damaged.rs"]
mod damaged;

use damaged::{Damaged, Patch};
use hotcore::config::RowKind;
use hotcore::heap::Tally;
use hotcore::memory::Address;
use hotcore::monitor::{Answer, Command, Monitor};
use hotcore_fixtures::SPARCV9_JDK11 as JVM;

/// The size that the JVM gives for a `Zoo$Owl`.
const OWL_BYTES: u64 = 64;

type Text = heapless::String<{ 64 << 10 }>;

/// What every command answers, with the first thread in `state` after this many collections.
///
/// The owl is the one object in that thread's allocation buffer. The header after it stays if
/// `is_followed`.
fn answer(state: &str, collections: u64, is_followed: bool) -> Answer {
    JVM.attach(|attached, memory| {
        let row = |kind, name| attached.tables().find(kind, name).unwrap();
        let offset = |name| row(RowKind::Offset, name).number;
        let [thread, heap] = ["Threads::_thread_list", "Universe::_collectedHeap"]
            .map(|name| Address::new(row(RowKind::Static, name).value.unwrap()));
        let (tlab, owl) = (thread + offset("Thread::_tlab"), JVM.address_of("owl"));
        let patch = |at, size, value| Patch { at, size, value };
        let mut patches = heapless::Vec::<_, 7>::from_array([
            patch(
                thread + offset("JavaThread::_thread_state"),
                4,
                row(RowKind::Constant, state).number,
            ),
            patch(heap + offset("CollectedHeap::_total_collections"), 4, collections),
            patch(tlab + offset("ThreadLocalAllocBuffer::_start"), 8, owl.get()),
            patch(tlab + offset("ThreadLocalAllocBuffer::_top"), 8, owl.get() + OWL_BYTES),
            patch(tlab + offset("ThreadLocalAllocBuffer::_end"), 8, owl.get() + (2 << 20)),
        ]);
        if !is_followed {
            patches.extend([0, 8].map(|offset| patch(owl + OWL_BYTES + offset, 8, 0)));
        }
        let (memory, mut tallies) =
            (Damaged::new(*memory, &patches, JVM.snapshot), [Tally::EMPTY; 2048]);
        let mut monitor = Monitor::attached(attached, &memory, &mut tallies);
        let [histo, others @ ..] = [Command::Histo, Command::Instances("Zoo$Owl"), Command::Graphs]
            .map(|command| monitor.run(&command, &mut Text::new(), &mut Text::new()).unwrap());
        assert_eq!(others, [histo; 2]);
        // The owl itself is in doubt only if it may not be there.
        let object = monitor.run(&Command::Object(owl), &mut Text::new(), &mut Text::new());
        assert!(object == Ok(histo) || state == "_thread_in_vm");
        histo
    })
}

hotcore::tests! {
    fn a_running_threads_last_object_may_be_stale_if_another_follows_it() {
        assert_eq!(answer("_thread_in_Java", 1, true), Answer::Partial);
        assert_eq!(answer("_thread_in_Java", 1, false), Answer::Whole);
    }

    fn a_thread_at_rest_has_finished_its_last_object() {
        for state in ["_thread_blocked", "_thread_in_native"] {
            assert_eq!(answer(state, 1, true), Answer::Whole);
        }
    }

    fn a_thread_in_the_vm_may_have_claimed_any_memory_that_was_used_before() {
        assert_eq!(answer("_thread_in_vm", 1, false), Answer::Partial);
        assert_eq!(answer("_thread_in_vm", 0, false), Answer::Whole);
    }
}
