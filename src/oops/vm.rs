//! The three things that decoding is written over, and the loads that they give.

use super::well_known::NodeRoute;
use super::{Backing, BasicType, Encoding, Error, KlassEncoding, Value, WellKnown, Zgc};
use crate::config::Layout;
use crate::memory::{Address, Memory, MemoryError, Span};

/// What one run of a VM keeps in statics about mirrors and symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Roots {
    /// The klass of `java.lang.Class`.
    pub class_klass: Address,
    /// Where a mirror keeps the klass that it mirrors.
    pub mirror_klass_offset: u64,
    /// Where a mirror keeps the klass of its arrays.
    pub mirror_array_klass_offset: u64,
    /// Where a mirror keeps its own size in words.
    pub mirror_size_offset: u64,
    /// The array of the VM's own symbols, which name injected fields.
    pub vm_symbols: Address,
}

impl Roots {
    /// The roots of hotcore's own klasses, whose mirrors differ only by the size of a header.
    pub(crate) const fn of_own_klasses(class_klass: Address, header_size: u64) -> Self {
        Self {
            class_klass,
            mirror_klass_offset: 16,
            mirror_array_klass_offset: 24,
            mirror_size_offset: if header_size == 12 { 12 } else { 32 },
            vm_symbols: Address::NULL,
        }
    }
}

/// A VM's objects, ready to decode.
///
/// [`Binding::vm`](super::Binding::vm) makes one from a VM's tables. One can also be a `const`,
/// and then over [`RawMemory`](crate::memory::RawMemory) decoding folds to bare loads:
///
/// ```
/// use hotcore::config::{Layout, tables::HOTCORE};
/// use hotcore::memory::{ByteOrder, RawMemory};
/// use hotcore::oops::{Encoding, Vm};
///
/// // SAFETY: this program decodes only objects that it has defined itself.
/// const MEMORY: RawMemory = unsafe { RawMemory::new(ByteOrder::NATIVE) };
/// const VM: Vm<RawMemory> = Vm::new(&MEMORY, &Layout::from_const(&HOTCORE), Encoding::ZERO_BASED);
/// assert_eq!(VM.reference_size(), 4);
/// ```
pub struct Vm<'a, M> {
    backing: &'a M,
    layout: &'a Layout,
    encoding: Encoding,
    roots: Option<Roots>,
    well_known: Option<&'a WellKnown>,
    node_route: Option<&'a NodeRoute>,
    zgc: Option<&'a Zgc>,
}

super::handle!(Vm, |vm| vm.encoding);

impl<'a, M: Memory> Vm<'a, M> {
    /// A VM with no [`Roots`]. In a JVM's layout, sizes and mirrors need them.
    pub const fn new(memory: &'a M, layout: &'a Layout, encoding: Encoding) -> Self {
        Self::backed_by(memory, layout, encoding)
    }
}

impl<'a, M: Backing> Vm<'a, M> {
    pub(super) const fn backed_by(backing: &'a M, layout: &'a Layout, encoding: Encoding) -> Self {
        let (roots, well_known, node_route, zgc) = (None, None, None, None);
        Self { backing, layout, encoding, roots, well_known, node_route, zgc }
    }

    /// The same VM with its roots.
    #[must_use]
    pub const fn with_roots(self, roots: Roots) -> Self {
        Self { roots: Some(roots), ..self }
    }

    /// The same VM, which then finds the fields of strings and nodes without their names.
    #[must_use]
    pub const fn with_well_known(self, well_known: &'a WellKnown) -> Self {
        Self { well_known: Some(well_known), node_route: well_known.node_route.as_ref(), ..self }
    }

    /// The same VM, whose references have ZGC's colours if it is given one.
    pub(super) const fn with_zgc(self, zgc: Option<&'a Zgc>) -> Self {
        Self { zgc, ..self }
    }

    /// No fixed build runs ZGC.
    #[inline(always)]
    pub(crate) const fn zgc(&self) -> Option<&'a Zgc> {
        if M::BUILD.is_some() { None } else { self.zgc }
    }

    /// A fixed build is chosen to be small, so it leaves out the code that uses these.
    #[inline(always)]
    pub(crate) const fn well_known(&self) -> Option<&'a WellKnown> {
        if M::BUILD.is_some() { None } else { self.well_known }
    }

    #[inline(always)]
    pub(crate) const fn node_route(&self) -> Option<&'a NodeRoute> {
        self.node_route
    }

    /// Where its bytes come from.
    #[inline(always)]
    pub fn memory(&self) -> &'a M::Memory {
        M::memory_of(self.backing)
    }

    #[inline(always)]
    pub(super) const fn backing(&self) -> &'a M {
        self.backing
    }

    /// Its build's offsets.
    #[inline(always)]
    pub const fn layout(&self) -> &'a Layout {
        if let Some((layout, _)) = M::BUILD { layout } else { self.layout }
    }

    /// Its run's encodings.
    #[inline(always)]
    pub const fn encoding(&self) -> &Encoding {
        if let Some((_, encoding)) = M::BUILD { encoding } else { &self.encoding }
    }

    /// Its run's roots.
    pub fn roots(&self) -> Result<&Roots, Error> {
        self.roots.as_ref().ok_or(Error::NoRoots)
    }

    /// The size of a reference in a field or array.
    #[inline(always)]
    pub const fn reference_size(&self) -> u64 {
        if self.encoding().oops.is_some() { 4 } else { self.layout().word_size() }
    }

    /// The size of an object's header, which is also where an array keeps its length.
    #[inline(always)]
    pub const fn header_size(&self) -> u64 {
        match self.encoding().klass {
            KlassEncoding::Wide => {
                self.layout().wide_klass().wrapping_add(self.layout().word_size())
            }
            KlassEncoding::Narrow(_) => self.layout().narrow_klass().wrapping_add(4),
            KlassEncoding::Compact(_) => self.layout().word_size(),
        }
    }
}

