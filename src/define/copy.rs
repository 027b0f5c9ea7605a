//! Transplanting objects, with their klasses, out of another VM.

use super::class::FieldSpec;
use super::class_spec::Group;
use super::error::require;
use super::forwarding::{Forward, Forwarding};
use super::space::BUILT_IN;
use super::{Result, Slot, Space};
use crate::memory::{Address, Memory, MemoryMut};
use crate::node::NodeClass;
use crate::oops::{Backing, BasicType, Error, Field, Klass, Mirrored, Object, Shape, Value};

/// Bounds the recursion over supertypes and elements, which damage could make endless.
const MAX_DEPTH: u32 = 300;

const NODE_CLASS: [&str; 2] =
    ["org/graalvm/compiler/graph/NodeClass", "jdk/graal/compiler/graph/NodeClass"];

/// A step that a [`Copier`] asks about.
pub enum Reach<'v, M> {
    /// Into this field, static or not. If it is refused, the copy's field is zero or null.
    Field(Field<'v, M>),
    /// To an object of this class. If it is refused, the reference is null.
    Class(Klass<'v, M>),
}

/// Copies what is reachable from roots in any VM into a [`Space`].
///
/// Fields get the space's offsets, byte order and pointers, and so do the offsets that a
/// `NodeClass` lists. Identity and identity hashes are kept, and each node klass's slot is filled.
/// After an error the copies are unfinished.
///
/// ```
/// # let jvm = &hotcore_fixtures::SPARCV9_JDK8;
/// # jvm.open(|vm, _| {
/// use hotcore::define::{Copier, Forward, Reach, Space};
/// use hotcore::memory::{Address, Buffer};
/// use hotcore::oops::{Encoding, Value};
///
/// let mut bytes = vec![0; 256 << 10];
/// let mut space = Space::in_buffer(Buffer::in_place(&mut bytes), 128 << 10, Encoding::WIDE)?;
/// let (mut table, mut work) = ([Forward::EMPTY; 512], [Address::NULL; 128]);
/// let mut copier = Copier::new(&mut space, &mut table, &mut work, |reach| {
///     Ok(!matches!(reach, Reach::Field(field) if field.is_static()))
/// });
/// let owl = copier.copy(vm.object(Address::new(0x7bf592d78))?)?;
///
/// assert_eq!(space.vm().object(owl)?.get("span")?, Value::Float(1.5));
/// # Ok::<(), hotcore::define::DefineError>(()) }).unwrap();
/// ```
pub struct Copier<'a, D, W> {
    space: &'a mut Space<D>,
    forwarding: Forwarding<'a>,
    /// A stack of originals whose copies are still blank.
    work: &'a mut [Address],
    pending: usize,
    wanted: W,
}

