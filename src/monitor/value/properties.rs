//! The system properties, for `info`.

use super::cursor::{Stop, Walked};
use super::reader::Reader;
use crate::monitor::report::{Datum, Report};
use crate::oops::{Backing, Error, Value, Vm};

/// Writes each property whose key and value are strings, as `Properties.stringPropertyNames` has
/// them. Returns what kept it from reading them all.
pub fn write_properties<M: Backing>(
    vm: &Vm<'_, M>,
    report: &mut Report<'_>,
) -> Result<Option<Error>, core::fmt::Error> {
    report.key(&"properties")?.open_object()?;
    let walked = write_each(&Reader::new(vm), report);
    report.close()?;
    match walked {
        Err(Stop::Damage(error)) => Ok(Some(error)),
        Err(_) => Err(core::fmt::Error),
        Ok(()) => Ok(None),
    }
}

fn write_each<M: Backing>(reader: &Reader<'_, M>, report: &mut Report<'_>) -> Walked {
    let system = reader.vm.find_klass("java/lang/System")?.ok_or(Error::NoField("props"))?;
    let field = system.declared_field("props")?.ok_or(Error::NoField("props"))?;
    let object = |value| match value {
        Value::Object(at) => reader.vm.object(at),
        _ => Err(Error::BadField("props")),
    };
    let entries = reader.collection(object(field.static_value()?)?)?;
    let entries = entries.ok_or(Error::BadField("props"))?;
    entries.walk(0..entries.size, &mut |_, key, value| {
        let value = object(value.ok_or(Error::BadField("props"))?)?.as_string()?;
        if let Some((key, value)) = object(key)?.as_string()?.zip(value) {
            report.key(&key)?.say(format_args!("property: {key}="))?;
            report.datum(Datum::Text(&value))?;
            report.say(format_args!("\n"))?;
        }
        Ok(())
    })
}
