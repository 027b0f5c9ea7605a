//! Finding the `Int`s whose registers can always hold their sign in the high half.
//!
//! An index needs all 64 bits. Most need no instruction for that: a load extends, and a sum of extended
//! values that does not wrap is extended. Such values become `Long`s. From then on any `Long` may be
//! used as an `Int`, so ranges mean nothing after this.

use hotcore::kind::SparcKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::Point;
use super::interval::Interval;
use super::ranges::Ranges;
use crate::sparc::ir::{Arithmetic, Block, Cfg, Exit, Function, Node, Op, Type, Value};

const EXTEND: Op = Op::Extend(SparcKind::Word);

/// An operand of a value or of an exit, by its index there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Use {
    Of(Value, usize),
    AtExit(Block, usize),
}

impl Use {
    fn point(self, ranges: &Ranges<'_>) -> Point {
        match self {
            Self::Of(user, _) => ranges.points[user.index()],
            Self::AtExit(block, _) => Point::end_of(block),
        }
    }

    fn operand(self, function: &Function) -> Value {
        match self {
            Self::Of(user, index) => function[user].operands[index],
            Self::AtExit(block, index) => function[block].operands[index],
        }
    }
}

struct Widening<'r, 'a> {
    ranges: &'r Ranges<'a>,
    can_be_wide: Vec<bool>,
    is_wide: Vec<bool>,
    /// Those that the function has of each value.
    extensions: FxHashMap<Value, Vec<Value>>,
    /// The terms of sums that have been made wide.
    summed: FxHashSet<Use>,
    /// The operands that need an extension of their own.
    extended: Vec<Use>,
    /// The blocks whose tests become wide.
    tests: Vec<Block>,
    /// The values that become their operands.
    dropped: Vec<Value>,
}

pub fn widen(function: &mut Function) {
    let (cfg, count) = (Cfg::of(function), function.nodes.len());
    let ranges = &Ranges::of(function, &cfg);
    let (mut extensions, (summed, extended, tests, dropped)) =
        (FxHashMap::<_, Vec<_>>::default(), Default::default());
    for extension in function.values().filter(|&it| function[it].op == EXTEND) {
        extensions.entry(function[extension].operands[0]).or_default().push(extension);
    }
    let mut widening = Widening {
        ranges,
        can_be_wide: vec![true; count],
        is_wide: vec![false; count],
        extensions,
        summed,
        extended,
        tests,
        dropped,
    };
    widening.find_possible();
    widening.find_useful();
    let Widening { is_wide, extended, tests, dropped, .. } = widening;

    let homes = function.homes();
    for place in extended {
        let extension = function.add(Node::new(EXTEND, Type::Long, &[place.operand(function)]));
        match place {
            Use::Of(user, index) => {
                function[user].operands[index] = extension;
                let body = &mut function[homes[user.index()]].body;
                body.insert(
                    body.iter().position(|&it| it == user).expect("it is at home"),
                    extension,
                );
            }
            Use::AtExit(block, index) => {
                function[block].operands[index] = extension;
                function[block].body.push(extension);
            }
        }
    }
    for value in (0..count as u32).map(Value).filter(|it| is_wide[it.index()]) {
        if let Op::Shift(Arithmetic::ShiftLeft, _) = function[value].op {
            function[value].op = Op::Shift(Arithmetic::ShiftLeft, SparcKind::Xword);
        }
        // The type of these says which instruction they are.
        if !matches!(function[value].op, Op::Convert(_) | Op::Reinterpret | Op::Slot(_)) {
            function[value].ty = Type::Long;
        }
    }
    for block in tests {
        if let Exit::Branch(test) = &mut function[block].exit {
            (test.kind, test.is_small) = (SparcKind::Xword, !test.is_unsigned);
        }
    }
    let replacements: FxHashMap<_, _> =
        dropped.into_iter().map(|it| (it, function[it].operands[0])).collect();
    function.replace(&replacements);
}