impl<'a, D: MemoryMut, W> Copier<'a, D, W> {
    /// A copier out of one VM. `table` needs a third more slots than the objects and klasses to
    /// copy, `work` at most one an object, and `wanted` says where to go on.
    pub fn new<'v, M: 'v>(
        space: &'a mut Space<D>,
        table: &'a mut [Forward],
        work: &'a mut [Address],
        wanted: W,
    ) -> Self
    where
        W: FnMut(Reach<'v, M>) -> Result<bool, Error>,
    {
        Self { space, forwarding: Forwarding::new(table), work, pending: 0, wanted }
    }

    /// The copy of an object or klass, if it has one.
    pub fn copy_of(&self, original: Address) -> Option<Address> {
        self.forwarding.get(original)
    }

    /// Copies `root` and all that it reaches. What an earlier call copied is shared.
    pub fn copy<'v, M: Backing>(&mut self, root: Object<'v, M>) -> Result<Address>
    where
        W: FnMut(Reach<'v, M>) -> Result<bool, Error>,
    {
        let copy = self.forward(root)?;
        while let Some(last) = self.pending.checked_sub(1) {
            self.pending = last;
            self.fill(root.vm().object(self.work[last])?)?;
        }
        Ok(copy)
    }

    /// The copy of `object`, which is made blank and queued if it is new.
    fn forward<M: Backing>(&mut self, object: Object<'_, M>) -> Result<Address> {
        let mirrored = object.mirrored()?;
        if let Some(Mirrored::Klass(klass)) = mirrored {
            let klass = self.klass(klass, 0)?;
            return self.space.mirror(klass);
        } else if let Some(copy) = self.copy_of(object.address()) {
            return Ok(copy);
        }
        let copy = match (mirrored, object.as_string()?) {
            (Some(Mirrored::Primitive(it)), _) => self.space.primitive_mirror(Some(it))?,
            (Some(_), _) => self.space.primitive_mirror(None)?,
            (None, Some(text)) => self.space.string_of(text.units())?,
            (None, None) => match (self.klass(object.klass(), 0)?, object.as_array()?) {
                (klass, Some(array)) => self.space.array(klass, array.len())?,
                (klass, None) => self.space.instance(klass, &[])?,
            },
        };
        self.adopt(object, copy)?;
        Ok(copy)
    }

    fn adopt<M: Backing>(&mut self, object: Object<'_, M>, copy: Address) -> Result<()> {
        self.forwarding.insert(object.address(), copy)?;
        if let Some(hash) = object.mark()?.hash {
            self.space.set_hash(copy, hash)?;
        }
        if let Some(array) = object.as_array()?
            && array.element_type() != BasicType::Object
        {
            // At once, so that a `NodeClass` can then rewrite its offsets.
            let Some(last) = array.len().checked_sub(1) else { return Ok(()) };
            // This checks the copy's type and length for the others too.
            self.space.store_element(copy, last, array.get(last)?)?;
            let start = copy + self.space.array_header();
            return (0..last).try_for_each(|index| {
                self.space.store(start + u64::from(index) * array.element_size(), array.get(index)?)
            });
        }
        let full = Error::Full { of: &"objects to copy", capacity: self.work.len() };
        *self.work.get_mut(self.pending).ok_or(full)? = object.address();
        self.pending += 1;
        Ok(())
    }

    fn klass<M: Backing>(&mut self, klass: Klass<'_, M>, depth: u32) -> Result<Address> {
        if let Some(copy) = self.copy_of(klass.address()) {
            return Ok(copy);
        } else if depth > MAX_DEPTH {
            return Err(Error::SuperCycle(klass.address()).into());
        }
        let name = klass.symbol()?.text()?;
        let built_in = BUILT_IN.iter().position(|spec| name.is(spec.name));
        let copy = match (built_in, klass.element_klass()?, klass.shape()?) {
            (Some(index), ..) => self.space.built_in[index],
            (_, Some(element), _) => {
                let element = self.klass(element, depth + 1)?;
                self.space.array_klass(element)?
            }
            (.., Shape::Array { element, .. }) => self.space.primitive_array_klass(element)?,
            _ => self.instance_klass(klass, depth + 1)?,
        };
        self.forwarding.insert(klass.address(), copy)?;
        self.adopt(klass.mirror()?, self.space.mirror(copy)?)?;
        Ok(copy)
    }

    fn instance_klass<M: Backing>(&mut self, klass: Klass<'_, M>, depth: u32) -> Result<Address> {
        let (vm, layout) = (klass.vm(), klass.vm().layout());
        let superclass = klass.superclass()?.map(|it| self.klass(it, depth)).transpose()?;
        let list = klass.pointer(layout.secondary_supers())?;
        let count = list.non_null().map_or(Ok(0), |list| vm.metadata_length(list))?;
        let secondaries =
            (0..count.into()).map(|index| vm.pointer_in(list + layout.klass_array_data(), index));
        // A klass too deep for the display lists itself.
        let secondaries = secondaries.filter(|&it| it != Ok(klass.address()));
        for secondary in secondaries.clone() {
            self.klass(vm.klass(secondary?)?, depth)?;
        }
        let check_offset =
            vm.memory().load::<u32>(klass.address() + layout.super_check_offset())?;
        let is_interface = u64::from(check_offset) == layout.secondary_super_cache()
            && superclass == Some(self.space.object_klass());
        let copies =
            secondaries.map(|it| Ok(self.forwarding.get(it?).ok_or(Error::Damaged(list))?));
        let fields = || {
            Ok(java_fields(klass)?.map(|field| {
                let field = field?;
                let (name, descriptor) =
                    (field.name()?.text()?.units(), field.signature()?.text()?.units());
                let group = if field.is_static() { Group::Static } else { Group::Instance };
                Ok(FieldSpec { name, descriptor, group })
            }))
        };
        self.space.instance_klass(
            klass.symbol()?.text()?.units(),
            superclass,
            is_interface,
            copies,
            fields,
        )
    }

    fn fill<'v, M: Backing>(&mut self, object: Object<'v, M>) -> Result<()>
    where
        W: FnMut(Reach<'v, M>) -> Result<bool, Error>,
    {
        let copy = self.forward(object)?;
        if let Some(array) = object.as_array()? {
            return (0..array.len()).try_for_each(|index| {
                let value = self.value(object, array.get(index)?)?;
                self.space.store_element(copy, index, value)
            });
        } else if let Some(Mirrored::Klass(klass)) = object.mirrored()? {
            return self.fill_fields(object, copy, klass, true);
        }
        for holder in object.klass().supers() {
            self.fill_fields(object, copy, holder?, false)?;
        }
        match NodeClass::of(&object) {
            Ok(class) => {
                let (klass, class) =
                    (self.klass(object.klass(), 0)?, self.forward(class.object())?);
                self.space.set_node_class(klass, class)
            }
            Err(Error::Expected(..)) if object.klass().ancestor(&NODE_CLASS)?.is_some() => {
                self.rebase_node_class(object, copy)
            }
            Err(Error::Expected(..)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    fn fill_fields<'v, M: Backing>(
        &mut self,
        object: Object<'v, M>,
        copy: Address,
        holder: Klass<'v, M>,
        statics: bool,
    ) -> Result<()>
    where
        W: FnMut(Reach<'v, M>) -> Result<bool, Error>,
    {
        let klass = self.klass(holder, 0)?;
        if self.space.built_in.contains(&klass) {
            return Ok(());
        }
        for (field, index) in java_fields(holder)?.zip(0..) {
            let field = field?;
            // JVMCI's pointer to a `Method`, which is not copied, would dangle.
            if field.is_static() == statics
                && !field.name()?.is("metaspaceMethod")?
                && (self.wanted)(Reach::Field(field))?
            {
                let value = self.value(object, object.value_of(&field)?)?;
                // Classes go unchecked: the space's `String` lacks interfaces that a JDK's has.
                let at = self.space.place_for(copy, self.slot(klass, index)?, value)?;
                self.space.store(at, value)?;
            }
        }
        Ok(())
    }

    fn value<'v, M: Backing>(&mut self, from: Object<'v, M>, value: Value) -> Result<Value>
    where
        W: FnMut(Reach<'v, M>) -> Result<bool, Error>,
    {
        let Value::Object(at) = value else { return Ok(value) };
        Ok(Value::Object(match from.vm().object_or_null(at)? {
            Some(target) if (self.wanted)(Reach::Class(target.klass()))? => self.forward(target)?,
            _ => Address::NULL,
        }))
    }

    /// A copied klass's field, which has the same place in the list as its original.
    fn slot(&self, klass: Address, index: usize) -> Result<Slot> {
        let vm = self.space.vm();
        self.space.slot_of(&vm.klass(klass)?.fields()?.nth(index).ok_or(Error::Damaged(klass))??)
    }

    /// Where the copies of `klass`'s objects keep the field that the originals keep at `offset`.
    fn moved<M: Backing>(&mut self, klass: Klass<'_, M>, offset: u64) -> Result<u64> {
        for holder in klass.supers() {
            for (field, index) in java_fields(holder?)?.zip(0..) {
                if !field?.is_static() && field?.offset() == offset {
                    let holder = self.klass(holder?, 0)?;
                    return Ok(self.slot(holder, index)?.offset());
                }
            }
        }
        Err(Error::BadField("offsets").into())
    }

    /// Rewrites the offsets that a `NodeClass` holds, and puts it in its klass's slot.
    fn rebase_node_class<M: Backing>(&mut self, class: Object<'_, M>, copy: Address) -> Result<()> {
        let Some(Mirrored::Klass(klass)) = class.follow("clazz")?.mirrored()? else {
            return Err(Error::BadField("clazz").into());
        };
        for members in ["inputs", "successors", "data"] {
            let offsets = class.follow(members)?.follow_array("offsets", BasicType::Long)?;
            let rebased = self.forward(offsets.object())?;
            for index in 0..offsets.len() {
                let offset =
                    self.moved(klass, class.vm().memory().load(offsets.address_of(index)?)?)?;
                self.space.set_element(rebased, index, Value::Long(offset.cast_signed()))?;
            }
        }
        // These pack an edge a byte: its offset, with flags in the two low bits.
        for name in ["inputsIteration", "successorIteration"] {
            let Ok(Value::Long(mask)) = class.get(name) else { continue };
            let mut edges = mask.to_le_bytes();
            for edge in edges.iter_mut().filter(|edge| **edge != 0) {
                let offset = self.moved(klass, (*edge & !3).into())?;
                require(offset < 256, "a node's edges must lie in its first 256 bytes")?;
                *edge = *edge & 3 | offset as u8;
            }
            self.space.set(copy, name, Value::Long(i64::from_le_bytes(edges)))?;
        }
        let klass = self.klass(klass, 0)?;
        self.space.set_node_class(klass, copy)
    }
}

/// The fields that Java declares. Those that a VM injects mean nothing outside it.
fn java_fields<M: Backing>(
    klass: Klass<'_, M>,
) -> Result<impl Iterator<Item = Result<Field<'_, M>, Error>>> {
    Ok(klass.fields()?.filter(|field| !field.is_ok_and(|field| field.is_injected())))
}
