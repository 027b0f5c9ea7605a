//! Two regions of a memory, and the classes that every heap needs.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::class_spec::Group;
use super::error::require;
use super::{ClassSpec, DefineError, LAYOUT, Result, Units, WORD};
use crate::heap::Heap;
use crate::memory::{Address, Buffer, MemoryMut, Span};
use crate::oops::{Encoding, KlassEncoding, Roots, Vm};

/// A span that is handed out from the bottom up.
#[derive(Debug)]
pub(super) struct Region {
    name: &'static str,
    capacity: u64,
    used: Span,
    end: Address,
}

impl Region {
    fn new(name: &'static str, span: Span, encoding: &Encoding) -> Self {
        // The base of a compression stands for null, so nothing may start there.
        let klass = match encoding.klass {
            KlassEncoding::Narrow(klass) => Some(klass),
            _ => None,
        };
        let is_null = span.start.is_null()
            || [encoding.oops, klass].iter().flatten().any(|it| it.base == span.start);
        let start = Address::new(encoding.align((span.start + is_null.into()).get()));
        Self { name, capacity: span.len(), used: Span::new(start, start), end: span.end }
    }

    /// Takes `bytes`, rounded up to words, and clears them.
    pub fn take(&mut self, memory: &mut impl MemoryMut, bytes: u64) -> Result<Address> {
        let (at, bytes) = (self.used.end, bytes.next_multiple_of(WORD));
        if bytes > Span::new(at, self.end).len() {
            return Err(DefineError::Full { region: self.name, capacity: self.capacity });
        }
        (0..bytes / WORD).try_for_each(|word| memory.store(at + word * WORD, 0u64))?;
        self.used.end = at + bytes;
        Ok(at)
    }
}

/// What a reader needs of every mirror. [`Roots::of_own_klasses`] has the offsets.
pub(super) const MIRROR_FIELDS: [(&str, &str); 3] =
    [("klass", "J"), ("array_klass", "J"), ("oop_size", "I")];

/// The classes that a space starts with, each after its supertypes.
pub(super) const BUILT_IN: [ClassSpec<'static>; 7] = [
    ClassSpec::new("java/lang/Object"),
    ClassSpec::interface("java/io/Serializable"),
    ClassSpec { fields: &MIRROR_FIELDS, ..ClassSpec::new("java/lang/Class") },
    ClassSpec::interface("java/lang/Cloneable"),
    ClassSpec::interface("java/lang/Comparable"),
    ClassSpec::interface("java/lang/CharSequence"),
    ClassSpec {
        fields: &[("value", "[B"), ("coder", "B"), ("hash", "I")],
        ..ClassSpec::new("java/lang/String")
    },
];

/// Klasses in a metadata region, and their objects back to back in an object region.
///
/// ```
/// use hotcore::define::{ClassSpec, Space};
/// use hotcore::memory::{Address, Buffer, ByteOrder};
/// use hotcore::oops::{Encoding, Value};
///
/// let mut bytes = [0; 16 << 10];
/// let buffer = Buffer::new(Address::new(0x40_0000), ByteOrder::Big, &mut bytes);
/// let mut space = Space::in_buffer(buffer, 12 << 10, Encoding::ZERO_BASED)?;
/// let owl = space.class(ClassSpec { fields: &[("span", "F")], ..ClassSpec::new("zoo/Owl") })?;
/// let hedwig = space.instance(owl, &[("span", Value::Float(1.5))])?;
///
/// assert_eq!(space.vm().object(hedwig)?.get("span")?, Value::Float(1.5));
/// # Ok::<(), hotcore::define::DefineError>(())
/// ```
#[derive(Debug)]
pub struct Space<M> {
    /// Tells its slots from those of another space at the same addresses.
    pub(super) identity: u32,
    pub(super) memory: M,
    pub(super) encoding: Encoding,
    pub(super) metadata: Region,
    pub(super) objects: Region,
    pub(super) klass_alignment: u64,
    pub(super) roots: Option<Roots>,
    /// The klasses of [`BUILT_IN`].
    pub(super) built_in: [Address; BUILT_IN.len()],
    /// Where a string has `value` and `coder`.
    pub(super) string_offsets: [u64; 2],
    /// By [`BasicType`](crate::oops::BasicType), once they are needed.
    pub(super) primitive_arrays: [Address; 8],
    /// The same, and then `void`.
    pub(super) primitive_mirrors: [Address; 9],
}

