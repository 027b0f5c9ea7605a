//! One call from Rust into compiled code, and the ways into and out of it.

use core::arch::{asm, global_asm};
use core::ptr;

use crate::exec::image::machine_code::MachineCode;
use crate::exec::image::machine_code::abi::Word;
use crate::exec::runtime::{Caller, Error};

global_asm!(
    ".section .text.hotcore_enter_java, \"ax\", @progbits",
    ".balign 4",
    ".global hotcore_enter_java, hotcore_java_returned, hotcore_resume_java",
    // An interrupt that finds code in %g6 must find a heap in %g7, hence the order of the moves.
    "hotcore_enter_java:",
    "    save %sp, -176, %sp",
    "    mov %g6, %l0",
    "    mov %g7, %l1",
    "    mov %i3, %g7",
    "    mov %i2, %g6",
    "    stx %sp, [%i4]",
    "    jmpl %i2 + %i1, %o7",
    "     mov %i0, %o0",
    "hotcore_java_returned:",
    "    mov %l0, %g6",
    "    mov %l1, %g7",
    "    ret",
    "     restore %o0, 0, %o0",
    ".type hotcore_enter_java, @function",
    ".size hotcore_enter_java, . - hotcore_enter_java",
    // With every other window on the stack, `restore` loads whichever one %fp names.
    "hotcore_resume_java:",
    "    save %sp, -176, %sp",
    "    flushw",
    "    mov %i0, %fp",
    "    jmp %i1",
    "     restore %i2, 0, %o1",
    ".type hotcore_resume_java, @function",
    ".size hotcore_resume_java, . - hotcore_resume_java",
    ".text",
);

unsafe extern "C" {
    /// Calls the `entry` of `code`, after it has stored its own `%sp` in `landing`.
    pub(super) fn hotcore_enter_java(
        slots: *const u64,
        entry: usize,
        code: *const u8,
        heap: Words,
        landing: *mut usize,
    ) -> u64;
    fn hotcore_java_returned();
    /// Goes on at `pc` in the frame with this `%sp`, with an exception's address in its register.
    pub(super) fn hotcore_resume_java(stack_pointer: usize, pc: usize, exception: u64) -> !;
}

/// The address of a compiled machine's heap, and so of its [`Word`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(super) struct Words(pub usize);

impl Words {
    /// Those of the code that is running, or that has called what is running.
    #[inline(always)]
    pub fn current() -> Self {
        let heap;
        // SAFETY: it only reads a register.
        unsafe { asm!("mov %g7, {}", out(reg) heap, options(nomem, nostack, preserves_flags)) };
        Self(heap)
    }

    /// # Safety
    ///
    /// The machine's memory is still lent to it.
    #[inline(always)]
    pub unsafe fn get(self, word: Word) -> usize {
        // SAFETY: the caller's promise.
        unsafe { self.place(word).read_volatile() }
    }

    /// # Safety
    ///
    /// As for [`get`](Self::get), and the value is what the word is for.
    #[inline(always)]
    pub unsafe fn set(self, word: Word, value: usize) {
        // SAFETY: the caller's promise.
        unsafe { self.place(word).write_volatile(value) }
    }

    /// The innermost call from Rust, or null.
    ///
    /// # Safety
    ///
    /// As for [`get`](Self::get).
    #[inline(always)]
    pub unsafe fn activation<'x>(self) -> *mut Activation<'x, 'x, 'x> {
        // SAFETY: the caller's promise.
        ptr::with_exposed_provenance_mut(unsafe { self.get(Word::Activation) })
    }

    /// The reference that a register holds as an address.
    pub const fn reference(self, address: u64) -> u32 {
        if address == 0 { 0 } else { ((address - self.0 as u64) / 8) as u32 }
    }

    /// The address of a reference that is not null.
    pub const fn address(self, reference: u32) -> u64 {
        self.0 as u64 + 8 * reference as u64
    }

    #[inline(always)]
    const fn place(self, word: Word) -> *mut usize {
        ptr::with_exposed_provenance_mut(self.0 + word.offset() as usize)
    }
}

/// A call from Rust that is under way. [`Word::Activation`] leads to a machine's innermost one.
///
/// The machine itself has no pointer to it, since a native may move the machine out of the call.
pub(super) struct Activation<'c, 'o, 'a> {
    pub caller: Caller<'c, 'o, 'a>,
    pub code: &'c MachineCode<'static>,
    /// The `%sp` of `hotcore_enter_java`.
    pub landing: core::mem::MaybeUninit<usize>,
    /// The `%sp` of the routine or trap by which the code last entered the runtime.
    pub exit: core::mem::MaybeUninit<usize>,
    /// The same machine's call around this one, or null.
    pub outer: *const Self,
}

impl Activation<'_, '_, '_> {
    /// Ends the call with an error.
    ///
    /// # Safety
    ///
    /// It is the innermost call of any machine, and no frame above it has anything to drop.
    pub unsafe fn abandon(&mut self, error: Error) -> ! {
        self.caller.failure = Some(error);
        let pc = (hotcore_java_returned as *const ()).addr();
        // SAFETY: the entry's frame is still on the stack.
        unsafe { hotcore_resume_java(self.landing.assume_init(), pc, 0) }
    }
}
