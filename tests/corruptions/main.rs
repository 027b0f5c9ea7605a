//! Seeded damage to the real snapshots gives no panic, hang or runaway output.
#![cfg_attr(target_os = "none", no_std, no_main)]

mod collections;
mod counts;
mod damaged;
mod trial;

use core::fmt::Debug;

use hotcore::config::{RowKind, Tables};
use hotcore::memory::CoreFile;
use hotcore::monitor::{Attached, Command, OpenError, find_tables};
use hotcore_fixtures::{ALL, Seeded, Vm};

use damaged::{Damaged, Patch};
use trial::{Outcome, Target};

/// The target runs one case in this many, on the smallest snapshot.
const THINNING: usize = if cfg!(target_os = "none") { 100 } else { 1 };

/// Each snapshot, with its share of `total` cases.
fn shares(total: usize) -> impl Iterator<Item = (&'static Vm, usize)> {
    let jvms = if THINNING == 1 { ALL } else { const { &[&hotcore_fixtures::SPARCV9_JDK8] } };
    jvms.iter().map(move |&jvm| (jvm, (total / THINNING).div_ceil(jvms.len())))
}

/// Counts the cases, and those in which the damage showed.
#[derive(Default)]
struct Score {
    cases: usize,
    changed: usize,
}

impl Score {
    fn add(&mut self, case: impl Debug, undamaged: Outcome, run: impl FnOnce() -> Outcome) {
        #[cfg(not(target_os = "none"))]
        let run = || {
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
            outcome.unwrap_or_else(|_| panic!("in the case {case:x?}"))
        };
        #[cfg(target_os = "none")]
        drop(case);
        self.cases += 1;
        self.changed += usize::from(run() != undamaged);
    }

    fn assert(self, total: usize, percent: usize) {
        let Self { cases, changed } = self;
        #[cfg(not(target_os = "none"))]
        println!("{changed} of {cases} cases changed the outcome");
        assert!(cases >= total / THINNING && changed * 100 >= cases * percent, "{changed}/{cases}");
    }
}

/// A value that is likely to matter in place of `old`. `others` are plausible there.
fn interesting(random: &mut Seeded, old: u64, size: u64, others: [u64; 2]) -> u64 {
    let (all, bit) = (u64::MAX >> (64 - 8 * size), 1 << random.below(8 * size));
    let step = random.pick(&[1, 4, 8, 64]);
    let (up, down, any) = (old.wrapping_add(step), old.wrapping_sub(step), random.bits());
    let [first, second] = others;
    all & random.pick(&[0, all, all >> 1, bit, bit - 1, old ^ bit, up, down, any, first, second])
}

fn patch(random: &mut Seeded, targets: &[Target]) -> Patch {
    let Target { load, parent } = random.pick(targets);
    let alike = (0..16).map(|_| random.pick(targets).load).find(|it| it.size == load.size);
    let others = [parent, alike.unwrap_or(load).value];
    Patch { value: interesting(random, load.value, load.size, others), ..load }
}

fn damage_memory(seed: u64, total: usize) {
    let (mut score, mut random) = (Score::default(), Seeded(seed));
    for (jvm, cases) in shares(total) {
        let commands = trial::commands(jvm);
        jvm.attach(|attached, memory| {
            for command in &commands {
                let run = |patches: &[Patch]| {
                    trial::run(attached, &Damaged::new(*memory, patches, jvm.snapshot), command)
                };
                let (targets, whole) =
                    (trial::targets::<512>(attached, memory, jvm, command), run(&[]));
                for _ in 0..cases.div_ceil(commands.len()) {
                    let patches = [(); 4].map(|()| patch(&mut random, &targets));
                    let patches = &patches[..random.pick(&[1, 1, 2, 4])];
                    score.add((jvm.name, command, patches), whole, || run(patches));
                }
            }
        });
    }
    score.assert(total, 40);
}

/// Opens `file`, which is a damaged copy of the snapshot, and runs a command.
fn open(jvm: &Vm, file: &[u8], command: &Command<'_>) -> Outcome {
    let (mut segments, mut text) = (heapless::Vec::<_, 1024>::new(), heapless::String::<0>::new());
    let outcome = CoreFile::parse(file).map_err(OpenError::from).and_then(|core| {
        let memory = core.memory(&mut segments)?;
        let tables = find_tables(&core, &memory, None, &mut text)?;
        let memory = Damaged::new(memory, &[], jvm.snapshot);
        Ok(trial::run_bound(&Attached::new(&core, tables, &memory)?, &memory, command))
    });
    outcome.unwrap_or_else(|error| Outcome::new(1024).of_error(error))
}

