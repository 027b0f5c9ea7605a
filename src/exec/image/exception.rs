//! The exceptions that every image has.

/// An exception that every image has. Each is the `java.lang` class of about that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Exception {
    NullPointer,
    IndexOutOfBounds,
    ClassCast,
    ArrayStore,
    Arithmetic,
    NegativeArraySize,
    CloneNotSupported,
    OutOfMemory,
    StackOverflow,
}

impl Exception {
    /// Every one, in the order of an image's prototypes.
    pub const ALL: [Self; 9] = {
        use Exception::*;
        [
            NullPointer,
            IndexOutOfBounds,
            ClassCast,
            ArrayStore,
            Arithmetic,
            NegativeArraySize,
            CloneNotSupported,
            OutOfMemory,
            StackOverflow,
        ]
    };
}
