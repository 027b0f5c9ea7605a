//! Hello world in compiled Java, for `cargo xtask bench embedded` to put in a crate from `hotcore new`.
#![no_std]
#![no_main]

use hotcore::exec::{Console, Embedded, Limits, Value};
use hotcore::rt;

static JAVA: Embedded = hotcore::include_java!();

hotcore::entry!(|| if hello().is_some() { 0 } else { rt::FAILURE });

fn hello() -> Option<Value> {
    let limits = Limits { heap_bytes: 1 << 20, ..Limits::default() };
    let mut machine = JAVA.load(limits, &[], &mut rt::take_free_memory()).ok()?;
    let console = &mut Console { out: &mut rt::stdout(), err: &mut rt::stderr() };
    machine.call(machine.entry("App.hello")?, &[], console).ok()
}
