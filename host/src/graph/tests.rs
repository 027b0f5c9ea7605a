//! The graph's algorithms on seeded graphs, against their definitions.

use hotcore::memory::Address;
use hotcore_fixtures::Seeded;

use super::dominators::Dominators;
use super::folding;
use super::forest::Forest;
use super::index::Index;
use super::node::{Edges, Node, Strength};
use super::retention::Retention;

struct Lists(Vec<Vec<(Node, Strength)>>);

impl Edges for Lists {
    fn each(&mut self, from: Node, mut each: impl FnMut(Node, Strength)) {
        self.0[from as usize].iter().for_each(|&(to, strength)| each(to, strength));
    }
}

impl Lists {
    /// From trees to tangles, with edges that stay near their holders or go anywhere.
    fn seeded(random: &mut Seeded) -> Self {
        let nodes = 1 + random.below(48);
        let (reach, mut lists) = (1 + random.below(nodes), vec![Vec::new(); nodes as usize]);
        let tree = (1..nodes).map(|to| (to - 1 - random.below(reach.min(to)), to));
        let mut edges: Vec<_> = tree.collect();
        for _ in 0..random.below(2 * nodes) >> random.below(3) {
            let from = random.below(nodes);
            edges.push((from, (from + nodes - reach + random.below(2 * reach)) % nodes));
        }
        for (from, to) in edges {
            let list: &mut Vec<_> = &mut lists[from as usize];
            let is_strong = random.below(12) > 0;
            let strength = if is_strong { Strength::Strong } else { random.pick(&Strength::ALL) };
            list.insert(random.below(list.len() as u64 + 1) as usize, (to as Node, strength));
        }
        Self(lists)
    }

    /// Which nodes the roots lead to, by edges no weaker than `weakest`, when one is taken away.
    fn reached(&self, roots: &[Node], weakest: Strength, without: Option<Node>) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; self.0.len()], roots.to_vec());
        while let Some(node) = pending.pop() {
            if Some(node) != without && !std::mem::replace(&mut reached[node as usize], true) {
                let edges = self.0[node as usize].iter();
                pending.extend(edges.filter(|it| it.1 <= weakest).map(|it| it.0));
            }
        }
        reached
    }

    fn measured(&mut self, groups: &[Vec<Node>], units: &[u32]) -> (Forest, Retention) {
        let forest = Forest::grow(self.0.len(), groups, self);
        let (dominators, own) = (Dominators::of(&forest, self), units.iter().map(|&it| [1, it]));
        let retention = Retention::sum(&forest, dominators, own.collect());
        (forest, retention)
    }
}

#[test]
fn a_node_retains_what_is_lost_without_it() {
    for seed in 0..6000 {
        let random = &mut Seeded(seed);
        let mut graph = Lists::seeded(random);
        let nodes = graph.0.len();
        let more = (0..random.below(3)).map(|_| random.below(nodes as u64) as Node);
        let groups = [more.collect(), vec![0]];
        // Sums of these need more than 32 bits.
        let units: Vec<_> = (0..nodes).map(|_| random.bits() as u32).collect();
        let ((forest, retention), roots) = (graph.measured(&groups, &units), groups.concat());
        let levels = Strength::ALL.map(|it| (it, graph.reached(&roots, it, None)));
        for node in 0..nodes as Node {
            let strength = levels.iter().find(|it| it.1[node as usize]).map(|it| it.0);
            assert_eq!(forest.strength(node), strength, "seed {seed}, node {node}");
            if strength == Some(Strength::Strong) {
                let left = graph.reached(&roots, Strength::Strong, Some(node));
                let lost = || (0..nodes).filter(|&it| levels[0].1[it] && !left[it]);
                let bytes = lost().map(|it| 8 * u64::from(units[it])).sum();
                let size = retention.size(node);
                assert_eq!((size.objects, size.bytes), (lost().count() as u64, bytes), "{seed}");
            }
        }
    }
}

/// A walk up the dominator tree for each item would take hours here, and recursion would overflow.
#[test]
fn a_deep_list_whose_items_an_array_shares_is_measured_at_once() {
    const ITEMS: Node = 200_000;
    let strong = |nodes: &[Node]| nodes.iter().map(|&it| (it, Strength::Strong)).collect();
    let (array, item) = (ITEMS, |link| ITEMS + 1 + link);
    for roots in [[0, array], [array, 0]] {
        let link = |it: Node| strong(&[it.saturating_sub(1), item(it), (it + 1).min(ITEMS - 1)]);
        let mut lists: Vec<_> = (0..ITEMS).map(link).collect();
        lists.push(strong(&(0..ITEMS).map(item).collect::<Vec<_>>()));
        lists.resize(2 * ITEMS as usize + 1, Vec::new());
        let units = vec![1; lists.len()];
        let (_, retention) = Lists(lists).measured(&[roots.into()], &units);
        let objects = [0, 10, array].map(|it| retention.size(it).objects as Node);
        assert_eq!(objects, [ITEMS, ITEMS - 10, 1]);
    }
}

#[test]
fn objects_are_numbered_however_sparse_their_heap_is() {
    let (random, mut at) = (&mut Seeded(1), 0);
    let step = |_| {
        let longest = random.pick(&[4, 4, 4, 4, 4, 200, 1 << 17, 1 << 40]);
        at += 16 + 8 * random.below(longest);
        at
    };
    let starts: Vec<u64> = (0..3000).map(step).collect();
    let words = starts.iter().map(|at| (at / 512 * 512, 1 << (at % 512 / 8)));
    let index = Index::from_words(words.collect()).unwrap();
    for (node, at) in (0..).zip(starts.into_iter().map(Address::new)) {
        assert_eq!((index.node(at), index.address(node)), (Some(node), at));
        assert_eq!([at + 4, at + 8].map(|it| index.node(it)), [None; 2]);
    }
    assert_eq!([0, u64::MAX - 7].map(|it| index.node(Address::new(it))), [None; 2]);
}

#[test]
fn runs_are_folded_and_both_ends_stay() {
    let shown = |classes: String| {
        let kept = folding::shown(classes.len(), |it| classes.as_bytes()[it]);
        kept.into_iter().map(|it| &classes[it..=it]).collect::<String>()
    };
    assert_eq!(shown("abbbc".into()), "abbbc");
    assert_eq!(shown(format!("a{}c", "b".repeat(99))), "abbbc");
    assert_eq!(shown(format!("a{}d{}", "bc".repeat(99), "e".repeat(9))), "abcbcdeee");
    let irregular = shown(format!("<{}>", "abcde".repeat(99)));
    assert!(irregular.len() == 48 && irregular.starts_with("<a") && irregular.ends_with("e>"));
}
