//! A compiled frame's map of its references, and of the registers that it has saved for its caller.

use super::code::Blob;
use super::scopes::{Location, Storage};
use super::stream::Stream;
use crate::memory::{Address, Span};
use crate::oops::{Backing, Error};

/// More maps than a method has, and more entries than a map has.
const MAX_COUNT: u32 = 1 << 16;

#[derive(Clone, Copy)]
pub(super) enum MapEntry {
    Reference(Location),
    /// The caller's register of this number is kept here.
    Saved(u64, Storage),
}

impl<'a, M: Backing> Blob<'a, M> {
    /// Calls `each` with the entries of the map at `pc`. Code that holds no references may have none.
    pub fn for_each_in_map(
        &self,
        pc: Address,
        each: &mut dyn FnMut(MapEntry),
    ) -> Result<(), Error> {
        let config = self.config;
        let Some((data, count)) = self.map_at(pc)? else { return Ok(()) };
        // From JDK 20 the static is a pointer, and no longer the number.
        let first_in_frame = Some(config.first_stack_register()).filter(|&it| it < 1 << 16);
        let first_in_frame = first_in_frame.unwrap_or(config.register_count().wrapping_add(7) & !7);
        let mut stream = Stream::new(self.threads, data);
        for _ in 0..count {
            let bits = u64::from(stream.number()?);
            let number = bits.wrapping_shr(config.map_register_shift() as u32);
            let storage = match number.checked_sub(first_in_frame) {
                Some(slot) => Storage::Frame(slot * 4),
                None => Storage::Register(number),
            };
            let kind = bits & config.map_type_mask();
            let is_narrow = kind == config.map_narrow_oop();
            if kind == config.map_callee_saved() {
                each(MapEntry::Saved(stream.number()?.into(), storage));
            } else if kind == config.map_derived() {
                // It points into an object that another entry has.
                stream.number()?;
            } else if is_narrow || kind == config.map_oop() {
                each(MapEntry::Reference(Location { storage, is_narrow }));
            }
        }
        Ok(())
    }

    /// Where the map's entries start, and how many there are.
    fn map_at(&self, pc: Address) -> Result<Option<(Address, u32)>, Error> {
        let (config, threads, vm) = (self.config, self.threads, self.threads.vm);
        let Some(set) = self.pointer(config.blob_oop_maps())?.non_null() else { return Ok(None) };
        let count_at = |at| {
            Some(threads.load::<u32>(at)?).filter(|&it| it < MAX_COUNT).ok_or(Error::Damaged(at))
        };
        let (maps, wanted) =
            (count_at(set + config.map_set_count())?, Span::new(self.code()?, pc).len());
        for index in 0..u64::from(maps) {
            if let (Ok(list), Ok(data)) = (config.old_maps(), config.old_map_data()) {
                let map = vm.pointer_in(vm.pointer(set + list)?, index)?;
                if u64::from(threads.load::<u32>(map + config.old_map_pc()?)?) == wanted {
                    let data = vm.pointer(map + data)?;
                    return Ok(Some((data, count_at(map + config.old_map_count()?)?)));
                }
                continue;
            }
            // Pairs of a place and a map follow the set, and the maps follow those.
            let (pairs, pair_size) = (set + config.map_set_size()?, config.map_pair_size()?);
            let field =
                |offset| threads.load::<u32>(pairs + index.wrapping_mul(pair_size) + offset);
            if u64::from(field(config.map_pair_pc()?)?) == wanted {
                let map = pairs
                    + u64::from(maps).wrapping_mul(pair_size)
                    + field(config.map_pair_map()?)?.into();
                return Ok(Some((map + config.map_size()?, count_at(map + config.map_count()?)?)));
            }
        }
        Ok(None)
    }
}
