//! Inlining what Graal could not: calls whose target only the closed world tells, and natives.

use hotcore::exec::Exception;
use rustc_hash::FxHashMap;

use crate::sparc::ir::test::{LESS, UNEQUAL};
use crate::sparc::ir::{Block, Callee, Cfg, Copies, Exit, Frames, Function, Op, Test, Type, Value};
use crate::sparc::world::World;

/// About what a call takes beside its arguments: itself, a window, a return and a result.
const CALL_SIZE: usize = 6;
/// The largest callee that is inlined in a loop, and the largest where it is called only once.
const SIZE_IN_LOOP: usize = 40;
const SIZE_IF_ALONE: usize = 400;
/// A larger function takes in only what is smaller than a call.
const FULL_SIZE: usize = 1200;
const DEEPEST: usize = 5;

pub struct Inliner<'a> {
    bodies: &'a [Function],
    sizes: Vec<usize>,
    /// Whether one call is the only way to each method.
    is_called_once: Vec<bool>,
}

/// A call that may be inlined.
struct Candidate {
    call: Value,
    /// The methods that it stands in, from the outermost.
    within: Vec<u16>,
    is_in_loop: bool,
    is_cold: bool,
}

impl<'a> Inliner<'a> {
    /// `roots` are the methods that Rust calls.
    pub fn new(world: &World<'_>, bodies: &'a [Function], roots: &[u16]) -> Self {
        let (mut calls, mut selectors) = (vec![0; bodies.len()], Vec::new());
        for callee in bodies.iter().flat_map(Function::callees) {
            match callee {
                Callee::Method(it) => calls[usize::from(it)] += 1,
                Callee::Selected(it) => selectors.push(it),
                _ => {}
            }
        }
        selectors.sort_unstable();
        selectors.dedup();
        let targets = selectors.into_iter().flat_map(|it| world.targets(it));
        targets.chain(roots.iter().copied()).for_each(|it| calls[usize::from(it)] += 2);
        let is_called_once = calls.into_iter().map(|it| it == 1).collect();
        Self { bodies, sizes: bodies.iter().map(Function::size).collect(), is_called_once }
    }

    /// `method` is the one that `function` is the body of, if any.
    pub fn inline_into(&self, function: &mut Function, method: Option<u16>) {
        let mut pending = candidates(function, method.as_slice());
        let (mut size, mut results) = (function.size(), FxHashMap::default());
        while let Some(candidate) = pending.pop() {
            let Op::Call(Callee::Method(callee)) = function[candidate.call].op else { continue };
            let (body, added) =
                (&self.bodies[usize::from(callee)], self.sizes[usize::from(callee)]);
            let call_size = CALL_SIZE + function[candidate.call].operands.len();
            let mut inlined = candidate.within.iter().skip(1).chain([&callee]);
            let is_sole_copy = inlined.all(|&it| self.is_called_once[usize::from(it)]);
            let limit = match candidate {
                _ if size > FULL_SIZE || candidate.is_cold => call_size / 2,
                _ if is_sole_copy && method.is_some() => SIZE_IF_ALONE,
                Candidate { is_in_loop: true, .. } => SIZE_IN_LOOP,
                _ => call_size,
            };
            if added > limit
                || candidate.within.len() > DEEPEST
                || candidate.within.contains(&callee)
            {
                continue;
            }
            let Some(copy_of) = splice(function, candidate.call, body, &mut results) else {
                continue;
            };
            size += added;
            let inner = candidates(body, &[&candidate.within[..], &[callee]].concat());
            pending.extend(inner.into_iter().map(|it| Candidate {
                call: copy_of.of(it.call),
                is_in_loop: it.is_in_loop || candidate.is_in_loop,
                is_cold: it.is_cold || candidate.is_cold,
                ..it
            }));
        }
        function.replace(&results);
    }
}

/// Those in loops come last, and so are taken first.
fn candidates(function: &Function, within: &[u16]) -> Vec<Candidate> {
    let (cfg, mut all) = (Cfg::of(function), Vec::new());
    let is_cold = cfg.cold_blocks(function);
    for &block in &cfg.order {
        let calls =
            function[block].body.iter().filter(|&&it| matches!(function[it].op, Op::Call(_)));
        let (is_in_loop, is_cold) = (cfg.depth(block) > 0, is_cold[block.index()]);
        all.extend(calls.map(|&call| Candidate {
            call,
            within: within.into(),
            is_in_loop,
            is_cold,
        }));
    }
    all.sort_by_key(|it| it.is_in_loop);
    all
}

