//! Walking the collections that keep their elements in an array or in fields.

use super::cursor::{Cursor, Walked};
use super::reader::{NULL, Reader};
use crate::oops::{Array, Backing, Error, Object, Value};

/// The elements of an array from `start` on, round its end if need be.
pub fn run<M: Backing>(array: Array<'_, M>, start: u32, cursor: &mut Cursor<'_>) -> Walked {
    // A damaged length would give the rest of the heap.
    array.len().checked_sub(1).map(|last| array.get(last)).transpose()?;
    let count = cursor.size.min(array.len());
    cursor.index = cursor.wanted.start.min(count);
    (cursor.index..count).try_for_each(|index| {
        let slot = start.saturating_add(index);
        cursor.give(array.get(slot.checked_sub(array.len()).unwrap_or(slot))?, None)
    })
}

/// Turns the object that stands for null in a collection, which a static field holds, into null.
pub fn unmasker<M: Backing>(
    collection: Object<'_, M>,
    name: &str,
) -> Result<impl Fn(Value) -> Value + use<M>, Error> {
    let field = collection.klass().field(name)?.filter(|it| it.is_static());
    let mask = field.map(|it| it.static_value()).transpose()?;
    Ok(move |value| if Some(value) == mask { NULL } else { value })
}

impl<'v, M: Backing> Reader<'v, M> {
    pub(super) fn probed(
        &self,
        object: Object<'v, M>,
        table: Array<'v, M>,
        is_map: bool,
        cursor: &mut Cursor<'_>,
    ) -> Walked {
        let unmask = unmasker(object, "NULL_KEY")?;
        for slot in (0..table.len()).step_by(1 + usize::from(is_map)) {
            let key = table.get(slot)?;
            if key != NULL {
                cursor.give(unmask(key), is_map.then(|| table.get(slot + 1)).transpose()?)?;
            }
        }
        Ok(())
    }

    pub(super) fn enum_map(&self, map: Object<'v, M>, cursor: &mut Cursor<'_>) -> Walked {
        let (keys, values) = (self.array(map, "keyUniverse")?, self.array(map, "vals")?);
        let unmask = unmasker(map, "NULL")?;
        (0..values.len()).try_for_each(|ordinal| match values.get(ordinal)? {
            NULL => Ok(()),
            value => cursor.give(keys.get(ordinal)?, Some(unmask(value))),
        })
    }

    pub(super) fn enum_set(&self, set: Object<'v, M>, cursor: &mut Cursor<'_>) -> Walked {
        let (constants, bits) = (self.array(set, "universe")?, self.number(set, "elements")?);
        let mut ordinals = (0..64).filter(|ordinal| bits >> ordinal & 1 != 0);
        ordinals.try_for_each(|ordinal| cursor.give(constants.get(ordinal)?, None))
    }

    pub(super) fn one_or_two(&self, object: Object<'v, M>, cursor: &mut Cursor<'_>) -> Walked {
        cursor.give(self.get(object, "e0")?, None)?;
        match self.get(object, "e1")? {
            second if second == NULL || second == self.no_element()? => Ok(()),
            second => cursor.give(second, None),
        }
    }
}
