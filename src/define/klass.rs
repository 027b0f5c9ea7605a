//! What instance and array klasses share: supers, the hierarchy and mirrors.

use super::error::require;
use super::{LAYOUT, Result, Space, WORD};
use crate::memory::{Address, MemoryMut};
use crate::oops::{BasicType, LayoutHelper, Shape};

/// What every klass is made from.
pub(super) struct Outline {
    /// The size of the C++ structure.
    pub bytes: u64,
    pub name: Address,
    pub shape: Shape,
    /// Null for `java.lang.Object` alone.
    pub superclass: Address,
    /// Whether it stays out of the display of supers whatever its depth, as interfaces do.
    pub is_secondary: bool,
}

impl<M: MemoryMut> Space<M> {
    /// Lays out a klass with its display of supers, and starts its list of secondary ones.
    pub(super) fn begin_klass(&mut self, outline: Outline) -> Result<Address> {
        let end = self.metadata().end.get();
        self.take_metadata(end.next_multiple_of(self.klass_alignment) - end)?;
        let (klass, parent) = (self.take_metadata(outline.bytes)?, outline.superclass);
        let helper = LayoutHelper::of(outline.shape, LAYOUT);
        self.memory.store(klass + LAYOUT.layout_helper(), helper.0)?;
        self.set_pointer(klass + LAYOUT.klass_name(), outline.name)?;
        self.set_pointer(klass + LAYOUT.klass_super(), parent)?;
        let mut is_placed = outline.is_secondary;
        let mut check_offset = LAYOUT.secondary_super_cache();
        for depth in 0..LAYOUT.primary_super_limit() {
            let offset = LAYOUT.primary_supers() + depth * WORD;
            let mut entry = if parent.is_null() { parent } else { self.pointer(parent + offset)? };
            if entry.is_null() && !is_placed {
                (entry, check_offset, is_placed) = (klass, offset, true);
            }
            self.set_pointer(klass + offset, entry)?;
        }
        self.memory.store(klass + LAYOUT.super_check_offset(), check_offset as u32)?;
        let list = self.take_metadata(LAYOUT.klass_array_data())?;
        self.set_pointer(klass + LAYOUT.secondary_supers(), list)?;
        if !parent.is_null() {
            self.inherit(klass, parent)?;
        }
        Ok(klass)
    }

    /// Adds `parent` and its secondary supers to those of `klass`. The list grows in place, so no
    /// metadata may have been taken since [`begin_klass`](Self::begin_klass).
    pub(super) fn inherit(&mut self, klass: Address, parent: Address) -> Result<()> {
        let list = self.pointer(klass + LAYOUT.secondary_supers())?;
        let inherited = self.secondary_count(parent)?;
        for index in 0..inherited + u32::from(self.is_secondary(parent)?) {
            let new = if index < inherited { self.secondary(parent, index)? } else { parent };
            let count = self.secondary_count(klass)?;
            if !(0..count).any(|index| self.secondary(klass, index) == Ok(new)) {
                let entry = self.take_metadata(WORD)?;
                self.set_pointer(entry, new)?;
                self.memory.store(list + LAYOUT.array_length(), count + 1)?;
            }
        }
        Ok(())
    }

    /// Makes `java.lang.Class` implement these interfaces too. It must have no array klass yet.
    ///
    /// ```
    /// use hotcore::define::{ClassSpec, Space};
    /// use hotcore::{memory::Buffer, oops::Encoding};
    ///
    /// let mut bytes = [0; 16 << 10];
    /// let mut space = Space::in_buffer(Buffer::in_place(&mut bytes), 12 << 10, Encoding::WIDE)?;
    /// let interface = space.class(ClassSpec::interface("java/lang/reflect/Type"))?;
    /// space.add_mirror_interfaces(&[interface])?;
    ///
    /// let vm = space.vm();
    /// let class = vm.object(space.mirror(interface)?)?.klass();
    /// assert!(class.is_subtype_of(&vm.klass(interface)?)?);
    /// # Ok::<(), hotcore::define::DefineError>(())
    /// ```
    pub fn add_mirror_interfaces(&mut self, interfaces: &[Address]) -> Result<()> {
        let roots = *self.vm().roots()?;
        let klass = roots.class_klass;
        let arrays = self.pointer(self.mirror(klass)? + roots.mirror_array_klass_offset)?;
        require(arrays.is_null(), "a class gets its interfaces before its arrays")?;
        for &interface in interfaces {
            require(self.is_interface(interface)?, "only an interface can be implemented")?;
        }
        // Only the newest metadata can grow, so the list moves.
        let count = self.secondary_count(klass)?;
        let list = self.take_metadata(LAYOUT.klass_array_data())?;
        for index in 0..count {
            let entry = self.take_metadata(WORD)?;
            self.set_pointer(entry, self.secondary(klass, index)?)?;
        }
        self.memory.store(list + LAYOUT.array_length(), count)?;
        self.set_pointer(klass + LAYOUT.secondary_supers(), list)?;
        interfaces.iter().try_for_each(|&interface| self.inherit(klass, interface))
    }

