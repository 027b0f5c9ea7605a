//! Printing a value: a line for each of its entries or fields, and what they hold on that line.

use core::fmt::{self, Display, Write};
use core::ops::Range;

use super::collection::Collection;
use super::content::Content;
use super::cursor::{Stop, Walked};
use super::reader::Reader;
use crate::memory::Address;
use crate::monitor::excerpt::{Excerpt, write_omission};
use crate::monitor::quoting::Quoted;
use crate::monitor::report::{Datum, Report};
use crate::oops::{Backing, Error, JavaString, Klass, Mirrored, Object, Value, write_escaped};

/// An object inside this many others is shown by its class and address.
const MAX_DEPTH: usize = 5;
/// How many entries of an inner collection are shown, unless all are asked for.
const INNER_ENTRIES: u32 = 100;
/// The same of all inner collections together, since many may share the same large one.
const ALL_INNER_ENTRIES: u32 = 50_000;

pub struct Printer<'p, 'o, 'v, M> {
    reader: &'p Reader<'v, M>,
    report: &'p mut Report<'o>,
    excerpt: Excerpt,
    /// The objects that the current one is inside.
    outer: heapless::Vec<Address, MAX_DEPTH>,
    inner_entries_left: u32,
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

    /// Prints the static fields of a class.
    pub fn statics(&mut self, klass: Klass<'v, M>) -> Walked {
        let mirror = klass.mirror()?;
        self.report.say(format_args!("class {}\n", klass.name()?))?;
        self.open(mirror)?;
        self.fields(mirror, klass, true)?;
        Ok(self.report.close()?)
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

    fn end_value(&mut self) -> fmt::Result {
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
    fn open(&mut self, object: Object<'v, M>) -> Walked {
        if self.report.is_json() {
            let (class, at) = (object.klass().name()?, object.address());
            self.report.open_object()?;
            self.report
                .members(&[("class", Datum::Text(&class)), ("address", Datum::Text(&at))])?;
        }
        Ok(())
    }

    /// The same, with the class and address in text too.
    fn introduce(&mut self, object: Object<'v, M>) -> Walked {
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
    fn inside(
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
    fn shown(&self, length: u32, inner_limit: u32) -> Range<u32> {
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

    fn collection(&mut self, object: Object<'v, M>, entries: &Collection<'_, 'v, M>) -> Walked {
        let (is_outermost, size) = (self.outer.is_empty(), entries.size);
        let shown = self.shown(size, INNER_ENTRIES.min(self.inner_entries_left));
        let (noun, [opener, closer]) =
            if entries.is_map { ("entries", ['{', '}']) } else { ("elements", ['[', ']']) };
        if is_outermost {
            self.introduce(object)?;
            self.report.say(format_args!(", size {size}\n"))?;
        } else {
            self.inner_entries_left = self.inner_entries_left.saturating_sub(shown.len() as u32);
            self.open(object)?;
            self.report.say(format_args!("{opener}"))?;
        }
        self.report
            .members(&[("size", Datum::Bare(&size)), ("from", Datum::Bare(&shown.start))])?;
        self.report.open_list(noun)?;
        let damage = self.inside(object, &mut |printer| {
            entries.walk(shown.clone(), &mut |index, key, value| {
                Ok(printer.entry(is_outermost, index, key, value)?)
            })
        })?;
        self.report.close()?;
        if let Some(error) = damage {
            self.report.members(&[("error", Datum::Text(&error))])?;
        }
        self.report.close()?;
        let Some(out) = self.report.text() else { return Ok(()) };
        let (comma, left_out) = (if shown.is_empty() { "" } else { ", " }, size - shown.end);
        Ok(match damage {
            Some(_) if is_outermost => Ok(()),
            None if is_outermost => write_omission(shown, size, noun, out),
            Some(_) => write!(out, " (unreadable){closer}"),
            None if left_out > 0 => write!(out, "{comma}... {left_out} more{closer}"),
            None => out.write_char(closer),
        }?)
    }

    fn entry(
        &mut self,
        is_line: bool,
        index: u32,
        key: Value,
        value: Option<Value>,
    ) -> fmt::Result {
        match value {
            None if is_line => self.report.say(format_args!("[{index}] = "))?,
            _ if !is_line && index > 0 => self.report.say(format_args!(", "))?,
            _ => {}
        }
        if let Some(value) = value {
            self.report.open_object()?;
            self.report.key(&"key")?;
            self.value(key)?;
            self.report.key(&"value")?.say(if is_line {
                format_args!(" = ")
            } else {
                format_args!("=")
            })?;
            self.value(value)?;
            self.report.close()?;
        } else {
            self.value(key)?;
        }
        if is_line { self.report.say(format_args!("\n")) } else { Ok(()) }
    }

    fn plain(&mut self, object: Object<'v, M>) -> Walked {
        self.introduce(object)?;
        if self.outer.is_empty() {
            self.end_value()?;
            self.fields(object, object.klass(), false)?;
        }
        Ok(self.report.close()?)
    }

    /// The instance fields of `klass` and its superclasses, or its own static ones.
    fn fields(&mut self, object: Object<'v, M>, klass: Klass<'v, M>, statics: bool) -> fmt::Result {
        self.report.key(&"fields")?.open_object()?;
        self.inside(object, &mut |printer| {
            klass.supers().try_for_each(|it| it.map(drop))?;
            for holder in klass.supers().take(if statics { 1 } else { usize::MAX }) {
                for field in holder?.fields()? {
                    let field = field?;
                    if field.is_static() != statics || field.is_injected() {
                        continue;
                    }
                    let (name, value) = (field.name()?.text()?, object.value_of(&field)?);
                    let owner = field.is_hidden_in(klass)?.then(|| holder?.name()).transpose()?;
                    let name = fmt::from_fn(|f| {
                        owner.iter().try_for_each(|owner| write!(f, "{owner}."))?;
                        name.fmt(f)
                    });
                    printer.report.key(&name)?.say(format_args!("{name} = "))?;
                    printer.value(value)?;
                    printer.report.say(format_args!("\n"))?;
                }
            }
            Ok(())
        })?;
        self.report.close()
    }
}
