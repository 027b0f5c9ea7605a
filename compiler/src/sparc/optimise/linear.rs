//! Sums of multiples of values, and the variables that a loop steps by the same amount in each round.

use hotcore::kind::SparcKind;
use smallvec::SmallVec;

use crate::sparc::ir::{Arithmetic, Block, Cfg, Function, Loop, Op, Type, Value};

/// With factors no larger, a sum of `Int`s stays far within 64 bits.
const LARGEST_FACTOR: i64 = 1 << 16;
const MOST_TERMS: usize = 6;

/// It stands for the true sum, in which an `Int` counts with its sign.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Linear {
    /// Sorted, and with no factor of zero.
    pub terms: SmallVec<[(Value, i64); 3]>,
    pub constant: i64,
}

impl From<i64> for Linear {
    fn from(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }
}

impl Linear {
    pub fn term(value: Value) -> Self {
        Self { terms: [(value, 1)][..].into(), constant: 0 }
    }

    /// A value as a sum. It takes apart each operation that `opens` allows, and gives `None` if the
    /// sum is too large.
    pub fn of(function: &Function, value: Value, opens: &impl Fn(Value) -> bool) -> Option<Self> {
        Self::within_depth(function, value, opens, 8)
    }

    fn within_depth(
        function: &Function,
        value: Value,
        opens: &impl Fn(Value) -> bool,
        depth: u32,
    ) -> Option<Self> {
        let node = &function[value];
        let operand = |at: usize| Self::within_depth(function, node.operands[at], opens, depth - 1);
        let constant = node.operands.get(1).and_then(|&it| function.as_integer(it));
        let is_small = |it: i64| it.unsigned_abs() <= LARGEST_FACTOR.unsigned_abs();
        let sum = match (node.op, constant.filter(|&it| is_small(it))) {
            (Op::Integer(it), _) => Self::from(i64::from(i32::try_from(it).ok()?)),
            _ if depth == 0 || !opens(value) => Self::term(value),
            (Op::Compute(Arithmetic::Add), _) => operand(0)?.plus(&operand(1)?, 1),
            (Op::Compute(Arithmetic::Sub), _) => operand(0)?.plus(&operand(1)?, -1),
            (Op::Compute(Arithmetic::Mul), Some(factor)) => operand(0)?.times(factor),
            (Op::Shift(Arithmetic::ShiftLeft, kind), Some(distance @ 0..=16))
                if kind == node.ty.kind() =>
            {
                operand(0)?.times(1 << distance)
            }
            _ => Self::term(value),
        };
        let fits = sum.terms.len() <= MOST_TERMS && sum.terms.iter().all(|it| is_small(it.1));
        (fits && sum.constant.unsigned_abs() < 1 << 40).then_some(sum)
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn plus(mut self, other: &Self, factor: i64) -> Self {
        for &(value, times) in &other.terms {
            match self.terms.binary_search_by_key(&value, |it| it.0) {
                Ok(at) => self.terms[at].1 += factor * times,
                Err(at) => self.terms.insert(at, (value, factor * times)),
            }
        }
        self.terms.retain(|it| it.1 != 0);
        self.offset(factor * other.constant)
    }

    pub fn offset(self, constant: i64) -> Self {
        Self { constant: self.constant + constant, ..self }
    }

    pub fn times(&self, factor: i64) -> Self {
        Self::default().plus(self, factor)
    }

    /// Its terms alone.
    pub fn varying(&self) -> Self {
        Self { constant: 0, ..self.clone() }
    }

    /// The terms that `keeps`, and then the others with the constant.
    pub fn split(&self, keeps: impl Fn(Value) -> bool) -> (Self, Self) {
        let (kept, others) = self.terms.iter().copied().partition(|it| keeps(it.0));
        (Self { terms: kept, constant: 0 }, Self { terms: others, constant: self.constant })
    }

    /// The same sum with others in place of its values.
    pub fn substitute(&self, mut other: impl FnMut(Value) -> Option<Self>) -> Self {
        self.terms.iter().fold(self.constant.into(), |sum: Self, &(value, factor)| {
            sum.plus(&other(value).unwrap_or_else(|| Self::term(value)), factor)
        })
    }

    /// Appends what computes it in 64 bits.
    pub fn emit(&self, function: &mut Function, block: Block) -> Value {
        let (mut terms, mut sum) = (self.terms.clone(), None);
        // An object comes first, so that the constant can join an address of the image.
        terms.sort_by_key(|it| (it.1 < 0, !function[it.0].op.is_constant()));
        let mut constant = function.integer(self.constant);
        for (mut value, factor) in terms {
            if function[value].ty == Type::Int {
                value = function.append(block, Op::Extend(SparcKind::Word), Type::Long, &[value]);
            }
            let (size, op) = (
                function.integer(factor.abs()),
                if factor < 0 { Arithmetic::Sub } else { Arithmetic::Add },
            );
            if factor.abs() != 1 {
                value = function.append_wide(block, Arithmetic::Mul, value, size);
            }
            sum = Some(match sum {
                Some(sum) => function.append_wide(block, op, sum, value),
                None if factor > 0 && !function[value].op.is_constant() => value,
                None => {
                    let first = std::mem::replace(&mut constant, function.integer(0));
                    function.append_wide(block, op, first, value)
                }
            });
        }
        match sum {
            Some(sum) if function.as_integer(constant) == Some(0) => sum,
            Some(sum) => function.append_wide(block, Arithmetic::Add, sum, constant),
            None => constant,
        }
    }
}

/// A parameter of a loop that grows by the same step in each round.
#[derive(Clone, Debug)]
pub struct Induction {
    pub phi: Value,
    /// Its place among the header's parameters.
    pub index: usize,
    /// Its value in the next round.
    pub next: Value,
    /// A constant, or one value from before the loop.
    pub step: Linear,
}

impl Induction {
    /// Those of a type. `homes` has the block of each value.
    pub fn all(
        function: &Function,
        cfg: &Cfg,
        homes: &[Block],
        the_loop: &Loop,
        ty: Type,
    ) -> Vec<Self> {
        let is_inside =
            |it: Value| homes.get(it.index()).is_some_and(|&it| cfg.contains(the_loop, it));
        let latch = cfg.entry_and_latch(the_loop).1;
        let parameters = function[the_loop.header].parameters.iter().enumerate();
        let of = |(index, &phi): (usize, &Value)| {
            let next = function[latch].operands[index];
            let sum = Linear::of(function, next, &|it| is_inside(it) && function[it].ty == ty)?;
            let (own, step) = sum.split(is_inside);
            let is_simple = match step.terms[..] {
                [] => (1..=LARGEST_FACTOR).contains(&step.constant.abs()),
                [(_, factor)] => step.constant == 0 && (ty == Type::Long || factor.abs() == 1),
                _ => false,
            };
            (function[phi].ty == ty && own == Linear::term(phi) && is_simple).then_some(Self {
                phi,
                index,
                next,
                step,
            })
        };
        parameters.filter_map(of).collect()
    }
}
