//! `run --stats`.

use super::example;
use crate::readers::{MONITOR, firmware, host};
use hotcore_setup::{Boot, Output};

const NAMES: [&str; 3] = ["bytes allocated", "collections", "longest pause in microseconds"];

/// Below 1,000 the record gaps between primes are 1, 2, 4, 6, 8, 14, 18 and 20 (OEIS A005250). Each
/// is an object of 24 bytes, and the sieve has a header of 16.
const BYTES_FOR_1000: u64 = 16 + 1000 + 8 * 24;

fn figures(output: &Output) -> Vec<(&str, u64)> {
    let pairs = output.stderr.lines().filter_map(|line| line.split_once(": "));
    pairs.filter_map(|(name, number)| Some((name, number.parse().ok()?))).collect()
}

fn named(numbers: [u64; 3]) -> Vec<(&'static str, u64)> {
    NAMES.into_iter().zip(numbers).collect()
}

#[test]
fn the_host_and_the_monitor_count_bytes_and_collections_alike() {
    let image = example("primes.img");
    let line = "run Primes.gaps 1000 0 --stats";
    let interpreted = format!("{line} --interpret");
    for output in
        [host(&image, line), firmware(&image, line, ""), firmware(&image, &interpreted, "")]
    {
        assert_eq!((output.status, output.stdout.as_str()), (0, "168\n"));
        assert_eq!(figures(&output), named([BYTES_FOR_1000, 0, 0]));
    }
    let stressed = host(&image, "run Primes.gaps 1000 0 --stats --stress-gc");
    assert_eq!(figures(&stressed)[..2], named([BYTES_FOR_1000, 9, 0])[..2]);
    assert_eq!(host(&image, "run Primes.gaps 1000 0").stderr, "");
}

#[test]
fn a_call_that_throws_has_figures_and_a_wrong_call_has_none() {
    let image = example("primes.img");
    let thrown = host(&image, "run Primes.gaps -1 0 --stats");
    assert_eq!(thrown.status, 1);
    assert!(figures(&thrown).iter().rev().take(3).map(|it| it.0).rev().eq(NAMES), "{thrown:?}");
    for line in ["run Primes.gaps x 0 --stats", "run Primes.gaps 1 0 --stats=1"] {
        let wrong = host(&image, line);
        assert_eq!((wrong.status, figures(&wrong)), (2, vec![]));
    }
}

#[test]
fn under_icount_each_figure_is_of_one_call_alone() {
    // The second sieve of 20,000 bytes does not fit beside the first, so the machine has lasted.
    let input = "run Primes.gaps 20000 0 --heap 64K --stats\nrun Primes.gaps 20000 0 --stats\n\
        run Primes.gaps 0 0 --stats\nrun Primes.gaps 20000 0 --stats --interpret\n";
    let boot = Boot { image: Some(example("primes.img")), icount: true, ..Boot::new(&*MONITOR) };
    let output = boot.capture(input).unwrap();
    let figures = figures(&output);
    assert!(figures.chunks(4).all(|call| call[0].0 == "instructions"), "{output:?}");
    let numbers: Vec<_> = figures.iter().map(|it| it.1).collect();
    let &[first, collected, empty, interpreted] = numbers.as_chunks::<4>().0 else {
        panic!("{output:?}")
    };
    assert_eq!(first[2..], [0, 0]);
    assert_eq!(collected[1..3], [first[1], 1]);
    assert!(collected[3] > 0 && collected[0] > first[0], "{output:?}");
    assert_eq!(empty[1..], [16, 0, 0]);
    // Each number takes some instructions. Loading and printing would take thousands.
    assert!(first[0] > 20_000 && empty[0] < 1_000, "{output:?}");
    assert!(interpreted[0] > 3 * first[0], "the bundled image has no machine code: {output:?}");
}
