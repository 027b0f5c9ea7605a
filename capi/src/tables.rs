//! Field lookup.

use crate::arguments::{items, member, string, utf8};
use crate::opaque::{Opaque, opaque};
use crate::status::{answer, damaged, fail, hotcore_error, hotcore_status, report};
use core::ffi::c_char;
use core::mem::MaybeUninit;
use hotcore::config::{Arch, ConstTable, RowKind, Tables};
use hotcore::oops::Escaped;

/// A VM's architecture.
#[repr(C)]
#[expect(dead_code, reason = "C passes these as numbers")]
pub enum hotcore_arch {
    Sparc,
    Amd64,
    Aarch64,
    S390x,
    Ppc64le,
    I386,
}

/// What a row of the tables describes.
#[repr(C)]
#[expect(dead_code, reason = "C passes these as numbers")]
pub enum hotcore_row_kind {
    Offset,
    Static,
    Type,
    Constant,
    Flag,
}

/// The offsets, sizes and constants of a VM.
#[repr(C)]
pub struct hotcore_tables {
    opaque: [u64; 8],
}
opaque!(hotcore_tables, Tables<'static>, "tables", b"hcTables");

/// One row of the tables.
#[repr(C)]
pub struct hotcore_row {
    /// The offset, the static's address, the type's size, or the constant's or flag's value.
    pub number: u64,
    /// A scalar static's value, if `has_value`.
    pub value: u64,
    pub has_value: bool,
}

/// The bundled const table for a `hotcore_arch` and a JDK release. It describes one build.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_tables_const(
    tables: Option<&mut MaybeUninit<hotcore_tables>>,
    arch: u32,
    release: u32,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    report(error, || {
        hotcore_tables::init(tables, || {
            let arch = member(&Arch::ALL, arch, "hotcore_arch")?;
            let none = format_args!("there is no const table for {arch} {release}");
            let table = ConstTable::find(arch, release);
            Ok(table.ok_or_else(|| fail(hotcore_status::NotFound, none))?.tables())
        })
    })
}

/// Tables from the text that `hotcore fields` prints, which must outlive them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotcore_tables_parse(
    tables: Option<&mut MaybeUninit<hotcore_tables>>,
    text: *const c_char,
    length: usize,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    report(error, || {
        hotcore_tables::init(tables, || {
            // SAFETY: the header's contract.
            let bytes = unsafe { items(text.cast(), length, "text") }?;
            Tables::parse(utf8(bytes, "text")?).map_err(damaged)
        })
    })
}

/// The row of a `hotcore_row_kind` with a name such as "Klass::_name".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotcore_tables_find(
    tables: Option<&hotcore_tables>,
    kind: u32,
    name: *const c_char,
    out: Option<&mut MaybeUninit<hotcore_row>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    use RowKind::{Constant, Flag, Offset, Static, Type};
    answer(out, error, || {
        let kind = member(&[Offset, Static, Type, Constant, Flag], kind, "hotcore_row_kind")?;
        // SAFETY: the header's contract.
        let name = unsafe { string(name, "name") }?;
        let row = hotcore_tables::get(tables)?.find(kind, name);
        // A `hotcore_row` has no room for the value of a string or `double` flag.
        let row = row.filter(|row| row.kind == kind && row.text.is_none());
        let none = format_args!("the tables have no {} {}", kind.name(), Escaped(name));
        let row = row.ok_or_else(|| fail(hotcore_status::NotFound, none))?;
        Ok(hotcore_row {
            number: row.number,
            value: row.value.unwrap_or(0),
            has_value: row.value.is_some(),
        })
    })
}
