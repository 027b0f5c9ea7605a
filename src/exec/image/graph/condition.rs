//! What branches and conditional values test.

use super::nodes::{Node, Part, Role};
use super::operand::{Integer, Operand, Real};
use super::reader::Graph;
use crate::exec::image::error::Result;
use crate::frame::FrameSlotKind as Kind;
use crate::memory::Address;

/// A test, or its opposite. The statement that uses it evaluates it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Condition {
    /// The test.
    pub test: Test,
    /// Whether the condition holds when the test fails.
    pub is_negated: bool,
}

/// A question about one or two operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    /// The answer is known.
    Constant(bool),
    /// Whether a reference is null.
    IsNull(Operand),
    /// Whether two references are the same.
    Same(Operand, Operand),
    /// Whether an object is of a class.
    InstanceOf {
        /// The reference.
        value: Operand,
        /// The class.
        klass: Address,
        /// The answer for null.
        allows_null: bool,
        /// Whether a subclass fails the test.
        is_exact: bool,
    },
    /// Compares `x` with `y`, which are integers of one kind.
    Integer(IntegerTest, Integer, Operand, Operand),
    /// Compares `x` with `y`, which are floating-point numbers of one kind.
    Real(RealTest, Real, Operand, Operand),
}

/// How two integers are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegerTest {
    /// `x == y`
    Equal,
    /// `x < y`
    Less,
    /// `x < y`, with both unsigned.
    Below,
    /// `(x & y) == 0`
    NoCommonBit,
}

/// How two floating-point numbers are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RealTest {
    /// `x == y`
    Equal,
    /// `x < y`
    Less,
    /// `x < y`, or either is NaN.
    LessOrUnordered,
}

impl Condition {
    /// The condition that `user` has as an input.
    #[inline(always)]
    pub(super) fn read<'g>(graph: &Graph<'g>, user: &Node<'g>) -> Result<Self> {
        let (mut node, mut negations) = (graph.edge(user, Part::Condition)?, 0);
        // More than that many form a circle.
        while node.role() == Role::LogicNegation && negations < graph.ids() {
            (node, negations) = (graph.edge(&node, Part::Value)?, negations + 1);
        }
        Ok(Self { test: Test::read(graph, &node)?, is_negated: negations % 2 == 1 })
    }
}

impl Test {
    #[inline(always)]
    fn read<'g>(graph: &Graph<'g>, node: &Node<'g>) -> Result<Self> {
        let object = |part| graph.input(node, part, Kind::Object);
        Ok(match node.role() {
            Role::LogicConstant => Self::Constant(node.flag(Part::Holds)?),
            Role::IsNull => Self::IsNull(object(Part::Value)?),
            Role::ObjectEquals => Self::Same(object(Part::X)?, object(Part::Y)?),
            Role::InstanceOf => {
                let program = graph.graphs.program;
                let (vm, mirror) = (program.image().vm(), node.required(Part::Type)?);
                Self::InstanceOf {
                    value: object(Part::Value)?,
                    klass: program.klass_of(&vm, mirror)?.address(),
                    allows_null: node.flag(Part::AllowsNull)?,
                    is_exact: node.flag(Part::IsExact)?,
                }
            }
            _ => return Self::comparison(graph, node),
        })
    }

    #[inline(always)]
    fn comparison<'g>(graph: &Graph<'g>, node: &Node<'g>) -> Result<Self> {
        let x = graph.any_input(node, Part::X)?;
        let y = graph.input(node, Part::Y, x.kind())?;
        let integer = |test| Some(Self::Integer(test, Integer::of(x.kind())?, x, y));
        let real = |test| Some(Self::Real(test, Real::of(x.kind())?, x, y));
        let test = match node.role() {
            Role::IntegerEquals => integer(IntegerTest::Equal),
            Role::IntegerLessThan => integer(IntegerTest::Less),
            Role::IntegerBelow => integer(IntegerTest::Below),
            Role::IntegerTest => integer(IntegerTest::NoCommonBit),
            Role::FloatEquals => real(RealTest::Equal),
            Role::FloatLessThan if node.flag(Part::UnorderedIsTrue)? => {
                real(RealTest::LessOrUnordered)
            }
            Role::FloatLessThan => real(RealTest::Less),
            _ => None,
        };
        test.ok_or(node.breaks("a condition is a comparison of its operands' kind"))
    }
}
