//! A command's answer, in either format.
//!
//! A command gives its data once. Text shows the words around them, and JSON the keys and brackets.

use core::fmt::{self, Arguments, Display, Write};

pub(super) use super::datum::Datum;
use super::json::{Format, Json};
use crate::memory::Address;

/// Where an answer goes. Its data come first, and then any warnings.
pub(super) struct Report<'a> {
    format: Format,
    json: Json<'a>,
    notes: &'a mut dyn Write,
    /// The brackets that are still to be closed, so that a failure leaves a whole document too.
    closers: heapless::Vec<u8, 32>,
    awaits_value: bool,
    is_partial: bool,
}

impl<'a> Report<'a> {
    pub fn begin(
        format: Format,
        out: &'a mut dyn Write,
        notes: &'a mut dyn Write,
    ) -> Result<Self, fmt::Error> {
        let (json, closers) = (Json::new(out), heapless::Vec::new());
        let mut report =
            Self { format, json, notes, closers, awaits_value: false, is_partial: false };
        report.open_object().map(|()| report)
    }

    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    /// Writes what only text has.
    pub fn say(&mut self, text: Arguments<'_>) -> fmt::Result {
        self.text().map_or(Ok(()), |out| out.write_fmt(text))
    }

    /// The output, if it takes text.
    pub fn text(&mut self) -> Option<&mut dyn Write> {
        if self.is_json() { None } else { Some(self.json.out()) }
    }

    /// Names what comes next in JSON.
    pub fn key(&mut self, key: &dyn Display) -> Result<&mut Self, fmt::Error> {
        if self.is_json() {
            self.awaits_value = true;
            self.json.key(key)?;
        }
        Ok(self)
    }

    /// Writes what only JSON has.
    pub fn members(&mut self, members: &[(&str, Datum<'_>)]) -> fmt::Result {
        if !self.is_json() {
            return Ok(());
        }
        members.iter().try_for_each(|(key, datum)| self.key(key)?.datum(*datum))
    }

    /// Writes a datum in both formats.
    pub fn datum(&mut self, datum: Datum<'_>) -> fmt::Result {
        if !self.is_json() {
            return self.say(format_args!("{datum}"));
        }
        self.awaits_value = false;
        datum.write_json(&mut self.json)
    }

    /// A line of `label: datum`, or a member whose key has underscores for the label's spaces.
    pub fn fact(&mut self, label: &str, datum: Datum<'_>) -> fmt::Result {
        if !self.is_json() {
            return self.say(format_args!("{label}: {datum}\n"));
        }
        let letters = || label.chars().map(|it| if it == ' ' { '_' } else { it });
        self.key(&fmt::from_fn(|f| letters().try_for_each(|it| f.write_char(it))))?.datum(datum)
    }

    /// Text, or an object with these members.
    pub fn row(&mut self, text: Arguments<'_>, members: &[(&str, Datum<'_>)]) -> fmt::Result {
        if !self.is_json() {
            return self.say(text);
        }
        self.open_object().and_then(|()| self.members(members)).and_then(|()| self.close())
    }

    /// A line with an address, or an element. There may be millions, so it is made in one piece.
    pub fn address_row(&mut self, at: Address) -> fmt::Result {
        let (mut row, mut start, mut rest) = ([b'"'; 21], 20, at.get());
        while rest != 0 || start == 20 {
            start -= 1;
            row[start] = b"0123456789abcdef"[rest as usize & 15];
            rest >>= 4;
        }
        row[start - 2..start].copy_from_slice(b"0x");
        if self.is_json() {
            return self.json.verbatim(str::from_utf8(&row[start - 3..]).map_err(|_| fmt::Error)?);
        }
        row[20] = b'\n';
        self.json.out().write_str(str::from_utf8(&row[start - 2..]).map_err(|_| fmt::Error)?)
    }

    pub fn open_object(&mut self) -> fmt::Result {
        self.open(*b"{}")
    }

    /// Opens the array that is the member `key`.
    pub fn open_list(&mut self, key: &str) -> fmt::Result {
        self.key(&key)?.open(*b"[]")
    }

    fn open(&mut self, [opener, closer]: [u8; 2]) -> fmt::Result {
        if !self.is_json() {
            return Ok(());
        }
        self.awaits_value = false;
        self.closers.push(closer).map_err(|_| fmt::Error)?;
        self.json.open(opener.into())
    }

    /// Closes the innermost object or list.
    pub fn close(&mut self) -> fmt::Result {
        if self.awaits_value {
            self.datum(Datum::Absent(""))?;
        }
        self.closers.pop().map_or(Ok(()), |closer| self.json.close(closer.into()))
    }

    fn close_all_but_document(&mut self) -> fmt::Result {
        if self.awaits_value {
            self.datum(Datum::Absent(""))?;
        }
        (1..self.closers.len()).try_for_each(|_| self.close())
    }

    /// Says what the answer lacks, which makes it partial.
    pub fn warn(&mut self, warning: &dyn Display) -> fmt::Result {
        self.open_warnings()?;
        self.is_partial = true;
        if self.is_json() {
            self.datum(Datum::Text(warning))?;
        }
        writeln!(self.notes, "warning: {warning}")
    }

    fn open_warnings(&mut self) -> fmt::Result {
        if self.is_partial {
            return Ok(());
        }
        self.close_all_but_document().and_then(|()| self.open_list("warnings"))
    }

    /// Says what would have worked, ahead of a failure. An error is too small to hold a list.
    pub fn hint(&mut self, hint: &dyn Display) -> fmt::Result {
        self.members(&[("hint", Datum::Text(hint))])?;
        writeln!(self.notes, "hint: {hint}")
    }

    /// Ends the document. Returns whether there was a warning.
    pub fn end(mut self, error: Option<&dyn Display>) -> Result<bool, fmt::Error> {
        if self.is_json() {
            self.open_warnings().and_then(|()| self.close())?;
            self.members(&[("partial", Datum::Bare(&(self.is_partial || error.is_some())))])?;
            error.map_or(Ok(()), |error| self.members(&[("error", Datum::Text(error))]))?;
            self.close().and_then(|()| self.json.out().write_char('\n'))?;
        }
        Ok(self.is_partial)
    }
}

/// Takes text, and keeps none.
pub(super) struct Discard;

impl Write for Discard {
    fn write_str(&mut self, _: &str) -> fmt::Result {
        Ok(())
    }
}

impl Format {
    /// Writes the answer of a command that failed before it began one. In text that is nothing.
    ///
    /// ```
    /// let mut out = String::new();
    /// hotcore::monitor::Format::Json.write_failure(&mut out, &"no such file")?;
    /// assert_eq!(out.trim_end(), r#"{"warnings":[],"partial":true,"error":"no such file"}"#);
    /// # Ok::<(), core::fmt::Error>(())
    /// ```
    pub fn write_failure(self, out: &mut dyn Write, error: &dyn Display) -> fmt::Result {
        Report::begin(self, out, &mut Discard)?.end(Some(error)).map(drop)
    }
}
