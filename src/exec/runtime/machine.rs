//! A loaded program, and the two sorts of code that it calls: its back end and its natives.
//!
//! Both call the machine in turn, so the three are declared together. The other files of the runtime
//! add what the machine does.

use core::any::Any;
use core::fmt;

use super::collector::Collection;
use super::declared::Types;
use super::dispatch::Selectors;
use super::error::Error;
use super::handles::Handles;
use super::heap::{ManagedHeap, Statistics};
use super::lent::Lent;
use super::pool::{Pool, halves};
use super::references::PrimitiveMirrors;
use super::stack::{Code, Stack};
use super::streams::Streams;
use super::value::{Console, Handle, Value};
use crate::exec::image::{EntryKey, Exception, Image, Program};
use crate::heap::Heap;
use crate::oops::{BasicType, Vm};

/// The most calls in the trace of `OutOfMemoryError`, which cannot be kept in the heap.
pub const RESERVED_TRACE: usize = 32;

/// How much a [`Machine`] may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The size of the heap. The collector copies between its halves, so half of it holds objects.
    pub heap_bytes: usize,
    /// The size of the Java stack.
    pub stack_bytes: usize,
    /// How many [`Handle`]s may exist at once.
    pub handles: usize,
    /// Collect at every allocation. It is slow, and shows a lost reference at once.
    pub collects_always: bool,
}

impl Default for Limits {
    /// A heap of 64 MB, a stack of 1 MB and 256 handles.
    fn default() -> Self {
        Self { heap_bytes: 64 << 20, stack_bytes: 1 << 20, handles: 256, collects_always: false }
    }
}

/// Runs an [`Image`], in memory that the caller supplies. The [module](crate::exec) has an example.
#[derive(Debug)]
pub struct Machine<'a> {
    pub(crate) program: Program<'a>,
    pub(crate) backend: &'a dyn Backend,
    pub(crate) code: Code<'a>,
    pub(crate) stack: Stack<'a>,
    pub(crate) heap: ManagedHeap<'a>,
    pub(crate) handles: Handles<'a>,
    pub(crate) selectors: Selectors<'a>,
    pub(super) context: Lent<'a, dyn Any + Send>,
    /// The runtime's own tables.
    pub(super) pool: Pool<'a>,
    pub(super) bindings: Bindings<'a>,
    /// The record of the references in the image's objects, statics among them.
    pub(super) image_roots: u32,
    /// The record of the compressed klasses that code can reach.
    pub(super) klasses: u32,
    /// The compressed klasses of the primitive arrays that Rust has asked for, by code.
    pub(super) primitive_arrays: [u32; BasicType::Object as usize],
    /// How many calls from Rust are under way.
    pub(crate) nesting: u32,
    pub(super) primitive_mirrors: PrimitiveMirrors,
    pub(super) prototypes: [u32; Exception::ALL.len()],
    pub(super) reserved_trace: heapless::Vec<u32, RESERVED_TRACE>,
    pub(super) collects_always: bool,
    pub(super) last_hash: u32,
    pub(crate) streams: Streams<'a>,
    /// The `String[]` of system properties.
    pub(super) properties: Option<Handle>,
    /// A collection was cut short, so the heap is in no state to go on.
    pub(crate) is_broken: bool,
}

impl<'a> Machine<'a> {
    /// The image that it runs.
    pub const fn image(&self) -> &Image<'a> {
        self.program.image()
    }

    /// The decoder of its heap. Addresses hold until the next allocation.
    pub const fn vm(&self) -> Vm<'_, ManagedHeap<'a>> {
        self.heap.vm()
    }

    /// Where its objects are, for a walk or for the monitor.
    pub const fn heap(&self) -> Heap<'static> {
        self.heap.heap()
    }

    /// What it has done so far.
    pub const fn statistics(&self) -> Statistics {
        self.heap.statistics()
    }

    /// The types of an entry or a native method.
    #[inline(always)]
    pub(crate) fn types(&self, method: u16) -> Option<Types<'a>> {
        Types::read(self.pool, halves(self.bindings.0.get(usize::from(method))?[1]).0)
    }
}

pub(super) type Function = fn(&mut Call<'_, '_, '_>) -> Result<Value, Error>;

/// Two words for each method. The first is the address of a native's function, or 0. The second has
/// the record of an entry's or a native's [`Types`], and a native's shortcut or 0.
#[derive(Clone, Copy, Debug)]
pub struct Bindings<'a>(&'a [[u64; 2]]);

