//! One Java method on a stack.

use core::fmt;

use super::method::ACC_NATIVE;
use super::scopes::Scope;
use super::walk::{Activation, Step};
use super::{StackError, Threads};
use crate::memory::Span;
use crate::oops::{Backing, Error, JavaString, Method, Symbol, Text};

/// How a frame's method was being run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    /// By the interpreter.
    Interpreted,
    /// As machine code with a frame of its own.
    Compiled,
    /// As part of its caller's machine code.
    Inlined,
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Interpreted => "interpreted",
            Self::Compiled => "compiled",
            Self::Inlined => "inlined",
        })
    }
}

/// One Java method on a stack. Several may share a machine frame.
pub struct JavaFrame<'a, M> {
    pub(super) threads: &'a Threads<'a, M>,
    method: Method<'a, M>,
    bci: Option<u32>,
    /// It is `None` for compiled code that is being entered or left.
    pub(super) activation: Option<Activation<'a, M>>,
    pub(super) scope: Option<Scope<'a, M>>,
}

crate::oops::handle!(JavaFrame, |frame| (frame.method, frame.bci));

/// What is called with each frame of a stack.
pub(super) type Frames<'e, 'a, M> = &'e mut dyn FnMut(JavaFrame<'a, M>) -> Result<(), StackError>;

/// A frame's method and line, read. It displays as a line of a stack trace does.
pub struct Location<'a, M> {
    /// The class that declares the method.
    pub class: Text<'a, M>,
    /// The method's name.
    pub method: Text<'a, M>,
    /// The name and version of the class's module, if it has them.
    pub module: [Option<JavaString<'a, M>>; 2],
    /// The source file.
    pub file: Option<Text<'a, M>>,
    /// The line in that.
    pub line: Option<u32>,
    /// Whether the method is native.
    pub is_native: bool,
}

impl<'a, M: Backing> JavaFrame<'a, M> {
    /// Calls `each` with the methods at one step of a walk, the innermost first.
    pub(super) fn for_each_in(
        threads: &'a Threads<'a, M>,
        step: &Step<'_, 'a, M>,
        each: Frames<'_, 'a, M>,
    ) -> Result<(), StackError> {
        let frameless = |method| Self { threads, method, bci: None, activation: None, scope: None };
        let activation = match *step {
            Step::Java(activation) => *activation,
            Step::Frameless(method) => return each(frameless(method)),
            Step::Call(_) | Step::Carrier => return Ok(()),
        };
        let Activation { at, method, compiled, .. } = activation;
        let whole = Self { activation: Some(activation), ..frameless(method) };
        match compiled {
            None => {
                let code = threads.bytecode(&method)?;
                let saved = threads.slot(&at, threads.frames()?.1.bytecode())?;
                // The interpreter saves its register only at calls. A native method has no bytecode.
                let pointer = at.running.into_iter().chain([saved]).find(|&it| code.contains(it));
                if pointer.is_none() && !code.is_empty() {
                    return Err(Error::Damaged(at.sp).into());
                }
                each(Self {
                    bci: pointer.map(|it| Span::new(code.start, it).len() as u32),
                    ..whole
                })
            }
            Some((_, None)) => each(whole),
            Some((blob, Some(place))) => {
                let mut next = place.scope;
                while next != 0 {
                    let scope = blob.scope(next)?;
                    each(Self {
                        method: scope.method,
                        bci: Some(scope.bci),
                        scope: Some(scope),
                        ..whole
                    })?;
                    next = scope.caller;
                }
                Ok(())
            }
        }
    }

    /// Its method.
    pub const fn method(&self) -> Method<'a, M> {
        self.method
    }

    /// The index of the bytecode that it is at. A native method has none, nor has compiled code that
    /// is being entered or left.
    pub const fn bci(&self) -> Option<u32> {
        self.bci
    }

    /// How it was being run.
    pub fn tier(&self) -> Tier {
        match (self.activation.map(|it| it.compiled), self.scope) {
            (Some(None), _) => Tier::Interpreted,
            (_, Some(Scope { caller: 1.., .. })) => Tier::Inlined,
            _ => Tier::Compiled,
        }
    }

    /// The name of its class's source file, if the class file has one.
    pub fn source_file(&self) -> Result<Option<Symbol<'a, M>>, Error> {
        self.threads.source_file(&self.method)
    }

    /// Reads its names and its line.
    pub fn location(&self) -> Result<Location<'a, M>, Error> {
        let (threads, holder) = (self.threads, self.method.holder()?);
        let is_native = threads.has_access(&self.method, ACC_NATIVE)?;
        Ok(Location {
            class: holder.name()?,
            method: self.method.name()?.text()?,
            // A core that is cut off may have the stacks and not the heap.
            module: self.module().unwrap_or_default(),
            file: self.source_file()?.map(|it| it.text()).transpose()?,
            line: if is_native {
                None
            } else {
                threads.line(&self.method, self.bci.unwrap_or(0))?
            },
            is_native,
        })
    }

    fn module(&self) -> Result<[Option<JavaString<'a, M>>; 2], Error> {
        let (threads, fields) = (self.threads, &self.threads.fields);
        let text = |path: &[_]| {
            let mut object = Some(self.method.holder()?.mirror()?);
            for field in path {
                object = object.map(|it| threads.follow(it, field)).transpose()?.flatten();
            }
            object.map(|it| it.expect_name()).transpose()
        };
        let version = [fields.module, fields.descriptor, fields.version, fields.version_text];
        Ok([text(&[fields.module, fields.module_name])?, text(&version)?])
    }
}

impl<M: Backing> fmt::Display for Location<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}(", self.class, self.method)?;
        match self.module {
            [Some(name), Some(version)] => write!(f, "{name}@{version}/"),
            [Some(name), None] => write!(f, "{name}/"),
            [None, _] => Ok(()),
        }?;
        match (self.file, self.line) {
            _ if self.is_native => f.write_str("Native Method)"),
            (Some(file), Some(line)) => write!(f, "{file}:{line})"),
            (Some(file), None) => write!(f, "{file})"),
            (None, _) => f.write_str("Unknown Source)"),
        }
    }
}
