//! From a VM's tables to a [`Vm`] that is known to fit its memory.

use core::fmt;

use super::{
    Build, Compression, Encoding, Error, Fixed, KlassEncoding, Locking, Mirrored, Roots, Vm,
    WellKnown, Zgc, zgc,
};
use crate::config::{Arch, BindError, ConstTable, Layout, Mismatch, Statics, Tables};
use crate::memory::{Address, Memory, RawMemory};

/// Everything that decoding needs to know of one run of a VM.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    arch: Arch,
    release: u32,
    layout: Layout,
    statics: Statics,
    encoding: Encoding,
    roots: Roots,
    well_known: WellKnown,
    /// It is `None` too for a ZGC that cannot be read, whose heap is then refused.
    zgc: Option<Zgc>,
}

impl Binding {
    /// Binds to a VM's own tables, and checks that they describe this memory.
    pub fn new(arch: Arch, tables: &Tables<'_>, memory: &impl Memory) -> Result<Self, AttachError> {
        Self::with_layout(arch, Layout::bind(arch, tables, memory)?, tables, memory)
    }

    /// Binds with a const table's layout, and refuses a VM that is another build.
    pub fn with_const_table(
        table: &ConstTable,
        tables: &Tables<'_>,
        memory: &impl Memory,
    ) -> Result<Self, AttachError> {
        table.verify(tables).map_err(AttachError::OtherBuild)?;
        let arch = table.arch();
        let layout = Layout::bind(arch, &table.tables(), memory)?;
        // A VM with more than the table, such as the node class slot, is not its build either.
        if layout != Layout::bind(arch, tables, memory)? {
            return Err(AttachError::Unfit);
        }
        Self::with_layout(arch, layout, tables, memory)
    }

    /// The feature release of the VM that has these tables, which says what const table to try.
    pub(crate) fn release_of(
        arch: Arch,
        tables: &Tables<'_>,
        memory: &impl Memory,
    ) -> Result<u32, AttachError> {
        release(&Statics::bind(arch, tables, memory)?, memory)
    }

    fn with_layout(
        arch: Arch,
        layout: Layout,
        tables: &Tables<'_>,
        memory: &impl Memory,
    ) -> Result<Self, AttachError> {
        let statics = Statics::bind(arch, tables, memory)?;
        if statics.flatten_fields() == Ok(1) || statics.flatten_arrays() == Ok(1) {
            return Err(AttachError::FlatValues);
        }
        let release = release(&statics, memory)?;
        let roots = Roots {
            class_klass: Address::new(statics.class_klass()),
            mirror_klass_offset: statics.mirror_klass_offset(),
            mirror_array_klass_offset: statics.mirror_array_klass_offset(),
            mirror_size_offset: statics.mirror_size_offset(),
            vm_symbols: statics.vm_symbols(),
        };
        let encoding = encoding(&layout, &statics);
        let well_known = WellKnown::NOTHING;
        let zgc =
            (statics.use_z() == Ok(1)).then(|| zgc::bind(arch, tables, memory).ok()).flatten();
        let binding = Self { arch, release, layout, statics, encoding, roots, well_known, zgc };
        if !binding.fits(memory)? {
            return Err(AttachError::Unfit);
        }
        Ok(Self { well_known: WellKnown::bind(&binding.vm(memory)), ..binding })
    }

    /// Decodes `java.lang.Class`, which exercises nearly every offset, and sees that it is itself.
    fn fits(&self, memory: &impl Memory) -> Result<bool, Error> {
        let (vm, Encoding { alignment, .. }) = (self.vm(memory), self.encoding);
        if !matches!(self.layout.word_size(), 4 | 8)
            || !matches!(alignment, 8 | 16 | 32 | 64 | 128 | 256)
        {
            return Ok(false);
        }
        let class = vm.klass(self.roots.class_klass)?;
        let mirrors_itself = match class.mirror().and_then(|mirror| mirror.mirrored()) {
            Ok(mirrored) => matches!(mirrored, Some(Mirrored::Klass(it)) if it == class),
            // The mirror is in the heap, which may be cut off, or moving under a collector.
            Err(Error::Memory(_) | Error::NotAnObject(_)) => true,
            Err(error) => return Err(error),
        };
        Ok(mirrors_itself
            && class.symbol()?.is("java/lang/Class")?
            && class.field("classLoader")?.is_some())
    }

