//! One build's tables, fixed at compile time.

use core::cmp::Ordering;
use core::fmt;

use super::row::{column, compare, parse_number, split};
use super::{Arch, BindError, Cause, Declaration, Get, Required, Row, RowKind, Tables};

/// The offsets, sizes and constants of one build of HotSpot. It holds no addresses.
///
/// Builds of one release differ, so [`verify`](Self::verify) a table against a VM before using it.
/// Lookup is `const`, and a wrong name fails to compile:
///
/// ```compile_fail,E0080
/// const NAME: u64 = hotcore::config::tables::SPARC_11.offset("Klass::_nmae");
/// ```
///
/// So does a wrong kind, such as the offset of a static:
///
/// ```compile_fail,E0080
/// const HEAP: u64 = hotcore::config::tables::SPARC_11.offset("Universe::_collectedHeap");
/// ```
///
/// ```
/// const NAME: u64 = hotcore::config::tables::SPARC_11.offset("Klass::_name");
/// assert_eq!(NAME, 24);
/// ```
#[derive(Clone, Copy)]
pub struct ConstTable {
    arch: Arch,
    release: u32,
    build: &'static str,
    /// Sorted by name and then namespace, a row a line.
    rows: &'static str,
}

impl ConstTable {
    /// The longest text that [`ConstTable::new`] takes. Real tables are under 100 KB.
    pub const MAX_BYTES: usize = 256 << 10;

    /// The table in `text`, which `hotcore table` wrote.
    ///
    /// # Panics
    ///
    /// If `text` is something else. In a `const` that is a compile error.
    pub const fn new(text: &'static str) -> Self {
        let (heading, rows) = split(text, b'\n');
        let (_, heading) = column(heading);
        let (arch, heading) = column(heading);
        let (release, build) = column(heading);
        match parse_number(release) {
            Some(release) if text.len() <= Self::MAX_BYTES => Self {
                arch: Arch::from_os_arch(arch),
                release: release as u32,
                build: build.trim_ascii(),
                rows,
            },
            _ => panic!("this is not a table that `hotcore table` wrote"),
        }
    }

    /// The build's architecture.
    pub const fn arch(&self) -> Arch {
        self.arch
    }

    /// The build's feature release, such as 11.
    pub const fn release(&self) -> u32 {
        self.release
    }

