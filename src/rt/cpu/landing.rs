//! A place to come back to from any depth of calls and any stack, as with C's `setjmp` and `longjmp`.

use super::stack::{BOUNDS, MINIMAL_FRAME, STACK_BIAS};
use core::cell::Cell;
use core::ops::Range;
use core::ptr;

macro_rules! routines {
    ($load:literal, $store:literal, $flush_windows:literal) => {
        core::arch::global_asm!(
            ".pushsection .text.hotcore_catch, \"ax\", @progbits",
            ".balign 4",
            ".global hotcore_catch, hotcore_throw, hotcore_begin",
            // With the callers' windows on the stack, two registers are enough to return to them.
            "hotcore_catch:",
            "    save %sp, -{frame}, %sp",
            $flush_windows,
            concat!($store, " %fp, [%i0]"),
            concat!($store, " %i7, [%i0 + {word}]"),
            // Compiled Java keeps its machine there.
            concat!($store, " %g6, [%i0 + 2 * {word}]"),
            "    set {bounds}, %l0",
            ".irp n, 0, 1",
            concat!($load, " [%l0 + \\n * {word}], %l1"),
            concat!($store, " %l1, [%i0 + (3 + \\n) * {word}]"),
            ".endr",
            "    call %i1",
            "     mov %i2, %o0",
            "    ret",
            "     restore %g0, 1, %o0",
            ".type hotcore_catch, @function",
            ".size hotcore_catch, . - hotcore_catch",
            "hotcore_throw:",
            $flush_windows,
            concat!($load, " [%o0], %fp"),
            concat!($load, " [%o0 + {word}], %i7"),
            concat!($load, " [%o0 + 2 * {word}], %g6"),
            "    set {bounds}, %l0",
            ".irp n, 0, 1",
            concat!($load, " [%o0 + (3 + \\n) * {word}], %l1"),
            concat!($store, " %l1, [%l0 + \\n * {word}]"),
            ".endr",
            "    ret",
            "     restore %g0, 0, %o0",
            // The root of a new stack. Its window holds a function and two arguments.
            "hotcore_begin:",
            "    mov %l1, %o0",
            "    call %l0",
            "     mov %l2, %o1",
            ".type hotcore_begin, @function",
            ".size hotcore_begin, . - hotcore_begin",
            ".popsection",
            frame = const MINIMAL_FRAME,
            word = const size_of::<usize>(),
            bounds = sym BOUNDS,
        );
    };
}

#[cfg(cpu = "v9")]
routines!("ldx", "stx", "flushw");
#[cfg(cpu = "v8")]
routines!("ld", "st", "ta 3");

/// `%fp`, `%i7`, `%g6`, and the stack's bottom and top.
type Registers = [usize; 5];

unsafe extern "C" {
    fn hotcore_catch(landing: *mut Registers, body: extern "C" fn(usize), argument: usize) -> bool;
    fn hotcore_throw(landing: *const Registers) -> !;
    fn hotcore_begin();
}

/// Where a call to [`run`](Self::run) returns to.
#[derive(Debug, Default)]
pub struct Landing(Cell<Registers>);

impl Landing {
    pub const fn new() -> Self {
        Self(Cell::new([0; _]))
    }

    /// Calls `body`. The result is whether it returned, and did not [`jump`](Self::jump).
    pub fn run(&self, body: extern "C" fn(usize), argument: usize) -> bool {
        // SAFETY: it writes the landing, and calls `body` by the ABI.
        unsafe { hotcore_catch(self.0.as_ptr(), body, argument) }
    }

    /// Has a [`jump`](Self::jump) call `root` on an empty stack.
    ///
    /// # Safety
    ///
    /// The stack is aligned, and nothing else uses it.
    pub unsafe fn aim_at(
        &self,
        stack: Range<usize>,
        root: extern "C" fn(usize, usize) -> !,
        arguments: [usize; 2],
    ) {
        let frame = stack.end - MINIMAL_FRAME;
        let mut window = [0; 16];
        window[..3].copy_from_slice(&[root as usize, arguments[0], arguments[1]]);
        // SAFETY: the caller's promise.
        unsafe { ptr::with_exposed_provenance_mut::<[usize; 16]>(frame).write(window) };
        // A return skips the call and its delay slot.
        let call = (hotcore_begin as *const ()).addr() - 8;
        self.0.set([frame - STACK_BIAS, call, 0, stack.start, stack.end]);
    }

    /// Ends the call to [`run`](Self::run).
    ///
    /// # Safety
    ///
    /// That call must be under way, and interrupts off. Nothing in the frames below it is dropped.
    pub unsafe fn jump(&self) -> ! {
        // SAFETY: `hotcore_catch` filled the landing, and its callers' frames are still whole.
        unsafe { hotcore_throw(self.0.as_ptr()) }
    }
}
