//! `object`.

use core::fmt::{self, Arguments};
use core::ops::Range;

use super::excerpt::write_omission;
use super::report::{Datum, Report};
use super::{Error, Excerpt, Monitor};
use crate::heap::{Entry, Heap};
use crate::memory::{Address, MemoryError};
use crate::node::NodeClass;
use crate::oops::{self, Array, Backing, JavaString, Klass, Mirrored, Object, Value, Vm};

type Outcome = Result<(), Error<'static>>;

const WITHHELD: &str = "the snapshot leaves out the elements of this array: \
    no object or thread refers to it, so it may be a filler";

impl<M: Backing> Monitor<'_, M> {
    pub(super) fn object(
        &mut self,
        at: Address,
        excerpt: Excerpt,
        out: &mut Report<'_>,
    ) -> Outcome {
        let skipped = self.check_object_start(at)?;
        let object = self.vm.object(at)?;
        // A cycle is refused before anything is printed.
        object.klass().supers().try_for_each(|klass| klass.map(drop))?;
        header(&object, out)?;
        if self.warns_if_withheld(at, out)? {
            return Ok(());
        }
        body(object, excerpt, out)?;
        Ok(self.conclude(skipped, out)?)
    }

    /// Whether the object is an array whose elements a snapshot lacks. If so, it says that.
    pub(super) fn warns_if_withheld(
        &self,
        at: Address,
        report: &mut Report<'_>,
    ) -> Result<bool, fmt::Error> {
        match self.heap {
            Heap::Captured(_, held) if held.entries().any(|it| it == Entry::Withheld(at)) => {
                report.warn(&WITHHELD).map(|()| true)
            }
            _ => Ok(false),
        }
    }
}

fn header<M: Backing>(object: &Object<'_, M>, out: &mut Report<'_>) -> Outcome {
    let (name, size, mark) = (object.klass().name()?, object.size()?, object.mark()?);
    out.members(&[("address", Datum::Text(&object.address()))])?;
    out.fact("class", Datum::Text(&name))?;
    out.fact("size", Datum::Unsigned(size))?;
    out.fact("lock", Datum::Text(&mark.lock))?;
    let unknown = Datum::Absent("unknown");
    let (age, hash) = match (&mark.age, &mark.hash) {
        (Some(age), Some(hash)) => (Datum::Bare(age), Datum::Bare(hash)),
        (Some(age), None) => (Datum::Bare(age), Datum::Absent("none")),
        (None, _) => (unknown, unknown),
    };
    out.fact("age", age)?;
    Ok(out.fact("hash", hash)?)
}

fn body<M: Backing>(object: Object<'_, M>, excerpt: Excerpt, out: &mut Report<'_>) -> Outcome {
    if let Some(array) = object.as_array()? {
        return elements(&array, excerpt, out);
    }
    if let Some(string) = object.unread_string()? {
        text(&string, excerpt, out)?;
    }
    match NodeClass::of(&object) {
        Ok(class) => {
            let (at, name) = (class.object().address(), class.short_name()?);
            let members = [("address", Datum::Text(&at)), ("name", Datum::Text(&name))];
            out.key(&"node_class")?.row(format_args!("node class: {at} {name}\n"), &members)?;
        }
        Err(oops::Error::Expected(..)) => {}
        Err(error) => return Err(error.into()),
    }
    let mirrored = object.mirrored()?;
    match mirrored {
        Some(Mirrored::Klass(klass)) => out.fact("mirror of", Datum::Text(&klass.name()?))?,
        Some(Mirrored::Primitive(it)) => out.fact("mirror of", Datum::Text(&it.name()))?,
        Some(Mirrored::Void) => out.fact("mirror of", Datum::Text(&"void"))?,
        None => {}
    }
    out.open_list("fields")?;
    for klass in object.klass().supers() {
        fields(&object, &klass?, false, out)?;
    }
    out.close()?;
    let Some(Mirrored::Klass(klass)) = mirrored else { return Ok(()) };
    out.open_list("static_fields")?;
    fields(&object, &klass, true, out)
}

