//! From a core to a bound VM.

use core::fmt;

use crate::config::snapshot::{self, SnapshotError};
use crate::config::{
    Arch, ConstTable, ExportError, Libjvm, Mismatch, SyntaxError, Tables, export_tables,
};
use crate::heap::{Findings, Heap, HeapConfig, Inventory};
use crate::memory::{CoreError, CoreFile, Memory, Segments};
use crate::oops::{AttachError, Binding, Vm};

/// Finds a VM's tables: in a snapshot's note, else in libjvm's data, else the `supplied` ones.
///
/// Tables read from libjvm are written to `text`, an empty string with room for 256 KB.
pub fn find_tables<'a>(
    core: &CoreFile<'a>,
    memory: &Segments<'_>,
    supplied: Option<Tables<'a>>,
    text: &'a mut (impl fmt::Write + AsRef<str>),
) -> Result<Tables<'a>, OpenError> {
    if let Some(tables) = snapshot::read_note(core).map_err(OpenError::Snapshot)? {
        return Ok(tables);
    }
    let exported = Libjvm::find(memory)
        .map(|libjvm| export_tables(memory, libjvm.word_size(), &|name| libjvm.symbol(name), text));
    match (exported, supplied, core.missing_bytes()) {
        (Some(Ok(())), ..) => Tables::parse((*text).as_ref()).map_err(OpenError::Syntax),
        (_, Some(supplied), _) => Ok(supplied),
        (Some(Err(error)), None, _) => Err(OpenError::Export(error)),
        (None, None, 0) => Err(OpenError::NoJvm),
        (None, None, missing) => Err(OpenError::CutOff(missing)),
    }
}

/// Which offsets a VM is read with.
#[derive(Clone, Copy, Debug)]
pub enum TableInUse {
    /// A const table, every row of which the VM confirms.
    Const(ConstTable),
    /// The VM's own, since no const table has its architecture and release.
    Own,
    /// The VM's own, since it is another build than the const table's.
    OwnAfterMismatch(ConstTable, Mismatch),
}

impl fmt::Display for TableInUse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Const(table) => write!(f, "const {table}, checked against the VM"),
            Self::Own => f.write_str("the VM's own"),
            Self::OwnAfterMismatch(table, mismatch) => {
                write!(f, "the VM's own; it is not the build of {table}: {mismatch}")
            }
        }
    }
}

/// A JVM that is ready to be read.
#[derive(Clone, Copy, Debug)]
pub struct Attached<'t> {
    tables: Tables<'t>,
    binding: Binding,
    heap: HeapConfig,
    inventory: Option<Inventory<'t>>,
    findings: Option<Findings<'t>>,
    missing_bytes: u64,
}

impl<'t> Attached<'t> {
    /// Binds the JVM in a core.
    pub fn new(
        core: &CoreFile<'t>,
        tables: Tables<'t>,
        memory: &impl Memory,
    ) -> Result<Self, OpenError> {
        let arch = Arch::from_elf(core.machine(), core.byte_order());
        let inventory = Inventory::of(core).map_err(OpenError::Snapshot)?;
        Ok(Self {
            inventory,
            missing_bytes: core.missing_bytes(),
            ..Self::to(arch, tables, memory)?
        })
    }

    /// Binds the JVM in any memory.
    pub fn to(arch: Arch, tables: Tables<'t>, memory: &impl Memory) -> Result<Self, OpenError> {
        let binding = Binding::new(arch, &tables, memory).map_err(OpenError::Attach)?;
        let heap = HeapConfig::bind(arch, &tables, memory);
        let heap = heap.map_err(|error| OpenError::Attach(error.into()))?;
        Ok(Self { tables, binding, heap, inventory: None, findings: None, missing_bytes: 0 })
    }

    /// The decoder over `memory`, which must be the memory that was bound, however it is reached.
    pub const fn vm<'a, M: Memory>(&'a self, memory: &'a M) -> Vm<'a, M> {
        self.binding.vm(memory)
    }

    /// Where its objects are.
    pub const fn heap(&self) -> Heap<'_> {
        match (self.inventory, self.findings) {
            (Some(inventory), _) => Heap::Captured(&self.heap, inventory),
            (None, Some(findings)) => Heap::Examined(&self.heap, findings),
            (None, None) => Heap::Collected(&self.heap),
        }
    }

    /// The same JVM, with what a host has found out about its heap.
    #[must_use]
    pub const fn examined(self, findings: Findings<'t>) -> Self {
        Self { findings: Some(findings), ..self }
    }

    /// Its architecture, release and statics.
    pub const fn binding(&self) -> &Binding {
        &self.binding
    }

    /// Its own tables.
    pub const fn tables(&self) -> &Tables<'t> {
        &self.tables
    }

    /// Checks the const table of its architecture and release against it. Where every row agrees,
    /// the layout in use is that table's.
    pub fn table_in_use(&self) -> TableInUse {
        match ConstTable::find(self.binding.arch(), self.binding.release()) {
            None => TableInUse::Own,
            Some(table) => match table.verify(&self.tables) {
                Ok(()) => TableInUse::Const(table),
                Err(mismatch) => TableInUse::OwnAfterMismatch(table, mismatch),
            },
        }
    }

    /// How many bytes its core file lacks.
    pub const fn missing_bytes(&self) -> u64 {
        self.missing_bytes
    }
}

/// Why a file does not lead to a JVM. It displays as one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenError {
    /// The file is no core.
    Core(CoreError),
    /// The snapshot's note cannot be read.
    Snapshot(SnapshotError),
    /// Nothing in the core exports HotSpot's tables.
    NoJvm,
    /// The core lacks this many bytes, and the rest has no tables.
    CutOff(u64),
    /// libjvm is there, and its tables cannot be read.
    Export(ExportError),
    /// The tables are not rows.
    Syntax(SyntaxError),
    /// The tables do not bind.
    Attach(AttachError),
}

impl From<CoreError> for OpenError {
    fn from(error: CoreError) -> Self {
        Self::Core(error)
    }
}

impl fmt::Display for OpenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Core(error) => error.fmt(f),
            Self::Snapshot(error) => error.fmt(f),
            Self::NoJvm => f.write_str(
                "no JVM found: nothing in it exports gHotSpotVMStructs \
                 (--vmstructs supplies tables for memory that lacks its own)",
            ),
            Self::CutOff(missing) => {
                write!(f, "the core is cut off: it lacks {missing} bytes, and the VM's tables")
            }
            Self::Export(error) => error.fmt(f),
            Self::Syntax(error) => error.fmt(f),
            Self::Attach(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for OpenError {}
