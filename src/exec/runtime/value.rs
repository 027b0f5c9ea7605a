//! What passes between Rust and Java.

use core::fmt::Write;

use crate::frame::FrameSlotKind;

/// An object in a [`Machine`](super::Machine)'s heap. It stays right when the object moves.
///
/// One that is made while a native method runs lasts until that returns, unless it is
/// [kept](super::Machine::keep). Any other lasts until it is [released](super::Machine::release).
/// Using a handle after that, or in another machine, is an error and not another object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    pub(super) index: u32,
    pub(super) serial: u32,
}

impl Handle {
    /// A number that is never 0, to store in an atomic.
    pub const fn to_bits(self) -> u64 {
        (self.serial as u64) << 32 | self.index as u64
    }

    /// The handle with these bits.
    pub const fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, serial: (bits >> 32) as u32 }
    }
}

/// An argument or a result.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub enum Value {
    /// The result of a method that has none.
    Void,
    /// An `int`, or a `boolean`, `byte`, `char` or `short` as one.
    Int(i32),
    /// A `long`.
    Long(i64),
    /// A `float`.
    Float(f32),
    /// A `double`.
    Double(f64),
    /// A reference, or null.
    Object(Option<Handle>),
}

impl Value {
    /// The value in a slot of any kind but `Object`.
    #[inline(always)]
    pub(crate) const fn primitive(slot: u64, kind: FrameSlotKind) -> Self {
        match kind {
            FrameSlotKind::Illegal => Self::Void,
            FrameSlotKind::Long => Self::Long(slot.cast_signed()),
            FrameSlotKind::Float => Self::Float(f32::from_bits(slot as u32)),
            FrameSlotKind::Double => Self::Double(f64::from_bits(slot)),
            _ => Self::Int(slot as i32),
        }
    }

    /// The reverse of [`primitive`](Self::primitive). Any reference gives 0.
    #[inline(always)]
    pub(crate) const fn primitive_slot(self) -> u64 {
        match self {
            Self::Void | Self::Object(_) => 0,
            Self::Int(value) => value as u64,
            Self::Long(value) => value.cast_unsigned(),
            Self::Float(value) => value.to_bits() as u64,
            Self::Double(value) => value.to_bits(),
        }
    }

    /// The kind of slot that holds it.
    #[inline]
    pub const fn kind(self) -> FrameSlotKind {
        match self {
            Self::Void => FrameSlotKind::Illegal,
            Self::Int(_) => FrameSlotKind::Int,
            Self::Long(_) => FrameSlotKind::Long,
            Self::Float(_) => FrameSlotKind::Float,
            Self::Double(_) => FrameSlotKind::Double,
            Self::Object(_) => FrameSlotKind::Object,
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Int(value.into())
    }
}

impl From<Handle> for Value {
    fn from(handle: Handle) -> Self {
        Self::Object(Some(handle))
    }
}

/// Where `System.out` and `System.err` go.
pub struct Console<'c> {
    /// Standard output.
    pub out: &'c mut dyn Write,
    /// Standard error.
    pub err: &'c mut dyn Write,
}
