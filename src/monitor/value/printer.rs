//! Printing a value: a line for each of its entries or fields, and what they hold on that line.

use core::fmt::{self, Display, Write};
use core::ops::Range;

use super::content::Content;
use super::cursor::{Stop, Walked};
use super::reader::Reader;
use crate::memory::Address;
use crate::monitor::excerpt::{Excerpt, write_omission};
use crate::monitor::quoting::Quoted;
use crate::monitor::report::{Datum, Report};
use crate::oops::{Backing, Error, JavaString, Mirrored, Object, Value, write_escaped};

/// An object inside this many others is shown by its class and address.
const MAX_DEPTH: usize = 5;
/// How many entries all inner collections show together, since many may share one large one.
const ALL_INNER_ENTRIES: u32 = 50_000;

pub struct Printer<'p, 'o, 'v, M> {
    reader: &'p Reader<'v, M>,
    pub(super) report: &'p mut Report<'o>,
    excerpt: Excerpt,
    /// The objects that the current one is inside.
    pub(super) outer: heapless::Vec<Address, MAX_DEPTH>,
    pub(super) inner_entries_left: u32,
    /// The first thing that could not be read.
    pub damage: Option<Error>,
}

impl<'p, 'o, 'v, M: Backing> Printer<'p, 'o, 'v, M> {
    pub fn new(reader: &'p Reader<'v, M>, report: &'p mut Report<'o>, excerpt: Excerpt) -> Self {
        let (outer, inner_entries_left) = (heapless::Vec::new(), ALL_INNER_ENTRIES);
        Self { reader, report, excerpt, outer, inner_entries_left, damage: None }
    }

    /// Prints a value. The outermost one ends its last line.
    pub fn value(&mut self, value: Value) -> fmt::Result {
        let Value::Object(at) = value else { return self.primitive(value) };
        match self.reader.vm.object_or_null(at) {
            Ok(None) => self.primitive(value),
            Ok(Some(object)) => match self.object(object) {
                Err(Stop::Damage(error)) => self.unreadable(at, error),
                Err(_) => Err(fmt::Error),
                Ok(()) => Ok(()),
            },
            Err(error) => self.unreadable(at, error),
        }
    }

    fn primitive(&mut self, value: Value) -> fmt::Result {
        match (value, self.report.text()) {
            (Value::Char(unit), Some(out)) => write_escaped(out, [unit].into_iter()),
            _ => self.report.datum(Datum::Java(value)),
        }?;
        self.end_value()
    }

    fn unreadable(&mut self, at: Address, error: Error) -> fmt::Result {
        self.damage.get_or_insert(error);
        let members = [("address", Datum::Text(&at)), ("error", Datum::Text(&error))];
        self.report.row(format_args!("(unreadable at {at})"), &members)?;
        self.end_value()
    }

    pub(super) fn end_value(&mut self) -> fmt::Result {
        if self.outer.is_empty() { self.report.say(format_args!("\n")) } else { Ok(()) }
    }

    /// It fails with `Damage` only before it has printed anything.
    fn object(&mut self, object: Object<'v, M>) -> Walked {
        let reader = self.reader;
        let may_enter = !self.outer.is_full() && !self.outer.contains(&object.address());
        let content = reader.content(object)?;
        match content {
            Content::Primitive(Value::Object(_)) => Err(Error::BadField("value").into()),
            Content::Primitive(value) => Ok(self.primitive(value)?),
            Content::Text(text) => self.text(object, text),
            Content::Constant(name) => self.worded(object, "", &name),
            Content::Class(Mirrored::Klass(it)) => self.worded(object, "class ", &it.name()?),
            Content::Class(Mirrored::Primitive(it)) => self.worded(object, "", &it.name()),
            Content::Class(Mirrored::Void) => self.worded(object, "", &"void"),
            Content::BigInteger | Content::BigDecimal => {
                let number = match content {
                    Content::BigInteger => reader.big_integer(object)?,
                    _ => reader.big_decimal(object)?,
                };
                match number {
                    Some(number) => self.worded(object, "", &number),
                    None => self.plain(object),
                }
            }
            Content::Reference(held) if may_enter => self.holder(object, ["", ""], Some(held)),
            Content::Optional(None) => self.holder(object, ["Optional.empty", ""], None),
            Content::Optional(held) if may_enter => self.holder(object, ["Optional[", "]"], held),
            Content::Collection(it) if may_enter => self.collection(object, &it),
            _ => self.plain(object),
        }
    }

