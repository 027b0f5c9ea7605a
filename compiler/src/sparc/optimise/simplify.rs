//! One walk that folds constants, and drops each computation, load, check and branch whose answer an
//! earlier one has given.

use hotcore::exec::image::KLASS;
use hotcore::kind::SparcKind;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::algebra::{Rewritten, canonical, rewrite};
use super::constants::{compare, evaluate};
use super::effects::{Effects, Summaries};
use super::memory::Memory;
use crate::sparc::instruction::fits;
use crate::sparc::ir::test::{EQUAL, UNEQUAL};
use crate::sparc::ir::{
    Access, Arithmetic, Block, Cfg, Exit, Function, Node, Op, Operands, Region, Test, Type, Value,
};
use crate::sparc::world::World;

/// Whether `Int`s and `Long`s still stand apart. See [`widen`](super::widen).
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Typed,
    Widened,
}

/// Facts, each of which holds in all that its block dominates.
type Scoped<K, V> = FxHashMap<K, SmallVec<[(Block, V); 1]>>;

struct Simplifier<'a> {
    world: &'a World<'a>,
    summaries: &'a Summaries,
    stage: Stage,
    function: &'a mut Function,
    cfg: &'a Cfg,
    block: Block,
    memory: Memory,
    last_epoch: u32,
    replacements: FxHashMap<Value, Value>,
    /// An address inside an object serves only within its epoch.
    computed: Scoped<(Op, Type, Operands, u32), Value>,
    /// The outcomes that are left for a comparison.
    outcomes: Scoped<(SparcKind, bool, [Value; 2]), u8>,
    has_cut_edges: bool,
}

pub fn simplify(world: &World<'_>, summaries: &Summaries, stage: Stage, function: &mut Function) {
    // A branch that goes can make a parameter a constant.
    for _ in 0..4 {
        function.tidy();
        let cfg = &Cfg::of(function);
        let (memory, replacements, computed, outcomes) = Default::default();
        let (block, last_epoch, has_cut_edges) = (Function::ENTRY, 0, false);
        let mut simplifier = Simplifier {
            world,
            summaries,
            stage,
            function,
            cfg,
            block,
            memory,
            last_epoch,
            replacements,
            computed,
            outcomes,
            has_cut_edges,
        };
        simplifier.run();
        if !simplifier.has_cut_edges {
            break;
        }
    }
    function.tidy();
}

