//! Reading `gHotSpotVMStructs` and its sister tables out of a VM's memory.

use core::fmt::{self, Write};

use super::bind::load_sized;
use super::flag_text::write_string;
use super::{Row, RowKind};
use crate::memory::{Address, Memory, MemoryError};

/// Real tables have about 1,000 entries each, and real names about 100 bytes.
const MAX_ENTRIES: u64 = 16_384;
type Name = heapless::String<256>;

/// Writes a VM's tables to `out` as the text that [`Tables`](super::Tables) reads.
///
/// `symbol` gives the address of one of libjvm's exported symbols: it is `dlsym` inside a JVM, and
/// [`Libjvm::symbol`](super::Libjvm::symbol) in a core. Real VMs need up to 170 KB of text.
pub fn export_tables(
    memory: &impl Memory,
    word_size: u64,
    symbol: &dyn Fn(&str) -> Option<Address>,
    out: &mut dyn Write,
) -> Result<(), ExportError> {
    let mut exporter = Exporter { memory, word_size, symbol, out, flags: FlagTable::default() };
    let types = exporter.array("gHotSpotVMTypes", "gHotSpotVMTypeEntryArrayStride")?;
    let types = Types {
        entries: types,
        name: exporter.variable("gHotSpotVMTypeEntryTypeNameOffset")?,
        superclass: exporter.variable("gHotSpotVMTypeEntrySuperclassNameOffset")?,
        size: exporter.variable("gHotSpotVMTypeEntrySizeOffset")?,
    };
    exporter.fields(&types)?;
    exporter.types(&types)?;
    exporter.constants(INT_CONSTANTS, 4)?;
    exporter.constants(LONG_CONSTANTS, 8)?;
    exporter.flags()
}

const INT_CONSTANTS: [&str; 4] = [
    "gHotSpotVMIntConstants",
    "gHotSpotVMIntConstantEntryArrayStride",
    "gHotSpotVMIntConstantEntryNameOffset",
    "gHotSpotVMIntConstantEntryValueOffset",
];
const LONG_CONSTANTS: [&str; 4] = [
    "gHotSpotVMLongConstants",
    "gHotSpotVMLongConstantEntryArrayStride",
    "gHotSpotVMLongConstantEntryNameOffset",
    "gHotSpotVMLongConstantEntryValueOffset",
];

/// From JDK 17 a flag's type is an index into this list, which the VM does not export.
const FLAG_TYPES: [&str; 10] =
    ["bool", "int", "uint", "intx", "uintx", "uint64_t", "size_t", "double", "ccstr", "ccstrlist"];

#[derive(Clone, Copy)]
struct Array {
    name: &'static str,
    start: Address,
    stride: u64,
}

struct Types {
    entries: Array,
    name: u64,
    superclass: u64,
    size: u64,
}

/// The flag table is described by the other tables, and is pieced together as they go by.
#[derive(Default)]
struct FlagTable {
    start: u64,
    count: u64,
    stride: u64,
    name: u64,
    address: u64,
    kind: u64,
    kind_is_index: bool,
}

struct Exporter<'a, M> {
    memory: &'a M,
    word_size: u64,
    symbol: &'a dyn Fn(&str) -> Option<Address>,
    out: &'a mut dyn Write,
    flags: FlagTable,
}