    /// Starts an object in JSON.
    pub(super) fn open(&mut self, object: Object<'v, M>) -> Walked {
        if self.report.is_json() {
            let (class, at) = (object.klass().name()?, object.address());
            self.report.open_object()?;
            self.report
                .members(&[("class", Datum::Text(&class)), ("address", Datum::Text(&at))])?;
        }
        Ok(())
    }

    /// The same, with the class and address in text too.
    pub(super) fn introduce(&mut self, object: Object<'v, M>) -> Walked {
        self.report.say(format_args!("{}@{}", object.klass().name()?, object.address()))?;
        self.open(object)
    }

    fn worded(&mut self, object: Object<'v, M>, prefix: &str, words: &dyn Display) -> Walked {
        self.open(object)?;
        self.report.say(format_args!("{prefix}"))?;
        self.report.key(&"text")?.datum(Datum::Text(words))?;
        self.report.close()?;
        Ok(self.end_value()?)
    }

    fn holder(&mut self, object: Object<'v, M>, around: [&str; 2], held: Option<Value>) -> Walked {
        self.open(object)?;
        self.report.key(&"value")?.say(format_args!("{}", around[0]))?;
        if let Some(held) = held {
            self.inside(object, &mut |printer| Ok(printer.value(held)?))?;
        }
        self.report.say(format_args!("{}", around[1]))?;
        self.report.close()?;
        Ok(self.end_value()?)
    }

    /// Prints what is inside `object`. Damage is noted, and ends only that.
    pub(super) fn inside(
        &mut self,
        object: Object<'v, M>,
        print: &mut dyn FnMut(&mut Self) -> Walked,
    ) -> Result<Option<Error>, fmt::Error> {
        self.outer.push(object.address()).map_err(|_| fmt::Error)?;
        let printed = print(self);
        self.outer.pop();
        match printed {
            Err(Stop::Damage(error)) => {
                self.damage.get_or_insert(error);
                Ok(Some(error))
            }
            Err(_) => Err(fmt::Error),
            Ok(()) => Ok(None),
        }
    }

    /// The indices to show of something of this length. An inner one shows its start.
    pub(super) fn shown(&self, length: u32, inner_limit: u32) -> Range<u32> {
        let Excerpt { from, count } = self.excerpt;
        match self.outer.is_empty() {
            true => from.min(length)..from.saturating_add(count).min(length),
            false if count == Excerpt::ALL.count => 0..length,
            false => 0..length.min(inner_limit),
        }
    }

    fn text(&mut self, object: Object<'v, M>, whole: JavaString<'v, M>) -> Walked {
        let length = whole.len();
        let (shown, text) = whole.read_part(self.shown(length, Excerpt::START.count))?;
        if let Some(out) = self.report.text() {
            out.write_char('"')?;
            write!(Quoted(out), "{text}")?;
            out.write_char('"')?;
            if self.outer.is_empty() {
                out.write_char('\n')?;
                write_omission(shown, length, "characters", out)?;
            } else if shown.end < length {
                write!(out, "... {} more", length - shown.end)?;
            }
            return Ok(());
        }
        if shown == (0..length) {
            return Ok(self.report.datum(Datum::Text(&text))?);
        }
        self.open(object)?;
        self.report.members(&[
            ("length", Datum::Bare(&length)),
            ("from", Datum::Bare(&shown.start)),
            ("text", Datum::Text(&text)),
        ])?;
        Ok(self.report.close()?)
    }
}
