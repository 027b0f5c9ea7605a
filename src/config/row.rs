//! One line of a VM's tables. Parsing is `const`, so const tables share it.

use core::fmt;

/// What a [`Row`] describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// An instance field. Its number is its offset.
    Offset,
    /// A static field. Its number is its address, or 0 in a const table.
    Static,
    /// A C++ type. Its number is its size.
    Type,
    /// A compile-time constant.
    Constant,
    /// A `-XX` flag's value in one run.
    Flag,
}

impl RowKind {
    /// The word in a row's first column.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Offset => "offset",
            Self::Static => "static",
            Self::Type => "type",
            Self::Constant => "constant",
            Self::Flag => "flag",
        }
    }

    /// Rows in different namespaces may share a name. Fields of both sorts are one namespace.
    pub const fn namespace(self) -> u8 {
        match self {
            Self::Offset | Self::Static => 0,
            Self::Type => 1,
            Self::Constant => 2,
            Self::Flag => 3,
        }
    }
}

/// One entry of a VM's tables, written as tab-separated columns.
///
/// ```
/// use hotcore::config::{Row, RowKind};
///
/// let row = Row::parse("offset\tKlass::_name\tSymbol*\t24").unwrap();
/// assert_eq!((row.kind, row.detail, row.number), (RowKind::Offset, "Symbol*", 24));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row<'a> {
    /// What it describes.
    pub kind: RowKind,
    /// `Type::field`, or the name of a type, constant or flag.
    pub name: &'a str,
    /// A field's or flag's C++ type, or a type's superclass. It may be empty.
    pub detail: &'a str,
    /// An offset, address, size or value, in two's complement if negative.
    pub number: u64,
    /// A scalar static's value at the time the tables were read.
    pub value: Option<u64>,
    /// The value of a string or `double` flag, as it is written. Its number is then 0.
    pub text: Option<&'a str>,
}

impl<'a> Row<'a> {
    /// Reads one line. Space around a column and empty trailing columns do not count.
    pub const fn parse(line: &'a str) -> Option<Self> {
        let (kind, rest) = column(line);
        let (name, rest) = column(rest);
        let (detail, rest) = column(rest);
        let (number, rest) = column(rest);
        let (value, rest) = column(rest);
        let kind = match kind.as_bytes() {
            b"offset" => RowKind::Offset,
            b"static" => RowKind::Static,
            b"type" => RowKind::Type,
            b"constant" => RowKind::Constant,
            b"flag" => RowKind::Flag,
            _ => return None,
        };
        let is_static = matches!(kind, RowKind::Static);
        let is_flag = matches!(kind, RowKind::Flag);
        let (number, text) = match (detail.as_bytes(), number.as_bytes()) {
            (_, b"") if is_static => (Some(0), None),
            (b"bool", b"false") if is_flag => (Some(0), None),
            (b"bool", b"true") if is_flag => (Some(1), None),
            (b"ccstr" | b"ccstrlist" | b"double", _) if is_flag => (Some(0), Some(number)),
            _ => (parse_number(number), None),
        };
        let Some(number) = number else { return None };
        let parsed = if is_static { parse_number(value) } else { None };
        if name.is_empty() || !rest.trim_ascii().is_empty() || parsed.is_none() != value.is_empty()
        {
            return None;
        }
        Some(Self { kind, name, detail, number, value: parsed, text })
    }
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\t{}\t{}", self.kind.name(), self.name, self.detail)?;
        if let Some(text) = self.text {
            return write!(f, "\t{text}");
        }
        match (self.kind, self.number, self.value) {
            (RowKind::Flag, number, _) if self.detail == "bool" => write!(f, "\t{}", number != 0),
            // Tables from before flags had types do not say which are unsigned.
            (RowKind::Flag, number, _) if !matches!(self.detail, "" | "int" | "intx") => {
                write!(f, "\t{number}")
            }
            (RowKind::Static, 0, _) => Ok(()),
            (RowKind::Static, address, Some(value)) => write!(f, "\t{address:#x}\t{value:#x}"),
            (RowKind::Static, address, None) => write!(f, "\t{address:#x}\t"),
            (_, number, _) => write!(f, "\t{}", number.cast_signed()),
        }
    }
}

/// The text before the first `separator`, and the text after it.
pub(super) const fn split(text: &str, separator: u8) -> (&str, &str) {
    let bytes = text.as_bytes();
    let mut end = 0;
    while end < bytes.len() {
        if bytes[end] == separator {
            return (text.split_at(end).0, text.split_at(end + 1).1);
        }
        end += 1;
    }
    (text, "")
}

pub(super) const fn column(text: &str) -> (&str, &str) {
    let (column, rest) = split(text, b'\t');
    (column.trim_ascii(), rest)
}

pub(super) const fn parse_number(text: &str) -> Option<u64> {
    let (negative, digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (false, text.split_at(2).1, 16),
        [b'-', ..] => (true, text.split_at(1).1, 10),
        _ => (false, text, 10),
    };
    match u64::from_str_radix(digits, radix) {
        Ok(number) if negative => Some(number.wrapping_neg()),
        Ok(number) => Some(number),
        Err(_) => None,
    }
}

/// `Ord` for text, which is not yet `const`.
pub(super) const fn compare(left: &str, right: &str) -> core::cmp::Ordering {
    use core::cmp::Ordering;

    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    loop {
        match (left, right) {
            ([], []) => return Ordering::Equal,
            ([a, left_rest @ ..], [b, right_rest @ ..]) if *a == *b => {
                (left, right) = (left_rest, right_rest);
            }
            ([a, ..], [b, ..]) if *a < *b => return Ordering::Less,
            ([], _) => return Ordering::Less,
            _ => return Ordering::Greater,
        }
    }
}

pub(super) const fn same(left: &str, right: &str) -> bool {
    left.len() == right.len() && compare(left, right).is_eq()
}
