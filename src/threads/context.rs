//! A JVM with all that reading its threads needs, bound once.

use core::cell::Cell;

use super::config::{CodeConfig, Port, ThreadConfig};
use super::fields::Fields;
use super::{Registers, StackError};
use crate::config::{Arch, BindError};
use crate::heap::HeapConfig;
use crate::jvm::Attached;
use crate::memory::{Address, Memory, Scalar};
use crate::oops::{Backing, BoundField, Error, FieldValue, Object, Vm};

/// A JVM's threads, ready to be read. The [module](super) has an example.
pub struct Threads<'a, M> {
    pub(super) vm: &'a Vm<'a, M>,
    pub(super) heap: &'a HeapConfig,
    pub(super) config: ThreadConfig,
    pub(super) fields: Fields,
    pub(super) registers: &'a dyn Registers,
    pub(super) release: u32,
    pub(super) arch: Arch,
    /// What walking a stack needs, or why none can be walked.
    pub(super) frames: Result<(CodeConfig, &'static Port), StackError>,
    /// The last monitor whose owner was searched for, and that one's object. Thousands may wait for it.
    pub(super) last_owner: Cell<(Address, Address)>,
    /// In order.
    pub(super) found: &'a [Found],
}

/// An object that belongs in a thread dump, and that no thread leads to. [`Threads::examine`] makes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Found {
    /// A virtual thread.
    VirtualThread {
        /// Its id.
        id: i64,
        /// Its object.
        at: Address,
    },
    /// A lock with no monitor of its own, which a virtual thread has taken with it off its carrier.
    FastLock {
        /// The locked object.
        at: Address,
        /// The virtual thread's object.
        owner: Address,
    },
    /// A lock of `java.util.concurrent` that is held.
    Synchronizer {
        /// The `java.lang.Thread` that holds it.
        owner: Address,
        /// Its object.
        at: Address,
    },
}

impl<'a, M: Backing> Threads<'a, M> {
    /// Binds the threads of a JVM, whose decoder is `vm`.
    pub fn new(
        attached: &'a Attached<'a>,
        vm: &'a Vm<'a, M>,
        registers: &'a dyn Registers,
    ) -> Result<Self, BindError> {
        let (arch, release) = (attached.binding().arch(), attached.binding().release());
        let (tables, layout) = (attached.tables(), vm.layout());
        let frames = match Port::of(arch, release).filter(|_| layout.word_size() == 8) {
            None => Err(StackError::Architecture(arch)),
            Some(_) if layout.anchor_last_java_fp().or(layout.anchor_flags()).is_err() => {
                Err(StackError::ZeroVm)
            }
            Some(port) => Ok((CodeConfig::bind(arch, tables, vm.memory())?, port)),
        };
        let config = ThreadConfig::bind(arch, tables, vm.memory())?;
        let (heap, fields) = (attached.heap_config(), Fields::bind(vm));
        Ok(Self {
            vm,
            heap,
            config,
            fields,
            registers,
            release,
            arch,
            frames,
            last_owner: Cell::default(),
            found: &[],
        })
    }

    /// The decoder that they are read with.
    pub const fn vm(&self) -> &'a Vm<'a, M> {
        self.vm
    }

    pub(super) fn frames(&self) -> Result<(&CodeConfig, &'static Port), StackError> {
        self.frames.as_ref().map(|(code, port)| (code, *port)).map_err(|error| *error)
    }

    pub(super) fn load<T: Scalar>(&self, at: Address) -> Result<T, Error> {
        Ok(self.vm.memory().load(at)?)
    }

    /// A field's value. `name` is for the error if the field is not bound.
    pub(super) fn read<T: FieldValue>(
        &self,
        object: Object<'a, M>,
        field: &Option<BoundField<T>>,
        name: &'static str,
    ) -> Result<T, Error> {
        object.read(field.as_ref().ok_or(Error::NoField(name))?)
    }

    /// The object in a field. It is `None` for null, and in a release that lacks the field.
    pub(super) fn follow(
        &self,
        object: Object<'a, M>,
        field: &Option<BoundField<Address>>,
    ) -> Result<Option<Object<'a, M>>, Error> {
        field.as_ref().map_or(Ok(None), |field| self.vm.object_or_null(object.read(field)?))
    }

    /// The object in a full-width field of the VM's. From JDK 11 or so many such are handles.
    pub(super) fn held(&self, field: Address, is_handle: bool) -> Result<Address, Error> {
        let value = self.vm.pointer(field)?;
        Ok(if is_handle && !value.is_null() { self.vm.handle(value)? } else { value })
    }
}