/// Puts a copy of `body` in place of a call, unless a handler covers what cannot reach one.
fn splice(
    function: &mut Function,
    call: Value,
    body: &Function,
    results: &mut FxHashMap<Value, Value>,
) -> Option<Copies> {
    let place =
        |block: Block| Some((block, function[block].body.iter().position(|&it| it == call)?));
    let (block, at) = function.block_ids().find_map(place)?;
    let is_covered = function[block].exit == Exit::Catch && at + 1 == function[block].body.len();
    let is_uncatchable = |op: Op| {
        matches!(op, Op::NewInstance { .. } | Op::NewArray { .. } | Op::CheckStore | Op::Divide)
    };
    if is_covered && body.values().any(|it| is_uncatchable(body[it].op)) {
        return None;
    }
    let (node, rest) = (function[call].clone(), function.split(block, at + 1));
    function[block].body.pop();
    if node.ty != Type::Void {
        results.insert(call, function.add_parameter(rest, node.ty));
    }
    let originals: Vec<_> = body.block_ids().collect();
    let copies = function.copy_blocks(Some(body), &originals);
    function.jump(block, copies.blocks[&Function::ENTRY], &node.operands);

    let outer = node.frames.unwrap_or_default();
    let nest = |frames: &mut Frames| *frames = [&frames[..], &outer[..]].concat().into();
    let blocks: Vec<_> = originals.iter().map(|it| copies.blocks[it]).collect();
    for &copy in &blocks {
        for value in function[copy].body.clone() {
            function[value].frames.iter_mut().for_each(nest);
        }
        match &mut function[copy].exit {
            Exit::Throw(frames) => nest(frames),
            Exit::Return => {
                (function[copy].exit, function[copy].targets) = (Exit::Jump, [rest][..].into())
            }
            _ => {}
        }
    }
    if is_covered {
        let (next, handler) = (function[rest].targets[0], function[rest].targets[1]);
        function.jump(rest, next, &[]);
        let exception = function.add_parameter(handler, Type::Object);
        if function[handler].body.first().is_some_and(|&it| function[it].op == Op::Caught) {
            results.insert(function[handler].body.remove(0), exception);
        }
        blocks.into_iter().for_each(|it| cover(function, it, handler));
    }
    Some(copies)
}

/// Sends each exception of a block to a handler, which takes it as a parameter.
fn cover(function: &mut Function, block: Block, handler: Block) {
    if let Exit::Throw(_) = function[block].exit {
        (function[block].exit, function[block].targets) = (Exit::Jump, [handler][..].into());
    }
    let open = function[block].body.len() - usize::from(function[block].exit == Exit::Catch);
    for at in (0..open).rev() {
        let node = function[function[block].body[at]].clone();
        let null = function.integer(0);
        let (check, thrown, operands) = match node.op {
            Op::CheckNull => (
                Some((Test::wide(UNEQUAL), null)),
                Op::NewException(Exception::NullPointer),
                &[][..],
            ),
            Op::CheckBounds => {
                let check = (Test::word(LESS).unsigned(), node.operands[1]);
                (Some(check), Op::NewException(Exception::IndexOutOfBounds), &node.operands[..])
            }
            Op::Call(_) if node.op.can_throw() => (None, Op::Caught, &[][..]),
            _ => continue,
        };
        let (rest, failed) = (function.split(block, at + 1), function.add_block());
        let exception = function.append(failed, thrown, Type::Object, operands);
        (function[exception].frames, function[failed].is_cold) = (node.frames.clone(), true);
        function.jump(failed, handler, &[exception]);
        match check {
            Some((test, y)) => {
                function[block].body.pop();
                function.end(block, Exit::Branch(test), &[node.operands[0], y], &[rest, failed]);
            }
            None => function.end(block, Exit::Catch, &[], &[rest, failed]),
        }
    }
}
