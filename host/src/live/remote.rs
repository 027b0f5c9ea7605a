//! A process's memory, fetched as it is read.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use hotcore::memory::{
    Address, ByteOrder, Memory, MemoryError, Scalar, Segment, Segments, Span, Window,
};

use super::process::Process;

const PAGE: u64 = 4096;
/// How many pages are kept before all are dropped, so that a long walk does not end up with a copy.
const KEPT_PAGES: usize = 2048;
/// How much a walk fetches at a time.
const BLOCK: u64 = 128 << 10;

/// Pages by address. One that cannot be read is empty.
pub type Pages = HashMap<Address, Vec<u8>>;

pub struct RemoteMemory<'a> {
    process: &'a Process,
    /// What has been copied already.
    known: Segments<'a>,
    pages: RefCell<Pages>,
    page_limit: usize,
    /// The words that a walk fetched last, and their address.
    block: RefCell<(Address, Rc<Vec<u32>>)>,
}

impl<'a> RemoteMemory<'a> {
    /// The process's memory as it is from now on.
    pub fn new(process: &'a Process, order: ByteOrder) -> Self {
        Self { page_limit: KEPT_PAGES, ..Self::recording(process, Segments::new(order, &[])) }
    }

    /// One that keeps every page for [`into_pages`](Self::into_pages), but for those that are `known`.
    pub fn recording(process: &'a Process, known: Segments<'a>) -> Self {
        let (pages, block) = Default::default();
        Self { process, known, pages, page_limit: usize::MAX, block }
    }

    /// The pages that were fetched.
    pub fn into_pages(self) -> Pages {
        self.pages.into_inner()
    }

    fn load_from_page<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        let (start, mut pages) = (Address::new(at.get() / PAGE * PAGE), self.pages.borrow_mut());
        if pages.len() >= self.page_limit {
            pages.clear();
        }
        let page = pages.entry(start).or_insert_with(|| self.fetch(Span::sized(start, PAGE)));
        Segments::new(self.byte_order(), &[Segment::new(start, page)]).load(at)
    }

    /// As much of the start of `span` as can be read.
    fn fetch<T: bytemuck::Pod>(&self, span: Span) -> Vec<T> {
        let mut values = vec![T::zeroed(); span.len() as usize / size_of::<T>()];
        let end = match self.process.read(span.start, bytemuck::cast_slice_mut(&mut values)) {
            Ok(unreadable) => unreadable.first().map_or(span.end, |it| it.start),
            Err(_) => span.start,
        };
        values.truncate(Span::new(span.start, end).len() as usize / size_of::<T>());
        values
    }
}

impl Memory for RemoteMemory<'_> {
    type Window<'a>
        = BlockWindow
    where
        Self: 'a;

    fn byte_order(&self) -> ByteOrder {
        self.known.byte_order()
    }

    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        self.known.load(at).or_else(|_| self.load_from_page(at))
    }

    fn window(&self, span: Span) -> BlockWindow {
        let (start, words) = &mut *self.block.borrow_mut();
        let block = Span::sized(*start, 4 * words.len() as u64);
        if !block.contains(span.start) || !span.start.is_aligned(4) {
            *start = span.start;
            *words = Rc::new(self.fetch(Span::sized(span.start, span.len().min(BLOCK))));
        }
        let index = |at| (Span::new(*start, at).len() as usize / 4).min(words.len());
        BlockWindow { words: words.clone(), ahead: index(span.start)..index(span.end) }
    }
}

/// Part of a fetched block.
pub struct BlockWindow {
    words: Rc<Vec<u32>>,
    ahead: Range<usize>,
}

impl Window for BlockWindow {
    #[inline]
    fn remaining(&self) -> usize {
        self.ahead.len()
    }

    #[inline]
    fn word(&self, index: usize) -> Option<u32> {
        self.words.get(self.ahead.clone())?.get(index).copied()
    }

    #[inline]
    fn advance(&mut self, words: usize) -> bool {
        (words <= self.remaining()).then(|| self.ahead.start += words).is_some()
    }
}
