//! Counts the instructions in a call that spills and fills a register window, and in an interrupt.
#![no_std]
#![no_main]

use core::hint::black_box;
use core::time::Duration;
use hotcore::rt::trap::{self, Action, Kind};
use hotcore::rt::{interrupts, timer};
use hotcore::{println, rt};

unsafe extern "C" {
    safe fn c_descend(depth: usize) -> usize;
}

extern "C" fn descend(depth: usize) -> usize {
    if depth == 0 { 0 } else { black_box(descend as extern "C" fn(usize) -> usize)(depth - 1) + 1 }
}

/// What one more level costs at this depth.
fn level(function: extern "C" fn(usize) -> usize, depth: usize) -> u64 {
    let cost = |depth| {
        // The first descent leaves the callers' windows spilled, and the others free.
        assert_eq!(black_box(function)(depth + 16), depth + 16);
        rt::count_instructions(|| black_box(function)(depth)).1
    };
    cost(depth + 1) - cost(depth)
}

/// What an interrupt costs that is pending when interrupts come on.
fn interrupt(make_pending: fn()) -> u64 {
    let cost = |prepare: fn()| {
        // Leaves the windows free, so that the count holds no spill.
        black_box(descend(16));
        prepare();
        // SAFETY: this is in no critical section.
        let (_, cost) = rt::count_instructions(|| unsafe { interrupts::enable() });
        interrupts::disable();
        cost
    };
    // The first run fills the TLB.
    cost(make_pending);
    cost(make_pending) - cost(|| ())
}

fn request_level_1() {
    trap::set_handler(Kind::interrupt(1), |_| {
        interrupts::withdraw(1);
        Action::RETRY
    });
    interrupts::request(1);
}

fn request_level_1_with_floats() {
    trap::set_handler(Kind::interrupt(1), |_| {
        black_box(black_box(1.5_f32) + 1.0);
        interrupts::withdraw(1);
        Action::RETRY
    });
    interrupts::request(1);
}

hotcore::entry!(main);

fn main() -> u8 {
    println!("rust_level {}", level(descend, 100));
    println!("c_level {}", level(c_descend, 100));
    println!("spill_and_fill {}", level(descend, 100) - level(descend, 1));
    println!("interrupt {}", interrupt(request_level_1));
    println!("float_interrupt {}", interrupt(request_level_1_with_floats));
    println!("timer {}", interrupt(|| timer::once(Duration::ZERO, || ())));
    0
}
