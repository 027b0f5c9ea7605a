//! A thread's frames: those on its stack, and for a virtual thread those in its chunks.

use super::frame::Frames;
use super::position::{Home, Position};
use super::running::Start;
use super::walk::{Step, Steps};
use super::{JavaFrame, JavaThread, StackError, Threads};
use crate::heap;
use crate::oops::{Backing, CycleGuard, Error};

impl<'a, M: Backing> JavaThread<'a, M> {
    /// Calls `each` with its Java frames, the innermost first. After an error, the frames that were
    /// given still hold. A carrier's frames leave out those of the virtual thread on it.
    pub fn for_each_frame(&self, each: Frames<'_, 'a, M>) -> Result<(), StackError> {
        let threads = self.threads;
        let mut outcome = Ok(());
        if let Some(native) = self.native {
            // While a thread is being mounted or unmounted, all frames are the carrier's.
            let mut is_virtual = false;
            if self.is_virtual() || self.mounted().is_ok_and(|it| it.is_some()) {
                let _met_again_below = threads.walk_stack(native, &mut |step| {
                    is_virtual |= matches!(step, Step::Carrier);
                    Ok(())
                });
            }
            outcome = threads.walk_stack(native, &mut |step| {
                is_virtual &= !matches!(step, Step::Carrier);
                if is_virtual == self.is_virtual() {
                    JavaFrame::for_each_in(threads, &step, each)
                } else {
                    Ok(())
                }
            });
        }
        if self.is_virtual() && matches!(outcome, Ok(()) | Err(StackError::BetweenFrames)) {
            let (mut next, mut guard) = (self.newest_chunk()?, CycleGuard::NEW);
            while let Some(chunk) = next {
                if guard.repeats(chunk.address()) {
                    return Err(Error::Damaged(chunk.address()).into());
                }
                threads.for_each_frame_in_chunk(chunk, each)?;
                next = threads.follow(chunk, &threads.fields.older_chunk)?;
            }
        }
        outcome
    }
}

impl<'a, M: Backing> Threads<'a, M> {
    /// Walks a platform thread's whole stack.
    pub(super) fn walk_stack(
        &'a self,
        native: heap::Thread<'a, M>,
        each: Steps<'_, 'a, M>,
    ) -> Result<(), StackError> {
        // A thread with no Java frames has none to miss, on any architecture.
        if native.java_frames()?.is_empty() {
            return Ok(());
        }
        let stack = Home::of_thread(&native)?;
        let start = self.start(native, stack)?;
        start.frameless.map_or(Ok(()), |method| each(Step::Frameless(method)))?;
        self.walk(start.at, stack, each)?;
        if start.is_certain { Ok(()) } else { Err(StackError::BetweenFrames) }
    }

    fn start(
        &'a self,
        native: heap::Thread<'a, M>,
        stack: Home<'a, M>,
    ) -> Result<Start<'a, M>, StackError> {
        let anchored: Result<Option<Position>, _> =
            self.anchored(native.address() + self.heap.anchor()?);
        if !native.is_in_java() {
            return Ok(anchored?.ok_or(Error::Damaged(native.address()))?.into());
        }
        // It may be about to leave Java, or just back.
        if let Ok(Some(at)) = anchored
            && self.unwinds(at, stack)
        {
            return Ok(at.into());
        }
        // In a signal's handler, the thread's own registers say nothing of Java.
        let contexts = self.signal_context(native).into_iter().chain(self.registers.context());
        let interrupted =
            contexts.flat_map(|it| self.stopped_by(it)).find(|it| stack.bounds.contains(it.sp));
        let stopped =
            interrupted.map_or_else(|| self.stopped_on(stack.bounds).map(|it| it.0), Ok)?;
        self.start_of_running(stopped, stack)
    }
}
