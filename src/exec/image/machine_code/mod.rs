//! A program's SPARC V9 code, and the tables that the runtime needs to run it.

pub mod abi;
mod site;

pub use site::{Action, Site, Source};

/// The tables, in the order in which they follow the instructions. Each is made of 32-bit words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    /// For each method, the offset of the code by which Rust calls it, or 0. That code takes the
    /// address of the arguments' [slots](abi) in `%o0`, and returns a slot there.
    Entries,
    /// The offset at which each piece of code starts, ascending, and the index of its method.
    Methods,
    /// The offset of each [`Site`], ascending, its first frame, and the word at which its record starts.
    Sites,
    /// A compressed `Position`, and the frame into which that was inlined. Frames count from 1.
    Frames,
    /// The sites' records.
    Records,
}

/// Machine code. It starts with its [`abi::VERSION`], its stack margin and each table's offset. Then
/// come constants, instructions and the tables. An offset counts bytes from the very start.
#[derive(Clone, Copy)]
pub struct MachineCode<'a> {
    bytes: &'a [u8],
    tables: [&'a [[u8; 4]]; TABLES],
}

const TABLES: usize = Table::Records as usize + 1;

impl<'a> MachineCode<'a> {
    /// The size of the header.
    pub const HEADER_BYTES: usize = (8 + 4 * TABLES).next_multiple_of(8);

    /// `None` if the header is damaged, or of another version.
    pub const fn parse(bytes: &'a [u8]) -> Option<Self> {
        let Some(header) = bytes.as_chunks().0.first_chunk::<{ TABLES + 2 }>() else { return None };
        let (mut rest, mut tables, mut table) = (bytes, [[].as_slice(); TABLES], TABLES);
        while table > 0 {
            table -= 1;
            let start = u32::from_be_bytes(header[2 + table]) as usize;
            let Some((before, words)) = rest.split_at_checked(start) else { return None };
            (rest, tables[table]) = (before, words.as_chunks().0);
        }
        let fits =
            u32::from_be_bytes(header[0]) == abi::VERSION && rest.len() >= Self::HEADER_BYTES;
        if fits { Some(Self { bytes, tables }) } else { None }
    }

    /// The offset at which the instructions end, if this is the start of a header.
    pub fn instructions_end(header: &[[u8; 4]; 3]) -> Option<u32> {
        let [version, _, first_table] = header.map(u32::from_be_bytes);
        (version == abi::VERSION).then_some(first_table)
    }

    /// All of it.
    pub const fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The most bytes of stack that code takes after a test of [`abi::Word::StackLimit`] or an entry,
    /// and before the next test.
    pub fn stack_margin(&self) -> u32 {
        self.bytes[4..].first_chunk().map_or(0, |&word| u32::from_be_bytes(word))
    }

    /// The big-endian words of a table.
    pub const fn table(&self, table: Table) -> &'a [[u8; 4]] {
        self.tables[table as usize]
    }

    /// The offset of the code by which Rust calls a method.
    #[inline]
    pub fn entry(&self, method: u16) -> Option<u32> {
        let offset = u32::from_be_bytes(*self.table(Table::Entries).get(usize::from(method))?);
        (offset != 0).then_some(offset)
    }

    /// The index of the method whose code has this offset.
    pub fn method_at(&self, offset: u32) -> Option<u16> {
        let [_, method] = self.last_up_to(Table::Methods, offset)?;
        Some(method as u16)
    }

    /// The offsets of each piece of code, in order, and the index of its method.
    pub fn pieces(&self) -> impl Iterator<Item = (core::ops::Range<u32>, u16)> + use<'a> {
        let rows = self.table(Table::Methods).as_chunks::<2>().0.iter();
        let rows = rows.map(|row| row.map(u32::from_be_bytes));
        let tables = self.table(Table::Entries).as_ptr().addr() - self.bytes.as_ptr().addr();
        let ends = rows.clone().skip(1).map(|[start, _]| start).chain([tables as u32]);
        rows.zip(ends).map(|([start, method], end)| (start..end, method as u16))
    }

    /// The site at this offset, and the compressed positions of its frames, from the innermost out.
    #[inline]
    pub fn site_at(
        &self,
        offset: u32,
    ) -> Option<(Site<&'a [[u8; 4]]>, impl Iterator<Item = u32> + use<'a>)> {
        let [_, first, record] =
            self.last_up_to(Table::Sites, offset).filter(|it| it[0] == offset)?;
        let site = Site::read(self.table(Table::Records).get(record as usize..)?)?;
        let (frames, mut next) = (self.table(Table::Frames).as_chunks::<2>().0, first);
        let positions = core::iter::from_fn(move || {
            let [position, caller] =
                frames.get(next.checked_sub(1)? as usize)?.map(u32::from_be_bytes);
            // A caller comes first in the table, so the chain ends.
            next = if caller < next { caller } else { 0 };
            Some(position)
        });
        Some((site, positions))
    }

    #[inline]
    fn last_up_to<const WORDS: usize>(&self, table: Table, offset: u32) -> Option<[u32; WORDS]> {
        let rows = self.table(table).as_chunks::<WORDS>().0;
        let after = rows.partition_point(|row| u32::from_be_bytes(row[0]) <= offset);
        Some(rows.get(after.checked_sub(1)?)?.map(u32::from_be_bytes))
    }
}

impl core::fmt::Debug for MachineCode<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("MachineCode").field("bytes", &self.bytes.len()).finish_non_exhaustive()
    }
}
