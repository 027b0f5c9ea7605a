//! The kinds of a slot.

use core::fmt;

use crate::kind::SparcKind;

/// What a slot holds. The order is that of Truffle in 2013; later releases have others.
///
/// ```
/// use hotcore::{frame::FrameSlotKind, kind::SparcKind};
///
/// assert_eq!(FrameSlotKind::Float.sparc_kind(), Some(SparcKind::Single));
/// assert_eq!(FrameSlotKind::Illegal.sparc_kind(), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum FrameSlotKind {
    /// Nothing: a kind not yet known, or a cleared slot.
    Illegal,
    /// A reference, which may be null.
    Object,
    /// A `long`.
    Long,
    /// An `int`.
    Int,
    /// A `double`.
    Double,
    /// A `float`.
    Float,
    /// A `boolean`.
    Boolean,
    /// A `byte`.
    Byte,
}

impl FrameSlotKind {
    /// Every kind, in order.
    pub const ALL: [Self; 8] = {
        use FrameSlotKind::*;
        [Illegal, Object, Long, Int, Double, Float, Boolean, Byte]
    };

    /// Its name in Truffle.
    pub const fn name(self) -> &'static str {
        ["Illegal", "Object", "Long", "Int", "Double", "Float", "Boolean", "Byte"][self as usize]
    }

    /// Its SPARC kind. A reference in a frame is never compressed, and Illegal has none.
    pub const fn sparc_kind(self) -> Option<SparcKind> {
        Some(match self {
            Self::Illegal => return None,
            Self::Object | Self::Long => SparcKind::Xword,
            Self::Int => SparcKind::Word,
            Self::Double => SparcKind::Double,
            Self::Float => SparcKind::Single,
            Self::Boolean | Self::Byte => SparcKind::Byte,
        })
    }
}

impl fmt::Display for FrameSlotKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
