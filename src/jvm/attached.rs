//! A JVM's tables and heap, bound to its memory.

use core::fmt;

use super::OpenError;
use crate::config::{Arch, ConstTable, Mismatch, Tables, snapshot};
use crate::heap::{Findings, Heap, HeapConfig, Inventory};
use crate::memory::{CoreFile, Memory};
use crate::oops::{AttachError, Binding, Vm};

/// Which offsets a VM is read with.
#[derive(Clone, Copy, Debug)]
pub enum TableInUse {
    /// A const table, every row of which the VM confirms.
    Const(ConstTable),
    /// The VM's own, since no const table describes it.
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
    table_in_use: TableInUse,
    binding: Binding,
    heap: HeapConfig,
    core: Option<CoreFile<'t>>,
    inventory: Option<Inventory<'t>>,
    findings: Option<Findings<'t>>,
    missing_bytes: u64,
}

impl<'t> Attached<'t> {
    /// Binds the JVM in a core, as [`to`](Self::to) does.
    pub fn new(
        core: &CoreFile<'t>,
        tables: Tables<'t>,
        memory: &impl Memory,
    ) -> Result<Self, OpenError> {
        Self::to(Arch::from_elf(core.machine(), core.byte_order()), tables, memory)?.within(core)
    }

    /// Binds the JVM in any memory: with a bundled const table if it is that build, and else with
    /// its own tables.
    pub fn to(arch: Arch, tables: Tables<'t>, memory: &impl Memory) -> Result<Self, OpenError> {
        let table_in_use = match ConstTable::find(arch, Binding::release_of(arch, &tables, memory)?)
        {
            None => TableInUse::Own,
            Some(table) => match Self::with_const_table(&table, tables, memory) {
                Err(OpenError::Attach(AttachError::OtherBuild(mismatch))) => {
                    TableInUse::OwnAfterMismatch(table, mismatch)
                }
                Err(OpenError::Attach(AttachError::Unfit)) => TableInUse::Own,
                attached => return attached,
            },
        };
        Self::with_binding(Binding::new(arch, &tables, memory)?, table_in_use, tables, memory)
    }

    /// Binds the JVM with this const table, and refuses one that is another build.
    pub(super) fn with_const_table(
        table: &ConstTable,
        tables: Tables<'t>,
        memory: &impl Memory,
    ) -> Result<Self, OpenError> {
        let binding = Binding::with_const_table(table, &tables, memory)?;
        Self::with_binding(binding, TableInUse::Const(*table), tables, memory)
    }

    fn with_binding(
        binding: Binding,
        table_in_use: TableInUse,
        tables: Tables<'t>,
        memory: &impl Memory,
    ) -> Result<Self, OpenError> {
        let heap = HeapConfig::bind(binding.arch(), &tables, memory).map_err(AttachError::Bind)?;
        let (inventory, findings) = (None, None);
        Ok(Self {
            tables,
            table_in_use,
            binding,
            heap,
            core: None,
            inventory,
            findings,
            missing_bytes: 0,
        })
    }

    /// Adds what the core's headers and notes say.
    pub(super) fn within(self, core: &CoreFile<'t>) -> Result<Self, OpenError> {
        let inventory = Inventory::of(core).map_err(OpenError::Snapshot)?;
        Ok(Self { core: Some(*core), inventory, missing_bytes: core.missing_bytes(), ..self })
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

    /// The same JVM after it has run on, with its binding [refreshed](Binding::refreshed).
    #[must_use]
    pub fn refreshed(self, memory: &impl Memory) -> Self {
        Self { binding: self.binding.refreshed(memory), ..self }
    }

    /// Its architecture, release and statics.
    pub const fn binding(&self) -> &Binding {
        &self.binding
    }

    pub(crate) const fn heap_config(&self) -> &HeapConfig {
        &self.heap
    }

    pub(crate) const fn core(&self) -> Option<&CoreFile<'t>> {
        self.core.as_ref()
    }

    /// Its own tables.
    pub const fn tables(&self) -> &Tables<'t> {
        &self.tables
    }

    /// Whose offsets it is read with.
    pub const fn table_in_use(&self) -> TableInUse {
        self.table_in_use
    }

    /// The format version of the snapshot that it is in, if it is in one.
    pub fn snapshot_format(&self) -> Option<u32> {
        snapshot::version_of(self.core.as_ref()?)
    }

    /// How many bytes its core file lacks.
    pub const fn missing_bytes(&self) -> u64 {
        self.missing_bytes
    }
}
