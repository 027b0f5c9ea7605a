//! A VM's own tables, as text.

use core::fmt;

use super::escape::is_harmful;
use super::{Row, RowKind};

/// The tables of one run of a VM: what `hotcore fields` prints, and what a snapshot stores.
///
/// ```
/// use hotcore::config::{RowKind, Tables};
///
/// let tables = Tables::parse("type\tConstantPool\tMetadata\t64\r\nflag\tUseSerialGC\tbool\ttrue\r\n")?;
/// assert_eq!(tables.find(RowKind::Type, "ConstantPool").map(|row| row.number), Some(64));
/// # Ok::<(), hotcore::config::SyntaxError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tables<'a> {
    text: &'a str,
}

impl<'a> Tables<'a> {
    /// Checks every line. A byte-order mark, blank lines and `#` comments are passed over.
    pub fn parse(text: &'a str) -> Result<Self, SyntaxError> {
        let tables = Self { text: text.trim_start_matches('\u{feff}') };
        match tables.lines().find(|(_, line)| !is_row(line)) {
            Some((index, _)) => Err(SyntaxError { line: index + 1 }),
            None => Ok(tables),
        }
    }

    pub(super) const fn trusted(text: &'a str) -> Self {
        Self { text }
    }

    /// The rows, in the VM's order.
    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> + use<'a> {
        self.lines().filter_map(|(_, line)| Row::parse(line))
    }

    /// The first row of this kind and name. This scans the text; a list of
    /// [`declarations!`](crate::declarations) binds many names in one pass.
    pub fn find(&self, kind: RowKind, name: &str) -> Option<Row<'a>> {
        self.lines()
            .filter(|(_, line)| line.starts_with(kind.name()))
            .find_map(|(_, line)| Row::parse(line).filter(|row| row.name == name))
    }

    fn lines(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let lines = self.text.lines().map(str::trim_ascii).enumerate();
        lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
    }
}

/// Whether a line is a row that is safe to print. Only a flag's value may go beyond ASCII.
fn is_row(line: &str) -> bool {
    let is_ascii = |text: &str| text.bytes().all(|it| matches!(it, b'\t' | b' '..=b'~'));
    Row::parse(line).is_some_and(|row| match row.text {
        Some(text) => is_ascii(row.name) && !text.chars().any(is_harmful),
        None => is_ascii(line),
    })
}

/// A line that is no [`Row`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// Its number, from 1.
    pub line: usize,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "line {} of the tables is not a kind, name, type and number between tabs, \
             as `fields` prints them",
            self.line
        )
    }
}

impl core::error::Error for SyntaxError {}