impl<'a> Space<Buffer<'a>> {
    /// A space with `metadata_bytes` at the start of `buffer` for klasses, and the rest for objects.
    pub fn in_buffer(buffer: Buffer<'a>, metadata_bytes: u64, encoding: Encoding) -> Result<Self> {
        let all = buffer.span();
        require(metadata_bytes <= all.len(), "the metadata region must fit in the buffer")?;
        let metadata = Span::sized(all.start, metadata_bytes);
        Self::new(buffer, metadata, Span::new(metadata.end, all.end), encoding)
    }
}

impl<M: MemoryMut> Space<M> {
    /// A space in two spans of `memory`. It starts with `Object`, `Class` and `String`.
    pub fn new(memory: M, metadata: Span, objects: Span, encoding: Encoding) -> Result<Self> {
        Self::with_mirror_fields(memory, metadata, objects, encoding, &[])
    }

    /// The same, where `java.lang.Class` also has these instance fields, as name and descriptor.
    ///
    /// ```
    /// use hotcore::define::Space;
    /// use hotcore::memory::{Address, Buffer, ByteOrder, Span};
    /// use hotcore::oops::{Encoding, Value};
    ///
    /// let mut bytes = [0; 16 << 10];
    /// let buffer = Buffer::new(Address::NULL, ByteOrder::Big, &mut bytes);
    /// let [start, middle, end] = [0, 12 << 10, 16 << 10].map(Address::new);
    /// let (metadata, objects) = (Span::new(start, middle), Span::new(middle, end));
    /// let fields = [("modifiers", "I")];
    /// let mut space =
    ///     Space::with_mirror_fields(buffer, metadata, objects, Encoding::ZERO_BASED, &fields)?;
    ///
    /// let mirror = space.mirror(space.string_klass())?;
    /// space.set(mirror, "modifiers", Value::Int(17))?;
    /// assert_eq!(space.vm().object(mirror)?.get("modifiers")?, Value::Int(17));
    /// assert!(space.set(mirror, "oop_size", Value::Int(0)).is_err());
    /// # Ok::<(), hotcore::define::DefineError>(())
    /// ```
    pub fn with_mirror_fields(
        memory: M,
        metadata: Span,
        objects: Span,
        encoding: Encoding,
        mirror_fields: &[(&str, &str)],
    ) -> Result<Self> {
        let apart = metadata.end <= objects.start || objects.end <= metadata.start;
        require(apart, "the metadata and object regions must not overlap")?;
        let aligned = matches!(encoding.alignment, 8 | 16 | 32 | 64 | 128 | 256);
        require(aligned, "the alignment must be a power of two from 8 to 256")?;
        static SPACES: AtomicU32 = AtomicU32::new(0);
        let mut space = Self {
            identity: SPACES.fetch_add(1, Relaxed),
            memory,
            encoding,
            metadata: Region::new("metadata", metadata, &encoding),
            objects: Region::new("object", objects, &encoding),
            klass_alignment: WORD,
            roots: None,
            built_in: Default::default(),
            string_offsets: Default::default(),
            primitive_arrays: Default::default(),
            primitive_mirrors: Default::default(),
        };
        for (index, spec) in BUILT_IN.into_iter().enumerate() {
            let [_, serializable, _, _, comparable, characters, _] = space.built_in;
            let (interfaces, appended): (&[_], &[_]) = match spec.name {
                "java/lang/Class" => (&[serializable], mirror_fields),
                "java/lang/String" => (&[serializable, comparable, characters], &[]),
                _ => (&[], &[]),
            };
            let fields = spec.fields.iter().map(|&field| (field, Group::Instance));
            let fields = fields.chain(appended.iter().map(|&field| (field, Group::Appended)));
            space.built_in[index] = space.class_with(ClassSpec { interfaces, ..spec }, fields)?;
        }
        // Mirrors are objects of a class, so those of the first classes come last.
        space.roots = Some(Roots::of_own_klasses(space.built_in[2], space.vm().header_size()));
        for klass in space.built_in {
            let mirror = space.new_mirror(space.mirror_header()?)?;
            space.attach_mirror(klass, mirror)?;
        }
        let offset = |name| Ok::<_, DefineError>(space.slot(space.string_klass(), name)?.offset());
        space.string_offsets = [offset("value")?, offset("coder")?];
        Ok(space)
    }

