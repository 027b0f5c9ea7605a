//! Threads that wait for each other in a circle.

use super::{Awaited, JavaThread, Threads};
use crate::oops::{Backing, CycleGuard, Error};

/// Threads of which each waits for a lock that the next holds, be it a monitor or a synchronizer.
pub struct Deadlock<'a, M> {
    first: JavaThread<'a, M>,
    length: usize,
}

/// One thread of a [`Deadlock`].
pub struct Stalled<'a, M> {
    /// The thread.
    pub thread: JavaThread<'a, M>,
    /// What it waits for.
    pub awaited: Awaited<'a, M>,
    /// The thread that holds that.
    pub holder: JavaThread<'a, M>,
}

impl<'a, M: Backing> Threads<'a, M> {
    /// Calls `each` with every deadlock, once.
    pub fn for_each_deadlock<E: From<Error>>(
        &'a self,
        mut each: impl FnMut(Deadlock<'a, M>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.for_each_thread(|thread| Deadlock::led_by(thread).map_or(Ok(()), &mut each))
    }
}

impl<'a, M: Backing> Deadlock<'a, M> {
    /// Its threads, each before the one that it waits for.
    pub fn threads(&self) -> impl Iterator<Item = Stalled<'a, M>> + use<'a, M> {
        core::iter::successors(stalled(self.first), |it| stalled(it.holder)).take(self.length)
    }

    /// The circle of which `first` is the oldest thread, if there is one.
    fn led_by(first: JavaThread<'a, M>) -> Option<Self> {
        let (mut thread, mut guard) = (first, CycleGuard::NEW);
        for length in 1.. {
            thread = stalled(thread)?.holder;
            if thread == first {
                return Some(Self { first, length });
            } else if thread.id().ok()? <= first.id().ok()?
                || guard.repeats(thread.object().ok()?.address())
            {
                break;
            }
        }
        None
    }
}

fn stalled<M: Backing>(thread: JavaThread<'_, M>) -> Option<Stalled<'_, M>> {
    let awaited = thread.awaited().ok()??;
    let holder = thread.threads.holder_of(&awaited).ok()??;
    // A thread that has just got a monitor is still noted as waiting for it. The same may hold for a
    // synchronizer, but a parked thread can also wait for one that it holds itself.
    let is_parked = matches!(thread.state(), Ok(super::State::Parked { .. }));
    (holder != thread || is_parked).then_some(Stalled { thread, awaited, holder })
}
