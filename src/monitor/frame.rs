//! `frame`.

use core::fmt::{self, Write};

use super::{Error, Monitor};
use crate::frame::{SlotValue, TruffleFrame, TruffleSlot};
use crate::heap::Skipped;
use crate::memory::Address;
use crate::oops::{Backing, Value, Vm, write_escaped};

type Outcome = Result<(), Error<'static>>;

impl<M: Backing> Monitor<'_, M> {
    pub(super) fn frame(
        &mut self,
        at: Address,
        out: &mut dyn Write,
    ) -> Result<Skipped, Error<'static>> {
        let skipped = self.check_object_start(at)?;
        let frame = TruffleFrame::of(&self.vm.object(at)?)?;
        // The first pass prints nothing, so that a damaged frame gives only an error.
        for out in [&mut Discard, out] {
            frame.slots().try_for_each(|slot| write_slot(&self.vm, &slot?, out))?;
        }
        Ok(skipped)
    }
}

struct Discard;

impl Write for Discard {
    fn write_str(&mut self, _: &str) -> fmt::Result {
        Ok(())
    }
}

fn write_slot<M: Backing>(vm: &Vm<'_, M>, slot: &TruffleSlot, out: &mut dyn Write) -> Outcome {
    write!(out, "{}  ", slot.index)?;
    write_reference(vm, slot.identifier, out)?;
    write!(out, "  {}  ", slot.kind)?;
    match slot.value {
        SlotValue::Object(at) => write_reference(vm, at, out)?,
        value => write!(out, "{value}")?,
    }
    if slot.value.kind() != slot.kind {
        write!(out, "  (tagged {})", slot.value.kind())?;
    }
    Ok(writeln!(out)?)
}

/// Writes null, a string or a box as Java prints it, and any other object's address and class.
fn write_reference<M: Backing>(vm: &Vm<'_, M>, at: Address, out: &mut dyn Write) -> Outcome {
    let Some(object) = vm.object_or_null(at)? else { return Ok(out.write_str("null")?) };
    Ok(match (object.as_string()?, object.unboxed()?) {
        (Some(text), _) => write!(out, "{text}"),
        (_, Some(Value::Char(unit))) => write_escaped(out, [unit].into_iter()),
        (_, Some(value)) => write!(out, "{value}"),
        (None, None) => write!(out, "{at} {}", object.klass().name()?),
    }?)
}
