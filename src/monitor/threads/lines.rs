//! The text of frames that were printed a moment ago. A pool's threads, and a recursion, repeat a few.

use core::fmt::Write;

use crate::memory::Address;
use crate::oops::{Backing, Error};
use crate::threads::JavaFrame;

const SLOTS: usize = 128;
/// A longer line is made anew each time.
const LONGEST: usize = 192;

pub struct Lines([((Address, Option<u32>), heapless::String<LONGEST>); SLOTS]);

impl Lines {
    pub const fn new() -> Self {
        Self([const { ((Address::NULL, None), heapless::String::new()) }; SLOTS])
    }

    /// How the frame's location displays, unless that is too long to keep.
    pub fn of<M: Backing>(&mut self, frame: &JavaFrame<'_, M>) -> Result<Option<&str>, Error> {
        let wanted = (frame.method().address(), frame.bci());
        let hash = (wanted.0.get() >> 3).wrapping_add(wanted.1.unwrap_or(0).into());
        let (key, line) =
            &mut self.0[(hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize % SLOTS];
        if *key != wanted {
            let location = frame.location()?;
            line.clear();
            if write!(line, "{location}").is_err() {
                line.clear();
            }
            *key = wanted;
        }
        Ok(Some(line.as_str()).filter(|it| !it.is_empty()))
    }
}