hotcore::tests! {
    // In two halves, for two cores.
    fn damaged_memory() {
        damage_memory(1, 2000);
    }

    fn more_damaged_memory() {
        damage_memory(2, 2000);
    }

    fn damaged_tables() {
        let (mut score, mut random) = (Score::default(), Seeded(3));
        for (jvm, cases) in shares(1000) {
            let commands = trial::commands(jvm);
            jvm.attach(|attached, memory| {
                let (arch, tables) = (attached.binding().arch(), *attached.tables());
                let rows = trial::telling_rows(&tables);
                let run = |tables: Tables<'_>, command| {
                    trial::bind(arch, tables, &Damaged::new(*memory, &[], jvm.snapshot), command)
                };
                for command in commands.iter().take(cases) {
                    let whole = run(tables, command);
                    for _ in 0..cases.div_ceil(commands.len()) {
                        let changed = [(); 6].map(|()| {
                            let (mut row, other) = (random.pick(&rows), random.pick(&rows).number);
                            row.number = match row.kind {
                                RowKind::Flag if row.number < 2 => row.number ^ 1,
                                _ => interesting(&mut random, row.number, 8, [other, 1 << 31]),
                            };
                            row
                        });
                        let mut text = heapless::String::<{ 256 << 10 }>::new();
                        trial::write_tables(&tables, &changed, &mut text);
                        let damaged = Tables::parse(&text).unwrap();
                        score.add((jvm.name, command, changed), whole, || run(damaged, command));
                    }
                }
            });
        }
        score.assert(1000, 20);
    }

    fn truncated_files() {
        let (mut score, mut random) = (Score::default(), Seeded(4));
        for (jvm, cases) in shares(500) {
            let (commands, length) = (trial::commands(jvm), jvm.snapshot.len() as u64);
            for command in commands.iter().take(cases) {
                let whole = open(jvm, jvm.snapshot, command);
                for _ in 0..cases.div_ceil(commands.len()) {
                    let limit = random.pick(&[128, 1 << 15, length, length, length]);
                    let file = &jvm.snapshot[..random.below(limit) as usize];
                    score.add((jvm.name, command, file.len()), whole, || open(jvm, file, command));
                }
            }
        }
        score.assert(500, 100);
    }

    #[cfg(not(target_os = "none"))]
    fn damaged_elf_headers() {
        let (mut score, mut random) = (Score::default(), Seeded(5));
        for (jvm, cases) in shares(500) {
            let (commands, mut file) = (trial::commands(jvm), jvm.snapshot.to_vec());
            let core = CoreFile::parse(jvm.snapshot).unwrap();
            // The file's header and a program header for each segment, in 64-bit words.
            let (words, order) = (8 + 7 * (core.segments().count() + 1), core.byte_order());
            for command in &commands {
                let whole = open(jvm, &file, command);
                for _ in 0..cases.div_ceil(commands.len()) {
                    let headers = &mut file.as_chunks_mut::<8>().0[..words];
                    let changes = [(); 8].map(|()| {
                        let limit = random.pick(&[64, words, words, words]).min(words);
                        let index = random.below(limit as u64) as usize;
                        let word = |at: usize| order.convert(u64::from_ne_bytes(headers[at % words]));
                        let neighbours = [word(index + 7), word(index + words - 7)];
                        let value = interesting(&mut random, word(index), 8, neighbours);
                        headers[index] = order.convert(value).to_ne_bytes();
                        (index, value)
                    });
                    score.add((jvm.name, command, changes), whole, || open(jvm, &file, command));
                    file[..8 * words].copy_from_slice(&jvm.snapshot[..8 * words]);
                }
            }
        }
        score.assert(500, 30);
    }

    fn a_damaged_map_gives_a_partial_answer() {
        collections::damaged_map();
    }

    fn a_field_list_is_no_longer_than_its_class_allows() {
        counts::field_list();
    }

    fn an_array_that_outruns_memory_prints_no_elements() {
        counts::array_length();
    }

    #[cfg(not(target_os = "none"))]
    fn a_name_in_a_graph_is_no_longer_than_a_class_file_allows() {
        counts::edge_name();
    }

    #[cfg(not(target_os = "none"))]
    fn a_graph_does_not_repeat_a_node() {
        counts::repeated_node();
    }
}
