//! Objects as numbers, sets of them, and the edges between them.

/// An object's rank among all, by address.
pub type Node = u32;

/// Stands above every root.
pub const TOP: Node = Node::MAX;

/// How firmly a reference holds, or how firmly the best chain of them holds an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// By ordinary references.
    Strong,
    /// Through a `SoftReference`, until memory runs short.
    Soft,
    /// Through the JVM's list of objects to finalize, until `finalize` has run.
    Final,
    /// Through a `WeakReference`, until the next collection.
    Weak,
    /// Through a `PhantomReference`.
    Phantom,
}

impl Strength {
    pub(super) const ALL: [Self; 5] =
        [Self::Strong, Self::Soft, Self::Final, Self::Weak, Self::Phantom];

    /// Whether an object that is held so outlasts a full collection.
    pub const fn is_live(self) -> bool {
        matches!(self, Self::Strong | Self::Soft | Self::Final)
    }
}

pub trait Edges {
    /// Calls `each` with what `from` refers to, in the same order every time.
    fn each(&mut self, from: Node, each: impl FnMut(Node, Strength));
}

/// A set of nodes, at a bit each.
#[derive(Clone)]
pub struct NodeSet(Vec<u64>);

impl NodeSet {
    pub fn new(nodes: usize) -> Self {
        Self(vec![0; nodes.div_ceil(64)])
    }

    #[inline]
    pub fn contains(&self, node: Node) -> bool {
        self.0.get(node as usize / 64).is_some_and(|word| word >> (node % 64) & 1 == 1)
    }

    /// Says whether the node is new.
    #[inline]
    pub fn insert(&mut self, node: Node) -> bool {
        let (word, bit) = (&mut self.0[node as usize / 64], 1 << (node % 64));
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }

    pub fn ranked(self) -> RankedSet {
        let mut len = 0;
        let before = self.0.iter().map(|word| {
            len += word.count_ones();
            len - word.count_ones()
        });
        RankedSet { before: before.collect(), len: len as usize, set: self }
    }
}

/// A set that numbers its members, so that a table about them needs no room for other nodes.
pub struct RankedSet {
    set: NodeSet,
    before: Vec<u32>,
    pub len: usize,
}

impl RankedSet {
    #[inline]
    pub fn rank(&self, node: Node) -> Option<usize> {
        let word = node as usize / 64;
        self.set.contains(node).then(|| {
            (self.before[word] + (self.set.0[word] & ((1 << (node % 64)) - 1)).count_ones())
                as usize
        })
    }
}
