//! The format's records and numbers, all of which are big-endian.

use hotcore::memory::{Address, Memory, MemoryError};
use hotcore::oops::{BasicType, Vm};

pub const MAGIC: &[u8] = b"JAVA PROFILE 1.0.2\0";
/// The serial number of the stack trace with no frames, which stands for where an object was made.
pub const NO_TRACE: u32 = 1;
/// A record's tag, time and length.
pub const RECORD_HEADER: usize = 9;
/// A segment is written once it has this many bytes, so it stays in the cache until then.
pub const SEGMENT: usize = 512 << 10;

#[derive(Clone, Copy)]
pub enum Record {
    Text = 0x01,
    LoadClass = 0x02,
    Frame = 0x04,
    Trace = 0x05,
    Segment = 0x1c,
    End = 0x2c,
}

/// What a segment holds.
#[derive(Clone, Copy)]
pub enum Item {
    JniGlobal = 0x01,
    JniLocal = 0x02,
    JavaFrame = 0x03,
    NativeStack = 0x04,
    StickyClass = 0x05,
    Monitor = 0x07,
    Thread = 0x08,
    Class = 0x20,
    Instance = 0x21,
    ObjectArray = 0x22,
    PrimitiveArray = 0x23,
    OtherRoot = 0xff,
}

/// A primitive's code is the one that `newarray` has.
pub const fn type_code(basic_type: BasicType) -> u8 {
    if matches!(basic_type, BasicType::Object) { 2 } else { basic_type as u8 }
}

/// Bytes on their way into the file. An identifier is as wide as the JVM's addresses.
pub struct Buffer {
    pub bytes: Vec<u8>,
    pub id_size: u64,
}

impl Buffer {
    pub const fn new(id_size: u64) -> Self {
        Self { bytes: Vec::new(), id_size }
    }

    #[inline(always)]
    pub fn put(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        self
    }

    #[inline]
    pub fn u16(&mut self, value: u16) -> &mut Self {
        self.put(&value.to_be_bytes())
    }

    #[inline]
    pub fn u32(&mut self, value: u32) -> &mut Self {
        self.put(&value.to_be_bytes())
    }

    #[inline]
    pub fn id(&mut self, id: u64) -> &mut Self {
        if self.id_size == 8 { self.put(&id.to_be_bytes()) } else { self.u32(id as u32) }
    }

    /// Starts the item about the object at `at`.
    #[inline]
    pub fn item(&mut self, item: Item, at: Address) -> &mut Self {
        self.put(&[item as u8]).id(at.get())
    }

    /// Copies a value out of the heap.
    #[inline(always)]
    pub fn value(
        &mut self,
        vm: &Vm<'_, impl Memory>,
        at: Address,
        basic_type: BasicType,
    ) -> Result<(), MemoryError> {
        match basic_type.size() {
            None => self.id(vm.reference(at)?.get()),
            Some(1) => self.put(&[vm.memory().load(at)?]),
            Some(2) => self.u16(vm.memory().load(at)?),
            Some(4) => self.u32(vm.memory().load(at)?),
            Some(_) => self.put(&vm.memory().load::<u64>(at)?.to_be_bytes()),
        };
        Ok(())
    }

    /// The bytes that a value takes in the file.
    pub fn size_of(&self, basic_type: BasicType) -> u64 {
        basic_type.size().unwrap_or(self.id_size)
    }

    pub fn header(&mut self, record: Record, length: u32) -> &mut Self {
        self.put(&[record as u8]).u32(0).u32(length)
    }

    /// A whole record, with the length of what `fill` puts in.
    pub fn record(&mut self, record: Record, fill: impl FnOnce(&mut Self) -> &mut Self) {
        let start = self.bytes.len();
        fill(self.header(record, 0)).close_record(start);
    }

    /// Gives the record at `start` the length of all that follows its header.
    pub fn close_record(&mut self, start: usize) {
        let (header, body) = self.bytes[start..].split_at_mut(RECORD_HEADER);
        header[RECORD_HEADER - 4..].copy_from_slice(&(body.len() as u32).to_be_bytes());
    }
}
