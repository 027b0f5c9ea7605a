//! What some code needs of a VM's tables, and the ways in which a VM can fail to supply it.

use core::fmt;

use super::row::same;
use super::{Arch, Row, RowKind};
use crate::memory::MemoryError;

/// What a [`Declaration`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Get {
    /// An instance field's offset in its type.
    Offset,
    /// A static field's address.
    Address,
    /// A static field's value, read when it is bound. Signed types are not sign-extended.
    Value,
    /// A type's size in bytes.
    Size,
    /// A constant's value.
    Constant,
    /// The value of a `-XX` flag that is a whole number, or a boolean as 0 or 1.
    Flag,
}

impl Get {
    /// The kind of row that holds the answer.
    pub const fn row_kind(self) -> RowKind {
        match self {
            Self::Offset => RowKind::Offset,
            Self::Address | Self::Value => RowKind::Static,
            Self::Size => RowKind::Type,
            Self::Constant => RowKind::Constant,
            Self::Flag => RowKind::Flag,
        }
    }
}

/// Where a VM must have a declared entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Required {
    /// On every architecture.
    Everywhere,
    /// On these architectures.
    On(&'static [Arch]),
    /// Nowhere: only some releases or builds have it.
    Nowhere,
}

impl Required {
    /// Whether a VM of `arch` must have the entry.
    pub const fn on(self, arch: Arch) -> bool {
        match self {
            Self::Everywhere => true,
            Self::Nowhere | Self::On([]) => false,
            Self::On([first, rest @ ..]) => *first as u8 == arch as u8 || Self::On(rest).on(arch),
        }
    }
}

/// One entry in a list of [`declarations!`](crate::declarations).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declaration {
    /// The name that errors use.
    pub name: &'static str,
    /// Its names in other releases.
    pub aliases: &'static [&'static str],
    /// The C++ types that the field may have, bare or in an `Atomic<…>`. None skips the check.
    pub types: &'static [&'static str],
    /// What to get.
    pub get: Get,
    /// Where it must be there.
    pub required: Required,
}

impl Declaration {
    /// Whether `row` is the entry that this declares, rightly or wrongly.
    pub const fn names(&self, row: &Row<'_>) -> bool {
        row.kind.namespace() == self.get.row_kind().namespace()
            && (same(self.name, row.name) || contains(self.aliases, row.name))
    }

    /// Its name or alias that is spelled `name`.
    pub(super) fn spelling(&self, name: &str) -> &'static str {
        self.aliases.iter().copied().find(|&alias| alias == name).unwrap_or(self.name)
    }

    /// Checks the row's kind and type.
    pub const fn check(&self, row: &Row<'_>) -> Result<(), Cause> {
        match (self.get, row.kind) {
            (Get::Offset, RowKind::Static) => Err(Cause::IsStatic),
            (Get::Address | Get::Value, RowKind::Offset) => Err(Cause::IsNotStatic),
            (Get::Flag, _) if row.text.is_some() => Err(Cause::NotWhole),
            _ if self.types.is_empty()
                || contains(self.types, row.detail)
                || contains(self.types, plain(row.detail)) =>
            {
                Ok(())
            }
            _ => Err(Cause::WrongType { declared: self.types, found: TypeName::new(row.detail) }),
        }
    }
}

/// The `T` of an `Atomic<T>`, which is laid out as `T` is. Any other type is itself.
const fn plain(name: &str) -> &str {
    match name.as_bytes() {
        [b'A', b't', b'o', b'm', b'i', b'c', b'<', inner @ .., b'>'] => {
            name.split_at("Atomic<".len()).1.split_at(inner.len()).0
        }
        _ => name,
    }
}

const fn contains(mut list: &[&str], wanted: &str) -> bool {
    while let [first, rest @ ..] = list {
        if same(first, wanted) {
            return true;
        }
        list = rest;
    }
    false
}

/// The name of a C++ type in a VM's tables, copied so that an error outlives them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TypeName {
    start: [u8; Self::KEPT],
    /// The length of the whole name, up to 255.
    length: u8,
}

impl TypeName {
    const KEPT: usize = 38;

    /// A copy of `name`.
    pub const fn new(name: &str) -> Self {
        let (name, mut start) = (name.as_bytes(), [0; Self::KEPT]);
        let kept = if name.len() < Self::KEPT { name.len() } else { Self::KEPT };
        start.split_at_mut(kept).0.copy_from_slice(name.split_at(kept).0);
        Self { start, length: if name.len() < 255 { name.len() as u8 } else { 255 } }
    }

    /// The name. Of a very long one, this is only the start.
    pub fn as_str(&self) -> &str {
        let kept = self.start.get(..self.length.into()).unwrap_or(&self.start);
        kept.utf8_chunks().next().map_or("", |chunk| chunk.valid())
    }
}

impl fmt::Debug for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cut = if usize::from(self.length) > Self::KEPT { "..." } else { "" };
        write!(f, "{:?}{cut}", self.as_str())
    }
}

/// A declaration that a VM's tables do not satisfy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BindError {
    /// The declaration's name.
    pub name: &'static str,
    /// What is wrong.
    pub cause: Cause,
}

/// What is wrong with one declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The tables lack it, and this architecture requires it.
    Missing(Arch),
    /// It has another C++ type.
    WrongType {
        /// The types that the declaration allows.
        declared: &'static [&'static str],
        /// The type in the tables.
        found: TypeName,
    },
    /// The offset of a static field was asked for.
    IsStatic,
    /// The address or value of an instance field was asked for.
    IsNotStatic,
    /// The value of a structure or array was asked for.
    NotScalar,
    /// The value of a string or `double` flag was asked for. Its [`Row`] has it as text.
    NotWhole,
    /// An address, value or flag was asked of a const table.
    BelongsToARun,
    /// The static's value could not be read.
    Unreadable(MemoryError),
}

impl Cause {
    /// The words that follow the name. It is `const` so that compile errors can use it.
    pub(super) const fn summary(&self) -> &'static str {
        match self {
            Self::Missing(_) => " is missing from the VM's tables",
            Self::WrongType { .. } => " has another type",
            Self::IsStatic => " is static, so it has no offset",
            Self::IsNotStatic => " is an instance field, so it has no address or value",
            Self::NotScalar => " is no scalar, so it has an address but no value",
            Self::NotWhole => " is neither a whole number nor a boolean",
            Self::BelongsToARun => " belongs to one run of a VM, so no const table holds it",
            Self::Unreadable(_) => " cannot be read",
        }
    }
}

impl fmt::Display for BindError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, self.cause.summary())?;
        match self.cause {
            Cause::Missing(arch) => write!(f, ", and is required on {arch}"),
            Cause::WrongType { declared, found } => write!(f, ": {found:?}, not {declared:?}"),
            Cause::Unreadable(error) => write!(f, ": {error}"),
            _ => Ok(()),
        }
    }
}

impl core::error::Error for BindError {}

/// The name of an entry that was needed, which this VM is allowed to lack and does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Missing(pub &'static str);

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is missing from the VM's tables", self.0)
    }
}

impl core::error::Error for Missing {}
