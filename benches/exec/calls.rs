//! What a call costs between Rust and Java, on an image of `xtask/src/bench/Calls.java`.

use core::hint::black_box;

use hotcore::exec::{Call, Console, Error, Machine, Native, Value};
use hotcore::rt;

use crate::entry::call_entry;

pub const NATIVES: &[Native] = &[hotcore::native!("Calls.same", "(I)I", same)];

fn same(_: &mut Call<'_, '_, '_>, value: i32) -> Result<i32, Error> {
    Ok(value)
}

/// Prints what one of each call costs, as the mean of enough for the heap to be collected.
pub fn print(machine: &mut Machine<'_>) {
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

    let mut count = |name| call_entry(machine, name, TIMES, |call| rt::count_instructions(call));
    let (sum, no_call) = count("Calls.noCall");
    assert_eq!(count("Calls.natives").0, sum);
    for name in ["Calls.natives", "Calls.hashes", "Calls.copies", "Among2.run", "Among64.run"] {
        print(name, count(name).1.saturating_sub(no_call));
    }
}