    /// Gives the klass a mirror of `mirror_bytes`, and only then links it into the hierarchy, so
    /// that a definition that fails is never found.
    pub(super) fn finish_klass(&mut self, klass: Address, mirror_bytes: u64) -> Result<Address> {
        if self.roots.is_some() {
            let mirror = self.new_mirror(mirror_bytes)?;
            self.attach_mirror(klass, mirror)?;
        }
        if let Some(parent) = self.pointer(klass + LAYOUT.klass_super())?.non_null() {
            let first = parent + LAYOUT.klass_subklass();
            self.set_pointer(klass + LAYOUT.klass_next_sibling(), self.pointer(first)?)?;
            self.set_pointer(first, klass)?;
        }
        Ok(klass)
    }

    pub(super) fn is_secondary(&self, klass: Address) -> Result<bool> {
        let offset = self.memory.load::<u32>(klass + LAYOUT.super_check_offset())?;
        Ok(u64::from(offset) == LAYOUT.secondary_super_cache())
    }

    pub(super) fn secondary_count(&self, klass: Address) -> Result<u32> {
        Ok(self.vm().metadata_length(self.pointer(klass + LAYOUT.secondary_supers())?)?)
    }

    pub(super) fn secondary(&self, klass: Address, index: u32) -> Result<Address> {
        let list = self.pointer(klass + LAYOUT.secondary_supers())?;
        self.pointer(list + LAYOUT.klass_array_data() + u64::from(index) * WORD)
    }

    /// The `java.lang.Class` object of `klass`.
    pub fn mirror(&self, klass: Address) -> Result<Address> {
        Ok(self.vm().klass(klass)?.mirror()?.address())
    }

    /// The `java.lang.Class` object of a primitive type, or of `void` for `None`.
    pub fn primitive_mirror(&mut self, primitive: Option<BasicType>) -> Result<Address> {
        let arrays = primitive.map(|it| self.primitive_array_klass(it)).transpose()?;
        let index = primitive.map_or(8, |it| it as usize - BasicType::Boolean as usize);
        if self.primitive_mirrors[index].is_null() {
            let mirror = self.new_mirror(self.mirror_header()?)?;
            let offset = self.vm().roots()?.mirror_array_klass_offset;
            self.set_pointer(mirror + offset, arrays.unwrap_or_default())?;
            self.primitive_mirrors[index] = mirror;
        }
        Ok(self.primitive_mirrors[index])
    }

    /// The size of a mirror with no static fields; 0 until there is a `java.lang.Class`.
    pub(super) fn mirror_header(&self) -> Result<u64> {
        let Some(roots) = self.roots else { return Ok(0) };
        Ok(match self.vm().klass(roots.class_klass)?.shape()? {
            Shape::Instance { size } => size.into(),
            Shape::Array { header, .. } => header.into(),
        })
    }

    pub(super) fn new_mirror(&mut self, bytes: u64) -> Result<Address> {
        let (roots, bytes) = (*self.vm().roots()?, self.encoding.align(bytes));
        let mirror = self.allocate(roots.class_klass, bytes)?;
        self.memory.store(mirror + roots.mirror_size_offset, (bytes / WORD) as u32)?;
        Ok(mirror)
    }

    pub(super) fn attach_mirror(&mut self, klass: Address, mirror: Address) -> Result<()> {
        let (handle, offset) = (self.take_metadata(WORD)?, self.vm().roots()?.mirror_klass_offset);
        self.set_pointer(handle, mirror)?;
        self.set_pointer(klass + LAYOUT.java_mirror(), handle)?;
        self.set_pointer(mirror + offset, klass)
    }
}
