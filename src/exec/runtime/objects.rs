//! What Rust code can do with an object that it holds.

use super::error::Error;
use super::heap::ManagedHeap;
use super::machine::Machine;
use super::value::{Handle, Value};
use crate::define::LAYOUT;
use crate::exec::image::address;
use crate::frame::FrameSlotKind;
use crate::memory::{Address, Memory, MemoryMut};
use crate::oops::{self, Object};

impl<'a> Machine<'a> {
    /// A handle that is local if a native method is running.
    #[inline]
    pub(crate) fn handle(&mut self, object: u32) -> Result<Handle, Error> {
        self.handles.make(object, self.nesting != 0)
    }

    /// A handle of the same object that lasts until it is [released](Self::release).
    pub fn keep(&mut self, handle: Handle) -> Result<Handle, Error> {
        self.handles.make(self.handles.get(handle)?, false)
    }

    /// Gives a handle up. Releasing it again does nothing.
    pub fn release(&mut self, handle: Handle) {
        self.handles.release(handle);
    }

    /// Where an object is, until the next allocation.
    pub fn address_of(&self, handle: Handle) -> Result<Address, Error> {
        self.handles.get(handle).map(address)
    }

    /// Lends an object to `read`, which has the whole decoder: fields, elements and text.
    pub fn inspect<T>(
        &self,
        handle: Handle,
        read: impl FnOnce(Object<'_, ManagedHeap<'a>>) -> T,
    ) -> Result<T, Error> {
        Ok(read(self.vm().object(self.address_of(handle)?)?))
    }

    /// Sets an element of an array of a primitive type.
    pub fn set_element(
        &mut self,
        array: Handle,
        index: u32,
        value: oops::Value,
    ) -> Result<(), Error> {
        let place = self.inspect(array, |it| {
            let array = it.as_array().ok()?.filter(|it| it.element_type() == value.basic_type())?;
            Some((array.address_of(index).ok()?, array.element_type().size()?))
        })?;
        let ((at, size), bits) =
            (place.ok_or(Error::WrongValues)?, crate::frame::SlotValue::from(value).to_bits());
        self.heap.store_low(at, size, bits)
    }

    /// The compressed klass of an object.
    pub(super) fn klass_of(&self, handle: Handle) -> Result<u32, Error> {
        self.heap.klass_of(self.handles.get(handle)?)
    }

    /// Assigns the hash on first use, as HotSpot does, and keeps it in the mark word.
    pub(super) fn identity_hash(&mut self, object: Handle) -> Result<u32, Error> {
        let (at, shift) = (self.address_of(object)?, LAYOUT.mark_hash_shift());
        let (mark, mask) = (self.heap.load::<u64>(at)?, (1 << LAYOUT.mark_hash_bits()) - 1);
        let mut hash = (mark >> shift) as u32 & mask;
        while hash == 0 {
            // Marsaglia's xorshift.
            self.last_hash ^= self.last_hash << 13;
            self.last_hash ^= self.last_hash >> 17;
            self.last_hash ^= self.last_hash << 5;
            hash = self.last_hash & mask;
        }
        self.heap.store(at, mark | u64::from(hash) << shift)?;
        Ok(hash)
    }

    /// Keeps an object alive while `work` allocates.
    pub(super) fn holding<T>(
        &mut self,
        object: u32,
        work: impl FnOnce(&mut Self, Handle) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let handle = self.handle(object)?;
        let result = work(self, handle);
        self.release(handle);
        result
    }

    #[inline(always)]
    pub(super) fn value_of(&mut self, slot: u64, kind: FrameSlotKind) -> Result<Value, Error> {
        Ok(match kind {
            FrameSlotKind::Object if slot == 0 => Value::Object(None),
            FrameSlotKind::Object => self.handle(slot as u32)?.into(),
            _ => Value::primitive(slot, kind),
        })
    }
}
