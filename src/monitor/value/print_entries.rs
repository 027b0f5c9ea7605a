//! Printing a collection's entries.

use core::fmt;

use super::collection::Collection;
use super::cursor::Walked;
use super::printer::Printer;
use crate::monitor::excerpt::write_omission;
use crate::monitor::report::Datum;
use crate::oops::{Backing, Object, Value};

/// How many entries of an inner collection are shown, unless all are asked for.
const INNER_ENTRIES: u32 = 100;

impl<'v, M: Backing> Printer<'_, '_, 'v, M> {
    pub(super) fn collection(
        &mut self,
        object: Object<'v, M>,
        entries: &Collection<'_, 'v, M>,
    ) -> Walked {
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
}
