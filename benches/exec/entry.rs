//! Calling a benchmark's method, which takes an `int` and returns a `long`.

use hotcore::exec::{Console, Machine, Value};
use hotcore::rt;

/// Calls an entry inside `measure`, and returns its result with the measurement.
pub fn call_entry<T>(
    machine: &mut Machine<'_>,
    name: &str,
    size: i32,
    measure: impl FnOnce(&mut dyn FnMut() -> i64) -> (i64, T),
) -> (i64, T) {
    let entry = machine.entry(name).expect("the image has the program");
    let console = &mut Console { out: &mut rt::stdout(), err: &mut rt::stderr() };
    measure(&mut || match machine.call(entry, &[Value::Int(size)], console) {
        Ok(Value::Long(result)) => result,
        other => panic!("{name} gave {other:?}"),
    })
}
