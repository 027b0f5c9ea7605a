//! Instance klasses: their fields and their constant pool.

use super::class_spec::Group;
use super::error::require;
use super::klass::Outline;
use super::{ClassSpec, DefineError, LAYOUT, Result, SPARC_11, Space, Units, WORD};
use crate::memory::{Address, MemoryMut};
use crate::oops::{BasicType, Shape};

const ACCESS_FLAGS: u64 = SPARC_11.offset("Klass::_access_flags");
/// In references, as HotSpot counts it.
const FIELDS_SIZE: u64 = SPARC_11.offset("InstanceKlass::_nonstatic_field_size");
const TAG_BITS: i64 = SPARC_11.constant("FIELDINFO_TAG_SIZE");
const TAG_OFFSET: u64 = SPARC_11.constant("FIELDINFO_TAG_OFFSET") as u64;
const ACC_STATIC: u64 = 0x8;
const ACC_INTERFACE: u32 = 0x200;
/// A field is this many `u2`.
const SLOTS: u64 = 6;

/// One field, spelled by a firmware or by another VM.
pub(super) struct FieldSpec<U> {
    pub name: U,
    pub descriptor: U,
    pub group: Group,
}

/// Offsets for the fields of one object, grouped by size so that little is lost to padding.
#[derive(Default)]
struct Packing {
    /// By the log2 of a size: first how many bytes it needs, then its next offset.
    groups: [u64; 4],
}

impl Packing {
    fn next(&mut self, size: u64) -> u64 {
        let group = &mut self.groups[size.ilog2() as usize];
        *group += size;
        *group - size
    }

    /// Places the groups from `start`, and returns their end.
    fn place(&mut self, start: u64) -> u64 {
        let order = if start.is_multiple_of(8) { [3, 2, 1, 0] } else { [2, 1, 0, 3] };
        order.into_iter().fold(start, |end, log| match self.groups[log] {
            0 => end,
            bytes => {
                self.groups[log] = end.next_multiple_of(1 << log);
                self.groups[log] + bytes
            }
        })
    }
}

impl<M: MemoryMut> Space<M> {
    /// Defines a class or interface with its mirror, and returns its klass.
    pub fn class(&mut self, spec: ClassSpec<'_>) -> Result<Address> {
        let fields = spec.fields.iter().map(|&field| (field, Group::Instance));
        self.class_with(
            spec,
            fields.chain(spec.statics.iter().map(|&field| (field, Group::Static))),
        )
    }

