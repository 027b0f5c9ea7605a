//! What a thread waits for, and who holds that.

use super::{FrameLock, JavaThread, StackError, State, Threads};
use crate::heap;
use crate::memory::{Address, Span};
use crate::oops::{Backing, Error, Klass, LockState, Locking, Object, chain};

/// More objects than a thread's lock stack has room for.
const MAX_FAST_LOCKS: u64 = 64;

/// How a thread waits for an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// To enter a `synchronized` block or method.
    Enter,
    /// In `Object.wait`, to be notified.
    Notification,
    /// In `Object.wait` after that, to get the lock back.
    Reenter,
    /// In `LockSupport.park`, with the object as its blocker.
    Park,
}

/// What a thread waits for.
pub struct Awaited<'a, M> {
    /// How.
    pub wait: Wait,
    /// The object.
    pub object: Object<'a, M>,
    /// Its `ObjectMonitor`, if the thread waits for that.
    pub monitor: Option<Address>,
}

crate::oops::handle!(Awaited, |awaited| (awaited.wait, awaited.object));

impl<'a, M: Backing> JavaThread<'a, M> {
    /// What it waits for, if that is an object.
    pub fn awaited(&self) -> Result<Option<Awaited<'a, M>>, Error> {
        let (threads, config, state) = (self.threads, &self.threads.config, self.state()?);
        // What a carrier's record says is said of the virtual thread on it.
        if self.mounted()?.is_some() {
            return Ok(None);
        }
        let monitor =
            |field| self.native.map_or(Ok(None), |it| it.pointer(field).map(Address::non_null));
        let (wait, monitor) =
            match (monitor(config.waiting_monitor())?, monitor(config.pending_monitor())?) {
                (Some(monitor), _) if state == State::Blocked => (Wait::Reenter, monitor),
                (Some(monitor), _) => (Wait::Notification, monitor),
                (None, Some(monitor)) => (Wait::Enter, monitor),
                (None, None)
                    if self.native.is_none()
                        && matches!(state, State::Blocked | State::Waiting { .. }) =>
                {
                    return self.awaited_unmounted(state);
                }
                (None, None) => {
                    let blocker = threads.follow(self.object()?, &threads.fields.blocker)?;
                    return Ok(blocker.map(|object| Awaited {
                        wait: Wait::Park,
                        object,
                        monitor: None,
                    }));
                }
            };
        let object = threads.vm.object_or_null(threads.object_of(monitor)?)?;
        Ok(object.map(|object| Awaited { wait, object, monitor: Some(monitor) }))
    }

    /// A virtual thread that has left its carrier has the object in its innermost frame.
    fn awaited_unmounted(&self, state: State) -> Result<Option<Awaited<'a, M>>, Error> {
        let mut found = None;
        let _stopped_after_one = self.for_each_frame(&mut |frame| {
            let mut note = |wait, object| found = found.or(Some((wait, object)));
            if frame.bci().is_none() {
                let wait = if state == State::Blocked { Wait::Reenter } else { Wait::Notification };
                frame.for_each_reference(&mut |object| note(wait, object))?;
            }
            frame.for_each_lock(&mut |lock| {
                if let FrameLock::On(object) = lock {
                    note(Wait::Enter, object);
                }
            })?;
            Err(StackError::BetweenFrames)
        });
        found
            .map(|(wait, object)| {
                Ok(Awaited { wait, object, monitor: self.threads.monitor_of(object)? })
            })
            .transpose()
    }
}

