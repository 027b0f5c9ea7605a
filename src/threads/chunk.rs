//! Stack chunks: the objects in which a virtual thread keeps its frames while they are on no stack.

use super::frame::Frames;
use super::position::Home;
use super::walk::Step;
use super::{JavaFrame, JavaThread, StackError, Threads};
use crate::heap::HeldReferences;
use crate::memory::{Address, Span};
use crate::oops::{Backing, Error, Object, Shape};

impl<'a, M: Backing> JavaThread<'a, M> {
    pub(super) fn newest_chunk(&self) -> Result<Option<Object<'a, M>>, Error> {
        let (threads, fields) = (self.threads, &self.threads.fields);
        let continuation = threads.follow(self.object()?, &fields.continuation)?;
        continuation.map_or(Ok(None), |it| threads.follow(it, &fields.newest_chunk))
    }
}

impl<'a, M: Backing> Threads<'a, M> {
    /// Calls `each` with the frames in one `jdk.internal.vm.StackChunk`.
    pub fn for_each_frame_in_chunk(
        &'a self,
        chunk: Object<'a, M>,
        each: Frames<'_, 'a, M>,
    ) -> Result<(), StackError> {
        let (_, home @ Home { bounds: frames, .. }) = self.parts_of(chunk)?;
        if frames.is_empty() {
            return Ok(());
        }
        // The words beneath the first frame are as a callee would have left them.
        let first = self.caller_by_link(frames.start + 16_u64.wrapping_neg())?;
        self.walk(first, home, &mut |step| match step {
            Step::Java(_) => JavaFrame::for_each_in(self, &step, each),
            _ => Err(Error::Damaged(chunk.address()).into()),
        })
    }

    /// Calls `each` with the objects of the lock stack that is kept at the chunk's start, from JDK 24.
    pub(super) fn for_each_fast_lock(
        &self,
        chunk: Object<'a, M>,
        each: &mut dyn FnMut(Address),
    ) -> Result<(), Error> {
        let Some(count) = self.fields.chunk_lock_count else { return Ok(()) };
        let (start, home) = self.parts_of(chunk)?;
        for index in 0..u64::from(self.load::<u8>(chunk.address() + count)?) {
            each(home.load(self.vm, start + 8 * index, start)?);
        }
        Ok(())
    }

    /// Where its fields end, and where its frames are.
    fn parts_of(&self, chunk: Object<'a, M>) -> Result<(Address, Home<'a, M>), Error> {
        let (fields, at) = (&self.fields, chunk.address());
        let Shape::Instance { size } = chunk.klass().shape()? else {
            return Err(Error::Damaged(at));
        };
        let start = at + size.into();
        let place = |field, name| {
            let words = self.read::<i32>(chunk, field, name)?.cast_unsigned();
            Ok::<_, Error>(start + 8 * u64::from(words))
        };
        let frames =
            Span::new(place(&fields.chunk_sp, "sp")?, place(&fields.chunk_bottom, "bottom")?);
        if frames.end > at + chunk.size()? {
            return Err(Error::Damaged(at));
        }
        let flags = self.load(at + fields.chunk_flags.ok_or(Error::NoField("flags"))?)?;
        let held = HeldReferences::of_chunk(self.vm, place(&fields.chunk_size, "size")?);
        Ok((start, Home { bounds: frames, chunk_flags: Some(flags), held }))
    }
}
