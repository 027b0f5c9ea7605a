//! One call from Rust into compiled code, and the ways into and out of it.

use core::arch::{asm, global_asm};
use core::mem::{MaybeUninit, offset_of};
use core::ops::Range;
use core::ptr;

use crate::exec::image::machine_code::MachineCode;
use crate::exec::image::machine_code::abi::Word;
use crate::exec::runtime::{Caller, Console, Error, Machine, Outcome};
use crate::rt::cpu::is_code;

global_asm!(
    ".section .text.hotcore_resume_java, \"ax\", @progbits",
    ".balign 4",
    ".global hotcore_resume_java",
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

/// What [`Activation::enter`] stores.
#[repr(C)]
struct Entry {
    /// The `%g6` and `%g7` that it found.
    previous_code: usize,
    previous_heap: Words,
    stack_pointer: usize,
    /// The address of its call.
    call: usize,
}

/// A call from Rust that is under way. [`Word::Activation`] leads to a machine's innermost one.
///
/// The machine itself has no pointer to it, since a native may move the machine out of the call.
pub(super) struct Activation<'c, 'o, 'a> {
    pub caller: Caller<'c, 'o, 'a>,
    pub code: &'c MachineCode<'static>,
    entry: MaybeUninit<Entry>,
    /// The `%sp` of the routine or trap by which the code last entered the runtime.
    pub exit: MaybeUninit<usize>,
    /// The same machine's call around this one, or null.
    pub outer: *const Self,
}

impl<'c, 'o, 'a> Activation<'c, 'o, 'a> {
    #[inline(always)]
    pub const fn new(
        machine: &'c mut Machine<'a>,
        console: &'c mut Console<'o>,
        code: &'c MachineCode<'static>,
        outer: *const Self,
    ) -> Self {
        let (entry, exit) = (MaybeUninit::uninit(), MaybeUninit::uninit());
        Self { caller: Caller::new(machine, console), code, entry, exit, outer }
    }

    /// Runs the code at the offset `entry`. The result means nothing if there is then a failure.
    ///
    /// # Safety
    ///
    /// The activation is new, and `words` are its machine's, with the stack's limit set. The code takes
    /// these slots. The calling function is never inlined and holds no float across this, since `asm!`
    /// cannot be told that the float registers are lost.
    #[inline(always)]
    pub unsafe fn enter(&mut self, words: Words, entry: u32, slots: &[MaybeUninit<u64>]) -> u64 {
        let (outer, code, this) = (self.outer, self.code.bytes().as_ptr(), ptr::from_mut(self));
        let result: u64;
        // SAFETY: by the promise to `load`, the code is the program's and keeps to the ABI. The
        // activation is taken off the list before it ends.
        unsafe {
            words.set(Word::Activation, this.expose_provenance());
            // An interrupt that finds code in %g6 must find a heap in %g7, hence the order of the moves.
            asm!(
                "stx %g6, [{this} + {stored}]",
                "stx %g7, [{this} + {stored} + 8]",
                "stx %sp, [{this} + {stored} + 16]",
                "mov {heap}, %g7",
                "mov {code}, %g6",
                "jmpl {code} + {entry}, %o7",
                " stx %o7, [{this} + {stored} + 24]",
                "ldx [{this} + {stored}], %g6",
                "ldx [{this} + {stored} + 8], %g7",
                this = in(reg) this,
                heap = in(reg) words.0,
                code = in(reg) code,
                entry = in(reg) entry as usize,
                stored = const offset_of!(Self, entry),
                inout("o0") slots.as_ptr() => result,
                out("o1") _, out("o2") _, out("o3") _, out("o4") _, out("o5") _, out("o7") _,
                out("g2") _, out("g3") _, out("g4") _, out("g5") _,
            );
            words.set(Word::Activation, outer.addr());
        }
        result
    }

    /// How it has ended, given what the entry returned.
    #[inline(always)]
    pub fn outcome(&self, slot: u64) -> Result<Outcome, Error> {
        match self.caller.failure {
            None => Ok(Outcome::Returned(slot)),
            Some(Error::Thrown(it)) => self.caller.machine.handles.get(it).map(Outcome::Threw),
            Some(error) => Err(error),
        }
    }

    /// The heap of the call from Rust that was innermost before this one, of whichever machine.
    ///
    /// # Safety
    ///
    /// The code has been entered.
    pub unsafe fn previous_heap(&self) -> Option<Words> {
        // SAFETY: the caller's promise.
        let entry = unsafe { self.entry.assume_init_ref() };
        instructions_at(entry.previous_code).map(|_| entry.previous_heap)
    }

    /// Ends the call with an error.
    ///
    /// # Safety
    ///
    /// It is the innermost call of any machine, and no frame above it has anything to drop.
    pub unsafe fn abandon(&mut self, error: Error) -> ! {
        self.caller.failure = Some(error);
        // SAFETY: the frame that entered the code is still on the stack.
        unsafe {
            let entry = self.entry.assume_init_ref();
            hotcore_resume_java(entry.stack_pointer, entry.call + 8, 0)
        }
    }
}
