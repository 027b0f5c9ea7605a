//! Where a VM's bytes come from.

use core::ffi::c_void;
use hotcore::memory::{Address, ByteOrder, Memory, MemoryError, RawMemory, Scalar, Segments, Span};

/// Copies 1, 2, 4 or 8 bytes, as they lie, from an aligned address of the VM. False if it cannot.
pub type hotcore_reader = Option<
    unsafe extern "C" fn(context: *mut c_void, address: u64, out: *mut c_void, size: usize) -> bool,
>;

/// The reader for a VM in this address space. It follows plain pointers, so a wild one traps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotcore_read_raw(
    _context: *mut c_void,
    address: u64,
    out: *mut c_void,
    size: usize,
) -> bool {
    let at = Address::new(address);
    // SAFETY: the caller vouches for the address, and for `size` bytes at `out`.
    unsafe {
        let memory = RawMemory::new(ByteOrder::NATIVE);
        match size {
            _ if at.is_null() || out.is_null() => false,
            1 => memory.load(at).map(|it| out.cast::<u8>().write(it)).is_ok(),
            2 => memory.load(at).map(|it| out.cast::<u16>().write_unaligned(it)).is_ok(),
            4 => memory.load(at).map(|it| out.cast::<u32>().write_unaligned(it)).is_ok(),
            8 => memory.load(at).map(|it| out.cast::<u64>().write_unaligned(it)).is_ok(),
            _ => false,
        }
    }
}

/// One type for both sources, so that the library holds one copy of the decoder.
pub enum Source {
    Snapshot(Segments<'static>),
    Reader { read: hotcore_reader, context: *mut c_void, order: ByteOrder },
}

impl Memory for Source {
    type Window<'a> = &'a [u32];

    fn byte_order(&self) -> ByteOrder {
        match self {
            Self::Snapshot(segments) => segments.byte_order(),
            Self::Reader { order, .. } => *order,
        }
    }

    #[inline(never)]
    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        match *self {
            Self::Snapshot(ref segments) => segments.load(at),
            _ if !at.is_aligned(T::SIZE) => Err(MemoryError::Misaligned(at)),
            Self::Reader { read, context, order } => {
                let mut word = 0u64;
                let out = (&raw mut word).cast::<c_void>();
                // SAFETY: `word` has room for any scalar, and it alone is read through a pointer.
                unsafe {
                    if !read.is_some_and(|read| read(context, at.get(), out, size_of::<T>())) {
                        return Err(MemoryError::Unmapped(at));
                    }
                    RawMemory::new(order).load(Address::new(out.expose_provenance() as u64))
                }
            }
        }
    }

    fn window(&self, span: Span) -> &[u32] {
        match self {
            Self::Snapshot(segments) => segments.window(span),
            Self::Reader { .. } => &[],
        }
    }
}