impl Widening<'_, '_> {
    /// The operands that must be extended for an `Int` to be. `None` if that is not enough.
    fn needs(&self, value: Value) -> Option<Vec<Use>> {
        let Ranges { function, cfg, points, .. } = self.ranges;
        let (node, point) = (&function[value], points[value.index()]);
        let operands =
            |range: std::ops::Range<usize>| Some(range.map(|it| Use::Of(value, it)).collect());
        let is_not_negative = |it| self.ranges.at(it, point).low >= 0;
        match node.op {
            Op::Load(_)
            | Op::LoadOrZero(_)
            | Op::Slot(_)
            | Op::Extend(_)
            | Op::Convert(_)
            | Op::Reinterpret => operands(0..0),
            Op::Shift(Arithmetic::ShiftRightArithmetic, _) => operands(0..0),
            Op::Shift(Arithmetic::ShiftRightLogical, _) | Op::Truncate
                if self.ranges.is_exact(value) =>
            {
                operands(0..0)
            }
            // QEMU clears the high half after `sll`, and only a constant distance allows `sllx`.
            Op::Shift(Arithmetic::ShiftLeft, _)
                if self.ranges.is_exact(value) && function[node.operands[1]].op.is_constant() =>
            {
                operands(0..1)
            }
            Op::Compute(Arithmetic::And)
                if let Some(at) = (0..2).rfind(|&it| {
                    is_not_negative(node.operands[it])
                        && self.can_be_wide[node.operands[it].index()]
                }) =>
            {
                operands(at..at + 1)
            }
            Op::Compute(_) if self.ranges.is_exact(value) => operands(0..2),
            Op::Select(_) => operands(2..4),
            Op::Phi if point.0 != Function::ENTRY => {
                let index = function[point.0].parameters.iter().position(|&it| it == value)?;
                Some(cfg.predecessors(point.0).iter().map(|&it| Use::AtExit(it, index)).collect())
            }
            _ => None,
        }
    }

    /// Whether an operand is extended, or can be for less than its user's own extension would cost.
    fn is_cheap(&self, user: Value, place: Use) -> bool {
        let Ranges { function, cfg, points, .. } = self.ranges;
        let (operand, point) = (place.operand(function), place.point(self.ranges));
        let depth = |it: Value| cfg.depth(points[it.index()].0);
        let adds_constant = function.as_binary_with(user, Arithmetic::Add).is_some();
        self.can_be_wide[operand.index()]
            || depth(operand) < depth(user)
            || adds_constant && (function[operand].op != Op::Phi || depth(user) == 0)
            || self.is_extended_before(operand, point)
            || self.right_sum(operand, point).is_some()
    }

    fn is_extended_before(&self, value: Value, point: Point) -> bool {
        let mut extensions = self.extensions.get(&value).into_iter().flatten();
        extensions.any(|&it| self.ranges.points[it.index()].comes_before(point, self.ranges.cfg))
    }

