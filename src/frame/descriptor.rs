//! The slots of a function: their identifiers and kinds.

use core::fmt;

use super::{FrameError, FrameSlotKind, Slot};

/// One state of a descriptor. What was derived from it holds while the version is the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version(u64);

/// Up to `N` slots, each with an identifier, such as a name or a node's id, and a kind.
///
/// As in Truffle, the kind is what a compiler may assume. It does not bind a frame, which tags each
/// slot with what was last set.
#[derive(Clone, Debug)]
pub struct Descriptor<Id, const N: usize> {
    slots: heapless::Vec<(Id, FrameSlotKind), N>,
    version: Version,
}

impl<Id, const N: usize> Descriptor<Id, N> {
    /// A descriptor with no slots.
    pub const fn new() -> Self {
        Self { slots: heapless::Vec::new(), version: Version(0) }
    }

    /// How many slots it has.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Its version, which changes when a slot is added or takes another kind.
    pub const fn version(&self) -> Version {
        self.version
    }

    /// Each slot in order, with its identifier and kind.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = (Slot, &Id, FrameSlotKind)> {
        self.slots.iter().enumerate().map(|(index, (id, kind))| (Slot::new(index), id, *kind))
    }

    /// A slot's identifier.
    pub fn identifier(&self, slot: Slot) -> Result<&Id, FrameError> {
        Ok(&self.slots.get(slot.index()).ok_or(FrameError::UnknownSlot(slot))?.0)
    }

    /// A slot's kind.
    pub fn kind(&self, slot: Slot) -> Result<FrameSlotKind, FrameError> {
        Ok(self.slots.get(slot.index()).ok_or(FrameError::UnknownSlot(slot))?.1)
    }

    /// Sets a slot's kind.
    pub fn set_kind(&mut self, slot: Slot, kind: FrameSlotKind) -> Result<(), FrameError> {
        if self.kind(slot)? != kind {
            self.slots[slot.index()].1 = kind;
            self.version.0 += 1;
        }
        Ok(())
    }

    /// An error's message, led by the identifier of the slot that it is about.
    pub fn explain(&self, error: FrameError) -> impl fmt::Display
    where
        Id: fmt::Display,
    {
        fmt::from_fn(move |f| match error.slot().map(|slot| self.identifier(slot)) {
            Some(Ok(id)) => write!(f, "{id}: {error}"),
            _ => write!(f, "{error}"),
        })
    }
}

impl<Id: PartialEq, const N: usize> Descriptor<Id, N> {
    /// The slot with this identifier, by a linear search.
    pub fn find(&self, id: &Id) -> Option<Slot> {
        self.slots.iter().position(|(other, _)| other == id).map(Slot::new)
    }

    /// Adds a slot. An identifier that is in use is an error.
    pub fn add(&mut self, id: Id, kind: FrameSlotKind) -> Result<Slot, FrameError> {
        match self.find(&id) {
            Some(slot) => Err(FrameError::Duplicate(slot)),
            None => self.append(id, kind),
        }
    }

    /// The slot with this identifier, which keeps its kind; or else a new one of `kind`.
    pub fn find_or_add(&mut self, id: Id, kind: FrameSlotKind) -> Result<Slot, FrameError> {
        self.find(&id).map_or_else(|| self.append(id, kind), Ok)
    }

    fn append(&mut self, id: Id, kind: FrameSlotKind) -> Result<Slot, FrameError> {
        self.slots.push((id, kind)).map_err(|_| FrameError::DescriptorFull { capacity: N })?;
        self.version.0 += 1;
        Ok(Slot::new(self.len() - 1))
    }
}

impl<Id, const N: usize> Default for Descriptor<Id, N> {
    fn default() -> Self {
        Self::new()
    }
}
