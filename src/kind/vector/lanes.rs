//! The vector types, and what does not depend on the meaning of a lane.

use super::Offset;
use crate::kind::SparcKind;

/// `[EXPRESSION; COUNT]` with the index in scope: `array::from_fn` for a `const fn`.
macro_rules! each_lane {
    ($count:expr, |$index:ident| $lane:expr) => {{
        let (mut lanes, mut $index) = ([0; $count], 0);
        while $index < $count {
            lanes[$index] = $lane;
            $index += 1;
        }
        lanes
    }};
}
pub(super) use each_lane;

macro_rules! logic {
    ($($(#[$doc:meta])* $name:ident |$a:ident, $b:ident| $bits:expr;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub const fn $name(self, rhs: Self) -> Self {
            let ($a, $b) = (self.0, rhs.0);
            Self($bits)
        }
    )*};
}

macro_rules! vectors {
    ($($(#[$doc:meta])* $name:ident($bits:ty) = [$lane:ty; $count:literal];)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(pub $bits);

        impl $name {
            /// Its kind.
            pub const KIND: SparcKind = SparcKind::$name;

            /// The vector of these lanes. The first is the most significant.
            #[inline]
            pub const fn from_lanes(lanes: [$lane; $count]) -> Self {
                const MASK: $bits = <$bits>::MAX >> (<$bits>::BITS - <$lane>::BITS);
                let (mut bits, mut index) = (0, 0);
                while index < $count {
                    bits = bits << <$lane>::BITS | lanes[index] as $bits & MASK;
                    index += 1;
                }
                Self(bits)
            }

            /// Its lanes, the most significant first.
            #[inline]
            pub const fn lanes(self) -> [$lane; $count] {
                each_lane!($count, |i| (self.0 >> ($count - 1 - i as u32) * <$lane>::BITS) as $lane)
            }

            /// `fnot1`: every bit inverted.
            #[inline]
            pub const fn not(self) -> Self {
                Self(!self.0)
            }

            logic! {
                /// `fand`: `self & rhs`.
                and |a, b| a & b;
                /// `for`: `self | rhs`.
                or |a, b| a | b;
                /// `fxor`: `self ^ rhs`.
                xor |a, b| a ^ b;
                /// `fnand`: `!(self & rhs)`.
                nand |a, b| !(a & b);
                /// `fnor`: `!(self | rhs)`.
                nor |a, b| !(a | b);
                /// `fxnor`: `!(self ^ rhs)`.
                xnor |a, b| !(a ^ b);
                /// `fandnot2`: `self & !rhs`.
                and_not |a, b| a & !b;
                /// `fornot2`: `self | !rhs`.
                or_not |a, b| a | !b;
            }
        }

        const _: () = assert!(
            $name::KIND.size_in_bits() == <$bits>::BITS && $name::KIND.vector_length() == $count
        );
    )*};
}

vectors! {
    /// Four unsigned bytes: pixels.
    V32Byte(u32) = [u8; 4];
    /// Two signed halfwords.
    V32Hword(u32) = [i16; 2];
    /// Eight unsigned bytes: pixels.
    V64Byte(u64) = [u8; 8];
    /// Four signed halfwords.
    V64Hword(u64) = [i16; 4];
    /// Two signed words.
    V64Word(u64) = [i32; 2];
    /// Two singles. A lane is a single's bits.
    V64Single(u64) = [u32; 2];
}

macro_rules! align {
    ($($name:ident)*) => {$(
        impl $name {
            /// `faligndata`: of the sixteen bytes of `self` then `next`, the eight from `offset`.
            #[inline]
            pub const fn align(self, next: Self, offset: Offset) -> Self {
                let shift = offset.get() as u32 * 8;
                Self(self.0 << shift | next.0.unbounded_shr(64 - shift))
            }
        }
    )*};
}

align!(V64Byte V64Hword V64Word V64Single);
