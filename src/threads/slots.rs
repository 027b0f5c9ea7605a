//! The objects that a frame has locked, and those that it refers to.

use super::code::Code;
use super::method::{ACC_STATIC, ACC_SYNCHRONIZED};
use super::oop_map::MapEntry;
use super::scopes::{Location, ScopeValue, Storage};
use super::walk::{Activation, Home};
use super::{JavaFrame, StackError};
use crate::memory::{Address, Span};
use crate::oops::{Backing, Error, Klass, Mirrored, Object};

/// More locks than one method nests.
const MAX_LOCKS: u16 = 256;

/// A `synchronized` block or method that a frame is in, or is entering.
pub enum FrameLock<'a, M> {
    /// On this object.
    On(Object<'a, M>),
    /// The compiler found that no other thread could see the object, and takes no lock.
    Eliminated(Object<'a, M>),
    /// The same, and it never allocated the object, which would be of this class.
    Dissolved(Option<Klass<'a, M>>),
}

type Found<'e, T> = &'e mut dyn FnMut(T) -> Result<(), StackError>;

impl<'a, M: Backing> JavaFrame<'a, M> {
    /// Calls `each` with its locks, the innermost first.
    ///
    /// Running compiled code says where its objects are only at calls. So of such a frame's locks, it
    /// gives those at the next call that are already taken.
    pub fn for_each_lock(&self, each: Found<'_, FrameLock<'a, M>>) -> Result<(), StackError> {
        let (threads, vm) = (self.threads, self.threads.vm);
        let Some(activation) = self.activation else { return Ok(()) };
        let (blob, place, scope) = match (activation.compiled, self.scope) {
            (Some((blob, Some(place))), Some(scope)) => (blob, place, scope),
            (Some(_), _) => {
                return self.native_lock()?.map_or(Ok(()), |it| each(FrameLock::On(it)));
            }
            (None, _) => {
                let (locks, size) =
                    (self.interpreter_locks(&activation)?, threads.config.lock_size());
                return (0..locks.len().checked_div(size).unwrap_or(0)).try_for_each(|index| {
                    let slot = locks.start + index * size + threads.config.lock_object();
                    vm.object_or_null(activation.home.load(vm, slot)?)?
                        .map_or(Ok(()), |it| each(FrameLock::On(it)))
                });
            }
        };
        let (first, count) = blob.list(scope.locks)?;
        if count > MAX_LOCKS {
            return Err(Error::Damaged(first.at).into());
        }
        for wanted in (0..count).rev() {
            let (mut stream, mut lock) = (first, (ScopeValue::Primitive, false));
            for _ in 0..=wanted {
                let _header = stream.number()?;
                lock = (blob.value(&mut stream)?, stream.byte()? != 0);
            }
            if let (ScopeValue::Again(id), _) = lock {
                let mirror = blob.class_of_dissolved(&place, id)?.map(|it| self.constant(it));
                let mirrored =
                    mirror.transpose()?.map(|it| vm.object(it)?.mirrored()).transpose()?;
                let klass = mirrored
                    .flatten()
                    .and_then(|it| if let Mirrored::Klass(it) = it { Some(it) } else { None });
                each(FrameLock::Dissolved(klass))?;
                continue;
            }
            let object =
                self.referred_to(&activation, lock.0).and_then(|it| Ok(vm.object_or_null(it)?));
            match object {
                Ok(Some(object)) if lock.1 => each(FrameLock::Eliminated(object))?,
                _ if activation.at.running.is_some() => {
                    let Home::Stack(stack) = activation.home else { continue };
                    let object =
                        object.ok().flatten().filter(|&it| threads.is_locked_from(it, stack));
                    object.map_or(Ok(()), |it| each(FrameLock::On(it)))?;
                }
                object => object?.map_or(Ok(()), |it| each(FrameLock::On(it)))?,
            }
        }
        Ok(())
    }

    /// Calls `each` with the object in each of its locals, operands and locks. One may come twice.
    ///
    /// Running compiled code has no map of them, so nothing is given for it. An interpreted frame's
    /// operands have none either: each that points to an object is given.
    pub fn for_each_reference(&self, each: Found<'_, Object<'a, M>>) -> Result<(), StackError> {
        let vm = self.threads.vm;
        let Some(activation) = self.activation else { return Ok(()) };
        let Some((blob, _)) = activation.compiled else {
            return self.interpreter_references(&activation, each);
        };
        if activation.at.running.is_some() {
            return Ok(());
        }
        let mut outcome = Ok(());
        let mut found = |value| {
            let mut object = || {
                vm.object_or_null(self.referred_to(&activation, value)?)?.map_or(Ok(()), &mut *each)
            };
            outcome = outcome.and_then(|()| object());
            Ok(())
        };
        for list in self.scope.iter().flat_map(|scope| [scope.locals, scope.operands]) {
            blob.for_each_value(list, &mut found)?;
        }
        // The map has all that the scopes have, and also what the compiler keeps for itself.
        if self.scope.is_none_or(|scope| scope.caller == 0) {
            blob.for_each_in_map(activation.at.pc, &mut |entry| match entry {
                MapEntry::Reference(location) => found(ScopeValue::Reference(location)),
                MapEntry::Saved(..) => Ok(()),
            })?;
        }
        outcome
    }

    fn interpreter_references(
        &self,
        activation: &Activation<'a, M>,
        each: Found<'_, Object<'a, M>>,
    ) -> Result<(), StackError> {
        let (threads, Activation { at, method, .. }) = (self.threads, activation);
        let (port, config) = (threads.frames()?.1, &threads.config);
        let object = |slot| {
            Ok::<_, StackError>(threads.vm.object(activation.home.load(threads.vm, slot)?).ok())
        };
        let locals = threads.link(at, port.locals())?;
        let count =
            if self.bci().is_some() { config.max_locals() } else { config.parameter_words() };
        for index in 0..threads.size_of(method, count)? {
            if let Some(object) = object(locals + (8 * index).wrapping_neg())?
                && threads.holds_reference(method, self.bci().unwrap_or(0), index)? != Some(false)
            {
                each(object)?;
            }
        }
        // SPARC's register points to the first free slot, and elsewhere the slot is set only in a call.
        let top = threads.link(at, port.last_sp())?.non_null();
        let top = top.map_or(at.sp, |it| it + if port.has_windows() { 8 } else { 0 });
        let locks = self.interpreter_locks(activation)?;
        let operands = Span::new(top + 8 * at.callee_arguments, locks.start).len() / 8;
        let operands = if self.bci().is_some() { operands } else { 0 };
        for index in 1..=operands.min(threads.size_of(method, config.max_stack())?) {
            object(locks.start + (8 * index).wrapping_neg())?.map_or(Ok(()), &mut *each)?;
        }
        self.for_each_lock(&mut |lock| {
            if let FrameLock::On(object) = lock { each(object) } else { Ok(()) }
        })
    }

    fn interpreter_locks(&self, activation: &Activation<'a, M>) -> Result<Span, StackError> {
        let (threads, at, port) = (self.threads, &activation.at, self.threads.frames()?.1);
        let fp = if port.has_windows() { threads.caller_by_link(at.sp)?.sp } else { at.fp };
        let locks =
            Span::new(threads.link(at, port.newest_lock())?, fp + port.locks_end().wrapping_mul(8));
        let is_possible = locks.start <= locks.end && locks.len() <= 16 * u64::from(MAX_LOCKS);
        if is_possible { Ok(locks) } else { Err(Error::Damaged(at.sp).into()) }
    }

    /// The class or the receiver of a compiled native method that is synchronized.
    fn native_lock(&self) -> Result<Option<Object<'a, M>>, StackError> {
        let (method, mut receiver) = (self.method(), None);
        if self.bci().is_some() || !self.threads.has_access(&method, ACC_SYNCHRONIZED)? {
            return Ok(None);
        } else if self.threads.has_access(&method, ACC_STATIC)? {
            return Ok(Some(method.holder()?.mirror()?));
        }
        self.for_each_reference(&mut |argument| {
            let fits = argument.klass().is_subtype_of(&method.holder()?)?;
            receiver = receiver.or(fits.then_some(argument));
            Ok(())
        })?;
        Ok(receiver)
    }

    /// The address in a value of a compiled frame. It is null for any other sort of value.
    fn referred_to(
        &self,
        activation: &Activation<'a, M>,
        value: ScopeValue,
    ) -> Result<Address, StackError> {
        let (threads, vm) = (self.threads, self.threads.vm);
        let Location { storage, is_narrow } = match value {
            ScopeValue::Reference(location) => location,
            ScopeValue::Constant(handle) => return Ok(self.constant(handle)?),
            _ => return Ok(Address::NULL),
        };
        let slot = match storage {
            Storage::Frame(offset) => activation.at.own_sp + offset,
            Storage::Register(number) => self.saved_register(activation, number)?,
        };
        let address = match (vm.encoding().oops.filter(|_| is_narrow), storage) {
            (None, _) => activation.home.load(threads.vm, slot)?,
            (Some(oops), Storage::Frame(_)) => oops.decode(threads.load(slot)?),
            (Some(oops), Storage::Register(_)) => oops.decode(threads.load::<u64>(slot)? as u32),
        };
        // Compiled code may expand a null to the heap's base.
        Ok(if vm.encoding().oops.is_some_and(|it| it.base == address) {
            Address::NULL
        } else {
            address
        })
    }

    fn constant(&self, handle: Address) -> Result<Address, Error> {
        Ok(self.threads.vm.relocated(self.threads.vm.pointer(handle)?)?)
    }

    /// Where a register of a compiled frame is while it calls.
    fn saved_register(
        &self,
        activation: &Activation<'a, M>,
        number: u64,
    ) -> Result<Address, StackError> {
        let (at, port, mut found) = (&activation.at, self.threads.frames()?.1, None);
        if let Some((pc, sp)) = at.stub
            && let Code::Stub(stub) = self.threads.code_at(pc)?
        {
            stub.for_each_in_map(pc, &mut |entry| {
                if let MapEntry::Saved(saved, Storage::Frame(offset)) = entry {
                    found = found.or((saved == number).then_some(sp + offset));
                }
                Ok(())
            })?;
        }
        // Each register has two numbers. A SPARC frame's outs are its callee's ins.
        let by_convention =
            match port.window_number().map(|first| number.wrapping_sub(first).cast_signed() / 2) {
                Ok(index @ 0..16) => Some(at.sp + 8 * index.cast_unsigned()),
                Ok(index @ -8..0) => {
                    at.callee_sp.non_null().map(|it| it + 8 * (index + 16).cast_unsigned())
                }
                Ok(_) => None,
                Err(_) => at.fp_slot.non_null().filter(|_| port.fp_number() == Ok(number)),
            };
        Ok(found.or(by_convention).ok_or(Error::Damaged(at.sp))?)
    }
}
