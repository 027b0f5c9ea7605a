//! The `synchronized` blocks and methods that a frame is in.

use super::code::Blob;
use super::method::{ACC_STATIC, ACC_SYNCHRONIZED};
use super::scopes::{Place, ScopeValue};
use super::slots::MAX_LOCKS;
use super::walk::Activation;
use super::{JavaFrame, StackError};
use crate::oops::{Backing, Error, Klass, Mirrored, Object};

/// A `synchronized` block or method that a frame is in, or is entering.
pub enum FrameLock<'a, M> {
    /// On this object.
    On(Object<'a, M>),
    /// The compiler found that no other thread could see the object, and takes no lock.
    Eliminated(Object<'a, M>),
    /// The same, and it never allocated the object, which would be of this class.
    Dissolved(Option<Klass<'a, M>>),
}

impl<'a, M: Backing> JavaFrame<'a, M> {
    /// Calls `each` with its locks, the innermost first.
    ///
    /// Running compiled code says where its objects are only at calls. So of such a frame's locks, it
    /// gives those at the next call that are already taken.
    pub fn for_each_lock(&self, each: &mut dyn FnMut(FrameLock<'a, M>)) -> Result<(), StackError> {
        let (threads, Some(frame)) = (self.threads, &self.activation) else { return Ok(()) };
        match (frame.compiled, self.scope) {
            (Some((blob, Some(place))), Some(scope)) => {
                let (first, count) = blob.list(scope.locks)?;
                if count > MAX_LOCKS {
                    return Err(Error::Damaged(first.at).into());
                }
                // The list has the outermost first.
                for wanted in (0..count).rev() {
                    let (mut stream, mut lock) = (first, (ScopeValue::Primitive, false));
                    for _ in 0..=wanted {
                        let _header = stream.number()?;
                        lock = (blob.value(&mut stream)?, stream.byte()? != 0);
                    }
                    self.compiled_lock(frame, &blob, &place, lock)?
                        .into_iter()
                        .for_each(&mut *each);
                }
            }
            (Some(_), _) => self.native_lock()?.into_iter().map(FrameLock::On).for_each(each),
            (None, _) => {
                let (locks, size) = (threads.interpreter_locks(frame)?, threads.config.lock_size());
                for index in 0..locks.len().checked_div(size).unwrap_or(0) {
                    let slot = locks.start + index * size + threads.config.lock_object();
                    if let Some(object) =
                        threads.vm.object_or_null(threads.in_slot(frame, slot)?)?
                    {
                        each(FrameLock::On(object));
                    }
                }
            }
        }
        Ok(())
    }

    fn compiled_lock(
        &self,
        frame: &Activation<'a, M>,
        blob: &Blob<'a, M>,
        place: &Place,
        (value, is_eliminated): (ScopeValue, bool),
    ) -> Result<Option<FrameLock<'a, M>>, StackError> {
        let threads = self.threads;
        if let ScopeValue::Again(id) = value {
            let class = blob
                .class_of_dissolved(place, id)?
                .map_or(ScopeValue::Primitive, ScopeValue::Constant);
            let mirrored =
                threads.referred_to(frame, class)?.map(|it| it.mirrored()).transpose()?;
            let klass =
                if let Some(Some(Mirrored::Klass(klass))) = mirrored { Some(klass) } else { None };
            return Ok(Some(FrameLock::Dissolved(klass)));
        }
        let object = threads.referred_to(frame, value);
        Ok(match (frame.at.running, is_eliminated) {
            (None, true) => object?.map(FrameLock::Eliminated),
            (None, false) => object?.map(FrameLock::On),
            (Some(_), _) => {
                let is_taken = |it: &Object<'a, M>| threads.is_locked_from(*it, frame.home.bounds);
                object.ok().flatten().filter(is_taken).map(FrameLock::On)
            }
        })
    }

    /// The class or the receiver of a compiled native method that is synchronized.
    fn native_lock(&self) -> Result<Option<Object<'a, M>>, StackError> {
        let (method, mut receiver) = (self.method(), None);
        if !self.threads.has_access(&method, ACC_SYNCHRONIZED)? {
            return Ok(None);
        }
        let holder = method.holder()?;
        if self.threads.has_access(&method, ACC_STATIC)? {
            return Ok(Some(holder.mirror()?));
        }
        self.for_each_reference(&mut |argument| {
            let fits = argument.klass().is_subtype_of(&holder) == Ok(true);
            receiver = receiver.or(fits.then_some(argument));
        })?;
        Ok(receiver)
    }
}
