//! A process's memory, fetched a page at a time as it is read.

use std::cell::RefCell;
use std::collections::BTreeMap;

use hotcore::memory::{Address, ByteOrder, Memory, MemoryError, Scalar, Segment, Segments, Span};

use super::process::Process;

const PAGE: u64 = 4096;

pub struct Remote<'a> {
    process: &'a Process,
    /// What has been copied already.
    known: Segments<'a>,
    pages: RefCell<BTreeMap<Address, Vec<u8>>>,
}

impl<'a> Remote<'a> {
    pub fn new(process: &'a Process, known: Segments<'a>) -> Self {
        Self { process, known, pages: RefCell::default() }
    }

    /// The pages that were fetched.
    pub fn into_pages(self) -> BTreeMap<Address, Vec<u8>> {
        self.pages.into_inner()
    }

    fn fetch<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        let (start, mut pages) = (Address::new(at.get() / PAGE * PAGE), self.pages.borrow_mut());
        let page = pages.entry(start).or_insert_with(|| {
            let mut page = vec![0; PAGE as usize];
            let is_read = self.process.read(start, &mut page).is_ok_and(|holes| holes.is_empty());
            if is_read { page } else { Vec::new() }
        });
        Segments::new(self.byte_order(), &[Segment::new(start, page)]).load(at)
    }
}

impl Memory for Remote<'_> {
    type Window<'a>
        = &'a [u32]
    where
        Self: 'a;

    fn byte_order(&self) -> ByteOrder {
        self.known.byte_order()
    }

    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        self.known.load(at).or_else(|_| self.fetch(at))
    }

    fn window(&self, span: Span) -> &[u32] {
        self.known.window(span)
    }
}
