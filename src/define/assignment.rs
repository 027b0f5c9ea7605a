//! Which objects a field or an element may hold.

use super::error::require;
use super::{DefineError, Result, Space};
use crate::memory::{MemoryMut, Span};
use crate::oops::{Klass, Value};

impl<M: MemoryMut> Space<M> {
    /// Fails if `value` is an object that is not of the type with this descriptor.
    pub(super) fn require_declared(&self, value: Value, descriptor: Span) -> Result<()> {
        self.require_named(value, self.class_name(descriptor))
    }

    /// The same for a class's name. A descriptor has only the name, so classes that share one match.
    pub(super) fn require_named(&self, value: Value, mut name: Span) -> Result<()> {
        let Value::Object(at) = value else { return Ok(()) };
        let Some(at) = at.non_null() else { return Ok(()) };
        let vm = self.vm();
        let mut klass = vm.klass(self.klass_of(at)?)?;
        // Arrays of references are covariant.
        while let Some(element) = klass.element_klass()?
            && (self.starts_with(name, "[L") || self.starts_with(name, "[["))
        {
            (klass, name) = (element, self.class_name(Span::new(name.start + 1, name.end)));
        }
        require(self.has_supertype(klass, name)?, "the object is not of the declared class")
    }

    fn has_supertype(&self, klass: Klass<'_, M>, name: Span) -> Result<bool> {
        let secondaries = (0..self.secondary_count(klass.address())?)
            .map(|index| Ok(klass.vm().klass(self.secondary(klass.address(), index)?)?));
        for supertype in klass.supers().map(|it| it.map_err(DefineError::from)).chain(secondaries) {
            let own = supertype?.symbol()?.body();
            if self.is_same_name(own, name)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_same_name(&self, one: Span, other: Span) -> Result<bool> {
        if one.len() != other.len() {
            return Ok(false);
        }
        // From the end, since names differ there more often than in their packages.
        for index in (0..one.len()).rev() {
            let [a, b] = [one, other].map(|name| self.memory.load::<u8>(name.start + index));
            if !matches!((a?, b?), (b'.', b'/') | (b'/', b'.')) && a != b {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A descriptor, less the `L` and `;` around a class's name.
    fn class_name(&self, descriptor: Span) -> Span {
        match self.starts_with(descriptor, "L") {
            true => Span::sized(descriptor.start + 1, descriptor.len().saturating_sub(2)),
            false => descriptor,
        }
    }

    fn starts_with(&self, name: Span, prefix: &str) -> bool {
        self.letters(name).take(prefix.len()).eq(prefix.bytes().map(Ok))
    }

    /// The bytes of a name, with slashes for its dots.
    fn letters(&self, name: Span) -> impl Iterator<Item = Result<u8>> {
        (0..name.len()).map(move |index| match self.memory.load(name.start + index)? {
            b'.' => Ok(b'/'),
            byte => Ok(byte),
        })
    }
}
