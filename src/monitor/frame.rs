//! `frame`.

use core::fmt::{self, Display};

use super::report::{Datum, Discard, Report};
use super::{Error, Format, Monitor};
use crate::frame::{SlotValue, TruffleFrame, TruffleSlot};
use crate::heap::Skipped;
use crate::memory::Address;
use crate::oops::{Backing, Value, Vm, write_escaped};

type Outcome = Result<(), Error<'static>>;

impl<M: Backing> Monitor<'_, M> {
    pub(super) fn frame(
        &mut self,
        at: Address,
        report: &mut Report<'_>,
    ) -> Result<Skipped, Error<'static>> {
        let skipped = self.check_object_start(at)?;
        let frame = TruffleFrame::of(&self.vm.object(at)?)?;
        let write_slots = |report: &mut Report<'_>| {
            report.open_list("slots")?;
            frame.slots().try_for_each(|slot| write_slot(&self.vm, &slot?, report))
        };
        // The first pass prints nothing, so that a damaged frame gives only an error.
        write_slots(&mut Report::begin(Format::Text, &mut Discard, &mut Discard)?)?;
        write_slots(report).map(|()| skipped)
    }
}

fn write_slot<M: Backing>(vm: &Vm<'_, M>, slot: &TruffleSlot, report: &mut Report<'_>) -> Outcome {
    let tag = slot.value.kind();
    report.open_object()?;
    report.members(&[
        ("index", Datum::Bare(&slot.index)),
        ("kind", Datum::Text(&slot.kind)),
        ("tag", Datum::Text(&tag)),
    ])?;
    report.say(format_args!("{}  ", slot.index))?;
    write_reference(vm, slot.identifier, report.key(&"name")?)?;
    report.key(&"value")?.say(format_args!("  {}  ", slot.kind))?;
    match slot.value {
        SlotValue::Object(at) => write_reference(vm, at, report)?,
        value if report.is_json() => report.datum(java_value(value))?,
        value => report.say(format_args!("{value}"))?,
    }
    if tag != slot.kind {
        report.say(format_args!("  (tagged {tag})"))?;
    }
    report.close()?;
    Ok(report.say(format_args!("\n"))?)
}

const fn java_value(value: SlotValue) -> Datum<'static> {
    Datum::Java(match value {
        SlotValue::Illegal => Value::Object(Address::NULL),
        SlotValue::Object(at) => Value::Object(at),
        SlotValue::Long(it) => Value::Long(it),
        SlotValue::Int(it) => Value::Int(it),
        SlotValue::Double(it) => Value::Double(it),
        SlotValue::Float(it) => Value::Float(it),
        SlotValue::Boolean(it) => Value::Boolean(it),
        SlotValue::Byte(it) => Value::Byte(it),
    })
}

/// Writes null, a string or a box as Java prints it, and any other object's address and class.
fn write_reference<M: Backing>(vm: &Vm<'_, M>, at: Address, report: &mut Report<'_>) -> Outcome {
    let Some(object) = vm.object_or_null(at)? else {
        return Ok(report.datum(Datum::Absent("null"))?);
    };
    let mut text = |text: &dyn Display| report.datum(Datum::Text(text));
    Ok(match (object.as_string()?, object.unboxed()?) {
        (Some(string), _) => text(&string),
        (_, Some(Value::Char(unit))) => {
            text(&fmt::from_fn(|f| write_escaped(f, [unit].into_iter())))
        }
        (_, Some(value)) => report.datum(Datum::Java(value)),
        (None, None) => {
            let class = object.klass().name()?;
            let members = [("class", Datum::Text(&class)), ("address", Datum::Text(&at))];
            report.row(format_args!("{at} {class}"), &members)
        }
    }?)
}