impl<M: Backing> Vm<'_, M> {
    /// Reads a C++ pointer, or anything else of that size.
    #[inline(always)]
    pub fn pointer(&self, at: Address) -> Result<Address, MemoryError> {
        Address::load(self.memory(), at, self.layout().word_size())
    }

    /// Reads element `index` of a C++ array of pointers.
    pub fn pointer_in(&self, array: Address, index: u64) -> Result<Address, MemoryError> {
        self.pointer(array + index.wrapping_mul(self.layout().word_size()))
    }

    /// Reads a reference out of a field or array. Under ZGC the result has no colour, and is where
    /// the object is now.
    #[inline]
    pub fn reference(&self, at: Address) -> Result<Address, MemoryError> {
        match self.encoding().oops {
            Some(compression) => Ok(compression.decode(self.memory().load(at)?)),
            None => self.handle(at),
        }
    }

    /// Reads a reference that the VM keeps in a handle: full-width, and outside the heap.
    #[inline]
    pub fn handle(&self, at: Address) -> Result<Address, MemoryError> {
        self.relocated(self.pointer(at)?)
    }

    /// Where the object is now that a thread knows by `held`, in a frame or in a local handle.
    ///
    /// Under ZGC with generations such an address has no colour, and a newer object may be where an
    /// older one was. This takes it for the older. [`HeldReferences`](crate::heap::HeldReferences)
    /// asks the thread which it is.
    #[inline]
    pub fn relocated(&self, held: Address) -> Result<Address, MemoryError> {
        match self.zgc() {
            Some(zgc) => zgc.resolve(self.memory(), held.get()),
            None => Ok(held),
        }
    }

    /// Calls `each` with the memory outside the heap that following references may read, in a heap
    /// whose last object ends at `end`. Only ZGC has any: its forwarding tables.
    pub fn for_each_forwarding_span(
        &self,
        end: Address,
        each: impl FnMut(Span),
    ) -> Result<(), MemoryError> {
        self.zgc().map_or(Ok(()), |zgc| zgc.for_each_forwarding_span(self.memory(), end, each))
    }

    /// Reads a value of type `basic_type` out of the heap.
    pub fn value(&self, at: Address, basic_type: BasicType) -> Result<Value, MemoryError> {
        let memory = self.memory();
        Ok(match basic_type {
            BasicType::Boolean => Value::Boolean(memory.load::<u8>(at)? != 0),
            BasicType::Char => Value::Char(memory.load(at)?),
            BasicType::Float => Value::Float(f32::from_bits(memory.load(at)?)),
            BasicType::Double => Value::Double(f64::from_bits(memory.load(at)?)),
            BasicType::Byte => Value::Byte(memory.load::<u8>(at)?.cast_signed()),
            BasicType::Short => Value::Short(memory.load::<u16>(at)?.cast_signed()),
            BasicType::Int => Value::Int(memory.load::<u32>(at)?.cast_signed()),
            BasicType::Long => Value::Long(memory.load::<u64>(at)?.cast_signed()),
            BasicType::Object => Value::Object(self.reference(at)?),
        })
    }

    /// Reads the klass pointer out of an object's header, with no look at the klass.
    #[inline(always)]
    pub fn hub(&self, object: Address) -> Result<Address, Error> {
        let layout = self.layout();
        Ok(match self.encoding().klass {
            KlassEncoding::Wide => self.pointer(object + layout.wide_klass())?,
            KlassEncoding::Narrow(klass) => {
                klass.decode(self.memory().load(object + layout.narrow_klass())?)
            }
            KlassEncoding::Compact(klass) => {
                let mark = self.memory().load::<u64>(object + layout.mark())?;
                klass.decode(mark.wrapping_shr(layout.mark_klass_shift()? as u32) as u32)
            }
        })
    }

    /// The length of one of HotSpot's `Array<T>`s.
    pub fn metadata_length(&self, array: Address) -> Result<u32, Error> {
        let length = self.memory().load::<u32>(array + self.layout().array_length())?;
        // A class file's limits keep every such array far below this.
        if length < 1 << 21 { Ok(length) } else { Err(Error::Damaged(array)) }
    }
}
