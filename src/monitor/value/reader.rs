//! Reading the JDK's own fields by name, with each name looked up once for a class.

use core::cell::{Cell, OnceCell};

use super::known::{Form, KNOWN, Storage};
use crate::memory::Address;
use crate::oops::{Array, Backing, BasicType, Error, Klass, Object, Shape, Value, Vm};

/// The latest answers of a lookup. Each key has a set of four places, and the oldest gives way.
struct Memo<K, V>([Set<(K, V)>; 16]);

type Set<T> = [Cell<Option<T>>; 4];

impl<K: Copy + PartialEq, V: Copy> Memo<K, V> {
    const fn new() -> Self {
        Self([const { [const { Cell::new(None) }; 4] }; 16])
    }

    fn get(&self, key: K, hash: u64, find: impl FnOnce() -> Result<V, Error>) -> Result<V, Error> {
        let set = &self.0[((hash as u32).wrapping_mul(0x9e37_79b1) >> 28) as usize];
        if let Some((_, value)) = set.iter().find_map(|it| it.get().filter(|it| it.0 == key)) {
            return Ok(value);
        }
        let value = find()?;
        let mut newer = Some((key, value));
        for place in set {
            newer = place.replace(newer);
        }
        Ok(value)
    }
}

/// A field's offset and type.
type Place = (u32, BasicType);

/// Reads the objects of [`KNOWN`] classes, and their nodes.
pub struct Reader<'v, M> {
    pub vm: &'v Vm<'v, M>,
    /// For a klass, its nearest known ancestor and that one's row.
    ancestors: Memo<Address, Option<(Klass<'v, M>, u8)>>,
    places: Memo<(Address, &'static str), Option<Place>>,
    no_element: OnceCell<Result<Value, Error>>,
}

impl<'v, M: Backing> Reader<'v, M> {
    pub const fn new(vm: &'v Vm<'v, M>) -> Self {
        Self { vm, ancestors: Memo::new(), places: Memo::new(), no_element: OnceCell::new() }
    }

    /// How the object is read, if it is more than its fields.
    pub fn form(&self, object: Object<'v, M>) -> Result<Option<Form>, Error> {
        if matches!(object.klass().shape()?, Shape::Array { .. }) {
            return Ok(Some(Form::Sequence(Storage::Array)));
        }
        Ok(self.ancestor(object.klass())?.map(|(_, row)| KNOWN[usize::from(row)].1))
    }

    fn ancestor(&self, klass: Klass<'v, M>) -> Result<Option<(Klass<'v, M>, u8)>, Error> {
        self.ancestors.get(klass.address(), klass.address().get(), || {
            for klass in klass.supers() {
                let Some(name) = klass?.symbol()?.after("java/")? else { continue };
                for ((known, _), row) in KNOWN.iter().zip(0..) {
                    if name.body().len() == known.len() as u64 && name.is(known)? {
                        return Ok(Some((klass?, row)));
                    }
                }
            }
            Ok(None)
        })
    }

    /// The value of a field, or `None` if this release has no such field.
    pub fn find(&self, object: Object<'v, M>, name: &'static str) -> Result<Option<Value>, Error> {
        let klass = object.klass();
        let hash = klass.address().get() ^ name.len() as u64;
        let place = self.places.get((klass.address(), name), hash, || {
            // A subclass may have a field of its own with the same name.
            let field = self.ancestor(klass)?.map_or(klass, |it| it.0).field(name)?;
            field.map(|it| Ok((it.offset() as u32, it.basic_type()?))).transpose()
        })?;
        let read = |(offset, of): Place| self.vm.value(object.address() + offset.into(), of);
        Ok(place.map(read).transpose()?)
    }

    pub fn get(&self, object: Object<'v, M>, name: &'static str) -> Result<Value, Error> {
        self.find(object, name)?.ok_or(Error::NoField(name))
    }

    /// An `int`, a `long` or a `byte`.
    pub fn number(&self, object: Object<'v, M>, name: &'static str) -> Result<i64, Error> {
        match self.get(object, name)? {
            Value::Byte(number) => Ok(number.into()),
            Value::Int(number) => Ok(number.into()),
            Value::Long(number) => Ok(number),
            _ => Err(Error::BadField(name)),
        }
    }

    /// A size or an index.
    pub fn count(&self, object: Object<'v, M>, name: &'static str) -> Result<u32, Error> {
        let negative = Error::Expected(object.address(), &"sound: it has a negative size or index");
        u32::try_from(self.number(object, name)?).map_err(|_| negative)
    }

    pub fn reference(
        &self,
        object: Object<'v, M>,
        name: &'static str,
    ) -> Result<Option<Object<'v, M>>, Error> {
        let Value::Object(at) = self.get(object, name)? else { return Err(Error::BadField(name)) };
        self.vm.object_or_null(at)
    }

    pub fn follow(&self, from: Object<'v, M>, name: &'static str) -> Result<Object<'v, M>, Error> {
        self.reference(from, name)?.ok_or(Error::BadField(name))
    }

    pub fn array(&self, from: Object<'v, M>, name: &'static str) -> Result<Array<'v, M>, Error> {
        self.follow(from, name)?.as_array()?.ok_or(Error::BadField(name))
    }

    /// A counter that spreads over cells when threads contend for it.
    pub fn striped_sum(
        &self,
        object: Object<'v, M>,
        [base, cells]: [&'static str; 2],
    ) -> Result<i64, Error> {
        let mut sum = self.number(object, base)?;
        if self.reference(object, cells)?.is_some() {
            let cells = self.array(object, cells)?;
            for index in 0..cells.len() {
                let Some(cell) = cells.reference(index)? else { continue };
                sum = sum.wrapping_add(self.number(cell, "value")?);
            }
        }
        Ok(sum)
    }

    /// What stands for no second element in `List.of` and `Set.of`: an object, or null on JDK 11.
    pub fn no_element(&self) -> Result<Value, Error> {
        *self.no_element.get_or_init(|| {
            let holder = self.vm.find_klass("java/util/ImmutableCollections")?;
            let field = holder.map(|it| it.declared_field("EMPTY")).transpose()?.flatten();
            field.map_or(Ok(NULL), |it| it.static_value())
        })
    }
}

/// Java's null.
pub const NULL: Value = Value::Object(Address::NULL);
