//! HotSpot's compressed streams of numbers, in which it keeps lines, scopes and oop maps.

use super::Threads;
use crate::memory::Address;
use crate::oops::{Backing, Error};

/// From this release a stream has no zero bytes.
const FIRST_WITHOUT_ZEROS: u32 = 20;

pub(super) struct Stream<'a, M> {
    threads: &'a Threads<'a, M>,
    pub at: Address,
}

crate::oops::handle!(Stream, |stream| stream.at);

impl<'a, M: Backing> Stream<'a, M> {
    pub const fn new(threads: &'a Threads<'a, M>, at: Address) -> Self {
        Self { threads, at }
    }

    pub fn byte(&mut self) -> Result<u8, Error> {
        let byte = self.threads.load(self.at)?;
        self.at = self.at + 1;
        Ok(byte)
    }

    pub fn number(&mut self) -> Result<u32, Error> {
        let excluded = u32::from(self.threads.release >= FIRST_WITHOUT_ZEROS);
        crate::oops::unsigned5(excluded, || self.byte())
    }

    /// A number with its sign in its lowest bit.
    pub fn signed(&mut self) -> Result<i32, Error> {
        let number = self.number()?;
        Ok((number >> 1).cast_signed() ^ -(number & 1).cast_signed())
    }

    /// The length of a list, of which a class file allows no more than 65,535.
    pub fn length(&mut self) -> Result<u16, Error> {
        self.number()?.try_into().map_err(|_| Error::Damaged(self.at))
    }
}
