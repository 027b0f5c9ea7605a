//! A thread, platform or virtual: who it is and what state it is in.

use super::fields::VIRTUAL_STATES;
use super::{State, Threads};
use crate::heap;
use crate::memory::Address;
use crate::oops::{Backing, BoundField, Error, FieldValue, JavaString, Object};

/// A flag in a virtual thread's state, which a debugger sets.
const SUSPENDED: i32 = 1 << 8;

/// A platform or a virtual thread.
pub struct JavaThread<'a, M> {
    pub(super) threads: &'a Threads<'a, M>,
    /// Its `java.lang.Thread`, or why that cannot be read.
    object: Result<Object<'a, M>, Error>,
    /// The platform thread that it is, or is mounted on.
    pub(super) native: Option<heap::Thread<'a, M>>,
    is_virtual: bool,
}

crate::oops::handle!(JavaThread, |thread| (thread.object, thread.native));

impl<M> PartialEq for JavaThread<'_, M> {
    fn eq(&self, other: &Self) -> bool {
        self.object == other.object
    }
}

impl<'a, M: Backing> Threads<'a, M> {
    /// Calls `each` with every platform thread.
    pub fn for_each_platform_thread<E: From<Error>>(
        &'a self,
        mut each: impl FnMut(JavaThread<'a, M>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut outcome = Ok(());
        let listed = self.heap.for_each_thread(self.vm, |native| {
            outcome = each(self.platform_thread(native));
            // Any error stops the listing, and the caller's own is then returned.
            outcome.as_ref().map_err(|_| Error::NoRoots).copied()
        });
        outcome.and(listed.map_err(E::from))
    }

    /// The first platform thread that `is_wanted`.
    pub(super) fn find_platform_thread(
        &'a self,
        is_wanted: &dyn Fn(&heap::Thread<'a, M>) -> bool,
    ) -> Option<JavaThread<'a, M>> {
        let mut found = None;
        let _as_far_as_listed = self.heap.for_each_thread(self.vm, |native| {
            found = found.or_else(|| Some(native).filter(is_wanted));
            Ok(())
        });
        found.map(|native| self.platform_thread(native))
    }

    pub(super) fn platform_thread(&'a self, native: heap::Thread<'a, M>) -> JavaThread<'a, M> {
        JavaThread {
            threads: self,
            object: native.object(),
            native: Some(native),
            is_virtual: false,
        }
    }

    /// The thread that a `java.lang.Thread` stands for.
    pub fn thread(&'a self, object: Object<'a, M>) -> Result<JavaThread<'a, M>, Error> {
        let fields = &self.fields;
        let is_virtual = fields.virtual_class.map_or(Ok(false), |it| object.is_a(&it))?;
        let platform =
            if is_virtual { self.follow(object, &fields.carrier)? } else { Some(object) };
        let native = platform.map(|it| self.read(it, &fields.native, "eetop")).transpose()?;
        let word = u64::MAX >> (64 - 8 * self.vm.layout().word_size().clamp(4, 8));
        let native = native.and_then(|it| Address::new(it.cast_unsigned() & word).non_null());
        let native = native.map(|it| self.heap.thread(self.vm, it));
        Ok(JavaThread { threads: self, object: Ok(object), native, is_virtual })
    }
}

impl<'a, M: Backing> JavaThread<'a, M> {
    /// Its `java.lang.Thread`.
    pub const fn object(&self) -> Result<Object<'a, M>, Error> {
        self.object
    }

    /// Whether it is a virtual thread.
    pub const fn is_virtual(&self) -> bool {
        self.is_virtual
    }

    /// The VM's record of the platform thread that it is, or that it is mounted on.
    pub const fn native(&self) -> Option<heap::Thread<'a, M>> {
        self.native
    }

    /// Its name. A thread has none for a moment while it is being made.
    pub fn name(&self) -> Result<Option<JavaString<'a, M>>, Error> {
        let name = self.threads.follow(self.object?, &self.threads.fields.name)?;
        name.map(|it| it.expect_string()).transpose()
    }

    /// What `Thread.threadId` gives.
    pub fn id(&self) -> Result<i64, Error> {
        self.threads.read(self.object?, &self.threads.fields.id, "tid")
    }

    /// Whether it is a daemon, as every virtual thread is.
    pub fn is_daemon(&self) -> Result<bool, Error> {
        if self.is_virtual {
            Ok(true)
        } else {
            self.setting(&self.threads.fields.is_daemon, "daemon")
        }
    }

    /// Its priority. A virtual thread has none.
    pub fn priority(&self) -> Result<Option<i32>, Error> {
        (!self.is_virtual)
            .then(|| self.setting(&self.threads.fields.priority, "priority"))
            .transpose()
    }

    /// What it is doing.
    pub fn state(&self) -> Result<State, Error> {
        let (threads, fields) = (self.threads, &self.threads.fields);
        if !self.is_virtual {
            return self.setting(&fields.status, "threadStatus").map(State::of_status);
        } else if let Some(carrier) = self.native {
            return threads.platform_thread(carrier).state();
        }
        let state = threads.read(self.object?, &fields.virtual_state, "state")? & !SUSPENDED;
        let known = fields
            .virtual_states
            .iter()
            .zip(VIRTUAL_STATES)
            .find(|(number, _)| **number == Some(state));
        Ok(known.map_or(State::Runnable, |(_, (_, state))| state))
    }

    /// The virtual thread that is mounted on this platform thread.
    pub fn mounted(&self) -> Result<Option<Self>, Error> {
        let threads = self.threads;
        let (Some(native), Ok(field), false) =
            (self.native, threads.config.virtual_thread(), self.is_virtual)
        else {
            return Ok(None);
        };
        let current = threads.vm.object_or_null(threads.held(native.address() + field, true)?)?;
        Ok(current.map(|it| threads.thread(it)).transpose()?.filter(|it| it.is_virtual))
    }

    fn setting<T: FieldValue>(
        &self,
        field: &Option<BoundField<T>>,
        name: &'static str,
    ) -> Result<T, Error> {
        let holder = self.threads.follow(self.object?, &self.threads.fields.holder)?;
        self.threads.read(holder.unwrap_or(self.object?), field, name)
    }
}
