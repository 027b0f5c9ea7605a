//! Reading a reference out of a machine frame.

use super::code::Code;
use super::oop_map::MapEntry;
use super::scopes::{Location, ScopeValue, Storage};
use super::walk::Activation;
use super::{StackError, Threads};
use crate::memory::{Address, Span};
use crate::oops::{Backing, Error, Object};

/// More locks than one method nests.
pub(super) const MAX_LOCKS: u16 = 256;

impl<'a, M: Backing> Threads<'a, M> {
    /// The address in a full-width slot.
    pub(super) fn in_slot(
        &self,
        frame: &Activation<'a, M>,
        slot: Address,
    ) -> Result<Address, Error> {
        Ok(frame.home.load(self.vm, slot, frame.at.sp)?)
    }

    /// The object that a value of a compiled frame refers to, if it is a reference.
    pub(super) fn referred_to(
        &'a self,
        frame: &Activation<'a, M>,
        value: ScopeValue,
    ) -> Result<Option<Object<'a, M>>, StackError> {
        let (vm, at) = (self.vm, &frame.at);
        // Code that has a frame is mended along with that frame.
        let relocated = |bits: Address| frame.home.held.relocated(bits, Some(at.sp));
        let address = match value {
            ScopeValue::Constant(handle) => relocated(vm.pointer(handle)?)?,
            ScopeValue::Reference(Location { storage, is_narrow }) => {
                let oops = vm.encoding().oops.filter(|_| is_narrow);
                let slot = match storage {
                    Storage::Frame(offset) => Some(at.own_sp + offset),
                    Storage::Register(number) => self.saved_register(frame, number)?,
                };
                match (slot, oops, storage) {
                    (Some(slot), None, _) => self.in_slot(frame, slot)?,
                    (Some(slot), Some(oops), Storage::Frame(_)) => oops.decode(self.load(slot)?),
                    (Some(slot), Some(oops), _) => oops.decode(self.load::<u64>(slot)? as u32),
                    (None, Some(oops), _) => oops.decode(at.fp.get() as u32),
                    (None, None, _) => relocated(at.fp)?,
                }
            }
            _ => Address::NULL,
        };
        // Compiled code may expand a null to the heap's base.
        let is_null = vm.encoding().oops.is_some_and(|it| it.base == address);
        Ok(if is_null { None } else { vm.object_or_null(address)? })
    }

    /// The locks of an interpreted frame, the newest first. Its operands lie beneath them.
    pub(super) fn interpreter_locks(&self, frame: &Activation<'a, M>) -> Result<Span, StackError> {
        let (at, port) = (&frame.at, self.frames()?.1);
        let fp = if port.has_windows() { self.caller_by_link(at.sp)?.sp } else { at.fp };
        let end = fp + port.locks_end().wrapping_mul(8);
        let locks = Span::new(self.link(at, port.newest_lock())?, end);
        let is_possible = locks.start <= locks.end && locks.len() <= 16 * u64::from(MAX_LOCKS);
        if is_possible { Ok(locks) } else { Err(Error::Damaged(at.sp).into()) }
    }

    /// Where a compiled frame's register is while it calls. It is `None` for a frame pointer that the
    /// callee has yet to save.
    fn saved_register(
        &'a self,
        frame: &Activation<'a, M>,
        number: u64,
    ) -> Result<Option<Address>, StackError> {
        let (at, port, mut found) = (&frame.at, self.frames()?.1, None);
        if let Some((pc, sp)) = at.stub
            && let Code::Stub(stub) = self.code_at(pc)?
        {
            stub.for_each_in_map(pc, &mut |entry| {
                if let MapEntry::Saved(saved, Storage::Frame(offset)) = entry {
                    found = found.or((saved == number).then_some(sp + offset));
                }
            })?;
        }
        // Each register has two numbers. A SPARC frame's outs are its callee's ins.
        let in_window =
            port.window_number().map(|first| number.wrapping_sub(first).cast_signed() / 2);
        match in_window {
            _ if found.is_some() => Ok(found),
            Ok(index @ 0..16) => Ok(Some(at.sp + 8 * index.cast_unsigned())),
            Ok(index @ -8..0) => Ok(Some(at.callee_sp + 8 * (index + 16).cast_unsigned())),
            _ if port.fp_number() == Ok(number) => Ok(at.fp_slot.non_null()),
            _ => Err(Error::Damaged(at.sp).into()),
        }
    }
}
