//! A value of any kind, and the cell that stores one.

use super::FrameSlotKind;
use crate::memory::Address;

/// The contents of a slot or argument.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "each holds the slot kind of that name")]
pub enum SlotValue {
    Illegal,
    Object(Address),
    Long(i64),
    Int(i32),
    Double(f64),
    Float(f32),
    Boolean(bool),
    Byte(i8),
}

impl SlotValue {
    /// The value of `kind` in the low bits of `bits`.
    #[inline]
    pub const fn from_bits(kind: FrameSlotKind, bits: u64) -> Self {
        match kind {
            FrameSlotKind::Illegal => Self::Illegal,
            FrameSlotKind::Object => Self::Object(Address::new(bits)),
            FrameSlotKind::Long => Self::Long(bits as i64),
            FrameSlotKind::Int => Self::Int(bits as i32),
            FrameSlotKind::Double => Self::Double(f64::from_bits(bits)),
            FrameSlotKind::Float => Self::Float(f32::from_bits(bits as u32)),
            FrameSlotKind::Boolean => Self::Boolean(bits & 1 != 0),
            FrameSlotKind::Byte => Self::Byte(bits as i8),
        }
    }

    /// Its bits. An integer is sign-extended, and a float is not.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        match self {
            Self::Illegal => 0,
            Self::Object(at) => at.get(),
            Self::Long(value) => value as u64,
            Self::Int(value) => value as u64,
            Self::Double(value) => value.to_bits(),
            Self::Float(value) => value.to_bits() as u64,
            Self::Boolean(value) => value as u64,
            Self::Byte(value) => value as u64,
        }
    }

    /// Its kind.
    #[inline]
    pub const fn kind(self) -> FrameSlotKind {
        match self {
            Self::Illegal => FrameSlotKind::Illegal,
            Self::Object(_) => FrameSlotKind::Object,
            Self::Long(_) => FrameSlotKind::Long,
            Self::Int(_) => FrameSlotKind::Int,
            Self::Double(_) => FrameSlotKind::Double,
            Self::Float(_) => FrameSlotKind::Float,
            Self::Boolean(_) => FrameSlotKind::Boolean,
            Self::Byte(_) => FrameSlotKind::Byte,
        }
    }
}

/// The unit of a [`Stack`](super::Stack)'s storage: 16 bytes that hold a tag and a value.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Cell {
    pub(super) tag: FrameSlotKind,
    // The tag says which field is in use. Fields of their own spare the narrow kinds a conversion.
    pub(super) boolean: bool,
    pub(super) byte: i8,
    pub(super) float: f32,
    /// Any 64 bits. They are typed as an address so that a root can be lent out in place.
    pub(super) word: Address,
}

static_assertions::const_assert!(size_of::<Cell>() <= 16);

impl Cell {
    pub(super) const fn new(tag: FrameSlotKind, bits: u64) -> Self {
        Self { tag, boolean: false, byte: 0, float: 0.0, word: Address::new(bits) }
    }

    #[inline(always)]
    pub(super) const fn set(&mut self, value: SlotValue) {
        self.tag = value.kind();
        match value {
            SlotValue::Boolean(value) => self.boolean = value,
            SlotValue::Byte(value) => self.byte = value,
            SlotValue::Float(value) => self.float = value,
            _ => self.word = Address::new(value.to_bits()),
        }
    }

    #[inline]
    pub(super) const fn value(&self) -> SlotValue {
        match self.tag {
            FrameSlotKind::Boolean => SlotValue::Boolean(self.boolean),
            FrameSlotKind::Byte => SlotValue::Byte(self.byte),
            FrameSlotKind::Float => SlotValue::Float(self.float),
            tag => SlotValue::from_bits(tag, self.word.get()),
        }
    }

    /// The reference that it holds, unless that is null.
    #[inline]
    pub(super) fn root(&mut self) -> Option<&mut Address> {
        (self.tag == FrameSlotKind::Object && !self.word.is_null()).then_some(&mut self.word)
    }
}
