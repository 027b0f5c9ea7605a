//! Running a Java program's graphs, with no JVM.
//!
//! `hotcore build` has Graal parse a program into an [`Image`]. A [`Machine`] decodes each graph once,
//! by node class, into a compact form in the caller's memory, and runs that over a collected heap in
//! HotSpot's layout. It is the same code on the host and on SPARC.
//!
//! ```
//! use hotcore::exec::{Console, Image, Limits, Machine, Value};
//!
//! let image = Image::parse(include_bytes!("../../examples/java/primes.img"))?;
//! let limits = Limits { heap_bytes: 64 << 10, stack_bytes: 4 << 10, ..Limits::default() };
//! let mut memory = vec![0; Machine::words_needed(&image, &limits)];
//! let mut machine = Machine::load(image, limits, &[], &mut memory)?;
//!
//! let gaps = machine.entry("Primes.gaps").expect("the program has it");
//! let (mut out, mut err) = (String::new(), String::new());
//! let console = &mut Console { out: &mut out, err: &mut err };
//! assert_eq!(machine.call(gaps, &[Value::Int(1000), Value::Int(0)], console)?, Value::Int(168));
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```

mod allocation;
mod collector;
mod declared;
mod description;
mod driver;
mod error;
mod exceptions;
mod handles;
mod image;
mod instruction;
mod interpreter;
mod known;
mod load;
mod machine;
mod managed;
mod program;
mod step;
mod strings;
mod substitutions;
#[cfg(threaded_code)]
mod threaded;
mod value;

pub use description::{Entry, Name};
pub use error::{Error, NativeName};
pub use exceptions::Exception;
pub use handles::Handle;
pub use image::{Contents, Image, ImageError};
pub use machine::{Limits, Machine, Statistics};
pub use managed::ManagedHeap;
pub use value::{Call, Console, Native, Value};
