//! Seeded damage to images that their checksums miss. The images are loaded, and then run.
//!
//! A damaged program may loop for ever, so the cases run in a child process, which is replaced when
//! one takes too long.

use super::trial::{SUBJECTS, Subject};
use hotcore::exec::Image;
use hotcore_fixtures::Seeded;
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use std::{env, thread};

const CASES: u64 = 6000;
/// Tells the child its first seed.
const FIRST_SEED: &str = "HOTCORE_FIRST_SEED";
/// A run that is wrongly taken to be endless is only not checked to its end.
const ENDLESS_RUN: Duration = Duration::from_millis(100);
const ENDLESS_LOAD: Duration = Duration::from_secs(120);

#[test]
fn no_damage_makes_loading_or_running_panic_or_crash() {
    if let Ok(first) = env::var(FIRST_SEED) {
        return run_cases(first.parse().unwrap());
    }
    let mut outcomes = Vec::new();
    while (outcomes.len() as u64) < CASES {
        watch_child(&mut outcomes);
    }
    let count = |wanted| outcomes.iter().filter(|it| *it == wanted).count() as u64;
    let counts = ["refused", "changed", "same", "endless"].map(|it| (it, count(it)));
    println!("{counts:?}");
    assert!(count("refused") > CASES / 10 && count("changed") > CASES / 50, "{counts:?}");
}

/// Adds the outcomes of the next cases, up to the last or one that is endless.
fn watch_child(outcomes: &mut Vec<String>) {
    let mut child = Command::new(env::current_exe().unwrap())
        .args(["--exact", "--nocapture", thread::current().name().unwrap()])
        .env(FIRST_SEED, outcomes.len().to_string())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
    thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|it| sender.send(it)));
    let mut is_running = false;
    let end = loop {
        match lines.recv_timeout(if is_running { ENDLESS_RUN } else { ENDLESS_LOAD }) {
            Ok(line) => {
                is_running = line.ends_with("loaded");
                outcomes.extend(line.split_once("outcome: ").map(|it| it.1.to_owned()));
            }
            Err(end) => break end,
        }
    };
    let seed = outcomes.len();
    if end == RecvTimeoutError::Timeout {
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(is_running, "seed {seed} never finishes loading");
        outcomes.push("endless".into());
    } else {
        let status = child.wait().unwrap();
        assert!(status.success() && seed as u64 == CASES, "seed {seed} ends with {status}");
    }
}

fn run_cases(first: u64) {
    let subjects =
        SUBJECTS.each_ref().map(|it| (it, Targets::of(it), it.run(it.bytes, true, || ())));
    for seed in first..CASES {
        let (subject, targets, sound) = &subjects[seed as usize % subjects.len()];
        let random = &mut Seeded(seed);
        let count = random.pick(&[1, 1, 2, 3, 8]);
        let bytes = subject.damaged((0..count).map(|_| targets.patch(random)));
        let outcome = match subject.run(&bytes, random.below(2) == 0, || println!("loaded")) {
            Err(_) => "refused",
            Ok(printed) if printed == *sound.as_ref().unwrap() => "same",
            Ok(_) => "changed",
        };
        println!("outcome: {outcome}");
    }
}

/// The places that are worth damaging, as indices of 32-bit words.
struct Targets {
    words: Vec<u32>,
    /// Those that are not zero among the header and klasses, and the program's objects, and the rest.
    parts: [Vec<usize>; 3],
    /// Those of the objects' fields, by klass and offset. One's value is likely to verify in another.
    alike: Vec<Vec<usize>>,
}

impl Targets {
    fn of(subject: &Subject) -> Self {
        let words: Vec<_> =
            subject.bytes.as_chunks().0.iter().copied().map(u32::from_be_bytes).collect();
        let image = Image::parse(subject.bytes).unwrap();
        let (vm, objects) = (image.vm(), image.contents().objects);
        let [start, end] = [objects.start, objects.end].map(|it| it.get() as usize / 4);
        // The interpreter never reads the machine code, which comes last.
        let length = subject.bytes.len() - image.machine_code().map_or(0, |it| it.bytes().len());
        let parts = [6..start, start..end, end..length / 4];
        let parts = parts.map(|part| part.filter(|&index| words[index] != 0).collect());

        let (mut alike, mut at) = (BTreeMap::<_, Vec<_>>::new(), objects.start);
        while at.get() < length as u64 {
            let object = vm.object(at).unwrap();
            let (first, size) = (at.get() as usize / 4, object.size().unwrap());
            for offset in 2..size as usize / 4 {
                let key = (object.klass().address(), offset.min(12));
                alike.entry(key).or_default().push(first + offset);
            }
            at = at + size;
        }
        let differ = |it: &Vec<usize>| it.iter().any(|&index| words[index] != words[it[0]]);
        Self { parts, alike: alike.into_values().filter(differ).collect(), words }
    }

    /// An offset, and what to put there.
    fn patch(&self, random: &mut Seeded) -> (usize, u32) {
        let is_likely = random.below(2) == 0;
        let groups = if is_likely { &self.alike[..] } else { &self.parts };
        let group = &groups[random.below(groups.len() as u64) as usize];
        let (index, other) = (random.pick(group), self.words[random.pick(group)]);
        let (old, bit) = (self.words[index], 1 << random.below(32));
        let near = [old.wrapping_add(1), old.wrapping_sub(1), old ^ bit];
        let wild = [0, u32::MAX, i32::MAX as u32, other, other, near[0], near[1], near[2]];
        (4 * index, if is_likely { other } else { random.pick(&wild) })
    }
}
