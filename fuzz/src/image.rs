//! An image of a Java program, which is patched, given a checksum that fits, loaded and run.
//!
//! An input's first byte chooses an image, and whether to collect at every allocation. Each patch
//! after that is the index of a 32-bit word and its new value, of four bytes each.

use crate::image_trial::SUBJECTS;

/// Runs one input.
pub fn run(input: &[u8]) {
    let Some((&choice, rest)) = input.split_first() else { return };
    let subject = &SUBJECTS[usize::from(choice / 2) % SUBJECTS.len()];
    let patch = |patch: &[u8; 8]| {
        let [index, value] = [0, 1].map(|half| u32::from_le_bytes(patch.as_chunks().0[half]));
        (4 * (index as usize % (subject.bytes.len() / 4)), value)
    };
    let bytes = subject.damaged(rest.as_chunks().0.iter().take(16).map(patch));
    if let Err(error) = subject.run(&bytes, choice % 2 == 1, || ()) {
        crate::report(error);
    }
}

/// Patches that change nothing yet, at words that are not zero.
pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (subject, choice) in SUBJECTS.iter().zip(0..) {
        let words = subject.bytes.as_chunks().0.iter().copied().map(u32::from_be_bytes);
        let patches: Vec<_> = (0..).zip(words).filter(|&(_, value)| value != 0).collect();
        for (patches, stress) in patches.chunks(16).step_by(4).zip([0, 1].into_iter().cycle()) {
            let halves = patches.iter().flat_map(|&(index, value)| [index, value]);
            let first = [2 * choice + stress].into_iter();
            seeds.push(first.chain(halves.flat_map(u32::to_le_bytes)).collect());
        }
    }
    seeds
}
