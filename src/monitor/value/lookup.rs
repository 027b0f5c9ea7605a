//! Following a path to its value.

use core::fmt::{self, Write};

use super::content::Content;
use super::cursor::Stop;
use super::reader::Reader;
use crate::heap::Heap;
use crate::memory::Memory;
use crate::monitor::class_name::ClassName;
use crate::monitor::error::Error;
use crate::monitor::report::Report;
use crate::monitor::value_path::{DeadEnd, Step, ValuePath};
use crate::oops::{self, Backing, Field, Klass, Mirrored, Object, Value};

/// The most names or addresses in a hint.
const MAX_HINTED: usize = 200;

/// Where a path has come to.
#[derive(Clone, Copy)]
pub enum Found<K> {
    /// A class that it has named.
    Class(K),
    Value(Value),
}

pub struct Lookup<'l, 'o, 'v, M> {
    pub reader: &'l Reader<'v, M>,
    pub heap: Heap<'l>,
    pub report: &'l mut Report<'o>,
    /// A class on the way whose initialiser has not run to its end.
    pub unfinished: Option<Klass<'v, M>>,
}

impl<'v, M: Backing> Lookup<'_, '_, 'v, M> {
    pub fn follow<'c>(&mut self, path: ValuePath<'c>) -> Result<Found<Klass<'v, M>>, Error<'c>> {
        let (mut found, mut start) = match path.address() {
            Some(at) => (Found::Value(Value::Object(at)), path.head().len()),
            None => self.class(path).map(|(klass, end)| (Found::Class(klass), end))?,
        };
        for (step, end) in path.steps(start) {
            let (before, part) = (&path.text()[..start], &path.text()[..end]);
            let object = match found {
                Found::Class(klass) => klass.mirror()?,
                Found::Value(Value::Object(at)) => {
                    self.reader.vm.object_or_null(at)?.ok_or(Error::Path(before, DeadEnd::Null))?
                }
                Found::Value(_) => return Err(Error::Path(before, DeadEnd::Primitive)),
            };
            found = Found::Value(match step {
                Step::Field(name) => {
                    self.field(object, matches!(found, Found::Class(_)), name, part)?
                }
                Step::Subscript(key) => self.subscript(object, key, [before, part])?,
            });
            start = end;
        }
        if let Found::Class(klass) = found {
            self.has_begun_initialising(klass)?;
        }
        Ok(found)
    }

    /// The class with the longest name that the path starts with, and that name's length.
    fn class<'c>(&mut self, path: ValuePath<'c>) -> Result<(Klass<'v, M>, usize), Error<'c>> {
        let names = path.text().split('[').next().unwrap_or_default();
        let (mut found, mut longest, mut damage) = (heapless::Vec::<_, 16>::new(), 0, None);
        let is_ascii = names.is_ascii();
        for klass in self.reader.vm.klasses() {
            let measured = klass.and_then(|it| Ok((it, it.symbol()?.body().len() as usize)));
            let Ok((klass, length)) = measured.map_err(|error| damage = Some(error)) else {
                continue;
            };
            // The length spares nearly every name from being decoded.
            let lengths = if is_ascii { length..=length } else { 0..=names.len() };
            let is_name = |&end: &usize| {
                let rest = names.get(end..).filter(|it| it.is_empty() || it.starts_with('.'));
                rest.is_some() && ClassName::parse(&names[..end]).names(&klass) == Ok(true)
            };
            let Some(end) = lengths.filter(|&end| end >= longest).find(is_name) else { continue };
            if self.heap.has_unloaded(klass) {
                continue;
            }
            if end > longest {
                found.clear();
                longest = end;
            }
            let _only_hinted = found.push(klass);
        }
        match *found {
            [] => Err(damage.map_or(Error::Path(names, DeadEnd::NoClass), Error::from)),
            [klass] => Ok((klass, longest)),
            _ => {
                self.report.hint(&fmt::from_fn(|f| {
                    f.write_str("in place of the class's name, give one of its Class objects:")?;
                    let mut mirrors = found.iter().filter_map(|it| it.mirror().ok());
                    mirrors.try_for_each(|it| write!(f, " {}", it.address()))
                }))?;
                Err(Error::Path(&names[..longest], DeadEnd::SeveralClasses))
            }
        }
    }

    /// A field of an object. A `Class` object has the static fields of its class first.
    fn field<'c>(
        &mut self,
        object: Object<'v, M>,
        is_named_class: bool,
        name: &str,
        part: &'c str,
    ) -> Result<Value, Error<'c>> {
        let mirrored = match object.mirrored()? {
            Some(Mirrored::Klass(klass)) => Some(klass),
            _ => None,
        };
        let own = (!is_named_class).then(|| object.klass());
        for (klass, needs_static) in [(mirrored, true), (own, false)] {
            for holder in klass.iter().flat_map(Klass::supertypes) {
                let field = holder?.declared_field(name)?;
                if let Some(field) = field.filter(|it| it.is_static() || !needs_static) {
                    return self.read(object, &field, part);
                }
            }
        }
        self.hint_fields(mirrored.unwrap_or(object.klass()), mirrored.is_some())?;
        Err(Error::Path(part, DeadEnd::NoField))
    }

    fn read<'c>(
        &mut self,
        object: Object<'v, M>,
        field: &Field<'v, M>,
        part: &'c str,
    ) -> Result<Value, Error<'c>> {
        let (value, unfinished) = (object.value_of(field)?, self.unfinished);
        if field.is_static() && !self.has_begun_initialising(field.holder())? {
            // A constant has its value from when its class is loaded.
            if value.is_default() {
                return Err(Error::Path(part, DeadEnd::Uninitialised));
            }
            self.unfinished = unfinished;
        }
        Ok(value)
    }

    /// Also notes a class that has not finished. An image does not say, and is taken to have.
    fn has_begun_initialising(&mut self, klass: Klass<'v, M>) -> Result<bool, oops::Error> {
        let Some(config) = self.heap.config() else { return Ok(true) };
        let at = klass.address() + config.init_state()?;
        let state = u64::from(self.reader.vm.memory().load::<u8>(at)?);
        let being_initialised = config.being_initialized()?;
        // The next state is success, and the one after that is failure.
        if state != being_initialised.wrapping_add(1) {
            self.unfinished = Some(klass);
        }
        Ok(state >= being_initialised)
    }

    fn hint_fields(&mut self, klass: Klass<'v, M>, statics: bool) -> Result<(), Error<'static>> {
        let class = klass.name()?;
        Ok(self.report.hint(&fmt::from_fn(|f| {
            let fields = klass.supers().flatten().flat_map(|it| it.fields()).flatten().flatten();
            let fields = fields.filter(|it| it.is_static() == statics && !it.is_injected());
            let mut names = fields.filter_map(|it| it.name().ok()?.text().ok()).peekable();
            let count = if names.peek().is_some() { "these" } else { "no" };
            write!(f, "{class} has {count} {}fields", if statics { "static " } else { "" })?;
            for (name, index) in names.by_ref().take(MAX_HINTED).zip(0..) {
                write!(f, "{} {name}", if index == 0 { ':' } else { ',' })?;
            }
            f.write_str(if names.peek().is_some() { " and more" } else { "" })
        }))?)
    }

    fn subscript<'c>(
        &self,
        object: Object<'v, M>,
        subscript: &str,
        [before, part]: [&'c str; 2],
    ) -> Result<Value, Error<'c>> {
        let entries = self.reader.collection(object)?;
        let entries = entries.ok_or(Error::Path(before, DeadEnd::NoCollection))?;
        let wanted = match subscript.parse() {
            _ if entries.is_map => 0..entries.size,
            Ok(index) if index < entries.size => index..index + 1,
            Ok(index) => return Err(Error::NoSuchIndex { index, length: entries.size }),
            Err(_) => return Err(Error::Path(part, DeadEnd::NoIndex)),
        };
        let mut found = None;
        let walked = entries.walk(wanted, &mut |_, key, value| {
            if value.is_some() && !self.is_spelled(key, subscript)? {
                return Ok(());
            }
            found = Some(value.unwrap_or(key));
            Err(Stop::Enough)
        });
        match walked {
            Err(Stop::Damage(error)) => Err(error.into()),
            _ => found.ok_or(Error::Path(part, DeadEnd::NoKey)),
        }
    }

    /// Whether a key is a string, a box, an enum constant or null that reads as `text`.
    fn is_spelled(&self, key: Value, text: &str) -> Result<bool, oops::Error> {
        let Value::Object(at) = key else { return Ok(false) };
        let Some(key) = self.reader.vm.object_or_null(at)? else { return Ok(text == "null") };
        Ok(match self.reader.content(key)? {
            Content::Text(name) | Content::Constant(name) => name.is(text),
            Content::Primitive(Value::Char(unit)) => text.encode_utf16().eq([unit]),
            Content::Primitive(value) => {
                let mut spelling = heapless::String::<32>::new();
                write!(spelling, "{value}").is_ok() && spelling == text
            }
            _ => false,
        })
    }
}
