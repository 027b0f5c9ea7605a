//! The file that `hotcore build` writes, and its methods as typed, verified graphs.
//!
//! This is where a back end starts. An [`Image`] is the bytes. A [`Program`] reads the methods and
//! selectors in them. [`Graphs`] turns a method's Graal nodes into [`Statement`]s, block after block,
//! and verifies each as it is read. Nothing here allocates, and any bytes give a value or a
//! [`VerifyError`].
//!
//! ```
//! use hotcore::exec::image::{Graphs, Image, Operation, Program};
//! use hotcore::frame::FrameSlotKind;
//!
//! let program = Program::bind(Image::parse(include_bytes!("../../../examples/java/primes.img"))?)?;
//! let graphs = Graphs::bind(&program)?;
//! let gaps = program.methods().flatten().find(|it| it.name.is("Primes.gaps")).expect("it is there");
//! let graph = graphs.of(&gaps)?.expect("it is not native");
//!
//! let mut returns = 0;
//! for statement in graph.statements() {
//!     if let Operation::Return(value) = statement?.operation {
//!         assert_eq!(value.map(|it| it.kind()), Some(FrameSlotKind::Int));
//!         returns += 1;
//!     }
//! }
//! assert!(returns > 0);
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```
//!
//! # What is verified
//!
//! - Each operand has the kind that its operation needs, and each variable's slot is in the frame and
//!   of that kind. A call passes what its target takes, and a return gives what its method declares.
//! - Each block starts with [`Operation::Begin`] and ends with one statement that
//!   [leaves it](Operation::ends_block). Every edge leads to a block or a value of the same graph.
//! - Each method, selector, klass and object that is named exists. A field's offset is aligned.
//!
//! The classes of references are not verified, nor that a value is set before it is used. A forged
//! image can get those wrong, so a back end must either check addresses as it runs, as the
//! interpreter does, or take only images that it trusts.

mod bytes;
mod checksum;
mod classes;
mod error;
mod exception;
mod file;
mod graph;
pub mod machine_code;
mod method;
mod name;
mod numbers;
mod positions;
mod program;

pub use bytes::{ARRAY_DATA, ARRAY_LENGTH, KLASS, address, compress};
pub(crate) use bytes::{Bytes, LAYOUT_HELPER};
pub(crate) use classes::{Classes, ReferenceClass, StringClass};
pub use error::VerifyError;
pub use exception::Exception;
pub use file::{Contents, Image, ImageError};
pub use graph::{
    Arguments, Block, Call, Callee, Catch, Condition, Constant, Division, Graph, Graphs, Integer,
    IntegerOp, IntegerTest, Location, Move, Moves, Operand, Operation, Real, RealOp, RealTest,
    Safepoint, Statement, Statements, StoreCheck, Switch, Test, Unary, Variable,
};
pub use method::{Entry, Method, Selector, Signature};
pub(crate) use method::{EntryKey, MAX_NATIVE_PARAMETERS};
pub use name::Name;
pub(crate) use name::hash_of_symbol;
pub(crate) use numbers::{Numbers, numbers};
pub use positions::{Position, Positions};
pub use program::Program;
