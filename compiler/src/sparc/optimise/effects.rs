//! What a piece of code can change in the heap.

use std::ops::BitOr;

use hotcore::exec::image::machine_code::abi::Word;
use hotcore::oops::BasicType;

use crate::sparc::ir::{Block, Callee, Exit, Function, Op, Region};
use crate::sparc::world::World;

/// A set of regions. Fields share its bits, so it may hold a few more than were put in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Effects(u128);

impl Effects {
    /// Of a collection, which also moves objects.
    const COLLECTION: Self = Self::of(Region::Weak);
    const ELEMENTS: Self = Self((2 << BasicType::Object as u32) - (1 << BasicType::Boolean as u32));
    pub const ALL: Self = Self(u128::MAX);

    const fn of(region: Region) -> Self {
        Self(match region {
            Region::Fixed | Region::Length => 0,
            Region::Weak => 1,
            Region::Marks => 2,
            Region::Elements(element) => 1 << element as u32,
            Region::Field(holder, offset) => 1 << (15 + (31 * holder as u64 + offset as u64) % 113),
        })
    }

    pub const fn changes(self, region: Region) -> bool {
        self.0 & Self::of(region).0 != 0
    }

    pub const fn may_collect(self) -> bool {
        self.changes(Region::Weak)
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The effects that each method can have had when it returns, with those of all that it calls.
#[derive(Clone, PartialEq)]
pub struct Summaries {
    methods: Vec<Effects>,
    selectors: Vec<Effects>,
}

impl Summaries {
    /// Those of methods that nothing is known of.
    pub fn unknown(world: &World<'_>) -> Self {
        Self::all(world, Effects::ALL)
    }

    fn all(world: &World<'_>, effects: Effects) -> Self {
        Self {
            methods: vec![effects; world.methods.len()],
            selectors: vec![effects; world.selectors.len()],
        }
    }

    pub fn of(world: &World<'_>, bodies: &[Function]) -> Self {
        let mut known = Self::all(world, Effects::default());
        let returning: Vec<_> = bodies.iter().map(returning_blocks).collect();
        let own =
            bodies.iter().zip(&returning).map(|it| known.of_blocks(it.0, it.1.iter().copied()));
        known.methods = own.collect();
        let calls = |(body, blocks): (&Function, &Vec<Block>)| {
            let ops = blocks.iter().flat_map(|&it| &body[it].body).map(|&it| body[it].op);
            ops.filter(|it| matches!(it, Op::Call(_))).collect()
        };
        let callees: Vec<Vec<_>> = bodies.iter().zip(&returning).map(calls).collect();
        loop {
            let before = known.clone();
            // Callees mostly come after their callers.
            for (method, callees) in callees.iter().enumerate().rev() {
                let called = callees.iter().map(|&it| known.of_op(it));
                known.methods[method] = called.fold(known.methods[method], Effects::bitor);
            }
            for (effects, selector) in known.selectors.iter_mut().zip(0..) {
                let targets = world.targets(selector).map(|it| known.methods[usize::from(it)]);
                *effects = targets.fold(*effects, Effects::bitor);
            }
            if known == before {
                return known;
            }
        }
    }

    pub fn of_op(&self, op: Op) -> Effects {
        let written = match op {
            Op::Store(access) => Effects::of(access.region),
            Op::Call(Callee::Method(it)) => self.methods[usize::from(it)],
            Op::Call(Callee::Selected(it)) => self.selectors[usize::from(it)],
            Op::Call(Callee::Native(_)) => Effects::ALL,
            Op::Call(Callee::Routine(Word::Move)) => Effects::ELEMENTS,
            _ => Effects::default(),
        };
        if op.collects() { written | Effects::COLLECTION } else { written }
    }

    /// A handler comes after whatever a callee did on its way to a throw.
    pub fn of_blocks(
        &self,
        function: &Function,
        blocks: impl IntoIterator<Item = Block>,
    ) -> Effects {
        let of_block = |block: Block| {
            let each = function[block].body.iter().map(|&it| self.of_op(function[it].op));
            each.fold(
                if function[block].exit == Exit::Catch { Effects::ALL } else { Effects::default() },
                Effects::bitor,
            )
        };
        blocks.into_iter().map(of_block).fold(Effects::default(), Effects::bitor)
    }
}

/// The blocks from which a function can return.
fn returning_blocks(function: &Function) -> Vec<Block> {
    let all: Vec<_> = function.block_ids().collect();
    let (predecessors, mut returns) =
        (function.predecessors(all.iter().copied()), vec![false; all.len()]);
    let mut pending: Vec<_> =
        all.iter().copied().filter(|&it| function[it].exit == Exit::Return).collect();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut returns[block.index()], true) {
            pending.extend(&predecessors[block.index()]);
        }
    }
    all.into_iter().filter(|it| returns[it.index()]).collect()
}
