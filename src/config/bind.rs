//! Matching a list of declarations to tables.

use super::const_table::refuse;
use super::{Arch, BindError, Cause, ConstTable, Declaration, Get, Row, RowKind, Tables};
use crate::memory::{Address, Memory};

/// The values of `N` declarations. [`declarations!`](crate::declarations) wraps it in accessors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound<const N: usize> {
    values: [u64; N],
    found: [bool; N],
}

impl<const N: usize> Bound<N> {
    const EMPTY: Self = Self { values: [0; N], found: [false; N] };

    /// Binds to a VM's own tables, reading the values of statics from `memory`.
    pub fn bind(
        declarations: &[Declaration; N],
        arch: Arch,
        tables: &Tables<'_>,
        memory: &impl Memory,
    ) -> Result<Self, BindError> {
        let mut bound = Self::EMPTY;
        let mut word_size = None;
        for row in tables.rows() {
            let slots = bound.values.iter_mut().zip(&mut bound.found);
            for (declaration, (value, found)) in declarations.iter().zip(slots) {
                if *found || !declaration.names(&row) {
                    continue;
                }
                let fail = |cause| BindError { name: declaration.spelling(row.name), cause };
                // A field that only some releases make static is declared once in each way.
                let takes_it = |other: &Declaration| other.names(&row) && other.check(&row).is_ok();
                match declaration.check(&row) {
                    Err(Cause::IsStatic | Cause::IsNotStatic)
                        if declarations.iter().any(takes_it) =>
                    {
                        continue;
                    }
                    checked => checked.map_err(fail)?,
                }
                *value = match declaration.get {
                    Get::Value => {
                        static_value(&row, tables, &mut word_size, memory).map_err(fail)?
                    }
                    _ => row.number,
                };
                *found = true;
            }
        }
        let mut entries = declarations.iter().zip(bound.found);
        match entries.find(|(declaration, found)| !found && declaration.required.on(arch)) {
            Some((lacking, _)) => {
                Err(BindError { name: lacking.name, cause: Cause::Missing(arch) })
            }
            None => Ok(bound),
        }
    }

    /// Binds to a const table.
    ///
    /// # Panics
    ///
    /// If the table does not satisfy a declaration. In a `const` that is a compile error.
    pub const fn from_const(declarations: &[Declaration; N], table: &ConstTable) -> Self {
        let mut bound = Self::EMPTY;
        let mut index = 0;
        while index < N {
            match table.resolve(&declarations[index]) {
                Ok(Some(value)) => (bound.values[index], bound.found[index]) = (value, true),
                Ok(None) => {}
                Err(error) => refuse(&error),
            }
            index += 1;
        }
        bound
    }

    /// The value of declaration `index`, which every VM has.
    ///
    /// # Panics
    ///
    /// If `index` is not below `N`.
    #[inline(always)]
    pub const fn required(&self, index: usize) -> u64 {
        self.values[index]
    }

    /// The value of declaration `index`, if this VM has it.
    #[inline(always)]
    pub const fn optional(&self, index: usize) -> Option<u64> {
        if index < N && self.found[index] { Some(self.values[index]) } else { None }
    }
}

fn static_value(
    row: &Row<'_>,
    tables: &Tables<'_>,
    word_size: &mut Option<u64>,
    memory: &impl Memory,
) -> Result<u64, Cause> {
    let size_of = |name| tables.find(RowKind::Type, name).map(|it| it.number);
    let size = if row.detail.ends_with('*') {
        *word_size = word_size.or_else(|| size_of("address"));
        *word_size
    } else {
        size_of(row.detail)
    };
    let value = load_sized(memory, Address::new(row.number), size.unwrap_or(0));
    value.ok_or(Cause::NotScalar)?.map_err(Cause::Unreadable)
}

/// Loads `size` bytes, if that is the size of an integer.
pub(super) fn load_sized(
    memory: &impl Memory,
    at: Address,
    size: u64,
) -> Option<Result<u64, crate::memory::MemoryError>> {
    Some(match size {
        1 => memory.load::<u8>(at).map(u64::from),
        2 => memory.load::<u16>(at).map(u64::from),
        4 => memory.load::<u32>(at).map(u64::from),
        8 => memory.load::<u64>(at),
        _ => return None,
    })
}
