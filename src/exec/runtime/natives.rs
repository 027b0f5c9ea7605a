//! Calling Rust from Java.

use core::any::Any;
use core::mem::MaybeUninit;

use super::declared::Declared;
use super::error::{Error, NativeName};
use super::machine::{Bindings, Call, Machine};
use super::value::{Console, Value};
use crate::exec::image::MAX_NATIVE_PARAMETERS;

type Arguments = [MaybeUninit<Value>; MAX_NATIVE_PARAMETERS];

/// What a back end lends to the natives that it calls.
pub struct Caller<'c, 'o, 'a> {
    pub machine: &'c mut Machine<'a>,
    pub console: &'c mut Console<'o>,
    /// Why the last native gave no result.
    pub failure: Option<Error>,
    /// Tells the machine from another, which a native could swap in.
    pub stack: *mut u64,
}

impl<'c, 'o, 'a> Caller<'c, 'o, 'a> {
    #[inline(always)]
    pub const fn new(machine: &'c mut Machine<'a>, console: &'c mut Console<'o>) -> Self {
        Self { stack: machine.stack.words.as_mut_ptr(), machine, console, failure: None }
    }

    /// Runs a native method, and returns its result as a slot. `None` leaves a `failure`.
    ///
    /// # Safety
    ///
    /// `method` is a native method of the machine's program. `slots` has a word for each of its
    /// parameters, and at least one.
    #[cfg_attr(cpu = "v9", inline(always))]
    // Elsewhere its locals would keep the interpreter's handlers from ending in jumps.
    #[cfg_attr(not(cpu = "v9"), inline(never))]
    pub unsafe fn call(&mut self, method: u16, slots: *const u64) -> Option<u64> {
        // SAFETY: the caller's promise.
        let Some((function, shortcut)) = (unsafe { self.machine.bindings.shortcut(method) }) else {
            // SAFETY: likewise.
            return unsafe { self.call_with_any_types(method, slots) };
        };
        let mut values: Arguments = [MaybeUninit::uninit(); _];
        let count = (shortcut & Bindings::COUNT) as usize;
        // SAFETY: `count` is that of the parameters, which a verified native has room for.
        let arguments = unsafe {
            // With no test before it, the commonest calls need no loop.
            values[0].write(Value::Int(*slots as i32));
            for index in 1..count {
                values.get_unchecked_mut(index).write(Value::Int(*slots.add(index) as i32));
            }
            values.get_unchecked(..count).assume_init_ref()
        };
        let outcome =
            function(&mut Call { machine: self.machine, console: self.console, arguments });
        if self.is_same_machine() && !self.machine.handles.has_locals() {
            match outcome {
                Ok(Value::Int(value)) if shortcut & Bindings::RETURNS_INT != 0 => {
                    return Some(i64::from(value).cast_unsigned());
                }
                Ok(Value::Void) if shortcut & Bindings::RETURNS_VOID != 0 => return Some(0),
                _ => {}
            }
        }
        self.finish_shortcut(method, &outcome)
    }

    /// # Safety
    ///
    /// As for [`call`](Self::call).
    #[inline(never)]
    unsafe fn call_with_any_types(&mut self, method: u16, slots: *const u64) -> Option<u64> {
        let (Some(function), Some(types)) =
            (self.machine.bindings.function(method), self.machine.types(method))
        else {
            return self.fail(self.machine.name_in(Error::Unbound, method));
        };
        let (mut values, mut count): (Arguments, _) = ([MaybeUninit::uninit(); _], 0);
        for (value, declared) in values.iter_mut().zip(types.parameters()) {
            // SAFETY: the caller's promise. Making a handle leaves the stack alone.
            match self.machine.value_of(unsafe { *slots.add(count) }, declared.kind()) {
                Ok(argument) => value.write(argument),
                Err(error) => return self.fail(error),
            };
            count += 1;
        }
        // SAFETY: so many have been written.
        let arguments = unsafe { values[..count].assume_init_ref() };
        let outcome =
            function(&mut Call { machine: self.machine, console: self.console, arguments });
        self.finish(method, types.result, &outcome)
    }

