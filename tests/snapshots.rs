//! The snapshots that other tests embed.
#![cfg_attr(target_os = "none", no_std, no_main)]

use core::hint::black_box;
use hotcore::heap::{Entry, Heap, Tally};
use hotcore::monitor::{Answer, Command, Monitor};
use hotcore_fixtures::AMD64_JDK17 as FORMAT_2;

type Text = heapless::String<{ 64 << 10 }>;

/// A histogram's counts, bytes and names, but for `int[]`, as which the JVM counts more fillers.
fn rows(histogram: &str) -> impl Iterator<Item = [&str; 3]> {
    histogram.lines().filter_map(|line| {
        let mut words = line.split_whitespace();
        words.next().filter(|rank| rank.ends_with(':'))?;
        Some([words.next()?, words.next()?, words.next().filter(|&name| name != "[I")?])
    })
}

hotcore::tests! {
    fn format_2_gives_the_jvms_histogram_and_says_what_it_withholds() {
        FORMAT_2.attach(|attached, memory| {
            let (mut tallies, mut out, mut notes) = ([Tally::EMPTY; 1024], Text::new(), Text::new());
            let mut monitor = Monitor::attached(attached, memory, &mut tallies);
            assert_eq!(monitor.run(&Command::Histo, &mut out, &mut notes), Ok(Answer::Whole));
            let [mut found, mut jvms] = [&*out, FORMAT_2.text("histogram.txt")]
                .map(|it| heapless::Vec::<_, 512>::from_iter(rows(it)));
            found.sort_unstable();
            jvms.sort_unstable();
            assert!(found == jvms && found.len() > 300);

            let Heap::Captured(_, inventory) = attached.heap() else { panic!("no inventory") };
            let Some(Entry::Withheld(array)) = inventory.entries().last() else { panic!("none") };
            let answer = monitor.run(&Command::Object(array), &mut Text::new(), &mut notes);
            assert!(answer == Ok(Answer::Partial) && notes.contains("may be a filler"));
        });
    }

    fn fixtures_are_aligned_elf_files() {
        for vm in hotcore_fixtures::ALL {
            assert!(vm.snapshot.starts_with(b"\x7fELF"), "{}", vm.name);
            assert_eq!(black_box(vm.snapshot).as_ptr().addr() % 8192, 0, "{}", vm.name);
        }
    }
}