impl<'a, M: Backing> Threads<'a, M> {
    /// The thread that holds what another waits for. No thread holds a notification.
    pub fn holder_of(
        &'a self,
        awaited: &Awaited<'a, M>,
    ) -> Result<Option<JavaThread<'a, M>>, Error> {
        match (awaited.wait, awaited.monitor) {
            (Wait::Park, _) => {
                self.owner_of_synchronizer(awaited.object)?.map(|it| self.thread(it)).transpose()
            }
            (Wait::Enter | Wait::Reenter, Some(monitor)) => {
                if self.last_owner.get().0 != monitor {
                    let owner =
                        self.owner_of_monitor(monitor, awaited.object)?.map(|it| it.object());
                    self.last_owner.set((
                        monitor,
                        owner.transpose()?.map_or(Address::NULL, |it| it.address()),
                    ));
                }
                self.vm
                    .object_or_null(self.last_owner.get().1)?
                    .map(|it| self.thread(it))
                    .transpose()
            }
            _ => Ok(None),
        }
    }

    /// Whether objects of this class are locks that a thread can own, as a `ReentrantLock`'s is.
    pub(super) fn is_synchronizer(&self, klass: &Klass<'_, M>) -> Result<bool, Error> {
        self.fields.owner.map_or(Ok(false), |owner| klass.extends(&owner.holder()))
    }

    /// The `java.lang.Thread` that owns an object, if that [is a synchronizer](Self::is_synchronizer).
    pub(super) fn owner_of_synchronizer(
        &self,
        object: Object<'a, M>,
    ) -> Result<Option<Object<'a, M>>, Error> {
        if self.is_synchronizer(&object.klass())? {
            self.follow(object, &self.fields.owner)
        } else {
            Ok(None)
        }
    }

    /// Whether the thread that runs on `stack` holds the object's lock.
    pub(super) fn is_locked_from(&'a self, object: Object<'a, M>, stack: Span) -> bool {
        let owner = || match (object.mark().ok()?, self.monitor_of(object).ok()?) {
            (_, Some(monitor)) => self.owner_of_monitor(monitor, object).ok()?,
            (mark, None) => match mark.lock {
                LockState::Biased(thread) => {
                    self.find_platform_thread(&|it| it.address() == thread)
                }
                LockState::Locked if self.vm.encoding().locking == Locking::Displacing => {
                    self.thread_at(Address::new(mark.bits))
                }
                _ => self.fast_locker(object),
            },
        };
        owner().and_then(|it| it.native?.stack().ok()) == Some(stack)
    }

    pub(super) fn object_of(&self, monitor: Address) -> Result<Address, Error> {
        self.held(monitor + self.config.monitor_object(), self.config.monitors().is_ok())
    }

    fn monitor_of(&self, object: Object<'a, M>) -> Result<Option<Address>, Error> {
        let (config, mark) = (&self.config, object.mark()?);
        if self.vm.encoding().locking != Locking::MonitorTable {
            return Ok((mark.lock == LockState::Inflated).then_some(Address::new(mark.bits & !3)));
        }
        let first = self.vm.pointer(config.monitors()? + config.first_monitor()?)?;
        let mut monitors = chain(self.vm, first, config.next_monitor()?)
            .take_while(|_| mark.lock == LockState::Inflated);
        monitors
            .find(|it| it.is_err() || it.and_then(|it| self.object_of(it)) == Ok(object.address()))
            .transpose()
    }

    fn owner_of_monitor(
        &'a self,
        monitor: Address,
        object: Object<'a, M>,
    ) -> Result<Option<JavaThread<'a, M>>, Error> {
        let (config, field) = (&self.config, monitor + self.config.monitor_owner());
        let owner = if config.owner_id().is_ok() {
            self.load(field)?
        } else {
            self.vm.pointer(field)?.get()
        };
        let thread = match config.owner_id() {
            _ if owner == 0 => None,
            // Another thread has inflated the lock, and its holder has not yet noticed.
            _ if config.anonymous_owner() == Ok(owner) => {
                let locker =
                    config.monitor_stack_locker().ok().map(|it| self.vm.pointer(monitor + it));
                locker
                    .transpose()?
                    .and_then(|it| self.thread_at(it))
                    .or_else(|| self.fast_locker(object))
            }
            Ok(id) => match self.virtual_thread(owner.cast_signed()) {
                Some(thread) => return Ok(Some(thread)),
                None => self.find_platform_thread(&|it| self.load(it.address() + id) == Ok(owner)),
            },
            Err(_) => self.thread_at(Address::new(owner)),
        };
        thread.map(|thread| Ok(thread.mounted()?.unwrap_or(thread))).transpose()
    }

    /// The thread whose record is at `address`, or whose stack has a lock there.
    fn thread_at(&'a self, address: Address) -> Option<JavaThread<'a, M>> {
        self.find_platform_thread(&|it| {
            it.address() == address || it.stack().is_ok_and(|it| it.contains(address))
        })
    }

    /// The thread that has the object on its lock stack.
    fn fast_locker(&'a self, object: Object<'a, M>) -> Option<JavaThread<'a, M>> {
        let config = &self.config;
        let has_it = |thread: &heap::Thread<'a, M>| {
            let stack = thread.address() + config.lock_stack()?;
            // The top is an offset in the thread.
            let top = thread.address() + self.load::<u32>(stack + config.lock_stack_top()?)?.into();
            let entries = Span::new(stack + config.lock_stack_base()?, top);
            let count = (entries.len() / self.vm.layout().word_size().max(1)).min(MAX_FAST_LOCKS);
            let held = thread.held_references()?;
            let entry = |index| held.relocated(self.vm.pointer_in(entries.start, index)?, None);
            Ok::<_, Error>((0..count).any(|index| entry(index) == Ok(object.address())))
        };
        self.unmounted_locker(object.address())
            .or_else(|| self.find_platform_thread(&|it| has_it(it) == Ok(true)))
    }
}
