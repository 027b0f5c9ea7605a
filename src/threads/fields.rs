//! The fields of `Thread` and its kin, each found by name once.

use super::State;
use crate::memory::Address;
use crate::oops::{Backing, BoundField, BoundKlass, Error, FieldValue, Klass, Value, Vm};

/// The names of `VirtualThread`'s states, whose numbers change with the release.
pub(super) const VIRTUAL_STATES: [(&str, State); 9] = [
    ("PARKED", State::Parked { is_timed: false }),
    ("PINNED", State::Parked { is_timed: false }),
    ("TIMED_PARKED", State::Parked { is_timed: true }),
    ("TIMED_PINNED", State::Parked { is_timed: true }),
    ("WAIT", State::Waiting { is_timed: false }),
    ("TIMED_WAIT", State::Waiting { is_timed: true }),
    ("BLOCKED", State::Blocked),
    ("NEW", State::New),
    ("TERMINATED", State::Terminated),
];

type Link = Option<BoundField<Address>>;
type Int = Option<BoundField<i32>>;

/// A field is `None` in a release that lacks it, or before its class is loaded.
#[derive(Clone, Copy, Default)]
pub(super) struct Fields {
    pub name: Link,
    pub id: Option<BoundField<i64>>,
    /// The address of its `JavaThread`.
    pub native: Option<BoundField<i64>>,
    pub blocker: Link,
    /// From JDK 19 the next three are in an object of their own.
    pub holder: Link,
    pub is_daemon: Option<BoundField<bool>>,
    pub priority: Int,
    pub status: Int,
    pub owner: Link,

    pub virtual_class: Option<BoundKlass>,
    pub virtual_state: Int,
    /// The number of each of [`VIRTUAL_STATES`].
    pub virtual_states: [Option<i32>; VIRTUAL_STATES.len()],
    pub carrier: Link,
    pub continuation: Link,
    pub newest_chunk: Link,
    pub older_chunk: Link,
    pub chunk_size: Int,
    pub chunk_sp: Int,
    pub chunk_bottom: Int,
    /// The offsets of two bytes that the VM injects.
    pub chunk_flags: Option<u64>,
    pub chunk_lock_count: Option<u64>,

    pub module: Link,
    pub module_name: Link,
    pub descriptor: Link,
    pub version: Link,
    pub version_text: Link,
}

impl Fields {
    /// A class that cannot be read leaves its fields unbound, and the others still serve.
    pub fn bind<M: Backing>(vm: &Vm<'_, M>) -> Self {
        let mut fields = Self::default();
        for klass in vm.klasses().flatten() {
            let _left_unbound = fields.take_from(&klass);
        }
        fields
    }

    fn take_from<M: Backing>(&mut self, klass: &Klass<'_, M>) -> Result<(), Error> {
        let name = klass.symbol()?;
        if name.is("java/lang/Thread")? {
            (self.name, self.id) = (field(klass, "name"), field(klass, "tid"));
            (self.native, self.blocker) = (field(klass, "eetop"), field(klass, "parkBlocker"));
            self.holder = field(klass, "holder");
            self.take_status(klass);
        } else if name.is("java/lang/Thread$FieldHolder")? {
            self.take_status(klass);
        } else if name.is("java/util/concurrent/locks/AbstractOwnableSynchronizer")? {
            self.owner = field(klass, "exclusiveOwnerThread");
        } else if name.is("java/lang/VirtualThread")? {
            (self.virtual_class, self.virtual_state) = (klass.bind().ok(), field(klass, "state"));
            (self.carrier, self.continuation) =
                (field(klass, "carrierThread"), field(klass, "cont"));
            self.virtual_states = VIRTUAL_STATES.map(|(name, _)| {
                let value = klass.declared_field(name).ok()??.static_value().ok()?;
                if let Value::Int(number) = value { Some(number) } else { None }
            });
        } else if name.is("jdk/internal/vm/Continuation")? {
            self.newest_chunk = field(klass, "tail");
        } else if name.is("jdk/internal/vm/StackChunk")? {
            (self.chunk_sp, self.chunk_bottom) = (field(klass, "sp"), field(klass, "bottom"));
            (self.older_chunk, self.chunk_size) = (field(klass, "parent"), field(klass, "size"));
            let injected = |name| {
                let mut all = klass.fields().ok()?.flatten();
                all.find(|it| it.name().and_then(|it| it.is(name)) == Ok(true))
                    .map(|it| it.offset())
            };
            (self.chunk_flags, self.chunk_lock_count) =
                (injected("flags"), injected("lockStackSize"));
        } else if name.is("java/lang/Class")? {
            self.module = field(klass, "module");
        } else if name.is("java/lang/Module")? {
            (self.module_name, self.descriptor) =
                (field(klass, "name"), field(klass, "descriptor"));
        } else if name.is("java/lang/module/ModuleDescriptor")? {
            self.version = field(klass, "version");
        } else if name.is("java/lang/module/ModuleDescriptor$Version")? {
            self.version_text = field(klass, "version");
        }
        Ok(())
    }

    fn take_status<M: Backing>(&mut self, klass: &Klass<'_, M>) {
        self.is_daemon = self.is_daemon.or(field(klass, "daemon"));
        self.priority = self.priority.or(field(klass, "priority"));
        self.status = self.status.or(field(klass, "threadStatus"));
    }
}

fn field<T: FieldValue, M: Backing>(
    klass: &Klass<'_, M>,
    name: &'static str,
) -> Option<BoundField<T>> {
    klass.bind_field(name).ok()
}
