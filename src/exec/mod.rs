//! Running a Java program, with no JVM.
//!
//! `hotcore build` turns a program into an [`Image`], with Graal's graphs and SPARC code. A [`Machine`]
//! runs either over a collected heap in HotSpot's layout. On any CPU it can interpret: it decodes each
//! graph once, by node class, into a compact form in the caller's memory.
//!
//! ```
//! use hotcore::exec::{Console, Image, Limits, Machine, Value};
//!
//! let image = Image::parse(hotcore::include_image!("../../examples/java/primes.img"))?;
//! let limits = Limits { heap_bytes: 64 << 10, stack_bytes: 4 << 10, ..Limits::default() };
//! let mut memory = vec![0; Machine::words_needed(&image, &limits)];
//! let mut machine = Machine::load(image, limits, &[], &mut memory)?;
//!
//! let gaps = machine.find_entry("Primes.gaps")?;
//! let (mut out, mut err) = (String::new(), String::new());
//! let console = &mut Console { out: &mut out, err: &mut err };
//! assert_eq!(machine.call(gaps, &[Value::Int(1000), Value::Int(0)], console)?, Value::Int(168));
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```
//!
//! There are five parts, and each uses only those before it:
//!
//! | Part | Holds |
//! |---|---|
//! | [`image`] | The file's format, and its methods as typed, verified graphs |
//! | `strict_math` | The natives of `StrictMath`, exact to the bit |
//! | `runtime` | What running code needs however it runs: the heap, the collector, handles, strings, exceptions and natives |
//! | `interpreter` | One back end: the compact code, and the loop that runs it |
//! | `compiled` | The other, on bare metal: it enters machine code, and serves its traps |

#[cfg(feature = "rt-base")]
mod bare_metal;
#[cfg(feature = "rt-base")]
mod compiled;
pub mod image;
mod interpreter;
mod runtime;
mod strict_math;
mod time_limit;

#[cfg(feature = "rt-base")]
pub use bare_metal::BareMetal;
#[cfg(feature = "rt-base")]
pub use compiled::Embedded;
pub use image::{Contents, Entry, Exception, Image, ImageError, Name};
pub use runtime::{
    BigEndian, Call, Class, Console, Element, Error, Field, Handle, Host, JavaType, Limits,
    Machine, ManagedHeap, Native, NativeName, Service, Statistics, Stream, Value,
};
#[doc(hidden)]
pub use runtime::{Packed, Preparation, TypedFunction, checked_descriptor, native_function};