    /// The decoder of what has been defined.
    pub fn vm(&self) -> Vm<'_, M> {
        let vm = Vm::new(&self.memory, LAYOUT, self.encoding);
        self.roots.map_or(vm, |roots| vm.with_roots(roots))
    }

    /// The objects so far.
    pub const fn heap(&self) -> Heap<'static> {
        Heap::Contiguous(self.objects.used)
    }

    /// The part of the object region that is in use.
    pub const fn objects(&self) -> Span {
        self.objects.used
    }

    /// The part of the metadata region that is in use.
    pub const fn metadata(&self) -> Span {
        self.metadata.used
    }

    /// The klass of `java.lang.Object`.
    pub const fn object_klass(&self) -> Address {
        self.built_in[0]
    }

    /// The klass of `java.lang.String`.
    pub const fn string_klass(&self) -> Address {
        self.built_in[6]
    }

    /// The klass of a class that every space starts with, such as `java/lang/Comparable`.
    pub fn built_in(&self, name: &str) -> Option<Address> {
        BUILT_IN.iter().position(|spec| spec.name == name).map(|index| self.built_in[index])
    }

    /// Defines a symbol. Symbols are not shared: each call makes one.
    pub fn symbol(&mut self, text: &str) -> Result<Address> {
        self.symbol_of(text.encode_utf16())
    }

    pub(super) fn symbol_of(&mut self, units: impl Units) -> Result<Address> {
        let bytes = units.flat_map(modified_utf8);
        let symbol = self.blank_symbol(bytes.clone().count() as u64)?;
        for (byte, index) in bytes.zip(LAYOUT.symbol_body()..) {
            self.memory.store(symbol + index, byte)?;
        }
        Ok(symbol)
    }

    pub(super) fn blank_symbol(&mut self, length: u64) -> Result<Address> {
        require(length <= u16::MAX.into(), "a name has at most 65535 bytes")?;
        let symbol = self.take_metadata(LAYOUT.symbol_body() + length)?;
        self.memory.store(symbol + LAYOUT.symbol_length(), length as u16)?;
        Ok(symbol)
    }

    /// Starts each further klass at a multiple of 32 bytes. With a shift of 3, a compressed klass is
    /// then the offset of a word, so code can use it as it is to index a table.
    pub const fn align_klasses(&mut self) {
        self.klass_alignment = 32;
    }

    pub(super) fn take_metadata(&mut self, bytes: u64) -> Result<Address> {
        self.metadata.take(&mut self.memory, bytes)
    }

    pub(super) fn pointer(&self, at: Address) -> Result<Address> {
        Ok(Address::new(self.memory.load(at)?))
    }

    pub(super) fn set_pointer(&mut self, at: Address, to: Address) -> Result<()> {
        Ok(self.memory.store(at, to.get())?)
    }
}

/// One UTF-16 unit as class files spell it (JVM specification, 4.4.7).
fn modified_utf8(unit: u16) -> impl Iterator<Item = u8> + Clone {
    let tail = |shift: u16| 0x80 | (unit >> shift) as u8 & 0x3f;
    match unit {
        1..0x80 => [unit as u8, 0, 0].into_iter().take(1),
        0 | 0x80..0x800 => [0xc0 | (unit >> 6) as u8, tail(0), 0].into_iter().take(2),
        _ => [0xe0 | (unit >> 12) as u8, tail(6), tail(0)].into_iter().take(3),
    }
}
