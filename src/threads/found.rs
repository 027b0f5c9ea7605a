//! What only a walk of the heap finds: virtual threads, and the synchronizers that threads own.

use super::{Found, JavaThread, State, Threads};
use crate::memory::Address;
use crate::oops::{Backing, Error, Klass, Object};

impl<'a, M: Backing> Threads<'a, M> {
    /// Whether objects of this class can be [`Found`].
    pub fn seeks(&self, klass: &Klass<'_, M>) -> Result<bool, Error> {
        Ok(self.is_synchronizer(klass)? || self.is_virtual_thread(klass)?)
    }

    /// Whether the heap can hold anything to be [`Found`]. It cannot before such a class is initialised.
    pub fn seeks_any(&self) -> bool {
        let is_in_use =
            |it: Klass<'_, M>| Ok(self.seeks(&it)? && self.may_have_objects(it.address()));
        self.vm.klasses().any(|klass| klass.and_then(is_in_use) != Ok(false))
    }

    /// Whether the program may have made a virtual thread.
    pub fn has_virtual_threads(&self) -> bool {
        self.fields.virtual_class.is_some_and(|class| self.may_have_objects(class.address()))
    }

    fn may_have_objects(&self, klass: Address) -> bool {
        let state = self.heap.init_state().ok().and_then(|it| self.load::<u8>(klass + it).ok());
        state
            .zip(self.heap.being_initialized().ok())
            .is_none_or(|(state, first)| u64::from(state) >= first)
    }

    /// Calls `each` with what is to be kept of an object: a synchronizer that is owned, or a virtual
    /// thread that is alive and its locks.
    pub fn examine(
        &'a self,
        object: Object<'a, M>,
        each: &mut dyn FnMut(Found),
    ) -> Result<(), Error> {
        let at = object.address();
        if !self.is_virtual_thread(&object.klass())? {
            // A dead lock's owner may be gone.
            let owner = self.owner_of_synchronizer(object).ok().flatten();
            owner
                .into_iter()
                .for_each(|owner| each(Found::Synchronizer { owner: owner.address(), at }));
            return Ok(());
        }
        let thread = self.thread(object)?;
        if matches!(thread.state()?, State::New | State::Terminated) {
            return Ok(());
        }
        each(Found::VirtualThread { id: thread.id()?, at });
        let mut fast_lock = |locked| each(Found::FastLock { at: locked, owner: at });
        thread
            .newest_chunk()?
            .map_or(Ok(()), |chunk| self.for_each_fast_lock(chunk, &mut fast_lock))
    }

    /// The same threads, with what a walk has [found](Self::examine). The list is sorted.
    #[must_use]
    pub fn with_found(self, found: &'a mut [Found]) -> Self {
        found.sort_unstable();
        Self { found, ..self }
    }

    /// Calls `each` with every platform thread, then with the virtual ones that were found.
    pub fn for_each_thread<E: From<Error>>(
        &'a self,
        mut each: impl FnMut(JavaThread<'a, M>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.for_each_platform_thread(&mut each)?;
        self.found.iter().try_for_each(|found| match *found {
            Found::VirtualThread { at, .. } => each(self.thread(self.vm.object(at)?)?),
            _ => Ok(()),
        })
    }

    pub(super) fn virtual_thread(&'a self, wanted: i64) -> Option<JavaThread<'a, M>> {
        match *self.found_from(Found::VirtualThread { id: wanted, at: Address::NULL }).first()? {
            Found::VirtualThread { id, at } if id == wanted => {
                self.thread(self.vm.object(at).ok()?).ok()
            }
            _ => None,
        }
    }

    pub(super) fn unmounted_locker(&'a self, object: Address) -> Option<JavaThread<'a, M>> {
        match *self.found_from(Found::FastLock { at: object, owner: Address::NULL }).first()? {
            Found::FastLock { at, owner } if at == object => {
                self.thread(self.vm.object(owner).ok()?).ok()
            }
            _ => None,
        }
    }

    fn is_virtual_thread(&self, klass: &Klass<'_, M>) -> Result<bool, Error> {
        self.fields.virtual_class.map_or(Ok(false), |class| klass.extends(&class))
    }

    fn found_from(&self, first: Found) -> &'a [Found] {
        self.found.split_at(self.found.partition_point(|it| *it < first)).1
    }
}

impl<'a, M: Backing> JavaThread<'a, M> {
    /// The synchronizers that it owns, among those that [were found](Threads::with_found).
    pub fn synchronizers(&self) -> impl Iterator<Item = Result<Object<'a, M>, Error>> + use<'a, M> {
        let (threads, own) =
            (self.threads, self.object().map(|it| it.address()).unwrap_or_default());
        let found = threads.found_from(Found::Synchronizer { owner: own, at: Address::NULL });
        found.iter().map_while(move |found| match *found {
            Found::Synchronizer { owner, at } if owner == own => Some(threads.vm.object(at)),
            _ => None,
        })
    }
}
