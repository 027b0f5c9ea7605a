//! The thirteen kinds, and what a back end asks of one.

use core::{fmt, str::FromStr};

/// What a SPARC register holds: JVMCI's `SPARCKind`.
///
/// ```
/// use hotcore::kind::{RegisterClass, SparcKind};
///
/// const PIXELS: SparcKind = SparcKind::Byte.vector_of(8).unwrap();
/// assert_eq!(PIXELS.to_string(), "V64_BYTE");
/// assert_eq!((PIXELS.size_in_bits(), PIXELS.type_char()), (64, 'D'));
/// assert_eq!((PIXELS.register_class(), PIXELS.register_count()), (RegisterClass::Float, 2));
/// assert_eq!("quad".parse(), Ok(SparcKind::Quad));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum SparcKind {
    /// An 8-bit integer.
    Byte,
    /// A 16-bit integer.
    Hword,
    /// A 32-bit integer.
    Word,
    /// A 64-bit integer.
    Xword,
    /// IEEE binary32.
    Single,
    /// IEEE binary64.
    Double,
    /// IEEE binary128.
    Quad,
    /// Four bytes.
    V32Byte,
    /// Two halfwords.
    V32Hword,
    /// Eight bytes.
    V64Byte,
    /// Four halfwords.
    V64Hword,
    /// Two words.
    V64Word,
    /// Two singles.
    V64Single,
}

/// One of SPARC's two register files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterClass {
    /// The 64-bit registers `%g`, `%o`, `%l` and `%i`.
    Integer,
    /// The 32-bit registers `%f`, which aligned pairs and quadruples make wider.
    Float,
}

/// Identifies a kind in a map: JVMCI's `PlatformKind.Key`. It is the kind's ordinal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u8);

impl Key {
    /// The kind's place in [`SparcKind::ALL`].
    pub const fn ordinal(self) -> usize {
        self.0 as usize
    }
}

impl SparcKind {
    /// Every kind, in JVMCI's order.
    pub const ALL: [Self; 13] = {
        use SparcKind::*;
        [
            Byte, Hword, Word, Xword, Single, Double, Quad, V32Byte, V32Hword, V64Byte, V64Hword,
            V64Word, V64Single,
        ]
    };

    /// Name, size in bytes, scalar and type character.
    const fn facts(self) -> (&'static str, usize, Self, char) {
        match self {
            Self::Byte => ("BYTE", 1, self, 'b'),
            Self::Hword => ("HWORD", 2, self, 'h'),
            Self::Word => ("WORD", 4, self, 'w'),
            Self::Xword => ("XWORD", 8, self, 'd'),
            Self::Single => ("SINGLE", 4, self, 'S'),
            Self::Double => ("DOUBLE", 8, self, 'D'),
            Self::Quad => ("QUAD", 16, self, '-'),
            Self::V32Byte => ("V32_BYTE", 4, Self::Byte, '-'),
            Self::V32Hword => ("V32_HWORD", 4, Self::Hword, '-'),
            Self::V64Byte => ("V64_BYTE", 8, Self::Byte, 'D'),
            Self::V64Hword => ("V64_HWORD", 8, Self::Hword, 'D'),
            Self::V64Word => ("V64_WORD", 8, Self::Word, 'D'),
            Self::V64Single => ("V64_SINGLE", 8, Self::Single, '-'),
        }
    }

    /// Its name in JVMCI, such as `V64_BYTE`.
    pub const fn name(self) -> &'static str {
        self.facts().0
    }

    /// Its size in bytes.
    pub const fn size_in_bytes(self) -> usize {
        self.facts().1
    }

    /// Its size in bits.
    pub const fn size_in_bits(self) -> u32 {
        self.size_in_bytes() as u32 * 8
    }

    /// The kind of one lane. A scalar is its own.
    pub const fn scalar(self) -> Self {
        self.facts().2
    }

    /// How many lanes it has. A scalar has one.
    pub const fn vector_length(self) -> usize {
        self.size_in_bytes() / self.scalar().size_in_bytes()
    }

    /// Its key.
    pub const fn key(self) -> Key {
        Key(self as u8)
    }

    /// Whether it lives in an integer register. A vector of integers does not.
    pub const fn is_integer(self) -> bool {
        matches!(self, Self::Byte | Self::Hword | Self::Word | Self::Xword)
    }

    /// Whether it lives in float registers, as every vector does.
    pub const fn is_float(self) -> bool {
        !self.is_integer()
    }

    /// The letter that Graal prints for it. QUAD, the V32 kinds and V64_SINGLE have `-`.
    pub const fn type_char(self) -> char {
        self.facts().3
    }

    /// Its alignment in memory, which the SPARC V9 ABI makes its size.
    pub const fn alignment(self) -> usize {
        self.size_in_bytes()
    }

    /// The register file that holds it.
    pub const fn register_class(self) -> RegisterClass {
        if self.is_integer() { RegisterClass::Integer } else { RegisterClass::Float }
    }

    /// How many registers it takes. The first one's number is a multiple of this.
    pub const fn register_count(self) -> usize {
        if self.is_integer() { 1 } else { self.size_in_bytes() / 4 }
    }

    /// The kind with `lanes` lanes of this scalar, if SPARC has one. One lane is the scalar itself.
    pub const fn vector_of(self, lanes: usize) -> Option<Self> {
        let mut kinds = Self::ALL.as_slice();
        while let [kind, rest @ ..] = kinds {
            if kind.scalar() as u8 == self as u8 && kind.vector_length() == lanes {
                return Some(*kind);
            }
            kinds = rest;
        }
        None
    }
}

// JVMCI's invariant, that lanes fill a vector exactly, and the order that keys rely on.
const _: () = {
    let mut index = 0;
    while index < SparcKind::ALL.len() {
        let kind = SparcKind::ALL[index];
        assert!(kind.size_in_bytes().is_multiple_of(kind.scalar().size_in_bytes()));
        assert!(kind.scalar().vector_length() == 1 && kind.key().ordinal() == index);
        index += 1;
    }
};

impl fmt::Display for SparcKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for SparcKind {
    type Err = ParseKindError;

    /// Reads a kind's name, in either case.
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|kind| kind.name().eq_ignore_ascii_case(name))
            .ok_or(ParseKindError)
    }
}

/// The text names no kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseKindError;

impl fmt::Display for ParseKindError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the kinds are")?;
        SparcKind::ALL.iter().try_for_each(|kind| write!(f, " {kind}"))
    }
}

impl core::error::Error for ParseKindError {}
