//! Writing JSON with no allocator.

use core::fmt::{self, Display, Write};

use super::quoting::JsonString;

/// The form of a command's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Lines for a person to read.
    #[default]
    Text,
    /// One JSON object, on one line.
    Json,
}

/// Writes the members of one JSON object or array, and the commas between them.
///
/// ```
/// use hotcore::{monitor::Json, oops::Escaped};
///
/// let mut out = String::new();
/// Json::line(&mut out, |json| {
///     json.key("name")?.text(Escaped("say \"hi\"\n"))?;
///     json.key("sizes")?.array(|json| [8, 16].iter().try_for_each(|size| json.bare(size)))
/// })?;
/// assert_eq!(out.trim_end(), r#"{"name":"say \"hi\"\n","sizes":[8,16]}"#);
/// # Ok::<(), core::fmt::Error>(())
/// ```
pub struct Json<'a> {
    out: &'a mut dyn Write,
    needs_comma: bool,
}

impl<'a> Json<'a> {
    pub(super) fn new(out: &'a mut dyn Write) -> Self {
        Self { out, needs_comma: false }
    }

    pub(super) fn out(&mut self) -> &mut dyn Write {
        self.out
    }

    /// Writes a whole document: one object, and the end of its line.
    pub fn line<E: From<fmt::Error>>(
        out: &mut dyn Write,
        members: impl FnOnce(&mut Json<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        Json::new(out).object(members)?;
        Ok(out.write_char('\n')?)
    }

    /// Starts an object's member. Its value comes next.
    pub fn key(&mut self, key: impl Display) -> Result<&mut Self, fmt::Error> {
        self.text(key)?;
        self.needs_comma = false;
        self.out.write_char(':').map(|()| self)
    }

    /// An object.
    pub fn object<E: From<fmt::Error>>(
        &mut self,
        members: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        self.nested(['{', '}'], members)
    }

    /// An array.
    pub fn array<E: From<fmt::Error>>(
        &mut self,
        elements: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        self.nested(['[', ']'], elements)
    }

    /// A number, a boolean or `null`, as it displays.
    pub fn bare(&mut self, value: impl Display) -> fmt::Result {
        self.separate()?;
        write!(self.out, "{value}")
    }

    /// A value that is JSON already.
    pub(super) fn verbatim(&mut self, value: &str) -> fmt::Result {
        self.separate()?;
        self.out.write_str(value)
    }

    /// A string. The escapes of [`write_escaped`](crate::oops::write_escaped), in which all text from
    /// a heap displays, keep their meaning. A lone surrogate becomes U+FFFD, since parsers refuse it.
    pub fn text(&mut self, escaped: impl Display) -> fmt::Result {
        self.verbatim("\"")?;
        let mut string = JsonString::new(self.out);
        write!(string, "{escaped}")?;
        string.end()
    }

    /// A string, or `null`.
    pub fn text_or_null(&mut self, escaped: Option<impl Display>) -> fmt::Result {
        match escaped {
            Some(escaped) => self.text(escaped),
            None => self.bare("null"),
        }
    }

    /// A number or a boolean, or `null`.
    pub fn bare_or_null(&mut self, value: Option<impl Display>) -> fmt::Result {
        match value {
            Some(value) => self.bare(value),
            None => self.bare("null"),
        }
    }

    fn nested<E: From<fmt::Error>>(
        &mut self,
        [open, close]: [char; 2],
        fill: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        self.open(open)?;
        fill(self)?;
        Ok(self.close(close)?)
    }

    pub(super) fn open(&mut self, bracket: char) -> fmt::Result {
        self.separate()?;
        self.needs_comma = false;
        self.out.write_char(bracket)
    }

    pub(super) fn close(&mut self, bracket: char) -> fmt::Result {
        self.needs_comma = true;
        self.out.write_char(bracket)
    }

    fn separate(&mut self) -> fmt::Result {
        let needs_comma = core::mem::replace(&mut self.needs_comma, true);
        if needs_comma { self.out.write_str(",") } else { Ok(()) }
    }
}
