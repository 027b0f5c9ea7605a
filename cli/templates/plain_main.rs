//! Firmware for bare-metal SPARC {cpu}.
#![no_std]
#![no_main]

use hotcore::{println, rt};

#[cfg(not(test))]
hotcore::entry!(main);

/// Returns the exit status.
fn main() -> u8 {
    println!("Hello from SPARC {cpu}, {}!", who(rt::args()));
    0
}

fn who<'a>(mut args: impl Iterator<Item = &'a str>) -> &'a str {
    args.next().unwrap_or("world")
}

#[cfg(test)]
hotcore::tests! {
    fn the_world_is_greeted_by_default() {
        assert_eq!(who([].into_iter()), "world");
    }
}