    /// The decoder over `memory`, which must be the memory that was bound, however it is reached.
    pub const fn vm<'a, M: Memory>(&'a self, memory: &'a M) -> Vm<'a, M> {
        Vm::new(memory, &self.layout, self.encoding)
            .with_roots(self.roots)
            .with_well_known(&self.well_known)
            .with_zgc(self.zgc.as_ref())
    }

    /// The same binding, for a VM that has run since. ZGC changes its colours with each collection.
    #[must_use]
    pub fn refreshed(self, memory: &impl Memory) -> Self {
        Self { zgc: self.zgc.and_then(|zgc| zgc.refreshed(memory).ok()), ..self }
    }

    /// The decoder of a [`Build`], over the reader's own address space. It is `None` if the VM has
    /// another layout or encoding than that build, or runs ZGC.
    pub fn fixed<B: Build>(&self, memory: &RawMemory) -> Option<Vm<'_, Fixed<B>>> {
        let fits = (&self.layout, self.encoding) == (B::LAYOUT, B::ENCODING)
            && memory.byte_order() == B::BYTE_ORDER
            && self.statics.use_z() != Ok(1);
        fits.then(|| Fixed::vm(memory).with_roots(self.roots).with_well_known(&self.well_known))
    }

    /// The VM's architecture.
    pub const fn arch(&self) -> Arch {
        self.arch
    }

    /// The VM's feature release, such as 11. It is for display: decoding goes by the tables.
    pub const fn release(&self) -> u32 {
        self.release
    }

    /// The run's addresses, values and flags.
    pub const fn statics(&self) -> &Statics {
        &self.statics
    }
}

fn release(statics: &Statics, memory: &impl Memory) -> Result<u32, AttachError> {
    Ok(match statics.jdk_version() {
        Ok(version) => memory.load::<u8>(version).map_err(Error::from)?.into(),
        Err(_) => statics.vm_major_version() as u32,
    })
}

fn encoding(layout: &Layout, statics: &Statics) -> Encoding {
    let is_on = |flag| matches!(flag, Ok(1));
    let compression = |base, shift| Compression { base: Address::new(base), shift: shift as u32 };
    let oops = compression(statics.oop_base(), statics.oop_shift());
    let klass = compression(statics.klass_base(), statics.klass_shift());
    // A release that drops one of these flags keeps only the newer behaviour.
    let narrow_klass =
        statics.use_compressed_klasses().map_or(layout.word_size() == 8, |it| it == 1);
    let lightweight = match (statics.locking_mode(), layout.lightweight_locking()) {
        (Ok(mode), Ok(lightweight)) => mode == lightweight,
        _ => statics.use_monitor_table().is_ok(),
    };
    let has_monitor_table = is_on(statics.use_monitor_table()) || layout.monitor_header().is_err();
    Encoding {
        oops: is_on(statics.use_compressed_oops()).then_some(oops),
        klass: match (is_on(statics.use_compact_headers()), narrow_klass) {
            (true, _) => KlassEncoding::Compact(klass),
            (false, true) => KlassEncoding::Narrow(klass),
            (false, false) => KlassEncoding::Wide,
        },
        alignment: statics.object_alignment().unwrap_or(8),
        locking: match (has_monitor_table, lightweight) {
            (true, _) => Locking::MonitorTable,
            (false, true) => Locking::Lightweight,
            (false, false) => Locking::Displacing,
        },
    }
}

/// Why tables and a memory do not make a [`Binding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttachError {
    /// The tables do not satisfy a declaration.
    Bind(BindError),
    /// The VM is not the const table's build.
    OtherBuild(Mismatch),
    /// `java.lang.Class` could not be decoded with these tables.
    Decode(Error),
    /// What the tables call `java.lang.Class` is something else.
    Unfit,
    /// The VM stores value objects inside other objects, which the decoder does not follow.
    FlatValues,
}

impl From<BindError> for AttachError {
    fn from(error: BindError) -> Self {
        Self::Bind(error)
    }
}

impl From<Error> for AttachError {
    fn from(error: Error) -> Self {
        Self::Decode(error)
    }
}

impl fmt::Display for AttachError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bind(error) => error.fmt(f),
            Self::OtherBuild(mismatch) => write!(f, "the VM is another build: {mismatch}"),
            Self::Decode(error) => write!(f, "the tables do not lead to java.lang.Class: {error}"),
            Self::FlatValues => f.write_str(
                "the VM flattens value objects, as JDK 28 does under --enable-preview, \
                 and hotcore cannot read those",
            ),
            Self::Unfit => f.write_str("the tables belong to another VM or another run"),
        }
    }
}

impl core::error::Error for AttachError {}
