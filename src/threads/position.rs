//! Where a machine frame is, and the links in it that lead to its caller.

use super::code::Code;
use super::{StackError, Threads};
use crate::config::Arch;
use crate::heap::{self, HeldReferences};
use crate::memory::{Address, MemoryError, Span};
use crate::oops::{Backing, Error, Vm};

/// A link in a frame that is nearer to zero than this counts words from the frame.
const LONGEST_RELATIVE: u64 = 1 << 20;
/// How far beneath a SPARC frame the window of the VM's function that it called may be.
const LARGEST_NATIVE_FRAME: u64 = 1 << 14;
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
    pub(super) fn base(&self, at: &Position) -> Result<Address, StackError> {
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