impl<'a> Bindings<'a> {
    /// The bits of a shortcut that count the parameters.
    pub const COUNT: u32 = 0xff;
    /// Set in every shortcut: the native is bound, and each parameter is of the kind `Int`.
    pub const TAKES_INTS: u32 = 0x100;
    pub const RETURNS_INT: u32 = 0x200;
    pub const RETURNS_VOID: u32 = 0x400;

    /// # Safety
    ///
    /// The words are as the type describes.
    pub const unsafe fn new(words: &'a [u64]) -> Self {
        Self(words.as_chunks().0)
    }

    #[inline(always)]
    pub fn function(self, method: u16) -> Option<Function> {
        let address =
            core::ptr::with_exposed_provenance(self.0.get(usize::from(method))?[0] as usize);
        // SAFETY: by the promise to `new`, it is such a function or null.
        unsafe { core::mem::transmute::<*const (), Option<Function>>(address) }
    }

    /// A native's function and shortcut, if it has one.
    ///
    /// # Safety
    ///
    /// The program has this method.
    #[inline(always)]
    pub unsafe fn shortcut(self, method: u16) -> Option<(Function, u32)> {
        // SAFETY: the caller's promise, and a method with a shortcut has a function.
        unsafe {
            let shortcut = halves(self.0.get_unchecked(usize::from(method))[1]).1;
            (shortcut != 0).then(|| (self.function(method).unwrap_unchecked(), shortcut))
        }
    }
}

/// A way to run methods. It owns the machine's [`Code`] and the form of its [`Stack`].
pub trait Backend: Sync + core::panic::RefUnwindSafe {
    /// Does all of [`Machine::call`]. A back end may replace it to take a shortcut of its own.
    fn call(
        &self,
        machine: &mut Machine<'_>,
        entry: EntryKey,
        arguments: &[Value],
        console: &mut Console<'_>,
    ) -> Result<Value, Error> {
        machine.call_by(self, entry, arguments, console)
    }

    /// Runs a method, above any native method that is under way. The arguments are of the kinds
    /// that it takes.
    ///
    /// It may leave the stack's `top` set.
    fn run(
        &self,
        machine: &mut Machine<'_>,
        method: u16,
        arguments: &[Value],
        console: &mut Console<'_>,
    ) -> Result<Outcome, Error>;

    /// Forwards each reference on the stack that is still needed. `None` if any of them fails.
    fn forward_roots(
        &self,
        code: &Code<'_>,
        stack: &mut Stack<'_>,
        collection: &mut Collection<'_, '_>,
    ) -> Option<()>;

    /// Gives `each` the compressed position of every call on the stack, from the top, up to `limit`.
    fn trace(&self, code: &Code<'_>, stack: &Stack<'_>, limit: usize, each: &mut dyn FnMut(u32));
}

// As a supertrait it would be in the table of methods, and so in every firmware.
impl fmt::Debug for dyn Backend + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Backend")
    }
}

/// How a method ended.
pub enum Outcome {
    /// With this in a slot of its result's kind.
    Returned(u64),
    /// With this exception.
    Threw(u32),
}

/// A Rust function that is the body of a `native` method. [`native!`](crate::native) makes one of a
/// function with typed parameters.
///
/// ```
/// use hotcore::exec::{Native, Value};
///
/// // For `static native int twice(int value);` in the class `App`.
/// const TWICE: Native = Native {
///     name: "App.twice",
///     descriptor: "(I)I",
///     function: |call| Ok(Value::Int(call.int(0)?.wrapping_mul(2))),
/// };
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Native {
    /// The class and the method, with dots: `com.example.Board.blink`.
    pub name: &'static str,
    /// The method's descriptor.
    pub descriptor: &'static str,
    /// What it does. [`Machine::throw`] makes an error that Java code can catch.
    pub function: fn(&mut Call<'_, '_, '_>) -> Result<Value, Error>,
}

/// One call of a native method.
pub struct Call<'c, 'o, 'a> {
    /// The machine, to read and make objects and to call Java.
    pub machine: &'c mut Machine<'a>,
    /// The console.
    pub console: &'c mut Console<'o>,
    /// The arguments, after the receiver if there is one.
    pub arguments: &'c [Value],
}