impl Simplifier<'_> {
    fn run(&mut self) {
        let mut at_ends = vec![Memory::default(); self.function.blocks.len()];
        for &block in &self.cfg.order {
            self.block = block;
            self.enter(&at_ends);
            for value in std::mem::take(&mut self.function[block].body) {
                let mut node = self.function[value].clone();
                node.operands.iter_mut().for_each(|it| *it = self.current(*it));
                let simplest = self.value(node, Some(value));
                if simplest != value {
                    self.replacements.insert(value, simplest);
                }
            }
            self.leave();
            at_ends[block.index()] = std::mem::take(&mut self.memory);
        }
    }

    fn next_epoch(&mut self) -> u32 {
        self.last_epoch += 1;
        self.last_epoch
    }

    fn enter(&mut self, at_ends: &[Memory]) {
        let (cfg, block, epoch) = (self.cfg, self.block, self.next_epoch());
        let earlier = cfg.predecessors(block).iter().filter(|&&it| cfg.rank(it) < cfg.rank(block));
        let mut earlier = earlier.map(|it| &at_ends[it.index()]);
        self.memory = earlier.next().cloned().unwrap_or_default();
        earlier.for_each(|it| self.memory.meet(it, epoch));
        let throws_here = |&it: &Block| {
            self.function[it].exit == Exit::Catch && self.function[it].targets[1] == block
        };
        if cfg.predecessors(block).iter().any(throws_here) {
            self.memory.forget(Effects::ALL, epoch);
        } else if let Some(the_loop) = cfg.loop_at(block) {
            let blocks = the_loop.blocks.iter().copied();
            self.memory.forget(self.summaries.of_blocks(self.function, blocks), epoch);
        }
    }

    fn leave(&mut self) {
        let (block, data) = (self.block, &self.function[self.block]);
        let operands: Operands = data.operands.iter().map(|&it| self.current(it)).collect();
        let (exit, targets) = (data.exit.clone(), data.targets.clone());
        let taken = match (exit, &operands[..]) {
            (Exit::Branch(test), &[x, y]) => match self.decide(test, x, y) {
                Ok(holds) => targets[usize::from(!holds)],
                Err((test, operands)) => {
                    self.learn(targets[0], test, operands);
                    self.learn(targets[1], test.negated(), operands);
                    return self.function.end(block, Exit::Branch(test), &operands, &targets);
                }
            },
            (Exit::Table(choices), &[index])
                if let Some(index) = self.function.as_integer(index)
                    && let Some(&choice) = choices.get(index as usize) =>
            {
                targets[usize::from(choice)]
            }
            _ => return self.function[block].operands = operands,
        };
        self.function.jump(block, taken, &[]);
        self.has_cut_edges = true;
    }

    fn current(&self, value: Value) -> Value {
        let value = self.replacements.get(&value).copied().unwrap_or(value);
        if self.stage == Stage::Typed || self.function[value].ty != Type::Int {
            return value;
        }
        // Then only one of the two needs a register.
        let extended = (Op::Extend(SparcKind::Word), Type::Long, [value][..].into(), 0);
        self.in_scope(&self.computed, &extended).next().unwrap_or(value)
    }

    fn in_scope<'s, K: Eq + std::hash::Hash, V: Copy>(
        &'s self,
        facts: &'s Scoped<K, V>,
        key: &K,
    ) -> impl Iterator<Item = V> + use<'s, K, V> {
        let (all, cfg, block) = (facts.get(key).into_iter().flatten(), self.cfg, self.block);
        all.rev().filter(move |it| cfg.dominates(it.0, block)).map(|it| it.1)
    }

    fn learn(&mut self, block: Block, test: Test, operands: [Value; 2]) {
        let key = (test.kind, test.is_unsigned, operands);
        self.outcomes.entry(key).or_default().push((block, test.outcomes));
    }

    /// A test's answer, or else its simplest form.
    fn decide(&mut self, test: Test, x: Value, y: Value) -> Result<bool, (Test, [Value; 2])> {
        let (test, [x, y]) = canonical(self.function, test, x, y);
        let (function, key) = (&*self.function, (test.kind, test.is_unsigned, [x, y]));
        let is_object = matches!(function[x].op, Op::Image(_) | Op::Caught)
            || function[x].op.allocates()
            || function.has_receiver && function[Function::ENTRY].parameters[0] == x;
        let possible = match compare(function, test, x, y) {
            Some(outcome) => outcome,
            None if x == y && test.kind.is_integer() => EQUAL,
            None if is_object && function.as_integer(y) == Some(0) => UNEQUAL,
            None => self.in_scope(&self.outcomes, &key).fold(test.possible(), |a, b| a & b),
        };
        if let Some(answer) = test.answer(possible) {
            return Ok(answer);
        }
        // A choice between constants is only another name for its own test.
        if let (Op::Select(inner), &[a, b, if_true, if_false]) =
            (function[x].op, &function[x].operands[..])
            && let [Some(first), Some(second)] =
                [if_true, if_false].map(|it| test.answer(compare(function, test, it, y)?))
        {
            return if first == second { Ok(first) } else { self.decide(inner.when(first), a, b) };
        }
        Err((test, [x, y]))
    }

    fn is_not_null(&mut self, object: Value) -> bool {
        let null = self.function.integer(0);
        self.decide(Test::wide(UNEQUAL), object, null) == Ok(true)
    }

    /// The simplest value for a node. If it must run here, it keeps the name `original`.
    fn value(&mut self, mut node: Node, original: Option<Value>) -> Value {
        loop {
            if let Some(constant) = evaluate(self.function, &node) {
                return constant;
            }
            match rewrite(self.function, &node) {
                Some(Rewritten::Value(value)) => return value,
                Some(Rewritten::Node(op, operands)) => {
                    (node.op, node.operands) = (op, operands[..].into())
                }
                None => break,
            }
        }
        if node.ty == Type::Interior && matches!(node.op, Op::Compute(_)) {
            node.ty = self.function.wide_type(&node.operands);
        }
        if let Some(known) = self.known(&mut node) {
            return known;
        }
        // The same instruction serves for both sizes.
        let is_sizeless = self.stage == Stage::Widened
            && node.ty == Type::Int
            && matches!(node.op, Op::Compute(_));
        let ty = if is_sizeless { Type::Long } else { node.ty };
        let epoch = if node.ty == Type::Interior { self.memory.epoch } else { 0 };
        let is_fixed =
            node.op.loaded().is_some_and(|it| matches!(it.region, Region::Fixed | Region::Length));
        let key = (node.op.is_pure() || node.op.is_check() || is_fixed).then(|| {
            (node.op.loaded().map_or(node.op, Op::Load), ty, node.operands.clone(), epoch)
        });
        if let Some(earlier) = key.as_ref().and_then(|it| self.in_scope(&self.computed, it).next())
        {
            if node.ty == Type::Long {
                self.function[earlier].ty = node.ty;
            }
            return earlier;
        }
        let value = original.unwrap_or_else(|| self.function.add(node.clone()));
        match key {
            Some(key) => self.computed.entry(key).or_default().push((self.block, value)),
            None => self.note_in_memory(&node, value),
        }
        if node.op == Op::CheckNull {
            let null = self.function.integer(0);
            self.learn(self.block, Test::wide(UNEQUAL), [node.operands[0], null]);
        }
        self.function[value] = node;
        self.function[self.block].body.push(value);
        value
    }

    fn note_in_memory(&mut self, node: &Node, value: Value) {
        match (node.op, &node.operands[..]) {
            (Op::Load(access) | Op::LoadOrZero(access), &[at]) => {
                self.memory.remember(access, at, value)
            }
            (Op::Store(access), &[at, stored]) => {
                self.memory.store(self.function, access, at, stored)
            }
            (op, _) => {
                let epoch = self.next_epoch();
                self.memory.run(op, value, self.summaries.of_op(op), epoch);
            }
        }
    }

    /// The value of a node that need not run. It may also improve the node.
    fn known(&mut self, node: &mut Node) -> Option<Value> {
        let nothing = self.function.integer(0);
        if matches!(node.op, Op::LoadOrZero(_)) && self.is_not_null(node.operands[0]) {
            node.op = Op::Load(node.op.loaded()?);
        }
        if let Op::Load(access) | Op::Store(access) = &mut node.op
            && let Some((base, distance)) =
                self.function.as_binary_with(node.operands[0], Arithmetic::Add)
            && fits(distance.saturating_add(access.offset.into()), 13)
        {
            (node.operands[0], access.offset) = (base, access.offset + distance as i32);
        }
        match (node.op, &node.operands[..]) {
            (Op::Select(test), &[x, y, a, b]) => match self.decide(test, x, y) {
                Ok(holds) => Some(if holds { a } else { b }),
                Err((test, operands)) => {
                    (node.op, node.operands) =
                        (Op::Select(test), [operands, [a, b]].concat().into());
                    None
                }
            },
            (Op::CheckNull, &[object]) => self.is_not_null(object).then_some(nothing),
            (Op::CheckStore, &[_, _, x, y]) => (x == y).then_some(nothing),
            _ if self.stage == Stage::Widened => None,
            (Op::Load(access) | Op::LoadOrZero(access), &[at]) => {
                self.in_memory(access, node.ty, at)
            }
            (Op::Store(access), &[at, value]) => {
                let is_there = self.memory.get(access, at) == Some(value)
                    || value == nothing && self.memory.is_zero(access, at);
                is_there.then_some(nothing)
            }
            _ => None,
        }
    }

    fn in_memory(&mut self, access: Access, ty: Type, at: Value) -> Option<Value> {
        let is_klass = (access.region, access.offset) == (Region::Fixed, KLASS as i32);
        let word = match (self.function[at].op, access.region) {
            (Op::NewArray { .. }, Region::Length) => return Some(self.function[at].operands[0]),
            (Op::NewArray { klass, .. } | Op::NewInstance { klass, .. }, _) if is_klass => klass,
            (Op::Image(object), region) if is_klass || region == Region::Length => {
                self.world.word(object + i64::from(access.offset))?
            }
            _ if self.memory.is_zero(access, at) && !ty.is_float() => 0,
            _ => return self.memory.get(access, at).map(|it| self.as_loaded(access, it)),
        };
        Some(self.function.integer(word.cast_signed().into()))
    }

    /// What a load gives where a value's low bits are.
    fn as_loaded(&mut self, access: Access, value: Value) -> Value {
        let node = match access.kind {
            _ if self.function[value].op.loaded().is_some_and(|it| it.region == access.region) => {
                return value;
            }
            SparcKind::Hword if !access.is_signed => {
                let mask = self.function.integer(u16::MAX.into());
                Node::new(Op::Compute(Arithmetic::And), Type::Int, &[value, mask])
            }
            SparcKind::Byte | SparcKind::Hword => {
                Node::new(Op::Extend(access.kind), Type::Int, &[value])
            }
            _ => return value,
        };
        self.value(node, None)
    }
}
