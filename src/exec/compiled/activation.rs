//! One call from Rust into compiled code, and the ways into and out of it.

use core::arch::{asm, global_asm};
use core::ops::Range;
use core::ptr;

use crate::exec::image::machine_code::MachineCode;
use crate::exec::image::machine_code::abi::{STACK_BIAS, Word};
use crate::exec::runtime::{Caller, Error};
use crate::rt::cpu::{Window, is_code};

/// Where the entry's frame keeps its caller's `%g6` and `%g7`: above the room for its callee.
const SAVED_REGISTERS: usize = 176;

global_asm!(
    ".section .text.hotcore_enter_java, \"ax\", @progbits",
    ".balign 4",
    ".global hotcore_enter_java, hotcore_java_returned, hotcore_resume_java",
    // An interrupt that finds code in %g6 must find a heap in %g7, hence the order of the moves.
    "hotcore_enter_java:",
    "    save %sp, -{saved} - 16, %sp",
    "    stx %g6, [%sp + {bias} + {saved}]",
    "    stx %g7, [%sp + {bias} + {saved} + 8]",
    "    stx %sp, [%i4]",
    "    mov %i3, %g7",
    "    mov %i2, %g6",
    "    jmpl %i2 + %i1, %o7",
    "     mov %i0, %o0",
    "hotcore_java_returned:",
    "    ldx [%sp + {bias} + {saved}], %g6",
    "    ldx [%sp + {bias} + {saved} + 8], %g7",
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
    saved = const SAVED_REGISTERS,
    bias = const STACK_BIAS,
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

    /// Those of the innermost call from Rust, if there is one.
    pub fn innermost() -> Option<Self> {
        instructions_at(code_register()).map(|_| Self::current())
    }

    /// The same, if `pc` is in the code that it runs.
    pub fn of_code_at(pc: usize) -> Option<Self> {
        instructions_at(code_register())?.contains(&pc).then(Self::current)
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

    /// # Safety
    ///
    /// As for [`get`](Self::get).
    #[inline(always)]
    pub unsafe fn is_overdue(self) -> bool {
        // SAFETY: the caller's promise.
        unsafe { self.get(Word::IsOverdue) != 0 }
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

#[inline(always)]
fn code_register() -> usize {
    let start;
    // SAFETY: it only reads a register.
    unsafe { asm!("mov %g6, {}", out(reg) start, options(nomem, nostack, preserves_flags)) };
    start
}

/// The instructions of the machine code that a value of `%g6` points to, if it does. Rust leaves that
/// register alone, but C and assembly may keep anything there.
fn instructions_at(start: usize) -> Option<Range<usize>> {
    let header = ptr::with_exposed_provenance::<[[u8; 4]; 3]>(start);
    // SAFETY: code is readable.
    let header = (is_code(start) && is_code(start + 8)).then(|| unsafe { &*header })?;
    Some(start..start + MachineCode::instructions_end(header)? as usize)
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
    /// The heap of the call from Rust that was innermost before this one, of whichever machine.
    ///
    /// # Safety
    ///
    /// The code has been entered.
    pub unsafe fn previous_heap(&self) -> Option<Words> {
        // SAFETY: the entry has stored both registers in its frame.
        let [code, heap] = unsafe {
            ptr::with_exposed_provenance::<[usize; 2]>(
                Window(self.landing.assume_init()).start() + SAVED_REGISTERS,
            )
            .read()
        };
        instructions_at(code).map(|_| Words(heap))
    }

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
