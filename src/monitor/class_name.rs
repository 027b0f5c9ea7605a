//! A class's name as a user types it.

use core::iter::repeat_n;

use crate::oops::{Backing, BasicType, Error, Klass, Text};

/// A type as Java source, `Class.getName` or a class file spells it.
#[derive(Clone, Copy)]
pub(super) struct ClassName<'a> {
    dimensions: usize,
    element: Element<'a>,
}

#[derive(Clone, Copy)]
enum Element<'a> {
    Primitive(BasicType),
    Class(&'a str),
}

impl<'a> ClassName<'a> {
    /// Text of no known form is taken for a class's name, which then matches no klass.
    pub fn parse(text: &'a str) -> Self {
        let primitive = |is_it: &dyn Fn(BasicType) -> bool| {
            let found = BasicType::ALL.into_iter().find(|&it| it != BasicType::Object && is_it(it));
            found.map(Element::Primitive)
        };
        let (descriptor, source) = (text.trim_start_matches('['), text.trim_end_matches("[]"));
        let class = descriptor.strip_prefix('L').and_then(|it| it.strip_suffix(';'));
        let (dimensions, element) = if descriptor.len() < text.len() {
            let primitive = primitive(&|it| descriptor.as_bytes() == [it.descriptor()]);
            (text.len() - descriptor.len(), primitive.or(class.map(Element::Class)))
        } else if source.len() < text.len() {
            let primitive = primitive(&|it| it.name() == source);
            ((text.len() - source.len()) / 2, primitive.or(Some(Element::Class(source))))
        } else {
            (0, class.map(Element::Class))
        };
        let plain = Self { dimensions: 0, element: Element::Class(text) };
        element.map_or(plain, |element| Self { dimensions, element })
    }

    /// The class that a VM must have loaded to have this type. An array of primitives needs none.
    pub fn element_class(self) -> Option<Self> {
        matches!(self.element, Element::Class(_)).then_some(Self { dimensions: 0, ..self })
    }

    pub fn names<M: Backing>(self, klass: &Klass<'_, M>) -> Result<bool, Error> {
        // The second leaves out the suffix of a lambda that has none in its symbol.
        let symbol = klass.symbol()?;
        Ok([klass.name()?, symbol.class_name()?, symbol.text()?]
            .into_iter()
            .any(|it| self.spells(it)))
    }

    fn spells<M: Backing>(self, name: Text<'_, M>) -> bool {
        let (before, class, after) = match self.element {
            Element::Primitive(primitive) => (Some(primitive.descriptor()), "", None),
            Element::Class(class) if self.dimensions == 0 => (None, class, None),
            Element::Class(class) => (Some(b'L'), class, Some(b';')),
        };
        let before = repeat_n(b'[', self.dimensions).chain(before).map(u16::from);
        is_typed_as(name.units(), before.chain(class.encode_utf16()).chain(after.map(u16::from)))
    }
}

/// Whether `typed` spells `name`, perhaps with a dot before a nested class's name, as source has.
pub(super) fn is_typed_as(
    mut name: impl Iterator<Item = u16>,
    mut typed: impl Iterator<Item = u16>,
) -> bool {
    let [dot, dollar] = [b'.', b'$'].map(u16::from);
    let is_next = |unit| typed.next().is_some_and(|it| it == unit || (it, unit) == (dot, dollar));
    name.all(is_next) && typed.next().is_none()
}
