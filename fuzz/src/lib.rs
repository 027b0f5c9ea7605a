//! What each fuzz target runs, and the seeds that it makes from the stored snapshots and images.

pub mod command;
pub mod core_file;
pub mod image;
pub mod libjvm;
pub mod monitor;
pub mod tables;

#[path = "../../tests/corruptions/damaged.rs"]
mod damaged;
mod elf;
#[path = "../../cli/tests/tool/images/trial.rs"]
mod image_trial;
#[path = "../../tests/corruptions/trial.rs"]
mod trial;

use std::path::PathBuf;
use std::sync::LazyLock;

use hotcore::jvm::{Attached, Jvm, Storage};
use hotcore::memory::Segments;
use hotcore::monitor::Command;

use damaged::{Damaged, Patch};

/// Writes a target's seeds into the folder that `HOTCORE_SEEDS` names, if it is set.
pub fn plant(seeds: fn() -> Vec<Vec<u8>>) {
    let Some(folder) = std::env::var_os("HOTCORE_SEEDS").map(PathBuf::from) else { return };
    for (index, seed) in seeds().iter().enumerate() {
        std::fs::write(folder.join(format!("seed-{index}")), seed).expect("a writable corpus");
    }
}

/// A snapshot that stays open for the whole run.
struct Subject {
    jvm: &'static hotcore_fixtures::Vm,
    memory: Segments<'static>,
    attached: Attached<'static>,
    commands: Vec<Command<'static>>,
}

static SUBJECTS: LazyLock<Vec<Subject>> = LazyLock::new(|| {
    let open = |&jvm: &&'static hotcore_fixtures::Vm| {
        let opened = Jvm::open(jvm.snapshot, Box::leak(Box::new(Storage::for_snapshot()))).unwrap();
        let (attached, memory) = (*opened.attached(), *opened.memory());
        Subject { jvm, memory, attached, commands: trial::commands(jvm).to_vec() }
    };
    hotcore_fixtures::ALL.iter().map(open).collect()
});

impl Subject {
    fn damaged<'a>(&self, patches: &'a [Patch]) -> Damaged<'a> {
        Damaged::new(self.memory, patches, self.jvm.snapshot)
    }

    /// The snapshot and command that an input's first two bytes choose, and its other bytes.
    fn chosen_by(input: &[u8]) -> Option<(&'static Self, &'static Command<'static>, &[u8])> {
        let (&[subject, command], rest) = input.split_first_chunk()?;
        let subject = &SUBJECTS[usize::from(subject) % SUBJECTS.len()];
        Some((subject, &subject.commands[usize::from(command) % subject.commands.len()], rest))
    }

    /// Every snapshot and command, with the two bytes that choose them.
    fn choices() -> impl Iterator<Item = (&'static Self, &'static Command<'static>, [u8; 2])> {
        SUBJECTS.iter().zip(0..).flat_map(|(subject, first)| {
            let commands = subject.commands.iter().zip(0..);
            commands.map(move |(command, second)| (subject, command, [first, second]))
        })
    }
}

/// Checks that an error prints as one line of harmless text.
fn report(error: impl std::fmt::Display) {
    trial::Outcome::new(1 << 20).of_error(error);
}
