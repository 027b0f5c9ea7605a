//! The console, the timer and interrupts. `benches/runtime.rs` has the traps.

use crate::rows::{Result, rows};
use core::time::Duration;
use hotcore::rt::{self, interrupts, timer};
use hotcore::{eprint, eprintln};

pub fn calls() -> Result {
    let (number, delay, stdin) = (1_234_567, Duration::from_secs(1), rt::stdin());
    rows! { "";
        "eprint!, 1 letter" => eprint!(".");
        "eprint!, 40 letters" => eprint!("A line that has forty letters in all, so");
        "eprintln!, a number of 7 digits" => eprintln!("{number}");
        "Stdin::buffered" => stdin.buffered();
        "rt::args, the first" => rt::args().next();
        "timer::now" => timer::now();
        "timer::once" => timer::once(delay, || ());
        "timer::cancel" => timer::cancel();
        "interrupts::free" => interrupts::free(|| ());
        "interrupts::request and withdraw" => (interrupts::request(3), interrupts::withdraw(3));
    }
    Ok(())
}
