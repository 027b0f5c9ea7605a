//! Stepping from a machine frame to its caller's, on a thread's stack or in a virtual thread's chunk.

use super::code::{Blob, Code};
use super::method::ACC_NATIVE;
use super::position::{Home, Position, absolute};
use super::scopes::Place;
use super::{StackError, Threads};
use crate::memory::Address;
use crate::oops::{Backing, Error, Method};

/// More words than a method's arguments and a continuation's entry take.
const ENTRY_REACH: u64 = 300;
/// Those of `Continuation.enterSpecial`.
const ENTRY_ARGUMENTS: u64 = 3;
const CONTINUATION: &str = "jdk/internal/vm/Continuation";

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

impl<'a, M: Backing> Threads<'a, M> {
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
}
