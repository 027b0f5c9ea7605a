//! Stepping from a machine frame to its caller's, on a thread's stack or in a virtual thread's chunk.

use super::code::{Blob, Code};
use super::method::ACC_NATIVE;
use super::scopes::Place;
use super::{StackError, Threads};
use crate::config::Arch;
use crate::heap::{self, HeldReferences};
use crate::memory::{Address, MemoryError, Span};
use crate::oops::{Backing, Error, Method, Vm};

/// A link in a frame that is nearer to zero than this counts words from the frame.
const LONGEST_RELATIVE: u64 = 1 << 20;
/// How far beneath a SPARC frame the window of the VM's function that it called may be.
const LARGEST_NATIVE_FRAME: u64 = 1 << 14;
/// More words than a method's arguments and a continuation's entry take.
const ENTRY_REACH: u64 = 300;
/// Those of `Continuation.enterSpecial`.
const ENTRY_ARGUMENTS: u64 = 3;
const CONTINUATION: &str = "jdk/internal/vm/Continuation";
/// A collection has rewritten a chunk's references as the heap's own.
const CHUNK_HAS_BITMAP: u8 = 16;

/// Where a frame is, and what its callee leaves for reading it.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    pub pc: Address,
    pub sp: Address,
    /// Its stack pointer before an interpreted callee made room for locals.
    pub own_sp: Address,
    pub fp: Address,
    /// Where the callee has saved the frame pointer, which compiled code uses for any value.
    pub fp_slot: Address,
    pub callee_sp: Address,
    /// How many of its operands are the callee's arguments.
    pub callee_arguments: u64,
    /// If the callee is a stub, which may have saved every register: its pc and its own sp.
    pub stub: Option<(Address, Address)>,
    /// Set if it is not stopped at a call. This is then the interpreter's bytecode register.
    pub running: Option<Address>,
}

/// Where frames lie.
pub(super) struct Home<'a, M> {
    pub bounds: Span,
    /// The flags of the stack chunk that they are in, unless they are on a stack.
    pub chunk_flags: Option<u8>,
    pub held: HeldReferences<'a, M>,
}

crate::oops::handle!(Home, |home| home.bounds);

/// A machine frame of a Java method.
pub(super) struct Activation<'a, M> {
    pub at: Position,
    pub home: Home<'a, M>,
    pub method: Method<'a, M>,
    /// Its code and its place in that, unless it is interpreted. A native method has no place.
    pub compiled: Option<(Blob<'a, M>, Option<Place>)>,
}

crate::oops::handle!(Activation, |activation| activation.at.sp);

pub(super) enum Step<'s, 'a, M> {
    Java(&'s Activation<'a, M>),
    /// A compiled method that is being entered or left, and so has no frame.
    Frameless(Method<'a, M>),
    /// The VM called the frames so far, and this is its `JavaCallWrapper`.
    Call(Address),
    /// The frames so far are a virtual thread's, and the rest its carrier's.
    Carrier,
}

pub(super) type Steps<'e, 'a, M> = &'e mut dyn FnMut(Step<'_, 'a, M>) -> Result<(), StackError>;

impl<'a, M: Backing> Home<'a, M> {
    pub fn of_thread(thread: &heap::Thread<'a, M>) -> Result<Self, Error> {
        Ok(Self { bounds: thread.stack()?, chunk_flags: None, held: thread.held_references()? })
    }

