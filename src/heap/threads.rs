//! A VM's platform threads.

use super::HeapConfig;
use crate::memory::{Address, Memory, Span};
use crate::oops::{Backing, CycleGuard, Error, Object, Vm};

/// The most that a VM may have.
const MAX_THREADS: u32 = 1 << 18;

/// One of a JVM's platform threads.
pub struct Thread<'a, M> {
    pub(super) vm: &'a Vm<'a, M>,
    pub(super) config: &'a HeapConfig,
    pub(super) address: Address,
}

crate::oops::handle!(Thread, |thread| thread.address);

/// What a thread was doing when its VM was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Activity {
    InJava,
    InVm,
    /// Waiting in the VM.
    Blocked,
    /// In native code, or not yet started.
    Outside,
}

impl HeapConfig {
    /// The thread whose `JavaThread` is at `address`.
    pub(crate) const fn thread<'a, M>(
        &'a self,
        vm: &'a Vm<'a, M>,
        address: Address,
    ) -> Thread<'a, M> {
        Thread { vm, config: self, address }
    }

    /// Calls `each` with every thread.
    ///
    /// ```
    /// # hotcore_fixtures::AMD64_JDK25.attach(|attached, memory| {
    /// let (vm, config) = (attached.vm(memory), attached.heap().config().unwrap());
    /// let mut running = 0;
    /// let count = |thread: hotcore::heap::Thread<'_, _>| Ok(running += u32::from(thread.is_in_java()));
    /// config.for_each_thread(&vm, count).unwrap();
    /// assert_eq!(running, 0);
    /// # });
    /// ```
    pub fn for_each_thread<'a, M: Backing>(
        &'a self,
        vm: &'a Vm<'a, M>,
        mut each: impl FnMut(Thread<'a, M>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut each = |address| each(Thread { vm, config: self, address });
        let too_many = Error::Full { of: &"threads", capacity: MAX_THREADS as usize };
        if let Ok(list) = self.thread_list().map(Address::new) {
            let count = vm.memory().load::<u32>(list + self.thread_count()?)?;
            let threads = vm.pointer(list + self.threads()?)?;
            let count = Some(count).filter(|&count| count <= MAX_THREADS).ok_or(too_many)?;
            return (0..count).try_for_each(|index| each(vm.pointer_in(threads, index.into())?));
        }
        let (mut thread, mut guard) = (Address::new(self.first_thread()?), CycleGuard::NEW);
        for _ in 0..=MAX_THREADS {
            if thread.is_null() {
                return Ok(());
            } else if guard.repeats(thread) {
                return Err(Error::Damaged(thread));
            }
            each(thread)?;
            thread = vm.pointer(thread + self.next_thread()?)?;
        }
        Err(too_many)
    }
}

impl<'a, M: Backing> Thread<'a, M> {
    /// The address of its `JavaThread`.
    pub const fn address(&self) -> Address {
        self.address
    }

    /// The kernel's id for it, as its own process knows that.
    pub fn os_id(&self) -> Result<u32, Error> {
        let os_thread = self.pointer(self.config.os_thread()?)?;
        Ok(self.vm.memory().load(os_thread + self.config.os_thread_id()?)?)
    }

    /// All of its stack.
    pub fn stack(&self) -> Result<Span, Error> {
        let base = self.pointer(self.config.stack_base()?)?;
        let size = self.pointer(self.config.stack_size()?)?.get();
        Ok(Span::new(Address::new(base.get().saturating_sub(size)), base))
    }

    /// The part of its stack that may hold Java frames. For a running thread that is all of it.
    pub fn java_frames(&self) -> Result<Span, Error> {
        let stack @ Span { end: base, .. } = self.stack()?;
        let last = self.pointer(self.config.anchor()?.wrapping_add(self.config.last_java_sp()?))?;
        Ok(match self.activity()? {
            Activity::InJava => stack,
            _ if stack.contains(last) => Span::new(last, base),
            _ => Span::new(base, base),
        })
    }

    /// Whether it was running Java code, so that its registers may hold references.
    pub fn is_in_java(&self) -> bool {
        self.activity() == Ok(Activity::InJava)
    }

    pub(super) fn activity(&self) -> Result<Activity, Error> {
        let config = self.config;
        let state = self.vm.memory().load::<u32>(self.address + config.thread_state()?)?;
        // Most releases have states of their own for the way out of these.
        Ok(match Ok(u64::from(state)) {
            state if state == config.thread_in_java() => Activity::InJava,
            state if [config.thread_in_vm(), config.thread_leaving_vm()].contains(&state) => {
                Activity::InVm
            }
            state if [config.thread_blocked(), config.thread_waking()].contains(&state) => {
                Activity::Blocked
            }
            _ => Activity::Outside,
        })
    }

    /// Its `java.lang.Thread`.
    pub fn object(&self) -> Result<Object<'a, M>, Error> {
        let field = self.pointer(self.config.thread_object()?)?;
        self.vm.object(match self.config.handle_target() {
            Ok(_) => self.vm.handle(field)?,
            Err(_) => field,
        })
    }

    pub(crate) fn pointer(&self, offset: u64) -> Result<Address, Error> {
        Ok(self.vm.pointer(self.address + offset)?)
    }
}