/// The fields that `holder` declares in `object`: static ones if `object` is its mirror.
fn fields<M: Backing>(
    object: &Object<'_, M>,
    holder: &Klass<'_, M>,
    statics: bool,
    out: &mut Report<'_>,
) -> Outcome {
    let (vm, mut named) = (object.vm(), None);
    for field in holder.fields()? {
        let field = field?;
        if field.is_static() != statics {
            continue;
        }
        if named.is_none() {
            let (heading, class) =
                (if statics { "static fields" } else { "fields" }, holder.name()?);
            out.say(format_args!("{heading} of {}:\n", named.insert(class)))?;
        }
        let (offset, name) = (field.offset(), field.name()?.text()?);
        let value = vm.value(object.address() + offset, field.basic_type()?)?;
        let members = [
            ("holder", named.as_ref().map_or(Datum::Absent(""), |class| Datum::Text(class))),
            ("offset", Datum::Unsigned(offset)),
            ("name", Datum::Text(&name)),
            ("type", Datum::Text(&value.basic_type().name())),
        ];
        value_row(vm, value, format_args!("{offset:6}  {name}  "), &members, out)?;
    }
    Ok(())
}

fn text<M: Backing>(string: &JavaString<'_, M>, excerpt: Excerpt, out: &mut Report<'_>) -> Outcome {
    let (shown, text) = string.read_part(excerpt.within(string.len())?)?;
    out.members(&[("length", Datum::Bare(&string.len()))])?;
    out.fact("text", Datum::Text(&text))?;
    omission(shown, string.len(), "characters", out)
}

fn elements<M: Backing>(array: &Array<'_, M>, excerpt: Excerpt, out: &mut Report<'_>) -> Outcome {
    out.fact("length", Datum::Bare(&array.len()))?;
    out.fact("first element", Datum::Unsigned(array.offset_of(0)))?;
    out.fact("element size", Datum::Unsigned(array.element_size()))?;
    // A damaged length would print the rest of the heap. A cut-off core prints what it has.
    if let Some(Err(beyond @ oops::Error::Memory(MemoryError::Unmapped(_)))) =
        array.len().checked_sub(1).map(|last| array.get(last))
    {
        return Err(beyond.into());
    }
    let shown = excerpt.within(array.len())?;
    out.open_list("elements")?;
    for index in shown.clone() {
        let (vm, value, offset) = (array.object().vm(), array.get(index)?, array.offset_of(index));
        let members = [("index", Datum::Bare(&index))];
        value_row(vm, value, format_args!("{offset:6}  [{index}]  "), &members, out)?;
    }
    out.close()?;
    omission(shown, array.len(), "elements", out)
}

fn omission(shown: Range<u32>, length: u32, noun: &str, out: &mut Report<'_>) -> Outcome {
    out.members(&[("from", Datum::Bare(&shown.start)), ("shown", Datum::Bare(&shown.len()))])?;
    Ok(out.text().map_or(Ok(()), |out| write_omission(shown, length, noun, out))?)
}

/// A field or an element: where it is, its value, and the class of what it refers to.
fn value_row<M: Backing>(
    vm: &Vm<'_, M>,
    value: Value,
    place: Arguments<'_>,
    members: &[(&str, Datum<'_>)],
    out: &mut Report<'_>,
) -> Outcome {
    out.open_object()?;
    out.members(members)?;
    out.members(&[("value", Datum::Java(value))])?;
    match value {
        Value::Object(at) if !at.is_null() => {
            // A dead object may refer to one that is gone.
            let name = vm.object(at).and_then(|it| it.klass().name());
            let class = name.as_ref().map_or(Datum::Absent("(no object)"), |it| Datum::Text(it));
            out.members(&[("class", class)])?;
            out.say(format_args!("{place}{at}  {class}\n"))
        }
        _ => out.say(format_args!("{place}{value}\n")),
    }?;
    Ok(out.close()?)
}