impl<M: Memory> Exporter<'_, M> {
    fn fields(&mut self, types: &Types) -> Result<(), ExportError> {
        let array = self.array("gHotSpotVMStructs", "gHotSpotVMStructEntryArrayStride")?;
        let owner = self.variable("gHotSpotVMStructEntryTypeNameOffset")?;
        let field = self.variable("gHotSpotVMStructEntryFieldNameOffset")?;
        let type_string = self.variable("gHotSpotVMStructEntryTypeStringOffset")?;
        let is_static = self.variable("gHotSpotVMStructEntryIsStaticOffset")?;
        let offset = self.variable("gHotSpotVMStructEntryOffsetOffset")?;
        let address = self.variable("gHotSpotVMStructEntryAddressOffset")?;
        for entry in self.entries(array, owner)? {
            let mut name = self.text(entry + owner)?;
            write!(name, "::{}", self.text(entry + field)?)
                .map_err(|_| ExportError::Name(entry))?;
            let detail = self.text(entry + type_string)?;
            if self.memory.load::<u32>(entry + is_static)? == 0 {
                self.emit(RowKind::Offset, &name, &detail, self.wide(entry + offset)?, None)?;
            } else {
                let at = self.pointer(entry + address)?;
                let value = load_sized(self.memory, at, self.size_of(types, &detail)?);
                self.emit(RowKind::Static, &name, &detail, at.get(), value.and_then(Result::ok))?;
            }
        }
        Ok(())
    }

    fn types(&mut self, types: &Types) -> Result<(), ExportError> {
        for entry in self.entries(types.entries, types.name)? {
            let (name, superclass) =
                (self.text(entry + types.name)?, self.text(entry + types.superclass)?);
            self.emit(RowKind::Type, &name, &superclass, self.wide(entry + types.size)?, None)?;
        }
        Ok(())
    }

    fn constants(&mut self, symbols: [&'static str; 4], size: u64) -> Result<(), ExportError> {
        let [table, stride, name, value] = symbols;
        let (name, value) = (self.variable(name)?, self.variable(value)?);
        for entry in self.entries(self.array(table, stride)?, name)? {
            let number =
                if size == 4 { self.int(entry + value)? } else { self.wide(entry + value)? };
            self.emit(RowKind::Constant, &self.text(entry + name)?, "", number, None)?;
        }
        Ok(())
    }

    /// Each value is written as `-XX:+PrintFlagsFinal` prints it.
    fn flags(&mut self) -> Result<(), ExportError> {
        let table = core::mem::take(&mut self.flags);
        if table.count > MAX_ENTRIES {
            return Err(ExportError::Endless("JVMFlag::flags"));
        }
        for index in 0..table.count {
            let entry = Address::new(table.start) + index.wrapping_mul(table.stride);
            let (name, at) = (self.text(entry + table.name)?, self.pointer(entry + table.address)?);
            if name.is_empty() || at.is_null() {
                continue;
            }
            let text;
            let kind = if table.kind_is_index {
                let index = self.memory.load::<u32>(entry + table.kind)?;
                FLAG_TYPES.get(index as usize).copied().unwrap_or_default()
            } else {
                text = self.text(entry + table.kind)?;
                &text
            };
            self.flag(&name, kind, at)?;
        }
        Ok(())
    }

    fn flag(&mut self, name: &str, kind: &str, at: Address) -> Result<(), ExportError> {
        let number = match kind {
            "bool" => self.memory.load::<u8>(at)?.into(),
            "int" => self.int(at)?,
            "intx" if self.word_size == 4 => self.int(at)?,
            "uint" => self.memory.load::<u32>(at)?.into(),
            "intx" | "uintx" | "size_t" | "ccstr" | "ccstrlist" => self.pointer(at)?.get(),
            "uint64_t" | "double" => self.wide(at)?,
            _ => return Ok(()),
        };
        let row = Row { kind: RowKind::Flag, name, detail: kind, number, value: None, text: None };
        let (start, out) = (Row { text: Some(""), ..row }, &mut *self.out);
        let written = match kind {
            "double" => writeln!(out, "{start}{:.6}", f64::from_bits(number)),
            "ccstr" | "ccstrlist" => write!(out, "{start}")
                .and_then(|()| write_string(self.memory, Address::new(number), out))
                .and_then(|()| writeln!(out)),
            _ => writeln!(out, "{row}"),
        };
        written.map_err(|_| ExportError::Full)
    }

    fn emit(
        &mut self,
        kind: RowKind,
        name: &str,
        detail: &str,
        number: u64,
        value: Option<u64>,
    ) -> Result<(), ExportError> {
        let flags = &mut self.flags;
        match name.strip_prefix("JVM").unwrap_or(name) {
            "Flag" => flags.stride = number,
            "Flag::flags" => flags.start = value.unwrap_or(0),
            "Flag::numFlags" => flags.count = value.unwrap_or(0),
            "Flag::_name" => flags.name = number,
            "Flag::_addr" => flags.address = number,
            "Flag::_type" => (flags.kind, flags.kind_is_index) = (number, detail == "int"),
            _ => {}
        }
        writeln!(self.out, "{}", Row { kind, name, detail, number, value, text: None })
            .map_err(|_| ExportError::Full)
    }

    /// The size of the type called `name`, or 0 if the VM does not list it.
    fn size_of(&self, types: &Types, name: &str) -> Result<u64, ExportError> {
        if name.ends_with('*') {
            return Ok(self.word_size);
        }
        for entry in Self::slots(types.entries) {
            let Some(text) = self.pointer(entry + types.name)?.non_null() else { break };
            let mut bytes = name.bytes().chain([0]).zip(0..);
            if bytes.all(|(byte, index)| self.memory.load(text + index) == Ok(byte)) {
                return Ok(self.wide(entry + types.size)?);
            }
        }
        Ok(0)
    }

    fn slots(array: Array) -> impl Iterator<Item = Address> + use<M> {
        (0..MAX_ENTRIES).map(move |index| array.start + index.wrapping_mul(array.stride))
    }

    /// The entries before the one whose `name` column is null.
    fn entries(
        &self,
        array: Array,
        name: u64,
    ) -> Result<impl Iterator<Item = Address> + use<M>, ExportError> {
        for (count, entry) in Self::slots(array).enumerate() {
            if self.pointer(entry + name)?.is_null() {
                return Ok(Self::slots(array).take(count));
            }
        }
        Err(ExportError::Endless(array.name))
    }

    fn array(&self, name: &'static str, stride: &'static str) -> Result<Array, ExportError> {
        let start = self.pointer(self.address_of(name)?)?;
        Ok(Array { name, start, stride: self.variable(stride)? })
    }

    fn address_of(&self, name: &'static str) -> Result<Address, ExportError> {
        (self.symbol)(name).ok_or(ExportError::NoSymbol(name))
    }

    fn variable(&self, name: &'static str) -> Result<u64, ExportError> {
        Ok(self.wide(self.address_of(name)?)?)
    }

    /// The C string that the pointer at `at` points to. Null is the empty string.
    fn text(&self, at: Address) -> Result<Name, ExportError> {
        let mut text = Name::new();
        let Some(start) = self.pointer(at)?.non_null() else { return Ok(text) };
        loop {
            match self.memory.load::<u8>(start + text.len() as u64)? {
                0 => return Ok(text),
                byte @ b' '..=b'~' if text.push(byte.into()).is_ok() => {}
                _ => return Err(ExportError::Name(start)),
            }
        }
    }

    fn pointer(&self, at: Address) -> Result<Address, MemoryError> {
        Address::load(self.memory, at, self.word_size)
    }

    fn int(&self, at: Address) -> Result<u64, MemoryError> {
        Ok(i64::from(self.memory.load::<u32>(at)?.cast_signed()).cast_unsigned())
    }

    /// A `uint64_t`, in two halves: i386 aligns it to only four bytes.
    fn wide(&self, at: Address) -> Result<u64, MemoryError> {
        let halves = [self.memory.load::<u32>(at)?, self.memory.load::<u32>(at + 4)?];
        let [high, low] = match self.memory.byte_order() {
            crate::memory::ByteOrder::Big => halves,
            crate::memory::ByteOrder::Little => [halves[1], halves[0]],
        };
        Ok(u64::from(high) << 32 | u64::from(low))
    }
}

/// Why a VM's tables could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportError {
    /// libjvm does not export this symbol.
    NoSymbol(&'static str),
    /// Part of the tables is not in the memory.
    Memory(MemoryError),
    /// This table has no end within 16,384 entries.
    Endless(&'static str),
    /// The name at this address is not printable ASCII of at most 256 bytes.
    Name(Address),
    /// The output refused more text.
    Full,
}

impl From<MemoryError> for ExportError {
    fn from(error: MemoryError) -> Self {
        Self::Memory(error)
    }
}

impl fmt::Display for ExportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("cannot read the VM's tables: ")?;
        match self {
            Self::NoSymbol(name) => write!(f, "libjvm does not export {name}"),
            Self::Memory(error) => error.fmt(f),
            Self::Endless(name) => write!(f, "{name} has more than {MAX_ENTRIES} entries"),
            Self::Name(at) => write!(f, "the name at {at} is damaged"),
            Self::Full => f.write_str("the buffer for their text is full"),
        }
    }
}

impl core::error::Error for ExportError {}
