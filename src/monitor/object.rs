//! `object`.

use core::fmt::Write;

use super::excerpt::write_omission;
use super::{Answer, Error, Excerpt, Monitor};
use crate::heap::{Entry, Heap};
use crate::memory::{Address, MemoryError};
use crate::node::NodeClass;
use crate::oops::{self, Array, Backing, JavaString, Klass, Mirrored, Object, Value, Vm};

type Outcome = Result<(), Error<'static>>;

const WITHHELD: &str = "no object or thread refers to it, so it may be a filler";

impl<M: Backing> Monitor<'_, M> {
    pub(super) fn object(
        &mut self,
        at: Address,
        excerpt: Excerpt,
        out: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<Answer, Error<'static>> {
        let skipped = self.check_object_start(at)?;
        let object = self.vm.object(at)?;
        if let Heap::Captured(_, inventory) = self.heap
            && inventory.entries().any(|entry| entry == Entry::Withheld(at))
        {
            header(&object, out)?;
            writeln!(
                notes,
                "warning: the snapshot leaves out the elements of this array: {WITHHELD}"
            )?;
            return Ok(Answer::Partial);
        }
        Self::write_object(object, excerpt, out)?;
        self.conclude(skipped, notes)
    }

    fn write_object(object: Object<'_, M>, excerpt: Excerpt, out: &mut dyn Write) -> Outcome {
        // A cycle is refused before anything is printed.
        object.klass().supers().try_for_each(|klass| klass.map(drop))?;
        header(&object, out)?;
        if let Some(array) = object.as_array()? {
            return elements(&array, excerpt, out);
        }
        if let Some(string) = object.unread_string()? {
            text(&string, excerpt, out)?;
        }
        match NodeClass::of(&object) {
            Ok(class) => {
                writeln!(out, "node class: {} {}", class.object().address(), class.short_name()?)?;
            }
            Err(oops::Error::Expected(..)) => {}
            Err(error) => return Err(error.into()),
        }
        let mirrored = object.mirrored()?;
        match mirrored {
            Some(Mirrored::Klass(klass)) => writeln!(out, "mirror of: {}", klass.name()?)?,
            Some(Mirrored::Primitive(primitive)) => {
                writeln!(out, "mirror of: {}", primitive.name())?
            }
            Some(Mirrored::Void) => writeln!(out, "mirror of: void")?,
            None => {}
        }
        for klass in object.klass().supers() {
            fields(&object, &klass?, false, out)?;
        }
        match mirrored {
            Some(Mirrored::Klass(klass)) => fields(&object, &klass, true, out),
            _ => Ok(()),
        }
    }
}

fn header<M: Backing>(object: &Object<'_, M>, out: &mut dyn Write) -> Outcome {
    let (name, size, mark) = (object.klass().name()?, object.size()?, object.mark()?);
    writeln!(out, "class: {name}\nsize: {size}\nlock: {}", mark.lock)?;
    Ok(match (mark.age, mark.hash) {
        (Some(age), Some(hash)) => writeln!(out, "age: {age}\nhash: {hash}"),
        (Some(age), None) => writeln!(out, "age: {age}\nhash: none"),
        (None, _) => writeln!(out, "age: unknown\nhash: unknown"),
    }?)
}

/// The fields that `holder` declares in `object`: static ones if `object` is its mirror.
fn fields<M: Backing>(
    object: &Object<'_, M>,
    holder: &Klass<'_, M>,
    statics: bool,
    out: &mut dyn Write,
) -> Outcome {
    let (vm, mut heading) = (object.vm(), Some(if statics { "static fields" } else { "fields" }));
    for field in holder.fields()? {
        let field = field?;
        if field.is_static() == statics {
            if let Some(heading) = heading.take() {
                writeln!(out, "{heading} of {}:", holder.name()?)?;
            }
            let value = vm.value(object.address() + field.offset(), field.basic_type()?)?;
            write!(out, "{:6}  {}  ", field.offset(), field.name()?.text()?)?;
            write_value(vm, value, out)?;
        }
    }
    Ok(())
}

fn text<M: Backing>(string: &JavaString<'_, M>, excerpt: Excerpt, out: &mut dyn Write) -> Outcome {
    let (shown, text) = string.read_part(excerpt.within(string.len())?)?;
    writeln!(out, "text: {text}")?;
    Ok(write_omission(shown, string.len(), "characters", out)?)
}

fn elements<M: Backing>(array: &Array<'_, M>, excerpt: Excerpt, out: &mut dyn Write) -> Outcome {
    writeln!(out, "length: {}", array.len())?;
    writeln!(out, "first element: {}\nelement size: {}", array.offset_of(0), array.element_size())?;
    // A damaged length would print the rest of the heap. A cut-off core prints what it has.
    if let Some(Err(beyond @ oops::Error::Memory(MemoryError::Unmapped(_)))) =
        array.len().checked_sub(1).map(|last| array.get(last))
    {
        return Err(beyond.into());
    }
    let shown = excerpt.within(array.len())?;
    for index in shown.clone() {
        let value = array.get(index)?;
        write!(out, "{:6}  [{index}]  ", array.offset_of(index))?;
        write_value(array.object().vm(), value, out)?;
    }
    Ok(write_omission(shown, array.len(), "elements", out)?)
}

/// Ends a line with a value, and the class of what it refers to.
fn write_value<M: Backing>(vm: &Vm<'_, M>, value: Value, out: &mut dyn Write) -> Outcome {
    Ok(match value {
        // A dead object may refer to one that is gone.
        Value::Object(at) if !at.is_null() => {
            match vm.object(at).and_then(|it| it.klass().name()) {
                Ok(name) => writeln!(out, "{at}  {name}"),
                Err(_) => writeln!(out, "{at}  (no object)"),
            }
        }
        _ => writeln!(out, "{value}"),
    }?)
}
