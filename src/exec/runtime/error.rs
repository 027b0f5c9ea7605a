//! What can go wrong in loading and running.

use core::fmt;

use super::uncaught::recall;
use super::value::Handle;
use crate::exec::image::VerifyError;
use crate::memory::{Address, MemoryError};
use crate::oops::{self, BasicType, Escaped};

/// The reason in an interpreter's [`Error::NoTimeLimit`].
pub const INTERPRETED: &str = "the interpreter cannot be stopped";

/// Why an image does not load, or a call has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// Something in the image does not decode.
    Decode(oops::Error),
    /// The node or description at this address breaks this rule.
    Invalid(Address, &'static str),
    /// The caller's memory, of this many words, does not hold the program with these limits.
    TooSmall(usize),
    /// Compiled code needs its heap below 4 GB, but the heap would end at this address.
    HeapTooHigh(Address),
    /// The machine code is not aligned to 8 in executable memory, or this is not bare-metal SPARC V9.
    NotExecutable,
    /// The time of [`Machine::with_time_limit`](super::Machine::with_time_limit) is up.
    TimedOut,
    /// A time limit cannot be kept, for this reason.
    NoTimeLimit(&'static str),
    /// Java code threw this, and did not catch it. The error displays its class and message, until
    /// eight more have been left uncaught.
    Thrown(Handle),
    /// Java code called a native method that nobody has supplied.
    Unbound(NativeName),
    /// A native was given for a method that makes objects. Java code trusts their class.
    Reserved(NativeName),
    /// The values are not what the method takes or returns.
    WrongValues,
    /// The argument at this index is not of its parameter's class, or not within its range.
    WrongArgument(usize),
    /// This native method's result is not of the class, or within the range, that it declares.
    WrongResult(NativeName),
    /// An object that is no `Throwable` was given as an exception.
    NotThrowable,
    /// The entry is of another image.
    ForeignEntry,
    /// The handle has been released, or is another machine's.
    StaleHandle,
    /// Every handle is in use.
    TooManyHandles {
        /// How many there are.
        capacity: usize,
    },
    /// A native replaced its machine with another, or a call began after one had ended in a panic.
    Reentered,
    /// The program used an object as one of another class, which no image from `hotcore build` does.
    Corrupt,
    /// The program or the embedder asked for an array of a class that the image does not have.
    NoArrayClass,
    /// The console or the host refused more output.
    Output,
    /// The host failed to read the input.
    Input,
    /// Java code called `System.exit` with this status.
    Exit(i32),
    /// Java code needs a service that the machine's [`Host`](super::Host) does not have.
    Unsupplied(Service),
    /// The system property at this index is not `key=value`.
    WrongProperty(usize),
    /// A native's descriptor is no method descriptor.
    MalformedDescriptor {
        /// The native's name.
        name: &'static str,
        /// Its descriptor.
        descriptor: &'static str,
    },
    /// A native has the name of one of the image's native methods, but not its descriptor.
    WrongDescriptor {
        /// The native's name.
        name: &'static str,
        /// Its descriptor.
        descriptor: &'static str,
        /// The method's descriptor.
        declared: NativeName,
    },
    /// The machine has no context of the type with this name.
    NoContext(&'static str),
    /// The image has no entry of this name.
    NoEntry(NativeName),
    /// Several entries have this name.
    Overloaded(NativeName),
    /// The image has no class of this name.
    NoClass(NativeName),
    /// The class has no field of this name in the image.
    NoField(NativeName),
    /// The field of this name is static, or is the JDK's.
    ClosedField(NativeName),
    /// The class or field is of another image.
    ForeignClass,
    /// The object is not of the class that declares the field.
    WrongObject,
    /// The value is not of the field's class, or not within its range.
    WrongFieldValue,
    /// The object is no array, or none with elements of this type.
    NotAnArray(Option<BasicType>),
    /// The object for this index is not of the class of the array's elements.
    WrongElement(usize),
    /// The array ends before the index.
    OutOfBounds {
        /// The index.
        index: usize,
        /// The array's length.
        length: usize,
    },
}

/// A method of a [`Host`](super::Host) that has no harmless default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Service {
    /// `write`, for bytes that are not UTF-8.
    BinaryOutput,
    /// `uptime`.
    Uptime,
    /// `unix_time`.
    UnixTime,
    /// `sleep`.
    Sleep,
    /// `seed`.
    Seed,
    /// `secret`.
    Secret,
}

/// The start of a native method's name, or of another name in an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct NativeName([u8; 47]);

impl NativeName {
    pub(crate) fn new(units: impl Iterator<Item = u16>) -> Self {
        let mut text = heapless::String::<47>::new();
        let _cut_short = char::decode_utf16(units).flatten().try_for_each(|it| text.push(it));
        Self::of(&text)
    }

    pub(super) fn of(text: &str) -> Self {
        let (mut bytes, start) = ([0; 47], text.bytes().take(text.floor_char_boundary(47)));
        bytes.iter_mut().zip(start).for_each(|(place, byte)| *place = byte);
        Self(bytes)
    }

    /// The name, such as `App.blink`.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }
}

impl fmt::Debug for NativeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl From<VerifyError> for Error {
    fn from(error: VerifyError) -> Self {
        match error {
            VerifyError::Decode(error) => Self::Decode(error),
            VerifyError::Invalid(at, rule) => Self::Invalid(at, rule),
        }
    }
}

impl From<oops::Error> for Error {
    fn from(error: oops::Error) -> Self {
        Self::Decode(error)
    }
}

impl From<MemoryError> for Error {
    fn from(error: MemoryError) -> Self {
        Self::Decode(error.into())
    }
}

impl From<fmt::Error> for Error {
    fn from(_: fmt::Error) -> Self {
        Self::Output
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Decode(error) => VerifyError::Decode(*error).fmt(f),
            Self::Invalid(at, rule) => VerifyError::Invalid(*at, rule).fmt(f),
            Self::HeapTooHigh(end) => {
                write!(f, "compiled code needs its heap below 4 GB, but the heap ends at {end}")
            }
            Self::TooSmall(words) => {
                write!(f, "{words} words of memory do not hold the program, its heap and its stack")
            }
            Self::NotExecutable if cfg!(cpu = "v8") => {
                f.write_str("this CPU cannot run SPARC V9 code: interpret with Machine::load")
            }
            Self::NotExecutable => {
                f.write_str("the machine code is not executable: link it in, or use rt::map_code")
            }
            Self::TimedOut => f.write_str("the program was stopped at its time limit"),
            Self::NoTimeLimit(reason) => write!(f, "a time limit cannot be kept: {reason}"),
            Self::Thrown(exception) => f.write_str(
                recall(exception.serial).as_deref().unwrap_or("an exception was not caught"),
            ),
            Self::Unbound(name) => {
                write!(
                    f,
                    "no Rust function is bound to the native method {}",
                    Escaped(name.as_str())
                )
            }
            Self::WrongValues => f.write_str("the values are not those of the method's descriptor"),
            Self::Reserved(name) => {
                write!(f, "the machine's own {} cannot be replaced", name.as_str())
            }
            Self::WrongArgument(index) => {
                write!(
                    f,
                    "argument {index} is not of its parameter's class, or not within its range"
                )
            }
            Self::WrongResult(name) => {
                let name = Escaped(name.as_str());
                write!(
                    f,
                    "the native method {name} returned a value that is not of its result's type"
                )
            }
            Self::NotThrowable => f.write_str("the exception is not a Throwable"),
            Self::ForeignEntry => f.write_str("the entry is of another image"),
            Self::StaleHandle => {
                f.write_str("the handle has been released, or is another machine's")
            }
            Self::TooManyHandles { capacity } => {
                write!(f, "the table of handles is full: it holds {capacity}")
            }
            Self::Reentered => f.write_str("the machine was replaced or abandoned during a call"),
            Self::Corrupt => {
                f.write_str("the image is damaged: it uses an object as another class")
            }
            Self::NoArrayClass => f.write_str("the image lacks the class of the array to be made"),
            Self::Output => f.write_str("the output cannot be written"),
            Self::Input => f.write_str("the input cannot be read"),
            Self::Exit(status) => write!(f, "the program called System.exit({status})"),
            Self::Unsupplied(service) => {
                let (need, method) = match service {
                    Service::BinaryOutput => ("writes bytes that are not UTF-8", "write"),
                    Service::Uptime => ("calls System.nanoTime", "uptime"),
                    Service::UnixTime => ("asks for the time of day", "unix_time"),
                    Service::Sleep => ("sleeps", "sleep"),
                    Service::Seed => ("needs a random seed", "seed"),
                    Service::Secret => ("needs bits that nobody can guess", "secret"),
                };
                write!(
                    f,
                    "the program {need}, but Machine::set_host has supplied no Host::{method}"
                )
            }
            Self::WrongProperty(index) => write!(f, "property {index} is not like key=value"),
            Self::MalformedDescriptor { name, descriptor } => {
                write!(
                    f,
                    "the native {name} has the descriptor {descriptor}, which is not like (I[BLjava/lang/String;)V"
                )
            }
            Self::WrongDescriptor { name, descriptor, declared } => {
                let declared = Escaped(declared.as_str());
                write!(
                    f,
                    "the native {name} has the descriptor {descriptor}, but Java declares {declared}"
                )
            }
            Self::NoContext(name) => write!(f, "Machine::set_context has been given no {name}"),
            Self::NoEntry(name) => write!(f, "the image has no entry {}", Escaped(name.as_str())),
            Self::Overloaded(name) => {
                let name = Escaped(name.as_str());
                write!(f, "{name} is overloaded: add a descriptor to its name, such as (I)V")
            }
            Self::NoClass(name) => write!(f, "the image has no class {}", Escaped(name.as_str())),
            Self::NoField(name) => {
                let name = Escaped(name.as_str());
                write!(f, "the class has no field {name} that the program's code uses")
            }
            Self::ClosedField(name) => {
                let name = Escaped(name.as_str());
                write!(f, "the field {name} is static or the JDK's: reach it through a Java method")
            }
            Self::ForeignClass => f.write_str("the class or field is of another image"),
            Self::WrongObject => f.write_str("the object is not of the class that has the field"),
            Self::WrongFieldValue => {
                f.write_str("the value is not of the field's type, or not within its range")
            }
            Self::NotAnArray(None) => f.write_str("the object is no array"),
            Self::NotAnArray(Some(element)) => write!(f, "the object is no {}[]", element.name()),
            Self::WrongElement(index) => {
                write!(
                    f,
                    "the object for index {index} is not of the class of the array's elements"
                )
            }
            Self::OutOfBounds { index, length } => {
                write!(f, "there is no index {index}: the array's length is {length}")
            }
        }
    }
}

impl core::error::Error for Error {}