    /// The address in a full-width slot of the frame whose stack pointer is `sp`.
    pub fn load(&self, vm: &Vm<'_, M>, slot: Address, sp: Address) -> Result<Address, MemoryError> {
        match self.chunk_flags {
            Some(flags) if flags & CHUNK_HAS_BITMAP != 0 => vm.reference(slot),
            _ => self.held.relocated(vm.pointer(slot)?, Some(sp)),
        }
    }
}

impl Position {
    pub fn new(pc: Address, sp: Address, fp: Address) -> Self {
        Self { pc, sp, own_sp: sp, fp, ..Self::default() }
    }
}

/// The address that a link in a frame stands for. Links are relative in chunks, and some always are
/// from JDK 21.
pub(super) fn absolute(base: Address, link: Address) -> Address {
    let is_relative = (1..LONGEST_RELATIVE).contains(&link.get().cast_signed().unsigned_abs());
    if is_relative { base + link.get().wrapping_mul(8) } else { link }
}

impl<'a, M: Backing> Threads<'a, M> {
    /// The frame that a `JavaFrameAnchor` names, if it names one.
    pub(super) fn anchored(&'a self, anchor: Address) -> Result<Option<Position>, StackError> {
        let (vm, (_, port)) = (self.vm, self.frames()?);
        let sp = vm.pointer(anchor + vm.layout().anchor_last_java_sp())?;
        let pc = vm.pointer(anchor + self.config.last_java_pc())?;
        if sp.is_null() {
            return Ok(None);
        } else if !port.has_windows() {
            let fp = vm.pointer(anchor + vm.layout().anchor_last_java_fp()?)?;
            return Ok(Some(match pc.non_null() {
                Some(pc) => Position::new(pc, sp, fp),
                None => Position::new(self.returned_to(vm.pointer_in(sp, u64::MAX)?)?, sp, fp),
            }));
        } else if !pc.is_null() {
            return Ok(Some(Position::new(pc, sp, Address::NULL)));
        }
        // The VM fills the pc in only when it blocks. It is in the window that links to this one.
        for beneath in (16..LARGEST_NATIVE_FRAME).step_by(16) {
            let caller = self.caller_by_link(sp + beneath.wrapping_neg())?;
            if caller.sp == sp && !matches!(self.code_at(caller.pc)?, Code::Native) {
                return Ok(Some(caller));
            }
        }
        Err(Error::Damaged(anchor).into())
    }

    /// Calls `each` with every frame from `at` on. Each lies above the last, so the walk ends.
    pub(super) fn walk(
        &'a self,
        mut at: Position,
        home: Home<'a, M>,
        each: Steps<'_, 'a, M>,
    ) -> Result<(), StackError> {
        let bounds = home.bounds;
        if !bounds.contains(at.sp) {
            return Err(Error::Damaged(at.sp).into());
        }
        while let Some(caller) = self.step(at, home, each)? {
            if home.chunk_flags.is_some() && caller.sp + 16 >= bounds.end {
                break;
            } else if caller.sp <= at.sp || !bounds.contains(caller.sp) {
                return Err(Error::Damaged(at.sp).into());
            }
            at = caller;
        }
        Ok(())
    }

    fn step(
        &'a self,
        mut at: Position,
        home: Home<'a, M>,
        each: Steps<'_, 'a, M>,
    ) -> Result<Option<Position>, StackError> {
        let (vm, (_, port)) = (self.vm, self.frames()?);
        match self.code_at(at.pc)? {
            Code::Interpreter => {
                at.fp = absolute(at.fp_slot, at.fp);
                let method = vm.method(self.slot(&at, port.method())?)?;
                each(Step::Java(&Activation { at, home, method, compiled: None }))?;
                // A chunk's last frame has its arguments at the very end.
                if home.chunk_flags.is_some()
                    && self.link(&at, port.locals())? + 8 >= home.bounds.end
                {
                    return Ok(None);
                }
                let own_sp = self.link(&at, port.sender_sp())? + self.stack_bias()?;
                let callee_arguments = self.size_of(&method, self.config.parameter_words())?;
                Ok(Some(Position {
                    own_sp,
                    callee_arguments,
                    ..self.caller_by_link(self.base(&at)?)?
                }))
            }
            Code::Compiled(blob) => self.step_compiled(blob, at, home, each).map(Some),
            Code::CallStub => {
                let wrapper = self.slot(&at, port.call_wrapper())?;
                each(Step::Call(wrapper))?;
                self.anchored(wrapper + self.config.wrapper_anchor())
            }
            Code::Stub(blob) => match (blob.upcall_anchor()?, blob.frame_bytes()?) {
                (Some(offset), _) => self.anchored(at.own_sp + offset),
                // The stub that thaws a virtual thread's next frames stands in for them.
                (None, 0) if self.fields.virtual_class.is_some() && at.running.is_none() => {
                    each(Step::Carrier)?;
                    self.carrier_above(&at).map(Some)
                }
                (None, 0) if !port.has_windows() => Err(StackError::UnknownCode(at.pc)),
                (None, _) => {
                    let stub = Some((at.pc, at.own_sp));
                    Ok(Some(Position { stub, ..self.caller_by_size(&blob, &at)? }))
                }
            },
            Code::Native => Err(StackError::UnknownCode(at.pc)),
        }
    }

