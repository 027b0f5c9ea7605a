//! The references that keep objects alive from outside the heap, other than those of threads.

use super::Threads;
use crate::memory::Address;
use crate::oops::{Backing, Error, Klass, Mirrored, chain};

/// How far from `Universe::_mirrors` the other statics with the VM's own objects are, in words.
const UNIVERSE_REACH: u64 = 48;
/// A class file allows no more dimensions.
const MAX_DIMENSIONS: usize = 255;

/// What holds a reference that is in no object and in no frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    /// The VM, as the mirror of a class that it never unloads.
    Class,
    /// The VM, for as long as this object is alive: a loader's classes, and a class's constants.
    Object(Address),
    /// Native code, through a global JNI reference.
    JniGlobal,
    /// The VM, for a use of its own.
    Vm,
    /// The thread, as its own `java.lang.Thread`.
    Thread,
    /// The thread's native code, or the VM on its behalf.
    JniLocal,
    /// The thread, which waits for the object's monitor.
    Monitor,
    /// Perhaps the thread: it is in a register, or in a frame that has no map.
    Unmapped,
}

/// What is called with each root's address and its holder. A damaged VM's may lead to anything.
pub(super) type Roots<'e> = &'e mut dyn FnMut(Address, Holder);

impl<'a, M: Backing> Threads<'a, M> {
    /// Calls `each` with every class's mirror and resolved constants, and with what else its loader
    /// keeps in the VM. It goes on after a class that cannot be read, and returns the first error.
    pub fn for_each_class_root(&self, each: Roots<'_>) -> Result<(), Error> {
        let boot =
            self.vm.klass(self.vm.roots()?.class_klass)?.pointer(self.config.klass_loader())?;
        let mut outcome = Ok(());
        for klass in self.vm.klasses() {
            outcome = outcome.and(klass.and_then(|it| self.roots_of_class(&it, boot, each)));
        }
        // Before JDK 11 the tables do not lead to a loader's handles, and mirrors are not in them.
        let Ok(first_klass) = self.heap.first_klass() else { return outcome };
        for loader in
            chain(self.vm, self.vm.pointer(self.heap.first_loader()?)?, self.heap.next_loader()?)
        {
            let loader = loader?;
            let holder = match self.vm.klass(self.vm.pointer(loader + first_klass)?) {
                _ if loader == boot => Holder::Vm,
                Ok(klass) if self.is_for_one_class(loader)? => match klass.mirror() {
                    Ok(mirror) => Holder::Object(mirror.address()),
                    Err(_) => continue,
                },
                _ => Holder::Object(self.loader_object(loader)?),
            };
            outcome = outcome
                .and(self.heap.for_each_loader_handle(self.vm, loader, |it| each(it, holder)));
        }
        outcome
    }

    /// Calls `each` with JNI's global references and with the VM's own. Weak ones are left out.
    pub fn for_each_global_root(&self, each: Roots<'_>) -> Result<(), Error> {
        let (vm, config) = (self.vm, &self.config);
        let mut found = |object: Address, holder| {
            each(object, holder);
            // Nothing else leads to the classes of arrays of primitives.
            if let Ok(Some(Mirrored::Primitive(_))) = vm.object(object).and_then(|it| it.mirrored())
                && let Ok(first) =
                    vm.roots().and_then(|it| Ok(vm.pointer(object + it.mirror_array_klass_offset)?))
            {
                self.array_mirrors(first, &mut |mirror| each(mirror, Holder::Class));
            }
        };
        let Ok(mirrors) = config.primitive_mirrors() else {
            let holder = |is_jni| if is_jni { Holder::JniGlobal } else { Holder::Vm };
            return self
                .heap
                .for_each_strong_handle(vm, |object, is_jni| found(object, holder(is_jni)));
        };
        // The tables name only some of these statics, so each word among them is tried.
        let near = (0..2 * UNIVERSE_REACH).map(|index| index.wrapping_sub(UNIVERSE_REACH));
        let named = [config.system_loader(), config.system_loader_lock()].into_iter().flatten();
        let values =
            near.map(|index| vm.pointer_in(mirrors, index)).chain(named.map(|it| vm.pointer(it)));
        values.flatten().filter(|&it| vm.object(it).is_ok()).for_each(|it| found(it, Holder::Vm));
        self.heap.for_each_jni_global(vm, config.storage_size().is_ok(), |it| {
            found(it, Holder::JniGlobal)
        })
    }

    fn roots_of_class(
        &self,
        klass: &Klass<'_, M>,
        boot: Address,
        each: Roots<'_>,
    ) -> Result<(), Error> {
        let (vm, config) = (self.vm, &self.config);
        // A class that is being loaded has no mirror yet, and an array's is given with its element's.
        if klass.pointer(vm.layout().java_mirror())?.is_null()
            || klass.symbol()?.byte(0)? == Some(b'[')
        {
            return Ok(());
        }
        let (mirror, loader) =
            (klass.mirror()?.address(), klass.pointer(self.config.klass_loader())?);
        if loader == boot {
            each(mirror, Holder::Class);
        } else if !self.is_for_one_class(loader)? && klass.is_anonymous() != Some(true) {
            each(mirror, Holder::Object(self.loader_object(loader)?));
        }
        let holder = if loader == boot { Holder::Class } else { Holder::Object(mirror) };
        self.array_mirrors(klass.pointer(config.array_klass())?, &mut |it| each(it, holder));

        let pool = klass.pointer(vm.layout().constants())?;
        let field = match config.pool_references() {
            Ok(offset) => Some(pool + offset),
            // A class has no cache until it is linked.
            Err(_) => vm
                .pointer(pool + config.pool_cache())?
                .non_null()
                .map(|it| it + config.cache_references().unwrap_or(0)),
        };
        let constants = field.map(|it| self.held(it, true)).transpose()?;
        constants
            .and_then(Address::non_null)
            .into_iter()
            .for_each(|it| each(it, Holder::Object(mirror)));
        Ok(())
    }

    fn array_mirrors(&self, first: Address, each: &mut dyn FnMut(Address)) {
        let klasses = chain(self.vm, first, self.config.higher_dimension()).take(MAX_DIMENSIONS);
        klasses
            .filter_map(|it| self.vm.klass(it.ok()?).ok()?.mirror().ok().map(|it| it.address()))
            .for_each(each);
    }

    /// Whether a loader's record is that of one hidden class, which is unloaded by itself.
    fn is_for_one_class(&self, loader: Address) -> Result<bool, Error> {
        self.config
            .loader_is_one_class()
            .map_or(Ok(false), |it| Ok(self.load::<u8>(loader + it)? != 0))
    }

    fn loader_object(&self, loader: Address) -> Result<Address, Error> {
        self.held(loader + self.config.loader_object(), self.vm.layout().oop_handle_size().is_ok())
    }
}
