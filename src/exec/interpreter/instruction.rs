//! The compact form that graphs are turned into.
//!
//! It is three-address code over a frame's slots, in blocks with explicit branches, and with a map of
//! live references at each point that can collect.
//!
//! A slot is 64 bits. An `int` is held sign-extended, so it shares most operations with `long`. A
//! `float` is in the low half. A reference is held compressed, which makes it the index of a word.

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident)*) => {
        /// What an [`Instruction`] does. Unless it says otherwise, `a` is the slot of the result, and
        /// `b` and `c` those of the operands. A name that ends in `Imm` has a signed number in `c`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u16)]
        pub(super) enum Op { $($(#[$doc])* $name = Index::$name as u16 * Op::STRIDE as u16),* }

        enum Index { $($name),* }

        impl Op {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

/// Gives the list of operations to another macro.
macro_rules! each_operation {
    ($receiver:ident) => {
        $receiver! {
            /// Follows each method's last instruction, so that nothing can run off its end.
            Unreachable
            /// Follows an instruction that can throw. `wide` is its `Position`.
            Position
            /// Follows one that can collect. `wide` is its record in the pool. If `a` is not 0, the slot
            /// before `a` catches an exception, and the handler's jump is the next instruction but one.
            Safepoint
            /// Holds a klass in `wide` for the instruction before.
            Klass

            Move
            /// The signed number `wide`.
            Constant
            /// The pool's word `wide`.
            Pooled

            IntAdd IntSub IntMul IntShl IntShr IntUshr IntDiv
            LongAdd LongSub LongMul LongShl LongShr LongUshr LongDiv
            Rem And Or Xor
            IntAddImm IntMulImm IntShlImm IntUshrImm
            LongAddImm LongMulImm LongShlImm LongUshrImm
            ShrImm AndImm OrImm XorImm
            /// Replaces the top `c` bits with the sign.
            SignExtend
            /// Clears the top `c` bits.
            ZeroExtend

            FloatAdd FloatSub FloatMul FloatDiv FloatRem FloatNeg FloatAbs FloatSqrt
            DoubleAdd DoubleSub DoubleMul DoubleDiv DoubleRem DoubleNeg DoubleAbs DoubleSqrt
            FloatEq FloatLt FloatLe DoubleEq DoubleLt DoubleLe
            LongToFloat LongToDouble FloatToInt FloatToLong FloatToDouble
            DoubleToInt DoubleToLong DoubleToFloat

            /// Goes `c` instructions on, or back.
            Jump
            /// The branches jump if slot `a` compares so with slot `b`, or with the number `b`.
            IfEq IfNe IfLt IfGe IfBelow IfNotBelow IfEqImm IfNeImm IfLtImm IfGeImm
            /// Takes one of the jumps that follow, by slot `a` and the keys in the pool at `wide`.
            Switch

            /// A field at offset `c` of the object in `b`. A store's value is in `a`.
            LoadI8 LoadU16 LoadI16 LoadI32 LoadU32 Load64 Store8 Store16 Store32 Store64
            /// Element `c` of the array in `b`, likewise.
            ElementI8 ElementU16 ElementI16 ElementI32 ElementU32 Element64
            SetElement8 SetElement16 SetElement32 SetElement64 SetElementChecked
            ArrayLength
            /// Of slot `b`.
            NullCheck
            /// `c` holds [`ALLOWS_NULL`] and [`IS_EXACT`].
            InstanceOf
            /// Of the klass `wide`.
            NewInstance
            /// With the length in `b`. The klass follows the safepoint.
            NewArray
            /// Makes exception number `b`, with arguments in slot `c` and the next.
            NewException

            /// Calls method `c`, whose frame starts `b` bytes into this one and holds its arguments.
            Call
            /// The same, through selector `c`.
            CallVirtual
            /// A `Call` of a native method, which makes no frame.
            CallNative
            /// The body of native method `c`, for a call that cannot tell that it is one.
            Native
            /// Returns slot `a`.
            Return
            /// Throws slot `a`.
            Throw
            /// Where the first frame returns to.
            Exit
        }
    };
}
#[cfg(threaded_code)]
pub(super) use each_operation;

each_operation!(operations);

pub(super) const ALLOWS_NULL: u16 = 1;
pub(super) const IS_EXACT: u16 = 2;

impl Op {
    /// How far apart the operations' numbers are. In threaded code each is an offset in a table of pointers.
    pub const STRIDE: usize = if cfg!(threaded_code) { size_of::<usize>() } else { 1 };

    /// The branch that jumps exactly when this one does not.
    pub const fn inverse(self) -> Option<Self> {
        Some(match self {
            Self::IfEq => Self::IfNe,
            Self::IfNe => Self::IfEq,
            Self::IfLt => Self::IfGe,
            Self::IfGe => Self::IfLt,
            Self::IfBelow => Self::IfNotBelow,
            Self::IfNotBelow => Self::IfBelow,
            Self::IfEqImm => Self::IfNeImm,
            Self::IfNeImm => Self::IfEqImm,
            Self::IfLtImm => Self::IfGeImm,
            Self::IfGeImm => Self::IfLtImm,
            _ => return None,
        })
    }

    pub const fn has_target(self) -> bool {
        matches!(self, Self::Jump) || self.inverse().is_some()
    }
}

/// One word of code. A slot is given as its offset in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(8))]
pub(super) struct Instruction {
    pub op: Op,
    pub a: u16,
    pub b: u16,
    pub c: u16,
}

static_assertions::assert_eq_size!(Instruction, u64);

impl Instruction {
    pub const fn new(op: Op, a: u16, b: u16, c: u16) -> Self {
        Self { op, a, b, c }
    }

    pub const fn with_wide(op: Op, a: u16, wide: u32) -> Self {
        let [b0, b1, c0, c1] = wide.to_ne_bytes();
        Self { op, a, b: u16::from_ne_bytes([b0, b1]), c: u16::from_ne_bytes([c0, c1]) }
    }

    /// `b` and `c` as one number.
    #[inline(always)]
    pub const fn wide(&self) -> u32 {
        let (b, c) = (self.b as u32, self.c as u32);
        if cfg!(target_endian = "big") { b << 16 | c } else { c << 16 | b }
    }

    /// The word that has this very layout in memory.
    pub fn to_word(self) -> u64 {
        let [[o0, o1], [a0, a1], [b0, b1], [c0, c1]] =
            [self.op as u16, self.a, self.b, self.c].map(u16::to_ne_bytes);
        u64::from_ne_bytes([o0, o1, a0, a1, b0, b1, c0, c1])
    }

    /// The number of the operation in a word of code.
    pub const fn op_number(word: u64) -> u16 {
        let [first, second, ..] = word.to_ne_bytes();
        u16::from_ne_bytes([first, second])
    }

    /// Instruction `index` of `code`.
    pub fn at(code: &[u64], index: usize) -> Self {
        let [o0, o1, a0, a1, b0, b1, c0, c1] =
            code.get(index).map_or([0; 8], |word| word.to_ne_bytes());
        let [op, a, b, c] = [[o0, o1], [a0, a1], [b0, b1], [c0, c1]].map(u16::from_ne_bytes);
        Self {
            op: Op::ALL.get(usize::from(op) / Op::STRIDE).copied().unwrap_or(Op::Unreachable),
            a,
            b,
            c,
        }
    }
}
