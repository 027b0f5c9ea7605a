//! Firmware for bare-metal SPARC {cpu}, which runs the Java in the folder `java`.
#![no_std]
#![no_main]

use hotcore::exec::{Console, Embedded, Error, Limits};
use hotcore::{println, rt};

/// build.rs compiles it, and the firmware links it.
static JAVA: Embedded = hotcore::include_java!();

#[cfg(not(test))]
hotcore::entry!(main);

/// Returns the exit status.
fn main() -> u8 {
    let Err(error) = greet(who(rt::args())) else {
        return 0;
    };
    println!("error: {error}");
    rt::FAILURE
}

fn greet(name: &str) -> Result<(), Error> {
    let limits = Limits {
        heap_bytes: 1 << 20,
        ..Limits::default()
    };
    let mut machine = JAVA.load(limits, &[], &mut rt::take_free_memory())?;
    let console = &mut Console {
        out: &mut rt::stdout(),
        err: &mut rt::stderr(),
    };
    let name = machine.new_string(name)?;
    let result = machine.call(machine.find_entry("App.greet")?, &[name.into()], console);
    if let Err(Error::Thrown(exception)) = result {
        machine.print_uncaught(exception, console)?;
    }
    result.map(drop)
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
