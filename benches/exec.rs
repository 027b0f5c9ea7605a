//! Measures the executor on an image of the programs that `cargo xtask bench exec` builds.
//!
//! On the target it counts instructions, beside C's. On the host, `exec IMAGE CLASS SIZE` times one
//! call, and prints nanoseconds and the result as `tests/programs/harness/Timed.java` does.
#![cfg_attr(target_os = "none", no_std)]
#![no_main]

use hotcore::exec::{Console, Image, Limits, Machine, Value};
use hotcore::rt;

/// Calls an entry inside `measure`, and returns its result with the measurement.
fn run<T>(
    machine: &mut Machine<'_>,
    name: &str,
    size: i32,
    measure: impl FnOnce(&mut dyn FnMut() -> i64) -> (i64, T),
) -> (i64, T) {
    let entry = machine.entry(name).expect("the image has the program");
    let console = &mut Console { out: &mut rt::stdout(), err: &mut rt::stderr() };
    measure(&mut || match machine.call(entry, &[Value::Int(size)], console) {
        Ok(Value::Long(result)) => result,
        other => panic!("{name} gave {other:?}"),
    })
}

#[cfg(target_os = "none")]
hotcore::entry!(main);

#[cfg(target_os = "none")]
fn main() -> u8 {
    use hotcore::exec::{Call, Error, Native};

    fn same(_: &mut Call<'_, '_, '_>, value: i32) -> Result<i32, Error> {
        Ok(value)
    }
    const NATIVES: &[Native] = &[hotcore::native!("Calls.same", "(I)I", same)];

    // Small enough that binary trees collects several times.
    let limits = Limits { heap_bytes: 512 << 10, ..Limits::default() };
    let bytes = rt::image().expect("an image");
    let (image, parsing) = rt::count_instructions(|| Image::parse(bytes).unwrap());
    let (words, sizing) = rt::count_instructions(|| Machine::words_needed(&image, &limits));
    let words = rt::carve(&mut rt::take_free_memory(), words, || 0).expect("RAM");
    let (mut machine, loading) =
        rt::count_instructions(move || Machine::load(image, limits, NATIVES, words).unwrap());
    hotcore::println!("load {}", parsing + sizing + loading);
    if machine.entry("Sieve.run").is_some() {
        programs(&mut machine);
    } else if machine.entry("Calls.empty").is_some() {
        calls(&mut machine);
    }
    0
}

/// Prints what one of each call costs, as the mean of enough for the heap to be collected.
#[cfg(target_os = "none")]
fn calls(machine: &mut Machine<'_>) {
    use core::hint::black_box;

    const TIMES: i32 = 6400;
    let print = |name, total: u64| hotcore::println!("{name} {}", total as f64 / f64::from(TIMES));
    let repeat = |call: &mut dyn FnMut()| {
        let count = |call: &mut dyn FnMut()| {
            rt::count_instructions(|| (0..TIMES).for_each(|_| black_box(&mut *call)())).1
        };
        count(call) - count(&mut || ())
    };
    let [empty, last] = ["Calls.empty", "Calls.last"].map(|it| machine.find_entry(it).unwrap());
    let console = &mut Console { out: &mut rt::stdout(), err: &mut rt::stderr() };
    print("empty", repeat(&mut || assert!(machine.call(empty, &[], console).is_ok())));
    // Off a word's boundary, where a copy is slowest.
    let words = [0x0707_0707_0707_0707_u64; 65];
    // SAFETY: any word is eight valid bytes.
    let packet = &unsafe { words.align_to::<u8>() }.1[1..=512];
    let mut hand_over = || {
        let array = machine.new_array_of(black_box(packet)).unwrap();
        assert_eq!(machine.call(last, &[array.into()], console), Ok(Value::Int(7)));
        machine.release(array);
    };
    print("array", repeat(&mut hand_over));

    let mut count = |name| run(machine, name, TIMES, |call| rt::count_instructions(call));
    let (sum, no_call) = count("Calls.noCall");
    assert_eq!(count("Calls.natives").0, sum);
    for name in ["Calls.natives", "Calls.hashes", "Calls.copies", "Among2.run", "Among64.run"] {
        print(name, count(name).1 - no_call);
    }
}

#[cfg(target_os = "none")]
fn programs(machine: &mut Machine<'_>) {
    unsafe extern "C" {
        safe fn c_prepare();
        safe fn c_sieve(limit: i32) -> i64;
        safe fn c_n_body(steps: i32) -> i64;
        safe fn c_fannkuch(size: i32) -> i64;
        safe fn c_binary_trees(deepest: i32) -> i64;
        safe fn c_sha256(length: i32) -> i64;
    }
    let programs: [(_, _, extern "C" fn(i32) -> i64); 5] = [
        ("Sieve.run", 100_000, c_sieve),
        ("NBody.run", 2_000, c_n_body),
        ("Fannkuch.run", 8, c_fannkuch),
        ("BinaryTrees.run", 10, c_binary_trees),
        ("Sha256.run", 32_768, c_sha256),
    ];
    c_prepare();
    for (name, size, peer) in programs {
        let (result, ours) = run(machine, name, size, |call| rt::count_instructions(call));
        let (expected, theirs) = rt::count_instructions(|| peer(size));
        assert_eq!(result, expected, "{name}");
        hotcore::println!("{name} {ours}\n{name}-c {theirs}");
    }
}

#[cfg(not(target_os = "none"))]
#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [image, class, size] = &arguments[..] else { panic!("expected IMAGE CLASS SIZE") };
    let bytes = std::fs::read(image).unwrap();
    let image = Image::parse(&bytes).unwrap();
    // As much as the JVM is given.
    let limits = Limits { heap_bytes: 32 << 20, ..Limits::default() };
    let mut words = vec![0; Machine::words_needed(&image, &limits)];
    let mut machine = Machine::load(image, limits, &[], &mut words).unwrap();
    let (result, time) =
        run(&mut machine, &format!("{class}.run"), size.parse().unwrap(), |call| {
            let start = std::time::Instant::now();
            (call(), start.elapsed())
        });
    println!("{} {result}", time.as_nanos());
    0
}