    fn find_possible(&mut self) {
        let function = self.ranges.function;
        let all = function.blocks.iter().flat_map(|it| it.parameters.iter().chain(&it.body));
        let ints: Vec<_> = all.copied().filter(|&it| function[it].ty == Type::Int).collect();
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for &value in &ints {
                if self.can_be_wide[value.index()]
                    && !self
                        .needs(value)
                        .is_some_and(|all| all.iter().all(|&it| self.is_cheap(value, it)))
                {
                    (self.can_be_wide[value.index()], is_settled) = (false, false);
                }
            }
        }
    }

    fn make_wide(&mut self, mut pending: Vec<Use>) {
        let function = self.ranges.function;
        while let Some(place) = pending.pop() {
            let operand = place.operand(function);
            if self.can_be_wide[operand.index()] {
                if function[operand].ty == Type::Int
                    && !std::mem::replace(&mut self.is_wide[operand.index()], true)
                {
                    pending.extend(self.needs(operand).expect("it can be wide"));
                }
            } else if let Some((operations, terms)) =
                self.right_sum(operand, place.point(self.ranges))
            {
                operations.into_iter().for_each(|it| self.is_wide[it.index()] = true);
                pending.extend(terms.into_iter().filter(|&it| self.summed.insert(it)));
            } else {
                self.extended.push(place);
            }
        }
    }

    /// A sum of extended values that may wrap is still right in 64 bits where its low half is not
    /// negative, as after a check, if it can be off by no more than that shows. Gives its operations
    /// and its terms.
    fn right_sum(&self, sum: Value, point: Point) -> Option<(Vec<Value>, Vec<Use>)> {
        let harmless = Interval::signed(SparcKind::Word).join(Interval::unsigned(SparcKind::Word));
        let mut parts = Default::default();
        let is_right = self.ranges.at(sum, point).low >= 0
            && self.true_interval(sum, 4, &mut parts)?.is_within(harmless);
        is_right.then_some(parts)
    }

    fn true_interval(
        &self,
        value: Value,
        depth: u32,
        parts: &mut (Vec<Value>, Vec<Use>),
    ) -> Option<Interval> {
        let Ranges { function, cfg, points, .. } = self.ranges;
        let (node, home) = (&function[value], points[value.index()].0);
        parts.0.push(value);
        let mut term = |place: Use| {
            let (operand, point) = (place.operand(function), place.point(self.ranges));
            let is_outside = cfg.depth(points[operand.index()].0) < cfg.depth(home);
            if self.can_be_wide[operand.index()]
                || is_outside
                || self.is_extended_before(operand, point)
            {
                parts.1.push(place);
                return Some(self.ranges.at(operand, point));
            }
            self.true_interval(operand, depth.checked_sub(1)?, parts)
        };
        let (first, second) = (Use::Of(value, 0), Use::Of(value, 1));
        match node.op {
            Op::Compute(op @ (Arithmetic::Add | Arithmetic::Sub | Arithmetic::Mul)) => {
                let [x, y] = [term(first)?, term(second)?];
                x.compute(op, y).filter(|it| it.is_within(Interval::signed(SparcKind::Xword)))
            }
            Op::Shift(op @ Arithmetic::ShiftLeft, kind)
                if function[node.operands[1]].op.is_constant() =>
            {
                Some(term(first)?.shift(op, kind, term(second)?))
                    .filter(|it| it.is_within(Interval::signed(SparcKind::Xword)))
            }
            Op::Phi if home != Function::ENTRY => {
                let index = function[home].parameters.iter().position(|&it| it == value)?;
                let each = cfg.predecessors(home).iter().map(|&it| term(Use::AtExit(it, index)));
                each.reduce(|a, b| Some(a?.join(b?)))?
            }
            _ => None,
        }
    }

    fn find_useful(&mut self) {
        let Ranges { function, cfg, points, .. } = self.ranges;
        for value in function.values() {
            let (op, point) = (function[value].op, points[value.index()]);
            match function[value].operands[..] {
                [_] if op == Op::Truncate => {}
                [it] if op == EXTEND
                    && (self.can_be_wide[it.index()] || self.right_sum(it, point).is_some()) =>
                {
                    self.make_wide(vec![Use::Of(value, 0)]);
                }
                _ => continue,
            }
            self.dropped.push(value);
        }
        for &block in &cfg.order {
            let (&Exit::Branch(test), &[x, y]) =
                (&function[block].exit, &function[block].operands[..])
            else {
                continue;
            };
            // A branch on a register needs no comparison, and a loop's counter may give way to an address.
            let is_counter = |it: Value, limit: Value| {
                self.is_wide[it.index()]
                    && self.can_be_wide[it.index()]
                    && function
                        .as_binary(it, Arithmetic::Add)
                        .is_some_and(|it| function[it.0].op == Op::Phi)
                    && cfg.depth(points[limit.index()].0) < cfg.depth(block)
            };
            let is_zero_test = function.as_integer(y) == Some(0) && self.can_be_wide[x.index()];
            if test.kind == SparcKind::Word
                && (is_zero_test || is_counter(x, y) || is_counter(y, x))
            {
                self.tests.push(block);
                self.make_wide(vec![Use::AtExit(block, 0), Use::AtExit(block, 1)]);
            }
        }
    }
}