    /// Checks what a native gave, and ends its handles unless it has failed.
    #[inline(always)]
    fn finish(
        &mut self,
        method: u16,
        result: Declared,
        outcome: &Result<Value, Error>,
    ) -> Option<u64> {
        let machine = &*self.machine;
        if let Ok(value) = *outcome
            && self.is_same_machine()
            && result.is_kind_of(value)
            && let Ok(true) = result.admits(value, &machine.handles, &machine.heap)
            && let Ok(slot) = machine.handles.to_slot(value)
        {
            self.machine.handles.release_locals();
            return Some(slot);
        }
        self.refuse(method, result, outcome)
    }

    /// As [`finish`](Self::finish), for what a shortcut does not foresee.
    #[inline(never)]
    pub(super) fn finish_shortcut(
        &mut self,
        method: u16,
        outcome: &Result<Value, Error>,
    ) -> Option<u64> {
        match self.machine.types(method).filter(|_| self.is_same_machine()) {
            Some(types) => self.finish(method, types.result, outcome),
            None => self.fail(Error::Reentered),
        }
    }

    #[cold]
    fn refuse(
        &mut self,
        method: u16,
        result: Declared,
        outcome: &Result<Value, Error>,
    ) -> Option<u64> {
        let machine = &*self.machine;
        let error = match *outcome {
            _ if !self.is_same_machine() => Error::Reentered,
            Ok(value) if !result.is_kind_of(value) => Error::WrongValues,
            Ok(value) => machine
                .handles
                .to_slot(value)
                .err()
                .unwrap_or_else(|| machine.name_in(Error::WrongResult, method)),
            Err(thrown @ Error::Thrown(it)) => {
                machine.require_throwable(it).err().unwrap_or(thrown)
            }
            Err(error) => error,
        };
        self.fail(error)
    }

    #[inline(always)]
    pub fn is_same_machine(&self) -> bool {
        self.machine.stack.words.as_ptr() == self.stack
    }

    #[cold]
    const fn fail(&mut self, error: Error) -> Option<u64> {
        self.failure = Some(error);
        None
    }
}

impl<'a> Machine<'a> {
    /// Lends the machine a value of the embedder's own, for natives to find with [`Call::context`].
    pub fn set_context<T: Any + Send>(&mut self, context: &'a mut T) {
        *self.context.get() = Some(context);
    }

    /// What [`set_context`](Self::set_context) was given, which must be a `T`.
    #[inline]
    pub fn context<T: Any>(&mut self) -> Result<&mut T, Error> {
        let context = self.context.get().as_deref_mut().and_then(|it| it.downcast_mut());
        context.ok_or(Error::NoContext(core::any::type_name::<T>()))
    }

    /// Lends `work` the context and the machine together, as it needs to copy between the context
    /// and an array. The machine has no context meanwhile.
    pub fn with_context<T: Any, R>(
        &mut self,
        work: impl FnOnce(&mut T, &mut Self) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let mut context = self.context.get().take();
        let result = match context.as_deref_mut().and_then(|it| it.downcast_mut()) {
            Some(context) => work(context, self),
            None => Err(Error::NoContext(core::any::type_name::<T>())),
        };
        *self.context.get() = context;
        result
    }

    #[cold]
    fn name_in(&self, error: fn(NativeName) -> Error, method: u16) -> Error {
        let name = self.program.method_name(method).map(|it| NativeName::new(it.units()));
        name.map_or(Error::Corrupt, error)
    }
}

impl Call<'_, '_, '_> {
    /// What [`Machine::set_context`] was given, which must be a `T`.
    #[inline]
    pub fn context<T: Any>(&mut self) -> Result<&mut T, Error> {
        self.machine.context()
    }
}
