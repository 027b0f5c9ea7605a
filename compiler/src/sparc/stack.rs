//! Choosing the methods that test for a stack overflow.
//!
//! Each cycle of calls has one. Between tests the stack grows by an amount that is known.

/// No chain of calls that takes more stack goes without a test.
const LONGEST_UNTESTED: u32 = 8 << 10;

pub struct StackTests {
    pub is_tested: Vec<bool>,
    /// The most bytes that the stack can grow by after a test.
    pub margin: u32,
}

/// Each node has the size of its frame and the nodes that it calls. One with no frame calls at once.
pub fn place_tests(nodes: &[(u32, Vec<usize>)], can_test: impl Fn(usize) -> bool) -> StackTests {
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
    StackTests { is_tested, margin: depths.into_iter().flatten().max().unwrap_or(0) }
}
