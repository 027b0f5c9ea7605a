//! The syntax of a path to a value, and what can go wrong along one.

use core::fmt;

use super::usage::UsageError;
use crate::memory::Address;
use crate::oops::Escaped;

/// A class or an address, then any number of `.FIELD`, `[INDEX]` and `[KEY]`.
///
/// ```
/// use hotcore::monitor::ValuePath;
///
/// assert!(ValuePath::parse("java.lang.System.props[java.home]").is_ok());
/// assert!(ValuePath::parse("0x7bf592d78.hours[2]").is_ok());
/// assert!(ValuePath::parse("Zoo.ROOTS[2").is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValuePath<'a>(&'a str);

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Field(&'a str),
    /// What stands between brackets, less any quotes.
    Subscript(&'a str),
}

impl<'a> ValuePath<'a> {
    /// Checks the syntax. Only a VM can tell where a class's name ends and its fields begin.
    pub fn parse(text: &'a str) -> Result<Self, UsageError<'a>> {
        let path = Self(text);
        let head = path.head();
        if head.starts_with("0x") && path.address().is_none() {
            return Err(UsageError::Address(head));
        }
        let end = path.steps(head.len()).last().map_or(head.len(), |(_, end)| end);
        if head.is_empty() || end != text.len() {
            let rule =
                "a path is like java.lang.System.props, Zoo.ROOTS[0].name or 0x7bf592d78.name";
            return Err(UsageError::Value(text, rule));
        }
        Ok(path)
    }

    /// The object that it starts at, if it does not start at a class.
    pub fn address(&self) -> Option<Address> {
        Some(self.head()).filter(|it| it.starts_with("0x"))?.parse().ok()
    }

    pub(super) const fn text(&self) -> &'a str {
        self.0
    }

    /// What comes before the first step.
    pub(super) fn head(&self) -> &'a str {
        self.0.split(['.', '[']).next().unwrap_or_default()
    }

    /// Each step from the byte at `start` on, and where it ends.
    pub(super) fn steps(
        &self,
        mut start: usize,
    ) -> impl Iterator<Item = (Step<'a>, usize)> + use<'a> {
        let text = self.0;
        core::iter::from_fn(move || {
            let rest = &text[start..];
            let (step, after) = if let Some(rest) = rest.strip_prefix('.') {
                let (name, after) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
                (Step::Field(Some(name).filter(|it| !it.is_empty())?), after)
            } else {
                let (key, after) = match rest.strip_prefix("[\"") {
                    Some(quoted) => quoted.split_once("\"]")?,
                    None => rest.strip_prefix('[')?.split_once(']')?,
                };
                (Step::Subscript(key), after)
            };
            start = text.len() - after.len();
            Some((step, start))
        })
    }
}

/// Why a path leads no further than some part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeadEnd {
    /// No loaded class has a name that it starts with.
    NoClass,
    /// More than one loader has a class of this name.
    SeveralClasses,
    /// The class of this static field has not been initialised.
    Uninitialised,
    /// Its last step names no field.
    NoField,
    /// Its last step names no key of the map.
    NoKey,
    /// Its last step is no number, and what comes before is no map.
    NoIndex,
    /// It is null, and the path goes on.
    Null,
    /// It is a primitive, and the path goes on.
    Primitive,
    /// A subscript follows it, and it is no array or known collection.
    NoCollection,
}

impl DeadEnd {
    pub(super) fn explain(self, part: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let problem = match self {
            Self::NoClass => {
                "the VM has loaded no such class; give the package too, as `histo` does"
            }
            Self::SeveralClasses => "several loaders have a class of this name",
            Self::Uninitialised => "its class is not initialised, so it has no value yet",
            Self::NoField => "there is no such field",
            Self::NoKey => "the map has no such key",
            Self::NoIndex => "an index is a number from 0",
            Self::Null => "it is null",
            Self::Primitive => "it is a primitive, and has no parts",
            Self::NoCollection => "it is no array or known collection",
        };
        write!(f, "{}: {problem}", Escaped(part))
    }
}
