//! Two threads that a timer preempts, each with floats of its own: `cargo sparc64 run --example threads`.
//!
//! With the argument `panic` or `overflow`, a thread fails on its own stack.
#![no_std]
#![no_main]

use core::hint::{black_box, spin_loop};
use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use core::time::Duration;
use hotcore::println;
use hotcore::rt::context::{Context, Stack};
use hotcore::rt::{self, interrupts, timer};

const SWITCHES: u32 = 1000;
const TIME_SLICE: Duration = Duration::from_millis(3);

static THREADS: [Context; 2] = [const { Context::new() }; _];
static SWITCHED: AtomicU32 = AtomicU32::new(0);
static SECOND_IS_DONE: AtomicBool = AtomicBool::new(false);

hotcore::entry!(main);

/// `main` itself is the first thread.
fn main() -> u8 {
    let stack = Stack::new(&mut rt::take_free_memory(), 64 << 10).expect("room for a stack");
    // SAFETY: the stack is new, and this is not inside a critical section.
    unsafe {
        THREADS[1].prepare(&stack, second_thread, 0);
        timer::periodic(TIME_SLICE, preempt);
        interrupts::enable();
    }
    let (steps, pi) = iterate(0.0, leibniz);
    while !SECOND_IS_DONE.load(SeqCst) {
        spin_loop();
    }
    timer::cancel();
    println!("pi after {steps} steps: {pi}");
    println!("switches: {}", SWITCHED.load(SeqCst));
    0
}

fn second_thread(_: usize) -> ! {
    // SAFETY: a new context is in no critical section.
    unsafe { interrupts::enable() };
    match rt::command_line() {
        "panic" => panic!("in the second thread"),
        "overflow" => recurse(),
        _ => {}
    }
    let (steps, chaos) = iterate(0.5, logistic);
    interrupts::free(|| println!("chaos after {steps} steps: {chaos}"));
    SECOND_IS_DONE.store(true, SeqCst);
    loop {
        spin_loop();
    }
}

/// The timer calls this on the stack of the thread that it has stopped.
fn preempt() {
    let running = SWITCHED.fetch_add(1, SeqCst) as usize % 2;
    // SAFETY: interrupts were on, so that thread was in no critical section.
    unsafe { THREADS[running].switch_to(&THREADS[1 - running]) };
}

/// Keeps `value` in a float register through all the switches.
fn iterate(mut value: f64, step: impl Fn(f64, u32) -> f64) -> (u32, f64) {
    let mut steps = 0;
    while SWITCHED.load(SeqCst) < SWITCHES {
        value = step(value, steps);
        steps += 1;
    }
    (steps, value)
}

/// 4 - 4/3 + 4/5 - ...
fn leibniz(sum: f64, step: u32) -> f64 {
    sum + if step.is_multiple_of(2) { 4.0 } else { -4.0 } / f64::from(2 * step + 1)
}

/// The logistic map, in which one wrong bit soon changes all.
fn logistic(x: f64, _: u32) -> f64 {
    3.9 * x * (1.0 - x)
}

#[expect(unconditional_recursion, reason = "it shows the stack's guard")]
fn recurse() {
    recurse();
    black_box(());
}
