//! A node's bytes, as an array so long that no offset needs a check.

use crate::exec::image::bytes::read;
use crate::memory::{Address, MemoryError, Scalar, saturated};

/// Room for a `long` at any offset that a byte can hold.
const SIZE: usize = 256 + 8;

/// The bytes from a node's start on.
#[derive(Clone, Copy)]
pub struct Window<'g>(&'g [u8; SIZE]);

impl Window<'_> {
    #[inline(always)]
    pub fn get<T: Scalar>(self, offset: u8) -> T {
        read(&self.0[offset.into()..]).unwrap_or_default()
    }
}

/// The windows into one image.
pub struct Windows<'p> {
    image: &'p [u8],
    /// The image's last bytes, and then ones, which are no id, kind or reference.
    end: [u8; 2 * SIZE],
}

impl<'p> Windows<'p> {
    pub fn new(image: &'p [u8]) -> Self {
        let (last, mut end) = (&image[image.len().saturating_sub(SIZE)..], [u8::MAX; _]);
        end[SIZE - last.len()..SIZE].copy_from_slice(last);
        Self { image, end }
    }

    #[inline(always)]
    pub fn at(&self, node: Address) -> Result<Window<'_>, MemoryError> {
        let start = saturated(node.get());
        match self.image.get(start..start.wrapping_add(SIZE)).and_then(<[u8]>::first_chunk) {
            Some(bytes) => Ok(Window(bytes)),
            None => self.near_end(start).ok_or(MemoryError::Unmapped(node)),
        }
    }

    #[cold]
    fn near_end(&self, start: usize) -> Option<Window<'_>> {
        let left = self.image.len().checked_sub(start).filter(|&left| left > 0)?;
        self.end[SIZE.checked_sub(left)?..].first_chunk().map(Window)
    }
}
