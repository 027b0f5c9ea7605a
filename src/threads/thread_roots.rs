//! The references that a platform thread keeps alive.

use super::frame::Frames;
use super::roots::Roots;
use super::walk::Step;
use super::{Holder, JavaFrame, JavaThread, StackError};
use crate::heap;
use crate::memory::{Address, Memory, Span};
use crate::oops::{Backing, Error};

/// What a function may use beneath its stack pointer.
const RED_ZONE: u64 = 128;
/// The largest stack that a JVM gives a thread.
const MAX_STACK: u64 = 1 << 30;
/// Where a `JavaCallWrapper` keeps the JNI handles of the code that called Java, in words.
const WRAPPER_HANDLES: u64 = 1;

impl<'a, M: Backing> JavaThread<'a, M> {
    /// Calls `frames` with every Java frame on its stack, those of a mounted virtual thread too, and
    /// `each` with what it holds outside [their references](JavaFrame::for_each_reference).
    ///
    /// If the stack cannot be walked, all of it is also given as [`Holder::Unmapped`].
    pub fn for_each_root(
        &self,
        frames: Frames<'_, 'a, M>,
        each: Roots<'_>,
    ) -> Result<(), StackError> {
        let (threads, Some(native)) = (self.threads, self.native) else { return Ok(()) };
        // Running code has no map, so its frame ends where the next that has one starts.
        let mut mapped = None;
        let walked = threads.walk_stack(native, &mut |step| {
            match step {
                Step::Java(frame) if frame.at.running.is_none() => {
                    mapped = mapped.or(Some(frame.at.sp))
                }
                Step::Call(wrapper) => {
                    let handles = threads.vm.pointer_in(wrapper, WRAPPER_HANDLES)?;
                    native.for_each_handle_from(handles, |it| each(it, Holder::JniLocal))?;
                }
                _ => {}
            }
            JavaFrame::for_each_in(threads, &step, frames)
        });
        if walked.is_err() || native.is_in_java() {
            self.for_each_unmapped(mapped.filter(|_| walked.is_ok()), each)?;
        }
        self.own_roots(native, each)?;
        walked
    }

    /// Calls `each` with whatever looks like a reference in its registers and its frames up to `end`.
    fn for_each_unmapped(&self, end: Option<Address>, each: Roots<'_>) -> Result<(), Error> {
        let (threads, Some(native)) = (self.threads, self.native) else { return Ok(()) };
        let (vm, mut frames) = (threads.vm, native.java_frames()?);
        let mut try_word = |word: u64| {
            let halves = [word as u32, (word >> 32) as u32];
            let narrow = halves.map(|it| {
                vm.encoding().oops.map_or(Address::new(it.into()), |oops| oops.decode(it))
            });
            // Nothing says whether ZGC has mended it, so it may mean either object.
            let wide = Address::new(word);
            let values = [wide, vm.relocated(wide).unwrap_or(wide)].into_iter().chain(narrow);
            values.filter(|&it| vm.object(it).is_ok()).for_each(|it| each(it, Holder::Unmapped));
        };
        if native.is_in_java() {
            let stack = frames;
            threads.registers.for_each_set(&mut |set| {
                let words = || (0..).map_while(|index| threads.word_in(set, index));
                // The lowest register that points into its stack is at most its stack pointer.
                if let Some(lowest) = words().filter(|&it| stack.contains(it)).min() {
                    frames.start = lowest + RED_ZONE.wrapping_neg();
                    words().for_each(|it| try_word(it.get()));
                }
            });
        }
        let span = Span::new(Address::new(frames.start.get() & !7), end.unwrap_or(frames.end));
        let words =
            (0..span.len().min(MAX_STACK)).step_by(8).map(|it| span.end + (it + 8).wrapping_neg());
        // From the base down, since the pages that a stack has never used may be absent.
        words.map_while(|at| vm.memory().load(Address::new(at.get() & !7)).ok()).for_each(try_word);
        Ok(())
    }

    fn own_roots(&self, native: heap::Thread<'a, M>, each: Roots<'_>) -> Result<(), Error> {
        let (threads, config, held) =
            (self.threads, &self.threads.config, native.held_references()?);
        for thread in [Some(*self), self.mounted().ok().flatten()].into_iter().flatten() {
            // A thread that is attaching has no object yet.
            thread.object().into_iter().for_each(|it| each(it.address(), Holder::Thread));
        }
        for field in
            [Ok(config.pending_exception()), Ok(config.exception_oop()), config.vm_result()]
                .into_iter()
                .flatten()
        {
            let object = held.relocated(native.pointer(field)?, None)?;
            object.non_null().into_iter().for_each(|it| each(it, Holder::JniLocal));
        }
        for field in [config.pending_monitor(), config.waiting_monitor()] {
            let object =
                native.pointer(field)?.non_null().map(|it| threads.object_of(it)).transpose()?;
            object.into_iter().for_each(|it| each(it, Holder::Monitor));
        }
        native.for_each_local_handle(|it| each(it, Holder::JniLocal))
    }
}
