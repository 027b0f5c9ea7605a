//! From a file's bytes to a JVM that is ready to be read.

use super::{Attached, OpenError, find_tables};
use crate::config::{ConstTable, Tables};
use crate::heap::Heap;
use crate::memory::{CoreFile, Memory, Segment, Segments};
use crate::oops::Vm;
#[cfg(all(feature = "rt-base", cpu = "v9"))]
use crate::rt::{MapError, Mapped, Run};

/// What a [`Jvm`] keeps its index in: room for `SEGMENTS` of its file, and `TEXT` bytes of tables.
pub struct Storage<'a, const SEGMENTS: usize, const TEXT: usize> {
    segments: heapless::Vec<Segment<'a>, SEGMENTS>,
    text: heapless::String<TEXT>,
    #[cfg(all(feature = "rt-base", cpu = "v9"))]
    runs: heapless::Vec<Run, SEGMENTS>,
}

impl<const SEGMENTS: usize, const TEXT: usize> Storage<'_, SEGMENTS, TEXT> {
    /// Empty storage of any size.
    pub const fn new() -> Self {
        Self {
            segments: heapless::Vec::new(),
            text: heapless::String::new(),
            #[cfg(all(feature = "rt-base", cpu = "v9"))]
            runs: heapless::Vec::new(),
        }
    }
}

impl<const SEGMENTS: usize, const TEXT: usize> Default for Storage<'_, SEGMENTS, TEXT> {
    fn default() -> Self {
        Self::new()
    }
}

impl Storage<'_, 1024, 0> {
    /// Some 56 KB, for a snapshot. It needs no text, since a snapshot brings its tables.
    pub const fn for_snapshot() -> Self {
        Self::new()
    }
}

impl Storage<'_, 8192, { 256 << 10 }> {
    /// Some 700 KB, for a snapshot or a whole core. That is more than many stacks hold.
    pub const fn for_core() -> Self {
        Self::new()
    }
}

/// The JVM in a core or a snapshot. The [module](super) has an example.
pub struct Jvm<'a, M = Segments<'a>> {
    attached: Attached<'a>,
    memory: M,
    #[cfg(all(feature = "rt-base", cpu = "v9"))]
    runs: Option<&'a mut heapless::VecView<Run>>,
}

impl<'a> Jvm<'a> {
    /// Opens a JVM of any build. It is read with a bundled const table if one matches, and else
    /// with its own tables.
    pub fn open<'f: 'a, const SEGMENTS: usize, const TEXT: usize>(
        bytes: &'f [u8],
        storage: &'a mut Storage<'f, SEGMENTS, TEXT>,
    ) -> Result<Self, OpenError> {
        Self::bound_by(Attached::new, bytes, storage)
    }

    /// Opens a JVM that is the build of `table`, and refuses any other. Unlike
    /// [`open`](Self::open), it links no other table into the program.
    pub fn open_as<'f: 'a, const SEGMENTS: usize, const TEXT: usize>(
        table: &ConstTable,
        bytes: &'f [u8],
        storage: &'a mut Storage<'f, SEGMENTS, TEXT>,
    ) -> Result<Self, OpenError> {
        let bind = |core: &_, tables, memory: &_| {
            Attached::with_const_table(table, tables, memory)?.within(core)
        };
        Self::bound_by(bind, bytes, storage)
    }

    fn bound_by<'f: 'a, const SEGMENTS: usize, const TEXT: usize>(
        bind: impl FnOnce(&CoreFile<'a>, Tables<'a>, &Segments<'a>) -> Result<Attached<'a>, OpenError>,
        bytes: &'f [u8],
        storage: &'a mut Storage<'f, SEGMENTS, TEXT>,
    ) -> Result<Self, OpenError> {
        let core = CoreFile::parse(bytes)?;
        let memory = core.memory(&mut storage.segments)?;
        storage.text.clear();
        let tables = find_tables(&core, &memory, None, &mut storage.text)?;
        Ok(Self {
            attached: bind(&core, tables, &memory)?,
            memory,
            #[cfg(all(feature = "rt-base", cpu = "v9"))]
            runs: Some(&mut storage.runs),
        })
    }

    /// Puts its memory at the JVM's own addresses, so that following a pointer is a single load.
    /// [`Mapped`] says how, and which memory is read more slowly.
    #[cfg(all(feature = "rt-base", cpu = "v9"))]
    pub fn mapped(self) -> Result<Jvm<'a, Mapped<'a>>, MapError> {
        let memory = Mapped::new(self.memory, self.runs.ok_or(MapError::InUse)?)?;
        Ok(Jvm { attached: self.attached, memory, runs: None })
    }

    /// On V9, this puts its memory at the JVM's own addresses, so that following a pointer is a
    /// single load. On LEON3 and on a host it changes nothing.
    #[cfg(all(feature = "rt-base", not(cpu = "v9")))]
    pub fn mapped(self) -> Result<Self, core::convert::Infallible> {
        Ok(self)
    }
}

impl<'a, M: Memory> Jvm<'a, M> {
    /// The decoder of its objects.
    pub const fn vm(&self) -> Vm<'_, M> {
        self.attached.vm(&self.memory)
    }

    /// Where its objects are.
    pub const fn heap(&self) -> Heap<'_> {
        self.attached.heap()
    }

    /// Its bytes.
    pub const fn memory(&self) -> &M {
        &self.memory
    }

    /// Its tables, release and the rest of what does not depend on how its memory is reached.
    pub const fn attached(&self) -> &Attached<'a> {
        &self.attached
    }
}
