//! What a firmware says of a class that it wants.

use crate::memory::Address;

/// A class or interface to define.
#[derive(Clone, Copy, Debug)]
pub struct ClassSpec<'a> {
    /// Its name as class files spell it: `zoo/Owl`.
    pub name: &'a str,
    /// Its superclass, or `None` for `java.lang.Object`.
    pub superclass: Option<Address>,
    /// The interfaces that it implements or extends.
    pub interfaces: &'a [Address],
    /// Its instance fields, as name and descriptor: `("span", "F")`.
    pub fields: &'a [(&'a str, &'a str)],
    /// Its static fields, likewise.
    pub statics: &'a [(&'a str, &'a str)],
    /// Whether it is an interface.
    pub is_interface: bool,
}

impl<'a> ClassSpec<'a> {
    /// A class with nothing but a name.
    pub const fn new(name: &'a str) -> Self {
        Self {
            name,
            superclass: None,
            interfaces: &[],
            fields: &[],
            statics: &[],
            is_interface: false,
        }
    }

    /// An interface with nothing but a name.
    pub const fn interface(name: &'a str) -> Self {
        Self { is_interface: true, ..Self::new(name) }
    }
}

/// Fields that are packed together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Group {
    Instance,
    /// Instance fields that come after the others, and so do not move them.
    Appended,
    Static,
}
