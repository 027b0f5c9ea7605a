//! Every klass that a VM has loaded.

use super::{Backing, CycleGuard, Error, Klass, Vm};

impl<M: Backing> Vm<'_, M> {
    /// Every class and interface, from `java.lang.Object` down. Most releases leave array types
    /// out of this hierarchy. It ends after an error.
    pub fn klasses(&self) -> impl Iterator<Item = Result<Klass<'_, M>, Error>> {
        let class = self.roots().and_then(|roots| self.klass(roots.class_klass));
        let mut next = class.and_then(|class| class.superclass()).transpose();
        let mut guard = CycleGuard::NEW;
        core::iter::from_fn(move || {
            let item = next.take()?;
            if let Ok(klass) = item {
                if guard.repeats(klass.address()) {
                    return Some(Err(Error::Damaged(klass.address())));
                }
                next = klass.next_in_hierarchy().transpose();
            }
            Some(item)
        })
    }

    /// The class or interface called `name`: `java.util.HashMap$Node`, or the same with slashes.
    ///
    /// It looks at every class, so call it once and [bind](Klass::bind) the result. Where several
    /// loaders have a class of this name, it finds one of them.
    pub fn find_klass(&self, name: &str) -> Result<Option<Klass<'_, M>>, Error> {
        for klass in self.klasses() {
            let (klass, symbol) = (klass?, klass?.symbol()?);
            // The length spares nearly every name from being decoded.
            let may_match = symbol.body().len() == name.len() as u64 || !name.is_ascii();
            if may_match && (symbol.is(name)? || symbol.class_name()?.is(name)) {
                return Ok(Some(klass));
            }
        }
        Ok(None)
    }
}

impl<M: Backing> Klass<'_, M> {
    /// Its first subclass, or else the next sibling of the nearest klass above that has one.
    fn next_in_hierarchy(&self) -> Result<Option<Self>, Error> {
        let (vm, layout) = (self.vm(), self.vm().layout());
        let mut next = self.pointer(layout.klass_subklass())?.non_null();
        let mut supers = self.supers();
        while let (None, Some(klass)) = (next, supers.next()) {
            next = klass?.pointer(layout.klass_next_sibling())?.non_null();
        }
        next.map(|at| vm.klass(at)).transpose()
    }
}

#[cfg(feature = "monitor")]
impl<'v, M: Backing> Klass<'v, M> {
    /// The klass, its superclasses and all its interfaces. Some may come twice.
    pub(crate) fn supertypes(&self) -> impl Iterator<Item = Result<Self, Error>> {
        let (vm, layout) = (self.vm(), self.vm().layout());
        let list = self.pointer(layout.secondary_supers());
        let count =
            list.and_then(|list| list.non_null().map_or(Ok(0), |it| vm.metadata_length(it)));
        let interfaces = (0..count.unwrap_or(1)).map(move |index| {
            let data = count.and(list)? + layout.klass_array_data();
            vm.klass(vm.pointer_in(data, index.into())?)
        });
        self.supers().chain(interfaces)
    }
}