    /// The same, with `fields` in place of the spec's.
    pub(super) fn class_with<'a>(
        &mut self,
        spec: ClassSpec<'_>,
        fields: impl Iterator<Item = ((&'a str, &'a str), Group)> + Clone,
    ) -> Result<Address> {
        for (((name, _), _), index) in fields.clone().zip(0..) {
            let is_new = fields.clone().take(index).all(|((earlier, _), _)| earlier != name);
            require(is_new, "the fields of a class need different names")?;
        }
        for &interface in spec.interfaces {
            require(self.is_interface(interface)?, "only an interface can be implemented")?;
        }
        let fields = fields.map(|((name, descriptor), group)| {
            Ok(FieldSpec {
                name: name.encode_utf16(),
                descriptor: descriptor.encode_utf16(),
                group,
            })
        });
        let name =
            spec.name.encode_utf16().map(|it| if it == b'.'.into() { b'/'.into() } else { it });
        let interfaces = spec.interfaces.iter().copied().map(Ok);
        self.instance_klass(name, spec.superclass, spec.is_interface, interfaces, || {
            Ok(fields.clone())
        })
    }

    pub(super) fn instance_klass<U: Units, F: Iterator<Item = Result<FieldSpec<U>>>>(
        &mut self,
        name: impl Units,
        superclass: Option<Address>,
        is_interface: bool,
        interfaces: impl Iterator<Item = Result<Address>>,
        fields: impl Fn() -> Result<F>,
    ) -> Result<Address> {
        let superclass = superclass.unwrap_or(self.object_klass());
        let (header, reference) = (self.vm().header_size(), self.vm().reference_size());
        let mut start = header;
        if superclass != self.object_klass() {
            let is_class = self.is_plain(superclass)? && !is_interface;
            require(is_class, "only a class can extend or be extended")?;
            start += u64::from(self.memory.load::<u32>(superclass + FIELDS_SIZE)?) * reference;
        }
        let (mut packings, mut count) = (<[Packing; 3]>::default(), 0);
        for field in fields()? {
            let field = field?;
            packings[field.group as usize].next(field.size(reference)?);
            count += 1;
        }
        require(count < 1 << 15, "a class has at most 32767 fields")?;
        let [instance, appended, statics] = &mut packings;
        let (end, mirror_bytes) =
            (appended.place(instance.place(start)), statics.place(self.mirror_header()?));

        let bytes = LAYOUT.instance_klass_size();
        let shape = Shape::Instance { size: self.encoding.align(end) as u32 };
        let name = self.symbol_of(name)?;
        let outline = Outline { bytes, name, shape, superclass, is_secondary: is_interface };
        let klass = self.begin_klass(outline)?;
        for interface in interfaces {
            self.inherit(klass, interface?)?;
        }
        self.memory.store(klass + ACCESS_FLAGS, if is_interface { ACC_INTERFACE } else { 0 })?;
        self.memory.store(klass + FIELDS_SIZE, (end - header).div_ceil(reference) as u32)?;

        let (pool, list) = self.field_tables(klass, count)?;
        for (field, index) in fields()?.zip(0..count) {
            let field = field?;
            let offset = packings[field.group as usize].next(field.size(reference)?);
            let (name, packed) = (1 + 2 * index, offset << TAG_BITS | TAG_OFFSET);
            for (text, slot) in [(field.name, name), (field.descriptor, name + 1)] {
                let symbol = self.symbol_of(text)?;
                self.set_pointer(pool + slot * WORD, symbol)?;
            }
            let access = if field.group == Group::Static { ACC_STATIC } else { 0 };
            let slots = [access, name, name + 1, 0, packed, packed >> 16];
            for (value, slot) in slots.into_iter().zip(index * SLOTS..) {
                self.memory.store(list + slot * 2, value as u16)?;
            }
        }
        self.finish_klass(klass, mirror_bytes)
    }

    /// Gives `klass` a constant pool and a field array, and returns where their entries start.
    fn field_tables(&mut self, klass: Address, count: u64) -> Result<(Address, Address)> {
        // A pool's entry 0 is never used.
        let entries = 1 + 2 * count;
        let pool = self.take_metadata(LAYOUT.constant_pool_size() + entries * WORD)?;
        self.memory.store(pool + LAYOUT.constant_pool_length(), entries as u32)?;
        self.set_pointer(pool + LAYOUT.constant_pool_holder(), klass)?;
        self.set_pointer(klass + LAYOUT.constants(), pool)?;
        let list = self.take_metadata(LAYOUT.u2_array_data() + count * SLOTS * 2)?;
        self.memory.store(list + LAYOUT.array_length(), (count * SLOTS) as u32)?;
        self.set_pointer(klass + LAYOUT.fields()?, list)?;
        self.memory.store(klass + LAYOUT.java_fields_count()?, count as u16)?;
        Ok((pool + LAYOUT.constant_pool_size(), list + LAYOUT.u2_array_data()))
    }

    /// Fills the slot `InstanceKlass::_graal_node_class`, which makes the objects of `klass` nodes.
    pub fn set_node_class(&mut self, klass: Address, node_class: Address) -> Result<()> {
        require(self.is_plain(klass)?, "only a class has a node class")?;
        node_class.non_null().map(|at| self.klass_of(at)).transpose()?;
        self.set_pointer(klass + LAYOUT.graal_node_class()?, node_class)
    }

    pub(super) fn is_interface(&self, klass: Address) -> Result<bool> {
        self.vm().klass(klass)?;
        Ok(self.memory.load::<u32>(klass + ACCESS_FLAGS)? & ACC_INTERFACE != 0)
    }

    /// Whether `klass` has instances of one size: it is no interface, array or `java.lang.Class`.
    pub(super) fn is_plain(&self, klass: Address) -> Result<bool> {
        Ok(matches!(self.vm().klass(klass)?.shape()?, Shape::Instance { .. })
            && !self.is_interface(klass)?
            && self.roots.is_none_or(|roots| roots.class_klass != klass))
    }
}

impl<U: Units> FieldSpec<U> {
    fn size(&self, reference: u64) -> Result<u64> {
        let ascii = || self.descriptor.clone().map(|unit| u8::try_from(unit).unwrap_or(b'?'));
        let mut element = ascii().skip_while(|&byte| byte == b'[');
        let is_whole = match (element.next().and_then(BasicType::from_descriptor), element.last()) {
            (Some(BasicType::Object), last) => last == Some(b';'),
            (primitive, last) => primitive.is_some() && last.is_none(),
        };
        let basic_type = ascii().next().and_then(BasicType::from_descriptor).filter(|_| is_whole);
        let rule = "a field's type is a descriptor, such as I, [B or Ljava/lang/String;";
        Ok(basic_type.ok_or(DefineError::Invalid(rule))?.size().unwrap_or(reference))
    }
}
