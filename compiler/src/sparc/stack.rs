//! Choosing the methods that test for a stack overflow.
//!
//! Each cycle of calls has one. Between tests the stack grows by an amount that is known.

use std::collections::BTreeSet;

use super::ir::Callee;
use super::units::Units;
use super::world::World;

/// No chain of calls that takes more stack goes without a test.
const LONGEST_UNTESTED: u32 = 8 << 10;

pub struct StackTests {
    pub is_tested: Vec<bool>,
    /// The most bytes that the stack can grow by after a test.
    pub margin: u32,
}

/// `frames` has the size of each unit's frame.
pub fn stack_tests(
    world: &World<'_>,
    units: &Units,
    frames: impl Iterator<Item = u32>,
) -> StackTests {
    let (mut nodes, mut selectors, count) = (Vec::new(), BTreeSet::new(), units.0.len());
    for ((_, function), frame) in units.0.iter().zip(frames) {
        let callees = function.callees().filter_map(|callee| match callee {
            Callee::Method(method) => Some(units.place_of(method)),
            Callee::Selected(selector) => {
                selectors.insert(selector);
                Some(count + usize::from(selector))
            }
            _ => None,
        });
        nodes.push((frame, callees.collect()));
    }
    nodes.resize(count + world.selectors.len(), (0, Vec::new()));
    for selector in selectors {
        nodes[count + usize::from(selector)].1 =
            world.targets(selector).map(|it| units.place_of(it)).collect();
    }
    place_tests(&nodes, |node| node < count)
}

/// Each node has the size of its frame and the nodes that it calls. A selector has no frame.
fn place_tests(nodes: &[(u32, Vec<usize>)], can_test: impl Fn(usize) -> bool) -> StackTests {
    let (mut depths, mut is_tested) = (vec![None; nodes.len()], vec![false; nodes.len()]);
    let mut is_open = vec![false; nodes.len()];
    // A selector cannot test, so a cycle that closes at one is tested at the method that calls it.
    for root in 0..nodes.len() {
        let mut path = Vec::from_iter(depths[root].is_none().then(|| (root, nodes[root].1.iter())));
        while let Some((node, callees)) = path.last_mut() {
            let node = *node;
            is_open[node] = true;
            match callees.next() {
                Some(&callee) if is_open[callee] => {
                    is_tested[if can_test(callee) { callee } else { node }] = true
                }
                Some(&callee) if depths[callee].is_none() => {
                    path.push((callee, nodes[callee].1.iter()))
                }
                Some(_) => {}
                None => {
                    let untested = nodes[node].1.iter().filter(|&&it| !is_tested[it]);
                    // No method goes untested with more, and an open selector's depth is not yet known.
                    let below = untested.map(|&it| depths[it].unwrap_or(LONGEST_UNTESTED)).max();
                    let depth = nodes[node].0 + below.unwrap_or(0);
                    is_tested[node] |= can_test(node) && depth > LONGEST_UNTESTED;
                    (depths[node], is_open[node]) = (Some(depth), false);
                    path.pop();
                }
            }
        }
    }
    // A method has its frame before it tests.
    let largest_frame = nodes.iter().map(|it| it.0).max().unwrap_or(0);
    StackTests {
        is_tested,
        margin: largest_frame + depths.into_iter().flatten().max().unwrap_or(0),
    }
}

#[cfg(test)]
mod tests {
    use hotcore_fixtures::Seeded;

    use super::*;

    /// The most that the stack grows by from a node until a test, or `None` if that has no end.
    fn growth(
        nodes: &[(u32, Vec<usize>)],
        is_tested: &[bool],
        node: usize,
        calls: usize,
    ) -> Option<u32> {
        let below = nodes[node].1.iter().map(|&callee| match is_tested[callee] {
            true => Some(nodes[callee].0),
            false => growth(nodes, is_tested, callee, calls.checked_sub(1)?),
        });
        below.into_iter().try_fold(0, |most, it| Some(most.max(it?))).map(|it| nodes[node].0 + it)
    }

    #[test]
    fn no_chain_of_calls_passes_the_margin_untested() {
        for seed in 0..5000 {
            let mut random = Seeded(seed);
            let (methods, selectors) = (1 + random.below(10), random.below(4));
            let nodes: Vec<_> = (0..methods + selectors)
                .map(|node| {
                    let is_method = node < methods;
                    let frame = if is_method { random.pick(&[128, 176, 3000]) } else { 0 };
                    let callees = if is_method { methods + selectors } else { methods };
                    (frame, (0..random.below(4)).map(|_| random.below(callees) as usize).collect())
                })
                .collect();
            let StackTests { is_tested, margin } = place_tests(&nodes, |it| it < methods as usize);
            assert!(!is_tested[methods as usize..].contains(&true), "seed {seed}");
            for node in 0..methods as usize {
                let most = growth(&nodes, &is_tested, node, nodes.len());
                assert!(most.is_some_and(|it| it <= margin), "seed {seed}: {most:?} and {margin}");
            }
        }
    }
}
