//! An array or one of the JDK's collections, as a size and a series of entries.

use core::ops::Range;

use super::cursor::{Cursor, Stop, Visit, Walked};
use super::known::{Form, Storage};
use super::reader::Reader;
use super::slots::run;
use crate::oops::{Backing, Error, Object};

/// More views of views than this are taken for a cycle.
const MAX_WRAPPERS: usize = 256;

pub struct Collection<'r, 'v, M> {
    reader: &'r Reader<'v, M>,
    /// What holds the entries, inside any wrappers.
    object: Object<'v, M>,
    storage: Storage,
    pub is_map: bool,
    pub size: u32,
}

impl<'v, M: Backing> Reader<'v, M> {
    /// The object as a collection, if it is a known one or a view of one.
    pub fn collection(
        &self,
        mut object: Object<'v, M>,
    ) -> Result<Option<Collection<'_, 'v, M>>, Error> {
        let mut has_values = true;
        for _ in 0..MAX_WRAPPERS {
            let (storage, is_map) = match self.form(object)? {
                Some(Form::Sequence(storage)) => (storage, false),
                Some(Form::Map(storage)) => (storage, has_values),
                Some(Form::Properties) if self.find(object, "map")?.is_none() => {
                    (Storage::Hashtable, has_values)
                }
                Some(Form::Properties) => {
                    object = self.follow(object, "map")?;
                    continue;
                }
                Some(form @ (Form::Wrapper(inner) | Form::KeysOf(inner))) => {
                    has_values &= matches!(form, Form::Wrapper(_));
                    object = self.follow(object, inner)?;
                    continue;
                }
                _ => return Ok(None),
            };
            let collection = Collection { reader: self, object, storage, is_map, size: u32::MAX };
            return Ok(Some(Collection { size: collection.find_size()?, ..collection }));
        }
        Err(Error::Expected(object.address(), &"sound: its wrappers form a cycle"))
    }
}

impl<M: Backing> Collection<'_, '_, M> {
    /// Visits the entries with the `wanted` indices. It fails with `Damage` or `Output` only.
    pub fn walk(&self, wanted: Range<u32>, visit: Visit<'_>) -> Walked {
        let (collection, size) = (self.object.address(), self.size);
        let visit =
            &mut |index, key, value: Option<_>| visit(index, key, value.filter(|_| self.is_map));
        let mut cursor = Cursor { collection, size, wanted, index: 0, visit };
        match self.give_all(&mut cursor) {
            Ok(()) if cursor.index < size => Err(cursor.miscounted()),
            Err(Stop::Enough) => Ok(()),
            walked => walked,
        }
    }

    fn find_size(&self) -> Result<u32, Error> {
        use Storage::*;
        let (reader, object) = (self.reader, self.object);
        match self.storage {
            Array => Ok(object.as_array()?.map_or(0, |it| it.len())),
            Whole(array) => Ok(reader.array(object, array)?.len()),
            Prefix(_, size) | Linked(size) => reader.count(object, size),
            ArrayBlockingQueue | Hashtable => reader.count(object, "count"),
            Probed(_) | EnumMap | LinkedHashMap | HashMap | TreeMap => reader.count(object, "size"),
            ArrayDeque => {
                let (head, tail) = (reader.count(object, "head")?, reader.count(object, "tail")?);
                let lap = if tail < head { reader.array(object, "elements")?.len() } else { 0 };
                Ok(tail.saturating_add(lap).saturating_sub(head))
            }
            ConcurrentHashMap => {
                let sum = reader.striped_sum(object, ["baseCount", "counterCells"])?;
                Ok(sum.clamp(0, i32::MAX.into()) as u32)
            }
            Empty | Single(..) | OneOrTwo | EnumSet | Queue | SkipList | WeakHashMap => {
                let (collection, size) = (object.address(), u32::MAX);
                let visit = &mut |_, _, _| Ok(());
                let mut cursor = Cursor { collection, size, wanted: size..size, index: 0, visit };
                // Damage ends the count, and a walk then reports it.
                let _ = self.give_all(&mut cursor);
                Ok(cursor.index)
            }
        }
    }

    fn give_all(&self, cursor: &mut Cursor<'_>) -> Walked {
        use Storage::*;
        let (reader, object) = (self.reader, self.object);
        let ring = |array, start, cursor: &mut Cursor<'_>| {
            run(reader.array(object, array)?, reader.count(object, start)?, cursor)
        };
        match self.storage {
            Array => object.as_array()?.map_or(Ok(()), |array| run(array, 0, cursor)),
            Empty => Ok(()),
            Single(key, value) => {
                let value = value.map(|name| reader.get(object, name)).transpose()?;
                cursor.give(reader.get(object, key)?, value)
            }
            OneOrTwo => reader.one_or_two(object, cursor),
            Whole(array) | Prefix(array, _) => run(reader.array(object, array)?, 0, cursor),
            ArrayDeque => ring("elements", "head", cursor),
            ArrayBlockingQueue => ring("items", "takeIndex", cursor),
            Probed(table) => {
                let has_values = matches!(reader.form(object)?, Some(Form::Map(_)));
                reader.probed(object, reader.array(object, table)?, has_values, cursor)
            }
            EnumMap => reader.enum_map(object, cursor),
            EnumSet => reader.enum_set(object, cursor),
            Linked(_) => reader.linked(object, cursor),
            Queue => reader.queue(object, cursor),
            LinkedHashMap => reader.linked_map(object, cursor),
            SkipList => reader.skip_list(object, cursor),
            HashMap => reader.hashed(object, false, cursor),
            Hashtable => reader.hashed(object, true, cursor),
            WeakHashMap => reader.weak(object, cursor),
            ConcurrentHashMap => reader.concurrent(object, cursor),
            TreeMap => reader.tree(object, cursor),
        }
    }
}
