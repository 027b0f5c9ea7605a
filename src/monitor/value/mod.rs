//! `value`.

mod collection;
mod content;
mod cursor;
mod decimal;
mod known;
mod lookup;
mod nodes;
mod print_entries;
mod print_fields;
mod printer;
mod properties;
mod reader;
mod slots;

use super::report::{Datum, Report};
use super::{Error, Excerpt, Monitor, ValuePath};
use crate::heap::Skipped;
use crate::oops::{Backing, Value};
use content::Content;
use cursor::Stop;
use lookup::{Found, Lookup};
use printer::Printer;
pub(super) use properties::write_properties;
use reader::Reader;

impl<M: Backing> Monitor<'_, M> {
    // Its tables would else be in the stack frame of every command.
    #[inline(never)]
    pub(super) fn value<'c>(
        &mut self,
        path: ValuePath<'c>,
        excerpt: Excerpt,
        report: &mut Report<'_>,
    ) -> Result<Skipped, Error<'c>> {
        let skipped = path.address().map(|at| self.check_object_start(at)).transpose()?;
        if let Some(at) = path.address()
            && self.warns_if_withheld(at, report)?
        {
            return Ok(Skipped::default());
        }
        let reader = &Reader::new(&self.vm);
        let mut lookup = Lookup { reader, heap: self.heap, report, unfinished: None };
        let (found, unfinished) = (lookup.follow(path)?, lookup.unfinished);
        if let Found::Value(value) = found {
            describe(reader, value, excerpt, report)?;
        }
        let mut printer = Printer::new(reader, report.key(&"value")?, excerpt);
        match found {
            Found::Value(value) => printer.value(value)?,
            Found::Class(klass) => printer.statics(klass).map_err(|stop| match stop {
                Stop::Damage(error) => error.into(),
                _ => Error::Output,
            })?,
        }
        if let Some(error) = printer.damage {
            report.warn(&format_args!("part of the value is damaged or was changing: {error}"))?;
        }
        if let Some(klass) = unfinished {
            let class = klass.name()?;
            report
                .warn(&format_args!("{class} is not fully initialised, so fields may be unset"))?;
        }
        Ok(skipped.unwrap_or_default())
    }
}

/// Gives a value's type in JSON, and refuses an excerpt that starts beyond its end.
fn describe<M: Backing>(
    reader: &Reader<'_, M>,
    value: Value,
    excerpt: Excerpt,
    report: &mut Report<'_>,
) -> Result<(), Error<'static>> {
    let Value::Object(at) = value else {
        return Ok(report.members(&[("type", Datum::Text(&value.basic_type().name()))])?);
    };
    let Some(object) = reader.vm.object_or_null(at)? else {
        return Ok(report.members(&[("type", Datum::Absent(""))])?);
    };
    match (excerpt.from > 0).then(|| reader.content(object)).transpose()? {
        Some(Content::Text(text)) => _ = excerpt.within(text.len())?,
        Some(Content::Collection(entries)) => _ = excerpt.within(entries.size)?,
        _ => {}
    }
    Ok(report.members(&[("type", Datum::Text(&object.klass().name()?))])?)
}
