//! Mirrors: the `java.lang.Class` objects, which also hold static fields.

use super::{Backing, BasicType, Error, Field, Klass, Object, Roots, Shape, Value};

/// What a `java.lang.Class` object stands for.
pub enum Mirrored<'v, M> {
    /// A class, interface or array type.
    Klass(Klass<'v, M>),
    /// A primitive type.
    Primitive(BasicType),
    /// No klass: `void`, or a mirror that the VM has not finished or has given up.
    Void,
}

super::handle!(Mirrored, |mirrored| match *mirrored {
    Mirrored::Klass(klass) => Ok(klass),
    Mirrored::Primitive(primitive) => Err(Some(primitive)),
    Mirrored::Void => Err(None),
});

impl<'v, M: Backing> Klass<'v, M> {
    /// Its `java.lang.Class` object.
    pub fn mirror(&self) -> Result<Object<'v, M>, Error> {
        let (vm, layout) = (self.vm(), self.vm().layout());
        let mut mirror = self.pointer(layout.java_mirror())?;
        if layout.oop_handle_size().is_ok() && !mirror.is_null() {
            // An OopHandle is one pointer to a full-width oop.
            mirror = vm.handle(mirror)?;
        }
        vm.object(mirror)
    }

    /// Its VM's roots. Those of hotcore's own klasses follow from any one of them, and go in `room`.
    #[inline(always)]
    pub(super) fn roots<'r>(&'r self, room: &'r mut Option<Roots>) -> Result<&'r Roots, Error> {
        match self.vm().roots() {
            Err(_) if self.vm().layout().has_own_klasses() => Ok(room.insert(self.own_roots()?)),
            roots => roots,
        }
    }

    #[cold]
    fn own_roots(&self) -> Result<Roots, Error> {
        Ok(Roots::of_own_klasses(self.mirror()?.klass().address(), self.vm().header_size()))
    }
}

impl<'v, M: Backing> Object<'v, M> {
    /// What the object mirrors, if it is a `java.lang.Class`.
    pub fn mirrored(&self) -> Result<Option<Mirrored<'v, M>>, Error> {
        let (vm, klass, mut room) = (self.vm(), self.klass(), None);
        let roots = klass.roots(&mut room)?;
        if klass.address() != roots.class_klass {
            return Ok(None);
        }
        let klass_at = |offset| {
            let klass = vm.pointer(self.address() + offset)?.non_null();
            klass.map(|at| vm.klass(at)).transpose()
        };
        if let Some(klass) = klass_at(roots.mirror_klass_offset)? {
            return Ok(Some(Mirrored::Klass(klass)));
        }
        // A primitive has no klass, but its arrays do.
        let arrays = klass_at(roots.mirror_array_klass_offset)?;
        Ok(Some(match arrays.map(|klass| klass.shape()).transpose()? {
            Some(Shape::Array { element, .. }) => Mirrored::Primitive(element),
            _ => Mirrored::Void,
        }))
    }
}

impl<M: Backing> Field<'_, M> {
    /// The value of a static field.
    pub fn static_value(&self) -> Result<Value, Error> {
        let mirror = self.holder().mirror()?;
        if !self.is_static() {
            return Err(Error::Expected(mirror.address(), &"where an instance field is kept"));
        }
        Ok(mirror.vm().value(mirror.address() + self.offset(), self.basic_type()?)?)
    }
}
