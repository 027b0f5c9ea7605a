//! The objects that a frame refers to.

use super::oop_map::MapEntry;
use super::scopes::ScopeValue;
use super::walk::Activation;
use super::{FrameLock, JavaFrame, StackError};
use crate::memory::Span;
use crate::oops::{Backing, Object};

impl<'a, M: Backing> JavaFrame<'a, M> {
    /// Calls `each` with the object in each of its locals, operands and locks. One may come twice.
    ///
    /// Running compiled code has no map of them, so nothing is given for it. An interpreted frame's
    /// operands have none either: each that points to an object is given.
    pub fn for_each_reference(
        &self,
        each: &mut dyn FnMut(Object<'a, M>),
    ) -> Result<(), StackError> {
        let Some(frame) = &self.activation else { return Ok(()) };
        let Some((blob, _)) = frame.compiled else {
            return self.interpreter_references(frame, each);
        };
        if frame.at.running.is_some() {
            return Ok(());
        }
        let mut outcome = Ok(());
        let mut found = |value| match self.threads.referred_to(frame, value) {
            Ok(object) => object.into_iter().for_each(&mut *each),
            Err(error) => outcome = outcome.and(Err(error)),
        };
        for list in self.scope.iter().flat_map(|scope| [scope.locals, scope.operands]) {
            blob.for_each_value(list, &mut found)?;
        }
        // The map has all that the scopes have, and also what the compiler keeps for itself.
        if self.scope.is_none_or(|scope| scope.caller == 0) {
            blob.for_each_in_map(frame.at.pc, &mut |entry| {
                if let MapEntry::Reference(location) = entry {
                    found(ScopeValue::Reference(location));
                }
            })?;
        }
        outcome
    }

    fn interpreter_references(
        &self,
        frame: &Activation<'a, M>,
        each: &mut dyn FnMut(Object<'a, M>),
    ) -> Result<(), StackError> {
        let (threads, Activation { at, method, .. }) = (self.threads, frame);
        let (port, config) = (threads.frames()?.1, &threads.config);
        let object = |slot| threads.in_slot(frame, slot).map(|it| threads.vm.object(it).ok());
        // A native method has only its arguments.
        let count =
            if self.bci().is_some() { config.max_locals() } else { config.parameter_words() };
        let locals = threads.link(at, port.locals())?;
        for index in 0..threads.size_of(method, count)? {
            if let Some(object) = object(locals + (8 * index).wrapping_neg())?
                && threads.holds_reference(method, self.bci().unwrap_or(0), index)? != Some(false)
            {
                each(object);
            }
        }
        if self.bci().is_some() {
            // SPARC's register points to the first free slot. Elsewhere the slot is set only in a call.
            let top = threads.link(at, port.last_sp())?.non_null();
            let top = top.map_or(at.sp, |it| it + if port.has_windows() { 8 } else { 0 });
            let bottom = threads.interpreter_locks(frame)?.start;
            let operands = Span::new(top + 8 * at.callee_arguments, bottom).len() / 8;
            for index in 1..=operands.min(threads.size_of(method, config.max_stack())?) {
                object(bottom + (8 * index).wrapping_neg())?.into_iter().for_each(&mut *each);
            }
        }
        self.for_each_lock(&mut |lock| {
            if let FrameLock::On(object) = lock {
                each(object);
            }
        })
    }
}
