//! Measures the executor on an image that `cargo xtask bench exec` builds.
//!
//! On the target, `exec compiled|interpreted [ENTRY]...` counts instructions, beside C's. On the host,
//! `exec IMAGE CLASS SIZE` times one call, and prints nanoseconds and the result as
//! `tests/programs/harness/Timed.java` does.
#![cfg_attr(target_os = "none", no_std)]
#![no_main]

#[cfg(target_os = "none")]
mod calls;
#[cfg(target_os = "none")]
mod code_size;
mod entry;
#[cfg(target_os = "none")]
mod firmware;
#[cfg(target_os = "none")]
mod peers;

#[cfg(target_os = "none")]
hotcore::entry!(firmware::main);

#[cfg(not(target_os = "none"))]
#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    use hotcore::exec::{Image, Limits, Machine};

    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [image, class, size] = &arguments[..] else { panic!("expected IMAGE CLASS SIZE") };
    let bytes = std::fs::read(image).unwrap();
    let image = Image::parse(&bytes).unwrap();
    // As much as the JVM is given.
    let limits = Limits { heap_bytes: 32 << 20, ..Limits::default() };
    let mut words = vec![0; Machine::words_needed(&image, &limits)];
    let mut machine = Machine::load(image, limits, &[], &mut words).unwrap();
    let (result, time) =
        entry::call_entry(&mut machine, &format!("{class}.run"), size.parse().unwrap(), |call| {
            let start = std::time::Instant::now();
            (call(), start.elapsed())
        });
    println!("{} {result}", time.as_nanos());
    0
}
