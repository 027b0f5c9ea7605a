//! The statements that a graph is read as.

use super::arithmetic::{Division, IntegerOp, RealOp, Unary};
use super::call::Call;
use super::condition::Condition;
use super::lists::{Arguments, Moves, Safepoint, Switch};
use super::location::{Location, StoreCheck};
use super::operand::{Block, Constant, Integer, Operand, Real, Variable};
use crate::exec::image::exception::Exception;
use crate::memory::Address;
use crate::oops::BasicType;

/// One step of a method.
#[derive(Clone, Debug)]
pub struct Statement<'g> {
    /// The id of the node that it was read from.
    pub id: u16,
    /// Where its value goes. `None` if it has none, or if nothing uses it.
    pub result: Option<Variable>,
    /// What it does.
    pub operation: Operation<'g>,
}

/// What a [`Statement`] does.
///
/// One with a `position` or a `safepoint` can throw, and the exception leaves the method. Only a
/// [`Call`] can catch one. A position is for [`Program::positions`].
///
/// [`Program::positions`]: crate::exec::image::Program::positions
#[derive(Clone, Debug)]
pub enum Operation<'g> {
    /// Starts a block. The first one is where the method is entered.
    Begin(Block),
    /// Names the parameter with this index, which has been in that slot since the method began.
    Parameter(u16),
    /// Puts a constant in a variable.
    Constant(Constant),
    /// Computes with the integers `x` and `y`.
    Integer(IntegerOp, Integer, Operand, Operand),
    /// Computes with the floating-point numbers `x` and `y`.
    Real(RealOp, Real, Operand, Operand),
    /// Computes with one number.
    Unary(Unary, Operand),
    /// Divides integers. The least number over -1 wraps.
    Divide {
        /// Which result is wanted.
        division: Division,
        /// The kind of both operands and of the result.
        kind: Integer,
        /// The dividend.
        x: Operand,
        /// The divisor. Zero throws `ArithmeticException`.
        y: Operand,
        /// Where it stands.
        position: Address,
    },
    /// Gives one of two values of the result's kind.
    Select {
        /// What chooses.
        condition: Condition,
        /// The value if that holds.
        if_true: Operand,
        /// The value otherwise.
        if_false: Operand,
    },

    /// Reads from the heap. What is narrower than an `int` is extended, a `char` with zeros.
    Load {
        /// The field or element.
        from: Location,
        /// Its type.
        basic_type: BasicType,
        /// Where it stands.
        position: Address,
    },
    /// Writes to the heap.
    Store {
        /// The field or element.
        to: Location,
        /// Its type.
        basic_type: BasicType,
        /// What is written. For a narrow type, its low bits are.
        value: Operand,
        /// When it can throw `ArrayStoreException`.
        check: StoreCheck,
        /// Where it stands.
        position: Address,
    },
    /// Gives an array's length.
    ArrayLength {
        /// The array. Null throws.
        array: Operand,
        /// Where it stands.
        position: Address,
    },
    /// Makes an instance, with all its fields zero.
    NewInstance {
        /// Its class.
        klass: Address,
        /// Where it stands, and the references that outlive it.
        safepoint: Safepoint<'g>,
    },
    /// Makes an array of zeros.
    NewArray {
        /// The array's own class.
        klass: Address,
        /// An `Int`. A negative one throws.
        length: Operand,
        /// Where it stands, and the references that outlive it.
        safepoint: Safepoint<'g>,
    },
    /// Makes the exception of a failed check, and does not throw it.
    NewException {
        /// One of the first five.
        exception: Exception,
        /// For its message: an index and a length, an object and a `Class`, a stored value, or none.
        arguments: Arguments<'g>,
        /// Where it stands, and the references that outlive it.
        safepoint: Safepoint<'g>,
    },
    /// Calls a method.
    Call(Call<'g>),

    /// Sets a block's phis, and goes there. It may have the same id as that block's `Begin`.
    Jump(Block, Moves<'g>),
    /// Goes to one of two blocks.
    Branch {
        /// What chooses.
        condition: Condition,
        /// The block if that holds.
        if_true: Block,
        /// The block otherwise.
        if_false: Block,
    },
    /// Goes to one of many.
    Switch(Switch<'g>),
    /// Returns a value of the method's result kind, or none from a `void` method.
    Return(Option<Operand>),
    /// Throws an exception out of the method.
    Throw {
        /// The exception. Null throws `NullPointerException`.
        exception: Operand,
        /// Where it stands.
        position: Address,
    },
}

impl Operation<'_> {
    /// Whether it is the last of its block.
    pub const fn ends_block(&self) -> bool {
        match self {
            Self::Jump(..) | Self::Branch { .. } | Self::Switch(_) => true,
            Self::Return(_) | Self::Throw { .. } => true,
            Self::Call(call) => call.catch.is_some(),
            _ => false,
        }
    }
}
