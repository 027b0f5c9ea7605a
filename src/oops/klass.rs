//! Klasses: names, supers and subtype tests.

use super::{Backing, BasicType, CycleGuard, Error, LayoutHelper, Shape, Symbol, Text, Vm};
use crate::memory::{Address, Memory, MemoryError};

/// HotSpot's record of one loaded class, interface or array type.
pub struct Klass<'v, M> {
    vm: &'v Vm<'v, M>,
    address: Address,
}

super::handle!(Klass, |klass| klass.address);

impl<M> PartialEq for Klass<'_, M> {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
    }
}

impl<M> Eq for Klass<'_, M> {}

impl<M: Backing> Vm<'_, M> {
    /// The klass at `at`, after a check that it is one.
    ///
    /// A klass is its own entry in its display of supers. One that is too deep for the display, or
    /// is an interface, says so, and has `java.lang.Object` first there.
    pub fn klass(&self, at: Address) -> Result<Klass<'_, M>, Error> {
        let layout = self.layout();
        let check_offset = |klass: Address| {
            let klass = klass.non_null().filter(|it| it.is_aligned(layout.word_size()));
            let offset = klass.ok_or(Error::NotAKlass(at))? + layout.super_check_offset();
            Ok::<_, Error>(u64::from(self.memory().load::<u32>(offset)?))
        };
        let (mut primary, mut offset) = (at, check_offset(at)?);
        if offset == layout.secondary_super_cache() {
            primary = self.pointer(at + layout.primary_supers())?;
            offset = check_offset(primary)?;
        }
        let display = layout.primary_super_limit().wrapping_mul(layout.word_size());
        let in_display = offset.wrapping_sub(layout.primary_supers()) < display;
        if in_display && self.pointer(primary + offset)? == primary {
            Ok(Klass { vm: self, address: at })
        } else {
            Err(Error::NotAKlass(at))
        }
    }
}

impl<'v, M: Backing> Klass<'v, M> {
    /// For a caller that knows `address` to be a klass. If it is wrong, answers are too.
    #[inline(always)]
    pub(crate) const fn unverified(vm: &'v Vm<'v, M>, address: Address) -> Self {
        Self { vm, address }
    }

    /// Where it is.
    #[inline(always)]
    pub const fn address(&self) -> Address {
        self.address
    }

    /// The VM that it is in.
    #[inline(always)]
    pub const fn vm(&self) -> &'v Vm<'v, M> {
        self.vm
    }

    /// Its name as the VM holds it: `java/lang/String`.
    pub fn symbol(&self) -> Result<Symbol<'v, M>, Error> {
        self.vm.symbol(self.pointer(self.vm.layout().klass_name())?)
    }

    /// Its name as `Class.getName` gives it: `java.lang.String`. A lambda's has the VM's suffix.
    pub fn name(&self) -> Result<Text<'v, M>, Error> {
        let name = self.symbol()?.text()?.dotted(self.suffix());
        Ok(if self.predates_hidden_classes() { name } else { name.with_hidden_mark() })
    }

    /// How its objects are laid out.
    #[inline]
    pub fn shape(&self) -> Result<Shape, Error> {
        match self.layout_helper()?.shape(self.vm.layout(), self.vm.reference_size()) {
            Some(shape) => Ok(shape),
            None => Err(Error::NotAKlass(self.address)),
        }
    }

    #[inline(always)]
    pub(crate) fn layout_helper(&self) -> Result<LayoutHelper, MemoryError> {
        self.vm.memory().load(self.address + self.vm.layout().layout_helper()).map(LayoutHelper)
    }

    /// Its direct superclass. An array of references has the array of its element's superclass.
    pub fn superclass(&self) -> Result<Option<Self>, Error> {
        let superclass = self.pointer(self.vm.layout().klass_super())?.non_null();
        superclass.map(|at| self.vm.klass(at)).transpose()
    }

    /// The klass itself, then each superclass up to `java.lang.Object`.
    pub const fn supers(&self) -> Supers<'v, M> {
        Supers { next: Some(Ok(*self)), guard: CycleGuard::NEW }
    }

    /// The first of [`supers`](Self::supers) whose [`symbol`](Self::symbol) is one of `names`.
    pub fn ancestor(&self, names: &[&str]) -> Result<Option<Self>, Error> {
        for klass in self.supers() {
            let (klass, symbol) = (klass?, klass?.symbol()?);
            for name in names {
                if symbol.is(name)? {
                    return Ok(Some(klass));
                }
            }
        }
        Ok(None)
    }

    /// The klass of its elements, if its objects are arrays of references.
    pub fn element_klass(&self) -> Result<Option<Self>, Error> {
        let Shape::Array { element: BasicType::Object, .. } = self.shape()? else {
            return Ok(None);
        };
        self.vm.klass(self.pointer(self.vm.layout().element_klass())?).map(Some)
    }

    /// Whether its objects are arrays of primitives. Those of a klass that does not decode are not.
    pub(crate) fn holds_primitives(&self) -> bool {
        matches!(self.shape(), Ok(Shape::Array { element, .. }) if element != BasicType::Object)
    }

    #[inline]
    pub(crate) fn pointer(&self, offset: u64) -> Result<Address, Error> {
        Ok(self.vm.pointer(self.address + offset)?)
    }
}

/// The iterator of [`Klass::supers`]. A cycle ends it with an error.
pub struct Supers<'v, M> {
    next: Option<Result<Klass<'v, M>, Error>>,
    guard: CycleGuard,
}

impl<'v, M: Backing> Iterator for Supers<'v, M> {
    type Item = Result<Klass<'v, M>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.next.take()?;
        if let Ok(klass) = item {
            if self.guard.repeats(klass.address) {
                return Some(Err(Error::SuperCycle(klass.address)));
            }
            self.next = klass.superclass().transpose();
        }
        Some(item)
    }
}
