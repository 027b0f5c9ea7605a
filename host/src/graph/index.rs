//! From an object's address to its number and back, in about three bytes an object.

use anyhow::{Result, ensure};
use hotcore::heap::Skipped;
use hotcore::memory::{Address, Span};

use super::node::Node;
use crate::observer::{Observer, Task};
use crate::sweep::{Sweeper, sweep};
use crate::view::View;

/// Every object starts at a multiple of this.
const GRAIN: u64 = 8;
/// The bytes whose starts fit in one word of bits.
const WORD_BYTES: u64 = 64 * GRAIN;
/// The bytes within which 16 bits give a start.
const BLOCK_BYTES: u64 = GRAIN << 16;
const WORDS_IN_BLOCK: usize = (BLOCK_BYTES / WORD_BYTES) as usize;
/// One node in this many has its block noted.
const HINT_STEP: usize = 256;

/// Only blocks in which an object starts take room, so a heap may be sparse in a vast range.
#[derive(Default)]
pub struct Index {
    /// Runs of neighbouring blocks, each with the number of its first block.
    runs: Vec<(Span, usize)>,
    /// A bit for each start, and the node of the lowest.
    words: Vec<[u64; 2]>,
    /// Each block's address, and the first node beyond it.
    blocks: Vec<(Address, Node)>,
    hints: Vec<u32>,
    /// Where each node is in its block.
    places: Vec<u16>,
    /// The size of all objects.
    pub bytes: u64,
}

/// The starts that one thread has seen, as words of bits and the addresses of those.
#[derive(Default)]
struct Starts {
    words: Vec<(u64, u64)>,
    bytes: u64,
}

impl Sweeper for Starts {
    type Found = Self;

    #[inline]
    fn take(&mut self, _klass: Address, object: Span) {
        let at = object.start.get();
        let (base, bit) = (at - at % WORD_BYTES, 1 << (at % WORD_BYTES / GRAIN));
        match self.words.last_mut() {
            Some((last, bits)) if *last == base => *bits |= bit,
            _ => self.words.push((base, bit)),
        }
        self.bytes = self.bytes.saturating_add(object.len());
    }

    fn finish(self) -> Self {
        self
    }
}

impl Index {
    /// Numbers all that a walk of the heap finds, dead objects too.
    pub fn of(jvm: &View<'_>, observer: &dyn Observer) -> Result<(Self, Skipped)> {
        let (shares, skipped) = sweep(jvm, (observer, Task::Counting), Starts::default)?;
        let bytes = shares.iter().fold(0, |sum, it| it.bytes.saturating_add(sum));
        let mut words: Vec<_> = shares.into_iter().flat_map(|it| it.words).collect();
        words.sort();
        Ok((Self { bytes, ..Self::from_words(words)? }, skipped))
    }

    /// `words` are sorted by address.
    pub(super) fn from_words(mut words: Vec<(u64, u64)>) -> Result<Self> {
        // Two areas may meet within a word.
        words.dedup_by(|next, last| (next.0 == last.0).then(|| last.1 |= next.1).is_some());
        let nodes: u64 = words.iter().map(|it| u64::from(it.1.count_ones())).sum();
        let limit = Node::MAX - 1;
        ensure!(nodes < limit.into(), "the heap has {nodes} objects, and the limit is {limit}");
        let blocks = || words.chunk_by(|a, b| a.0 / BLOCK_BYTES == b.0 / BLOCK_BYTES);
        let mut index = Self {
            words: vec![[0; 2]; blocks().count() * WORDS_IN_BLOCK],
            places: Vec::with_capacity(nodes as usize),
            ..Self::default()
        };
        blocks().for_each(|block| index.add_block(block));
        Ok(index)
    }

    fn add_block(&mut self, words: &[(u64, u64)]) {
        let (base, number) = (words[0].0 - words[0].0 % BLOCK_BYTES, self.blocks.len());
        let span = Span::sized(Address::new(base), BLOCK_BYTES);
        match self.runs.last_mut() {
            Some((run, _)) if run.end == span.start => run.end = span.end,
            _ => self.runs.push((span, number)),
        }
        for &(at, mut bits) in words {
            let word = ((at - base) / WORD_BYTES) as usize;
            self.words[number * WORDS_IN_BLOCK + word] = [bits, self.places.len() as u64];
            while bits != 0 {
                self.places.push(word as u16 * 64 + bits.trailing_zeros() as u16);
                bits &= bits - 1;
            }
        }
        self.blocks.push((span.start, self.places.len() as Node));
        self.hints.resize(self.places.len().div_ceil(HINT_STEP), number as u32);
    }

    /// How many objects there are.
    pub const fn len(&self) -> usize {
        self.places.len()
    }

    /// The object that starts at `at`.
    #[inline(always)]
    pub fn node(&self, at: Address) -> Option<Node> {
        let (run, first) = self.runs.get(self.runs.partition_point(|it| it.0.end <= at))?;
        let offset = at.get().checked_sub(run.start.get()).filter(|it| it % GRAIN == 0)?;
        let word = first * WORDS_IN_BLOCK + (offset / WORD_BYTES) as usize;
        let ([bits, lowest], bit) = (*self.words.get(word)?, 1 << (offset % WORD_BYTES / GRAIN));
        (bits & bit != 0).then(|| lowest as Node + (bits & (bit - 1)).count_ones())
    }

    #[inline]
    pub fn address(&self, node: Node) -> Address {
        let mut block = self.hints[node as usize / HINT_STEP] as usize;
        while self.blocks[block].1 <= node {
            block += 1;
        }
        self.blocks[block].0 + u64::from(self.places[node as usize]) * GRAIN
    }
}
