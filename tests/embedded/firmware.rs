//! Calls App.java in a crate from `hotcore new`, for `cargo xtask outside`.
#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use hotcore::exec::{Call, Console, Embedded, Error, Limits, Native, Value};
use hotcore::{println, rt};

static JAVA: Embedded = hotcore::include_java!();
const NATIVES: &[Native] = &[hotcore::native!("App.sensor", "(I)I", sensor)];

fn sensor(_: &mut Call<'_, '_, '_>, channel: i32) -> Result<i32, Error> {
    Ok(channel * 41)
}

hotcore::entry!(|| run().inspect_err(|error| println!("{error}")).map_or(rt::FAILURE, |()| 0));

fn run() -> Result<(), Error> {
    let limits = Limits { heap_bytes: 64 << 10, ..Limits::default() };
    let (free, needed) = (rt::take_free_memory(), JAVA.bytes_needed(&limits));
    assert!(matches!(
        JAVA.load(limits, &[], &mut &mut free[..needed - 1]),
        Err(Error::TooSmall(_))
    ));
    let unbound = JAVA.load(limits, &[], &mut &mut free[..needed])?.require_natives();
    assert!(matches!(unbound, Err(Error::Unbound(name)) if name.as_str() == "App.sensor"));

    // Neither zeros nor alignment are needed.
    let mut memory = &mut free[1..needed + 9];
    memory.fill(0xa5);
    let mut machine = JAVA.load(limits, NATIVES, &mut memory)?;
    assert_eq!(memory.len(), 1);
    machine.require_natives()?;
    let console = &mut Console { out: &mut rt::stdout(), err: &mut rt::stdout() };
    machine.call(machine.find_entry("App.main")?, &[Value::Object(None)], console)?;
    assert!(machine.statistics().collections > 10);

    let read = machine.find_entry("App.read")?;
    let reading = machine.call(read, &[Value::Int(2)], console)?;
    let Value::Object(Some(object)) = reading else { panic!("it read {reading:?}") };
    let level = machine.field(machine.class("App$Reading")?, "level")?;
    assert_eq!(machine.get_field(object, level)?, Value::Int(41));
    assert!(matches!(machine.class("hotcore.Method"), Err(Error::NoClass(_))));
    machine.print(read, reading, console)?;
    match machine.call(read, &[Value::Int(0)], console) {
        Err(Error::Thrown(exception)) => machine.print_uncaught(exception, console),
        other => panic!("it read {other:?}"),
    }
}
