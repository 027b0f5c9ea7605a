//! The operations that can be chosen at run time, and their names.

use core::{fmt, str::FromStr};

use super::SparcKind;

macro_rules! operations {
    ($($(#[$doc:meta])* $variant:ident $name:literal,)*) => {
        /// An operation on [`Value`](super::Value)s. Not every kind has every one.
        ///
        /// ```
        /// use hotcore::kind::{Op, SparcKind};
        ///
        /// assert_eq!("sqrt".parse(), Ok(Op::Sqrt));
        /// assert_eq!("to-quad".parse(), Ok(Op::To(SparcKind::Quad)));
        /// assert_eq!(Op::Mul8x16.second_operand(SparcKind::V32Byte), Some(SparcKind::V64Hword));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[$doc])* $variant,)*
            /// Converts between scalars. Integers are signed, and a float rounds toward zero on
            /// its way to one. Its name is `to-KIND`.
            To(SparcKind),
            /// Converts between integers as unsigned. Its name is `zext-KIND`.
            ZeroExtend(SparcKind),
        }

        impl Op {
            /// Every operation but the conversions, with its name.
            pub const NAMED: &'static [(Self, &'static str)] = &[$((Self::$variant, $name)),*];
        }
    };
}

operations! {
    /// Adds, lane by lane in a vector.
    Add "add",
    /// Subtracts, lane by lane in a vector.
    Sub "sub",
    /// Multiplies.
    Mul "mul",
    /// Divides. Integers are signed.
    Div "div",
    /// Divides unsigned integers.
    UnsignedDiv "udiv",
    /// Takes the square root.
    Sqrt "sqrt",
    /// Flips a float's sign.
    Neg "neg",
    /// Clears a float's sign.
    Abs "abs",
    /// Compares scalars. The result is the first operand, and the flags hold the answer.
    Compare "cmp",
    /// Compares floats, and signals on any NaN.
    CompareSignaling "cmpe",
    /// Bitwise and.
    And "and",
    /// Bitwise and with the second operand's complement.
    AndNot "andn",
    /// Bitwise or.
    Or "or",
    /// Bitwise or with the second operand's complement.
    OrNot "orn",
    /// Bitwise exclusive or.
    Xor "xor",
    /// Its complement.
    Xnor "xnor",
    /// Shifts left.
    ShiftLeft "sll",
    /// Shifts right, and zeros come in.
    ShiftRightLogical "srl",
    /// Shifts right, and copies of the sign come in.
    ShiftRightArithmetic "sra",
    /// Counts the bits that are set.
    PopulationCount "popc",
    /// The mask of the lanes that are equal, as an XWORD.
    CmpEq "cmpeq",
    /// The mask of the lanes that differ.
    CmpNe "cmpne",
    /// The mask of the lanes that are greater.
    CmpGt "cmpgt",
    /// The mask of the lanes that are less or equal.
    CmpLe "cmple",
    /// `fmul8x16`: a V32_BYTE by a V64_HWORD.
    Mul8x16 "mul8x16",
    /// `fmul8x16au`: a V32_BYTE by the upper lane of a V32_HWORD.
    Mul8x16Au "mul8x16au",
    /// `fmul8x16al`: a V32_BYTE by the lower lane of a V32_HWORD.
    Mul8x16Al "mul8x16al",
    /// `fmul8sux16`, on V64_HWORDs.
    Mul8Sux16 "mul8sux16",
    /// `fmul8ulx16`, on V64_HWORDs.
    Mul8Ulx16 "mul8ulx16",
    /// `fmuld8sux16`, on V32_HWORDs.
    Muld8Sux16 "muld8sux16",
    /// `fmuld8ulx16`, on V32_HWORDs.
    Muld8Ulx16 "muld8ulx16",
    /// `fpack16`, of a V64_HWORD.
    Pack16 "pack16",
    /// `fpack32`, of a V64_WORD into a V64_BYTE.
    Pack32 "pack32",
    /// `fpackfix`, of a V64_WORD.
    PackFix "packfix",
    /// `fexpand`, of a V32_BYTE.
    Expand "expand",
    /// `fpmerge`, of V32_BYTEs.
    Merge "merge",
    /// `faligndata`, on any V64 kind.
    Align "align",
    /// `pdist` of V64_BYTEs from a sum of zero, as an XWORD.
    PixelDistance "pdist",
}

impl Op {
    /// The kind of the second operand when the first has `kind`, or `None` if there is only one.
    pub const fn second_operand(self, kind: SparcKind) -> Option<SparcKind> {
        match self {
            Self::Sqrt | Self::Neg | Self::Abs | Self::PopulationCount => None,
            Self::Pack16 | Self::PackFix | Self::Expand | Self::To(_) | Self::ZeroExtend(_) => None,
            Self::Mul8x16 => Some(SparcKind::V64Hword),
            Self::Mul8x16Au | Self::Mul8x16Al => Some(SparcKind::V32Hword),
            Self::Pack32 => Some(SparcKind::V64Byte),
            _ => Some(kind),
        }
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::To(kind) => write!(f, "to-{kind}"),
            Self::ZeroExtend(kind) => write!(f, "zext-{kind}"),
            _ => Self::NAMED
                .iter()
                .filter(|(op, _)| op == self)
                .try_for_each(|(_, name)| f.pad(name)),
        }
    }
}

impl FromStr for Op {
    type Err = ParseOpError;

    /// Reads an operation's name, in either case.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (stem, kind) =
            text.split_once('-').map_or((text, None), |(stem, kind)| (stem, Some(kind)));
        let is = |name: &str| stem.eq_ignore_ascii_case(name);
        match kind.map(str::parse) {
            None => Self::NAMED.iter().find(|(_, name)| is(name)).map(|&(op, _)| op),
            Some(Ok(kind)) if is("to") => Some(Self::To(kind)),
            Some(Ok(kind)) if is("zext") => Some(Self::ZeroExtend(kind)),
            Some(_) => None,
        }
        .ok_or(ParseOpError)
    }
}

/// The text names no operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseOpError;

impl fmt::Display for ParseOpError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the operations are")?;
        Op::NAMED.iter().try_for_each(|(_, name)| write!(f, " {name}"))?;
        f.write_str(" to-KIND zext-KIND")
    }
}

impl core::error::Error for ParseOpError {}
