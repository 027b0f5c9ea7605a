//! Finding the innermost Java frame of a thread that was stopped at any instruction.
//!
//! Its code may be building a frame, tearing one down, or in a stub with none. So each place where
//! the frame could be is tried, the likeliest first, and taken only if the whole stack unwinds from it.

use super::code::{Blob, Code};
use super::position::{Home, Position};
use super::stopped::Stopped;
use super::{StackError, Threads};
use crate::config::Arch;
use crate::memory::Address;
use crate::oops::{Backing, Method};

/// How many words of native frames are searched for a return into Java.
const SEARCHED_WORDS: u64 = 4096;
const AMD64_PUSH_FP: u8 = 0x55;
const AMD64_POP_FP: u8 = 0x5d;
const AARCH64_RETURN: u32 = 0xd65f_03c0;
/// `add sp, sp, …` with a constant and with a register, as a mask and its bits.
const AARCH64_FREE_FRAME: [(u32, u32); 2] =
    [(0xff80_03ff, 0x9100_03ff), (0xffe0_03ff, 0x8b20_03ff)];

/// Where a walk of a stack starts.
pub(super) struct Start<'a, M> {
    /// A compiled method that is being entered or left, and so has no frame.
    pub frameless: Option<Method<'a, M>>,
    pub at: Position,
    /// Whether nothing can be missing before it.
    pub is_certain: bool,
}

impl<M> From<Position> for Start<'_, M> {
    fn from(at: Position) -> Self {
        Self { frameless: None, at, is_certain: true }
    }
}

