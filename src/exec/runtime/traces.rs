//! Stack traces: recording one, and reading its frames.
//!
//! A `Throwable`'s `backtrace` is an `int[]` with the compressed position of each call, from the top.

use super::error::Error;
use super::machine::Machine;
use super::value::Handle;
use crate::exec::image::{ARRAY_DATA, Exception, Name, Positions, address};
use crate::memory::{Address, MemoryMut};
use crate::oops::BasicType;

/// The most frames in a trace, as in HotSpot.
const MAX_FRAMES: usize = 1024;
/// The most calls that are recorded. The hidden ones at the top give no frame.
const MAX_CALLS: usize = MAX_FRAMES + 32;

/// A place in a trace. It borrows no heap, so it lasts across a collection.
pub struct Frames<'a> {
    exception: Handle,
    next_call: usize,
    inlined: Positions<'a>,
    given: usize,
}

impl<'a> Frames<'a> {
    /// The next frame, such as `App.fib(App.java:3)`.
    pub fn next(&mut self, machine: &Machine<'a>) -> Result<Option<Name<'a>>, Error> {
        while self.given < MAX_FRAMES {
            match self.inlined.next().transpose()? {
                Some(position) if position.is_hidden && self.given == 0 => {}
                Some(position) => {
                    self.given += 1;
                    return Ok(Some(position.frame));
                }
                None => {
                    let Some(call) = machine.call_in_trace(self.exception, self.next_call)? else {
                        break;
                    };
                    self.inlined = machine.program.positions(address(call));
                    self.next_call += 1;
                }
            }
        }
        Ok(None)
    }

    /// Passes over up to `count` frames, and says how many there were.
    pub fn skip(&mut self, machine: &Machine<'a>, count: usize) -> Result<usize, Error> {
        let mut skipped = 0;
        while skipped < count && self.next(machine)?.is_some() {
            skipped += 1;
        }
        Ok(skipped)
    }
}

impl<'a> Machine<'a> {
    pub(super) fn fill_in_stack_trace(&mut self, exception: Handle) -> Result<(), Error> {
        let (depth, length) = self.depth_of(MAX_CALLS);
        let trace = self.allocate_array(self.program.classes.int_array, length as u64)?;
        let (mut at, mut stored) = (address(trace) + ARRAY_DATA as u64, Ok(()));
        self.backend.trace(&self.code, &self.stack, depth, &mut |position| {
            if position != 0 {
                stored = stored.and(self.heap.store(at, position));
                at = at + 4;
            }
        });
        let field = self.address_of(exception)? + self.program.classes.throwable.backtrace;
        Ok(stored.and_then(|()| self.heap.store_reference(field, trace))?)
    }

    /// How deep a walk must go to see up to `wanted` calls with a position, and how many it sees.
    fn depth_of(&self, wanted: usize) -> (usize, usize) {
        let mut limit = wanted;
        loop {
            let (mut depth, mut found) = (0, 0);
            self.backend.trace(&self.code, &self.stack, limit, &mut |position| {
                if found < wanted {
                    depth += 1;
                    found += usize::from(position != 0);
                }
            });
            if found == wanted || depth < limit {
                return (depth, found);
            }
            limit = limit.saturating_mul(2);
        }
    }

    /// The start of an exception's trace.
    pub(super) fn frames(&self, exception: Handle) -> Frames<'a> {
        Frames { exception, next_call: 0, inlined: self.program.positions(Address::NULL), given: 0 }
    }

    pub(super) fn count_frames(&self, exception: Handle) -> Result<usize, Error> {
        self.frames(exception).skip(self, MAX_FRAMES)
    }

    /// A new `String[]` of an exception's frames.
    pub(super) fn frame_strings(&mut self, exception: Handle) -> Result<Handle, Error> {
        let string =
            self.vm().klass(address(self.program.classes.string.klass))?.mirror()?.address();
        let (mut frames, length) = (self.frames(exception), self.count_frames(exception)? as u64);
        let array = self.allocate_array(self.array_klass_of(string)?, length)?;
        let array = self.handle(array)?;
        for index in 0..length {
            let frame = frames.next(self)?.ok_or(Error::Corrupt)?;
            let string = self.string_of(frame.units())?;
            let at = self.address_of(array)? + ARRAY_DATA as u64 + 4 * index;
            self.heap.store_reference(at, self.handles.get(string)?)?;
            self.release(string);
        }
        Ok(array)
    }

    /// The compressed position of the call at `index` in an exception's trace.
    fn call_in_trace(&self, exception: Handle, index: usize) -> Result<Option<u32>, Error> {
        let (heap, exception) = (self.heap.bytes(), self.handles.get(exception)?);
        if exception == self.prototypes[Exception::OutOfMemory as usize] {
            return Ok(self.reserved_trace.get(index).copied());
        }
        let trace = self
            .heap
            .load_reference(address(exception) + self.program.classes.throwable.backtrace)?;
        let calls = heap.elements(address(trace), BasicType::Int).unwrap_or_default();
        Ok(calls.get(index).filter(|_| index < MAX_CALLS).map(|&bytes| u32::from_be_bytes(bytes)))
    }
}