    fn step_compiled(
        &'a self,
        blob: Blob<'a, M>,
        mut at: Position,
        home: Home<'a, M>,
        each: Steps<'_, 'a, M>,
    ) -> Result<Position, StackError> {
        let (method, (_, port)) = (blob.method()?, self.frames()?);
        let is_native = self.has_access(&method, ACC_NATIVE)?;
        if is_native && self.fields.virtual_class.is_some() && method.name()?.is("enterSpecial")? {
            each(Step::Carrier)?;
            return self.carrier_above(&at);
        }
        let mut place = None;
        if !is_native {
            at.pc = blob.original_pc(at.pc, at.own_sp)?;
            place = blob.place_near(at.pc)?;
            if at.running.is_none() && place.is_none_or(|it| it.pc != at.pc) {
                return Err(Error::Damaged(at.sp).into());
            }
        }
        if let (Some(Place { calls_method_handle: true, .. }), Ok(slot), None) =
            (place, port.method_handle_sp(), at.running)
        {
            at.own_sp = self.slot(&at, slot)? + self.stack_bias()?;
        }
        each(Step::Java(&Activation { at, home, method, compiled: Some((blob, place)) }))?;
        let callee_arguments = self.size_of(&method, self.config.parameter_words())?;
        Ok(Position { callee_arguments, ..self.caller_by_size(&blob, &at)? })
    }

    /// The carrier's innermost frame, which is `Continuation.run`. Thawed frames are linked to where
    /// they were frozen, and have arguments and padding above them, so it is searched for.
    fn carrier_above(&'a self, at: &Position) -> Result<Position, StackError> {
        let is_run = |caller: &Position| {
            let method = match self.code_at(caller.pc).ok()? {
                Code::Interpreter => {
                    self.vm.method(self.slot(caller, self.frames().ok()?.1.method()).ok()?)
                }
                Code::Compiled(blob) => {
                    let pc = blob.original_pc(caller.pc, caller.own_sp).ok()?;
                    blob.scope(blob.place_near(pc).ok()??.scope).map(|scope| scope.method)
                }
                _ => return None,
            };
            let method = method.ok()?;
            Some(
                method.name().ok()?.is("run").ok()?
                    && method.holder().ok()?.symbol().ok()?.is(CONTINUATION).ok()?,
            )
        };
        let mut callers =
            (0..ENTRY_REACH).filter_map(|index| self.caller_by_link(at.own_sp + 8 * index).ok());
        let run =
            callers.find(|it| is_run(it) == Some(true)).ok_or(StackError::UnknownCode(at.pc))?;
        Ok(Position { callee_arguments: ENTRY_ARGUMENTS, ..run })
    }

    /// The caller of a frame whose code has one size of frame, and may have no frame pointer.
    fn caller_by_size(&self, blob: &Blob<'a, M>, at: &Position) -> Result<Position, StackError> {
        let has_windows = self.frames()?.1.has_windows();
        let link = at.own_sp + blob.frame_bytes()?.wrapping_sub(16);
        self.caller_by_link(if has_windows { at.sp } else { link })
    }

    /// The caller of the frame whose [base](Self::base) this is.
    pub(super) fn caller_by_link(&self, base: Address) -> Result<Position, StackError> {
        let (vm, (_, port)) = (self.vm, self.frames()?);
        let pc = self.returned_to(vm.pointer_in(base, port.return_address())?)?;
        let link = vm.pointer_in(base, port.link())?;
        Ok(match port.has_windows() {
            true => Position {
                callee_sp: base,
                ..Position::new(pc, link + self.stack_bias()?, Address::NULL)
            },
            false => Position { fp_slot: base, ..Position::new(pc, base + 16, link) },
        })
    }

    /// Where a call goes on, given what it saved. Arm may sign that in its top bits.
    pub(super) fn returned_to(&self, saved: Address) -> Result<Address, StackError> {
        let mask = if self.arch == Arch::Aarch64 { u64::MAX >> 16 } else { u64::MAX };
        Ok(Address::new(saved.get() & mask) + self.frames()?.0.return_offset().unwrap_or(0))
    }

    pub(super) fn stack_bias(&self) -> Result<u64, StackError> {
        Ok(self.frames()?.0.stack_bias().unwrap_or(0))
    }

    /// What the slots of an interpreted frame, or of a call from the VM, count from.
    fn base(&self, at: &Position) -> Result<Address, StackError> {
        Ok(if self.frames()?.1.has_windows() { at.sp } else { at.fp })
    }

    pub(super) fn slot(&self, at: &Position, slot: u64) -> Result<Address, StackError> {
        Ok(self.vm.pointer_in(self.base(at)?, slot)?)
    }

    /// A slot that points into the same stack.
    pub(super) fn link(&self, at: &Position, slot: u64) -> Result<Address, StackError> {
        Ok(absolute(at.fp, self.slot(at, slot)?))
    }
}