    /// Which build the table came from.
    pub const fn build(&self) -> &'static str {
        self.build
    }

    /// All its rows, for use at run time.
    pub const fn tables(&self) -> Tables<'static> {
        Tables::trusted(self.rows)
    }

    /// An instance field's offset.
    ///
    /// # Panics
    ///
    /// If the name or kind is wrong. In a `const` that is a compile error.
    pub const fn offset(&self, name: &'static str) -> u64 {
        self.expect(Get::Offset, name)
    }

    /// A type's size. It panics as [`offset`](Self::offset) does.
    pub const fn size(&self, name: &'static str) -> u64 {
        self.expect(Get::Size, name)
    }

    /// A constant's value. It panics as [`offset`](Self::offset) does.
    pub const fn constant(&self, name: &'static str) -> i64 {
        self.expect(Get::Constant, name).cast_signed()
    }

    /// The row of this name in `kind`'s namespace, for names that are not known at compile time.
    pub const fn row(&self, kind: RowKind, name: &str) -> Option<Row<'static>> {
        match self.search(kind, name) {
            Some((_, row)) => Some(row),
            None => None,
        }
    }

    /// Checks that a VM has every row of this table, with the same type and number.
    pub fn verify(&self, vm: &Tables<'_>) -> Result<(), Mismatch> {
        // Rows are longer than eight bytes, so an eighth of a row's position names it.
        let mut seen = [0u64; Self::MAX_BYTES / 8 / 64];
        let mut first_sight = |position: usize| {
            let bit = 1 << (position / 8 % 64);
            let word = seen.get_mut(position / 8 / 64);
            word.is_some_and(|word| core::mem::replace(word, *word | bit) & bit == 0)
        };
        for found in vm.rows() {
            let Some((position, expected)) = self.search(found.kind, found.name) else { continue };
            let number = if found.kind == RowKind::Static { 0 } else { found.number };
            if first_sight(position) && expected != (Row { number, value: None, ..found }) {
                return Err(Mismatch { expected, found: Some(number) });
            }
        }
        let mut position = 0;
        for line in self.rows.split_inclusive('\n') {
            if let (true, Some(expected)) = (first_sight(position), Row::parse(line)) {
                return Err(Mismatch { expected, found: None });
            }
            position += line.len();
        }
        Ok(())
    }

    pub(super) const fn resolve(
        &self,
        declaration: &Declaration,
    ) -> Result<Option<u64>, BindError> {
        let kind = declaration.get.row_kind();
        let (mut row, mut aliases) = (self.row(kind, declaration.name), declaration.aliases);
        while let (None, [alias, rest @ ..]) = (row, aliases) {
            (row, aliases) = (self.row(kind, alias), rest);
        }
        let cause = match row {
            _ if matches!(kind, RowKind::Static | RowKind::Flag) => Cause::BelongsToARun,
            None if declaration.required.on(self.arch) => Cause::Missing(self.arch),
            None => return Ok(None),
            Some(row) => match declaration.check(&row) {
                Ok(()) => return Ok(Some(row.number)),
                Err(cause) => cause,
            },
        };
        Err(BindError { name: declaration.name, cause })
    }

    const fn expect(&self, get: Get, name: &'static str) -> u64 {
        let required = Required::Everywhere;
        match self.resolve(&Declaration { name, aliases: &[], types: &[], get, required }) {
            Ok(value) => value.expect("a required entry has a value"),
            Err(error) => refuse(&error),
        }
    }

    /// A binary search over the text itself, which spares the compiler a row array per table.
    const fn search(&self, kind: RowKind, name: &str) -> Option<(usize, Row<'static>)> {
        let bytes = self.rows.as_bytes();
        let (mut low, mut high) = (0, bytes.len());
        while low < high {
            let mut start = low + (high - low) / 2;
            while start > low && bytes[start - 1] != b'\n' {
                start -= 1;
            }
            let (line, _) = split(self.rows.split_at(start).1, b'\n');
            let (_, columns) = split(line, b'\t');
            let mut order = compare(split(columns, b'\t').0, name);
            if order.is_eq() {
                let Some(row) = Row::parse(line) else { return None };
                order = match row.kind.namespace().checked_sub(kind.namespace()) {
                    Some(0) => return Some((start, row)),
                    Some(_) => Ordering::Greater,
                    None => Ordering::Less,
                };
            }
            if order.is_lt() { low = start + line.len() + 1 } else { high = start }
        }
        None
    }
}

/// Its architecture and release. The build is left out, since it could be taken for a VM's version.
impl fmt::Display for ConstTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.arch, self.release)
    }
}

impl fmt::Debug for ConstTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({})", self.build)
    }
}

/// Stops compilation with the name and the cause. A const panic takes only one string.
pub(super) const fn refuse(error: &BindError) -> ! {
    let (name, summary) = (error.name.as_bytes(), error.cause.summary().as_bytes());
    let mut buffer = [0; 256];
    if let Some((message, _)) = buffer.split_at_mut_checked(name.len() + summary.len()) {
        let (head, tail) = message.split_at_mut(name.len());
        head.copy_from_slice(name);
        tail.copy_from_slice(summary);
        if let Ok(message) = str::from_utf8(message) {
            panic!("{}", message);
        }
    }
    panic!("{}", error.name)
}

/// The first row in which a VM departs from a const table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The const table's row.
    pub expected: Row<'static>,
    /// The VM's number for it, or `None` if the VM has no such row.
    pub found: Option<u64>,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Row { name, number, .. } = self.expected;
        match self.found {
            None => write!(f, "the VM has no {name}"),
            Some(found) if found == number => write!(f, "{name} has another type in the VM"),
            Some(found) => {
                let (found, number) = (found.cast_signed(), number.cast_signed());
                write!(f, "{name} is {found} in the VM and {number} in the const table")
            }
        }
    }
}

impl core::error::Error for Mismatch {}
