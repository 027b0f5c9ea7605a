//! HotSpot's object model: from an object's header to its klass, fields and contents.
//!
//! A [`Vm`] is a memory, a [`Layout`](crate::config::Layout) and an [`Encoding`]. Everything else
//! here is a small `Copy` handle that borrows one. Nothing allocates or locks, and nothing panics
//! or loops for ever, whatever the bytes.
//!
//! ```
//! # let bytes = hotcore_fixtures::SPARCV9_JDK8.snapshot.to_vec();
//! use hotcore::jvm::{Jvm, Storage};
//! use hotcore::memory::Address;
//! use hotcore::oops::Value;
//!
//! let mut storage = Storage::for_snapshot();
//! let jvm = Jvm::open(&bytes, &mut storage)?;
//! let vm = jvm.vm();
//!
//! let owl = vm.object(Address::new(0x7bf592d78))?;
//! assert_eq!(owl.klass().name()?.to_string(), "Zoo$Owl");
//! assert_eq!(owl.get("span")?, Value::Float(1.5));
//! assert_eq!(owl.follow("name")?.as_string()?.expect("a String").to_string(), "Hedwig café");
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```
//!
//! Those calls compare names. In a loop, use a [`BoundField`] or a [`BoundKlass`] instead.

mod anonymous;
mod array;
mod backing;
mod binding;
mod bound;
mod bound_access;
mod coder;
mod cycle;
mod encoding;
mod error;
mod field;
mod fixed;
mod float;
#[cfg(feature = "kinds")]
mod kinds;
mod klass;
mod loaded;
mod mark;
mod method;
mod mirror;
mod object;
mod references;
mod shape;
mod string;
mod suffix;
mod symbol;
mod unsigned5;
mod value;
mod version;
mod vm;
mod well_known;
mod well_known_access;
mod zgc;

pub use crate::config::escape::{Escaped, write_escaped};
pub use array::Array;
pub use backing::Backing;
pub use binding::{AttachError, Binding};
pub use bound::{BoundField, BoundKlass};
pub use bound_access::FieldValue;
pub use coder::Coder;
pub(crate) use cycle::{CycleGuard, chain};
pub use encoding::{Compression, Encoding, KlassEncoding, Locking};
pub use error::Error;
pub use field::{Field, Fields};
pub use fixed::{Build, Fixed};
pub use float::JavaFloat;
pub use klass::{Klass, Supers};
pub use mark::{LockState, Mark};
pub use method::Method;
pub use mirror::Mirrored;
pub use object::Object;
pub(crate) use object::Sizing;
pub use references::{Reference, References};
pub use shape::{LayoutHelper, Shape};
pub use string::JavaString;
pub use symbol::{Symbol, Text};
pub(crate) use unsigned5::unsigned5;
pub use value::{BasicType, Value};
pub use version::Version;
pub use vm::{Roots, Vm};
pub use well_known::WellKnown;
pub(crate) use well_known::{Known, KnownKlass};
pub(crate) use zgc::{GRANULE_SHIFT, Generation, Zgc};

/// Implements `Clone`, `Copy` and `Debug` for a handle, without asking the same of its memory.
macro_rules! handle {
    ($name:ident, |$this:ident| $address:expr) => {
        impl<M> Clone for $name<'_, M> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<M> Copy for $name<'_, M> {}

        impl<M> core::fmt::Debug for $name<'_, M> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                let $this = self;
                f.debug_tuple(stringify!($name)).field(&$address).finish()
            }
        }
    };
}
pub(crate) use handle;
