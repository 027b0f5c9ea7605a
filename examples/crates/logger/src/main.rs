//! A data logger on embassy. One task reads lines from the console, and another writes each to a
//! sector of an IDE disk and reads it back. The console and the disk both work by interrupt.
//!
//! From the root of the repository:
//!
//! ```sh
//! truncate --size 1M log.img
//! cargo sparc64 run --manifest-path examples/crates/logger/Cargo.toml -- --disk log.img
//! ```
#![no_std]
#![no_main]

mod ide;

use embassy_executor::Executor;
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embassy_sync::channel::Channel;
use embassy_time::{Instant, Timer};
use hotcore::rt::{self, interrupts};
use hotcore::{eprintln, println};
use ide::{Disk, Sector};
use static_cell::StaticCell;

/// Each line, filled up with zeros, and then `None`.
static RECORDS: Channel<CriticalSectionRawMutex, Option<Sector>, 2> = Channel::new();

hotcore::entry!(main);

fn main() -> u8 {
    static EXECUTOR: StaticCell<Executor> = StaticCell::new();
    let disk = Disk::primary().unwrap_or_else(|error| fail(error));
    rt::stdin().use_interrupt();
    // SAFETY: this is not inside a critical section.
    unsafe { interrupts::enable() };
    EXECUTOR.init(Executor::new()).run(|spawner| {
        spawner.spawn(listen().expect("it is spawned once"));
        spawner.spawn(store(disk).expect("it is spawned once"));
    })
}

#[embassy_executor::task]
async fn listen() {
    let (mut record, mut length) = ([0; _], 0);
    while let Some(byte) = next_byte().await {
        record[length] = byte;
        length += 1;
        if byte == b'\n' || length == size_of::<Sector>() {
            RECORDS.send(Some(record)).await;
            (record, length) = ([0; _], 0);
        }
    }
    if length > 0 {
        RECORDS.send(Some(record)).await;
    }
    RECORDS.send(None).await;
}

/// The console's interrupt gathers input while the task sleeps.
async fn next_byte() -> Option<u8> {
    while !rt::stdin().is_ready() {
        Timer::after_millis(10).await;
    }
    rt::read_byte()
}

#[embassy_executor::task]
async fn store(mut disk: Disk) {
    let mut number = 0;
    while let Some(record) = RECORDS.receive().await {
        disk.write(number, &record).await.unwrap_or_else(|error| fail(error));
        let stored = disk.read(number).await.unwrap_or_else(|error| fail(error));
        let line = stored.split(|byte| matches!(byte, 0 | b'\n')).next().unwrap_or_default();
        println!("sector {number}: {}", line.escape_ascii());
        number += 1;
    }
    println!("disk interrupts: {}", ide::interrupts());
    eprintln!("up for {} ms", Instant::now().as_millis());
    rt::exit(0)
}

fn fail(error: ide::Error) -> ! {
    eprintln!("error: {error}");
    rt::exit(rt::FAILURE)
}