impl<'a, M: Backing> Threads<'a, M> {
    pub(super) fn start_of_running(
        &'a self,
        stopped: Stopped,
        stack: Home<'a, M>,
    ) -> Result<Start<'a, M>, StackError> {
        let here = Position {
            running: Some(stopped.bytecode),
            ..Position::new(stopped.pc, stopped.sp, stopped.fp)
        };
        let found = match self.code_at(stopped.pc)? {
            Code::Compiled(blob) => self.in_compiled(&blob, &stopped, here, stack)?,
            Code::Interpreter if self.is_interpreting(&here) => {
                Some(here).filter(|&it| self.unwinds(it, stack)).map(Start::from)
            }
            _ => None,
        };
        found.map_or_else(|| self.in_callee(&stopped, here, stack), Ok)
    }

    pub(super) fn unwinds(&'a self, at: Position, stack: Home<'a, M>) -> bool {
        self.walk(at, stack, &mut |_| Ok(())).is_ok()
    }

    /// Whether the interpreter's registers are those of the frame, and not of one that it is building.
    fn is_interpreting(&self, here: &Position) -> bool {
        let code = || {
            let method = self.vm.method(self.slot(here, self.frames()?.1.method())?)?;
            Ok::<_, StackError>(self.bytecode(&method)?)
        };
        code().is_ok_and(|code| here.running.is_some_and(|it| code.contains(it)))
    }

    fn in_compiled(
        &'a self,
        blob: &Blob<'a, M>,
        stopped: &Stopped,
        here: Position,
        stack: Home<'a, M>,
    ) -> Result<Option<Start<'a, M>>, StackError> {
        let Stopped { pc, sp, fp, link, .. } = *stopped;
        let is_built = blob.has_frame_at(pc)?;
        if is_built && !self.is_leaving(stopped) && self.unwinds(here, stack) {
            return Ok(Some(here.into()));
        }
        // The caller's stack pointer is as it was at the call, or a saved link or a whole frame lower.
        let pushed =
            self.arch == Arch::Amd64 && (is_built || self.load(pc + u64::MAX) == Ok(AMD64_PUSH_FP));
        let (whole, return_slot) = (blob.frame_bytes()?, if link.is_some() { 0 } else { 8 });
        let lowered = match sp.is_aligned(16) {
            true if link.is_some() => [0, whole],
            true if pushed => [16, whole],
            true => [whole, 16],
            false => [return_slot; 2],
        };
        for caller_sp in lowered.map(|bytes| sp + bytes) {
            let saved = link.map_or_else(|| self.vm.pointer_in(caller_sp, u64::MAX), Ok)?;
            let fp = if pushed && sp.is_aligned(16) { self.vm.pointer(sp)? } else { fp };
            let at = Position::new(self.returned_to(saved)?, caller_sp, fp);
            if self.unwinds(at, stack) {
                return Ok(Some(Start { frameless: Some(blob.method()?), ..at.into() }));
            }
        }
        Ok(None)
    }

    /// Whether compiled code has given its frame back, and not yet returned. SPARC does both at once.
    fn is_leaving(&self, stopped: &Stopped) -> bool {
        let Stopped { pc, sp, .. } = *stopped;
        match self.arch {
            Arch::Amd64 => !sp.is_aligned(16) || self.load(pc) == Ok(AMD64_POP_FP),
            Arch::Aarch64 => {
                // Only a safepoint's poll lies between the two.
                let word = |index: u64| self.load::<u32>(pc + index.wrapping_mul(4)).unwrap_or(0);
                let frees =
                    |word: u32| AARCH64_FREE_FRAME.iter().any(|&(mask, bits)| word & mask == bits);
                let mut ahead = (0..5).map(word).take_while(|&it| !frees(it));
                ahead.any(|it| it == AARCH64_RETURN)
                    && (1..=5_u64).any(|back| frees(word(back.wrapping_neg())))
            }
            _ => false,
        }
    }

    /// Whether a frame is in a call that is not of Java code, so that it can have no Java frame beneath it.
    fn calls_leaf(&'a self, at: &Position) -> bool {
        match (self.code_at(at.pc), self.frames()) {
            (Ok(Code::Compiled(blob)), _) => {
                let place = blob
                    .original_pc(at.pc, at.own_sp)
                    .and_then(|pc| Ok((pc, blob.place_near(pc)?)));
                place.is_ok_and(|(pc, place)| place.is_none_or(|it| it.pc != pc))
            }
            (Ok(Code::Interpreter), Ok((_, port))) => {
                self.slot(at, port.last_sp()) == Ok(Address::NULL)
            }
            _ => false,
        }
    }

    /// The Java frame that has called a stub or a function of the VM's, with no change of state.
    fn in_callee(
        &'a self,
        stopped: &Stopped,
        here: Position,
        stack: Home<'a, M>,
    ) -> Result<Start<'a, M>, StackError> {
        let caller = |at: Position| {
            let is_java = matches!(
                self.code_at(at.pc),
                Ok(Code::Interpreter | Code::Compiled(_) | Code::CallStub)
            );
            let at = Position { running: Some(Address::NULL), ..at };
            (is_java && self.unwinds(at, stack)).then_some(at)
        };
        // A leaf has left its return address where the call put it.
        let (saved, sp) = match stopped.link {
            Some(link) => (link, stopped.sp),
            None => (self.vm.pointer(stopped.sp)?, stopped.sp + 8),
        };
        if let Some(at) = caller(Position::new(self.returned_to(saved)?, sp, stopped.fp)) {
            return Ok(at.into());
        }
        let has_windows = self.frames()?.1.has_windows();
        // One that has only just saved the frame pointer has that beneath it.
        let pushed =
            self.caller_by_link(stopped.sp).ok().filter(|it| !has_windows && it.fp == stopped.fp);
        if let Some(at) = pushed.and_then(caller) {
            return Ok(at.into());
        }
        let outwards = core::iter::successors(Some(here), |at| {
            let base = Some(if has_windows { at.sp } else { at.fp }).filter(|&it| it >= at.sp);
            self.caller_by_link(base?)
                .ok()
                .filter(|it| it.sp > at.sp && stack.bounds.contains(it.sp))
        });
        // The interpreter's frame pointer may still be its caller's, whose own frame this would pass.
        let is_interpreter = matches!(self.code_at(stopped.pc)?, Code::Interpreter);
        let mut outwards = outwards.skip(usize::from(!is_interpreter));
        let linked =
            outwards.find(|at| !matches!(self.code_at(at.pc), Ok(Code::Native | Code::Stub(_))));
        let linked = linked.and_then(caller);
        if let Some(at) =
            linked.filter(|at| has_windows || (!is_interpreter && self.calls_leaf(at)))
        {
            return Ok(at.into());
        }
        // Code with no frame pointer hides frames from the links, but not their return addresses.
        let end =
            linked.map_or(stack.bounds.end, |at| if is_interpreter { at.fp } else { at.fp_slot });
        let bases =
            (0..SEARCHED_WORDS).map(|index| stopped.sp + 8 * index).take_while(|&it| it < end);
        let searched = bases.filter_map(|base| self.caller_by_link(base).ok()).find_map(caller);
        match (searched, linked) {
            (None, Some(at)) => Ok(at.into()),
            // A return address may also be left over from a call that has ended.
            (Some(_), Some(at)) | (Some(at), None) => Ok(Start { is_certain: false, ..at.into() }),
            (None, None) => Err(StackError::BetweenFrames),
        }
    }
}
