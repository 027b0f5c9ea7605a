//! What a value is, and what computes it.

use hotcore::exec::Exception;
use hotcore::exec::image::ARRAY_LENGTH;
use hotcore::exec::image::machine_code::abi::Word;
use hotcore::frame::FrameSlotKind;
use hotcore::kind::{self, SparcKind};
use hotcore::oops::BasicType;

use super::test::Test;

/// An operation of type `Int` reads and defines only the low halves of its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Int,
    Long,
    Float,
    Double,
    /// A reference that the collector must update.
    Object,
    /// An address inside an object that may move. It never lives across a collection.
    Interior,
}

impl Type {
    pub const fn of(kind: FrameSlotKind) -> Self {
        match kind {
            FrameSlotKind::Illegal => Self::Void,
            FrameSlotKind::Object => Self::Object,
            FrameSlotKind::Long => Self::Long,
            FrameSlotKind::Float => Self::Float,
            FrameSlotKind::Double => Self::Double,
            _ => Self::Int,
        }
    }

    pub const fn kind(self) -> SparcKind {
        match self {
            Self::Int => SparcKind::Word,
            Self::Float => SparcKind::Single,
            Self::Double => SparcKind::Double,
            _ => SparcKind::Xword,
        }
    }

    pub const fn is_float(self) -> bool {
        self.kind().is_float()
    }

    /// Whether a collection can make a value of it wrong.
    pub const fn moves(self) -> bool {
        matches!(self, Self::Object | Self::Interior)
    }

    /// An integer as a constant of this type holds it.
    pub const fn wrap(self, value: i64) -> i64 {
        if matches!(self, Self::Int) { value as i32 as i64 } else { value }
    }
}

/// Accesses in different regions never touch the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    /// What never changes: headers, klasses and the code's tables.
    Fixed,
    /// The lengths of arrays, which never change either.
    Length,
    Elements(BasicType),
    /// By the address of the `Class` that declares it, and its offset.
    Field(u32, u16),
    /// The fields of `Reference`, which a collection can change.
    Weak,
    /// The identity hashes in marks.
    Marks,
}

/// How a load or a store reaches memory. Its first operand is an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub region: Region,
    pub kind: SparcKind,
    pub is_signed: bool,
    pub offset: i32,
}

impl Access {
    pub const LENGTH: Self = Self::new(Region::Length, BasicType::Int, ARRAY_LENGTH as i32);

    pub const fn new(region: Region, basic_type: BasicType, offset: i32) -> Self {
        let kind = match basic_type {
            BasicType::Boolean | BasicType::Byte => SparcKind::Byte,
            BasicType::Char | BasicType::Short => SparcKind::Hword,
            BasicType::Int | BasicType::Object => SparcKind::Word,
            BasicType::Long => SparcKind::Xword,
            BasicType::Float => SparcKind::Single,
            BasicType::Double => SparcKind::Double,
        };
        let is_signed = !matches!(basic_type, BasicType::Char | BasicType::Object);
        Self { region, kind, is_signed, offset }
    }
}

/// A number that is known once the code's tables are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Symbol {
    /// The address of a selector's table, which has an offset in the code for each compressed klass.
    Targets(u16),
    /// The address of a table with a byte for each klass, and the bit there of this klass's subtypes.
    Subtypes(u32),
    SubtypeBit(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Method(u16),
    /// One of a selector's targets. The last operand is its offset in the code.
    Selected(u16),
    Native(u16),
    /// A C function, which neither throws nor collects.
    Routine(Word),
}

/// The arithmetic operations that values use, by `kind`'s names.
pub use kind::Op as Arithmetic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// An integer of either size with its sign extended, or null. Constants stand in no block.
    Integer(i64),
    /// A float's bits.
    Real(u64),
    /// The address of this byte of the image. Nothing there moves.
    Image(i64),
    /// The address of this byte of the code.
    Code(i64),
    Symbol(Symbol),

    /// What is left of a value that was removed.
    Nothing,
    /// A parameter of a block.
    Phi,
    /// The exception at the start of a handler.
    Caught,
    /// Reads a slot at this index, in the code by which Rust calls a method.
    Slot(u16),

    /// With one operand or two, in the kind of its type. It cannot trap.
    Compute(Arithmetic),
    /// Shifts a value of this kind. A shift of a `Word` to the right extends its result to 64 bits.
    Shift(Arithmetic, SparcKind),
    /// Extends the sign of the operand's low bits, which are of this kind.
    Extend(SparcKind),
    /// A `Long` as an `Int`.
    Truncate,
    /// Converts from this kind to that of its type, as the CPU does.
    Convert(SparcKind),
    /// The same bits, in a register of the other class.
    Reinterpret,
    /// The third operand if the test holds of the first two, and else the fourth.
    Select(Test),
    /// Divides `Long`s. Zero throws.
    Divide,

    Load(Access),
    /// Gives zero for a null object, so it may run before the check for null.
    LoadOrZero(Access),
    Store(Access),

    CheckNull,
    /// Of an index and a length.
    CheckBounds,
    /// Asks the runtime whether an array can hold a value, unless the last two operands are equal.
    CheckStore,

    NewInstance {
        klass: u32,
        bytes: u32,
    },
    NewArray {
        klass: u32,
        shift: u8,
    },
    NewException(Exception),
    Call(Callee),
}

impl Op {
    pub const fn is_constant(self) -> bool {
        matches!(
            self,
            Self::Integer(_) | Self::Real(_) | Self::Image(_) | Self::Code(_) | Self::Symbol(_)
        )
    }

    /// Whether it depends on its operands alone, and may run anywhere.
    pub const fn is_pure(self) -> bool {
        matches!(
            self,
            Self::Compute(_)
                | Self::Shift(..)
                | Self::Extend(_)
                | Self::Truncate
                | Self::Convert(_)
                | Self::Reinterpret
                | Self::Select(_)
        )
    }

    /// Whether it can only throw, and so need not run twice with the same operands.
    pub const fn is_check(self) -> bool {
        matches!(self, Self::CheckNull | Self::CheckBounds | Self::CheckStore | Self::Divide)
    }

    pub const fn allocates(self) -> bool {
        matches!(self, Self::NewInstance { .. } | Self::NewArray { .. } | Self::NewException(_))
    }

    pub const fn collects(self) -> bool {
        self.allocates() || matches!(self, Self::Call(it) if !matches!(it, Callee::Routine(_)))
    }

    pub const fn can_throw(self) -> bool {
        self.is_check() || self.collects()
    }

    /// Whether it must run even if nothing uses its value.
    pub const fn has_effect(self) -> bool {
        match self {
            Self::NewInstance { .. } => false,
            _ => self.can_throw() || matches!(self, Self::Store(_) | Self::Call(_)),
        }
    }

    /// The access of a load.
    pub const fn loaded(self) -> Option<Access> {
        if let Self::Load(access) | Self::LoadOrZero(access) = self { Some(access) } else { None }
    }
}
