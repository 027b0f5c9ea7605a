//! The floats of the code that a handler has interrupted, which are saved only if it needs the FPU.
//!
//! A handler starts with the FPU off, and [`OWED`] pointing at room in its frame. The first float
//! instruction traps, and [`lend_fpu`] fills that room. All of this runs with interrupts off.

use super::psr::enable_fpu;
use crate::rt::trap::{self, Action, Trap};
use core::arch::asm;
use core::mem::MaybeUninit;
use core::ptr;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// The bit of the FSR that says that the queue holds an instruction.
const QUEUE_NOT_EMPTY: u32 = 1 << 13;

#[repr(C)]
pub(super) struct Floats {
    registers: [u64; 16],
    status: u32,
}

/// Where the FPU's registers must go before anything uses them, or null.
pub(super) static OWED: AtomicPtr<Floats> = AtomicPtr::new(ptr::null_mut());

/// Turns the FPU on, rounding to nearest with no traps or flags, and forgets any save that is owed.
#[inline(never)]
pub extern "C" fn reset_fpu() {
    OWED.store(ptr::null_mut(), Relaxed);
    if enable_fpu() {
        empty_queue();
        set_status(&0);
    }
}

/// Does any save that is owed now, as a handler must before it switches stacks.
pub fn settle_fpu() {
    if !OWED.load(Relaxed).is_null() {
        take_fpu();
    }
}

/// Turns the FPU on and frees its registers. The result is whether the chip has one.
#[inline(never)]
fn take_fpu() -> bool {
    // A deferred exception comes with this read, and its handler may do the save.
    let status = enable_fpu().then(status);
    let room = OWED.load(Relaxed);
    OWED.store(ptr::null_mut(), Relaxed);
    if let Some(status) = status.filter(|_| !room.is_null()) {
        // SAFETY: the room is in the frame of a handler that has not returned.
        unsafe {
            asm!(
                r".irp n, 0,2,4,6,8,10,12,14,16,18,20,22,24,26,28,30
                std %f\n, [{room} + 4 * \n]
                .endr",
                room = in(reg) room,
                options(nostack, preserves_flags),
            );
            (*room).status = status;
        }
        set_status(&0);
    }
    status.is_some()
}

/// Handles the first float instruction of a handler.
pub(super) fn lend_fpu(_: &mut Trap) -> Action {
    if take_fpu() { Action::RETRY } else { Action::FAIL }
}

/// Gives the trapped code its floats back. It is called by the ABI, so it may overwrite them all.
pub(super) extern "C" fn reload(saved: *const Floats) {
    if take_fpu() {
        // SAFETY: the chip has an FPU, so `take_fpu` has filled the room.
        unsafe {
            asm!(
                r".irp n, 0,2,4,6,8,10,12,14,16,18,20,22,24,26,28,30
                ldd [{saved} + 4 * \n], %f\n
                .endr",
                saved = in(reg) saved,
                options(nostack, readonly, preserves_flags),
            );
            set_status(&(*saved).status);
        }
    }
}

/// Handles a float exception, which comes at a later float instruction than its cause. The FPU
/// queues the cause, and refuses all work until the queue has been read.
pub(super) fn finish_deferred(trap: &mut Trap) -> Action {
    enable_fpu();
    let cause = empty_queue();
    trap.pc = cause.unwrap_or(trap.pc);
    take_fpu();
    match trap::pass_on(trap) {
        action if cause.is_none() => action,
        // The trapped code has passed the cause already, and cannot go back to it.
        Action::SKIP => Action::RETRY,
        _ => Action::FAIL,
    }
}

/// Returns the address of the first instruction that the queue held.
#[inline(never)]
fn empty_queue() -> Option<usize> {
    let mut first = None;
    while status() & QUEUE_NOT_EMPTY != 0 {
        let mut entry = MaybeUninit::<u64>::uninit();
        // SAFETY: the store fills `entry`, with an address and then an instruction.
        let entry = unsafe {
            asm!("std %fq, [{}]", in(reg) entry.as_mut_ptr(), options(nostack, preserves_flags));
            entry.assume_init()
        };
        first = first.or(Some((entry >> 32) as usize));
    }
    first
}

#[inline(always)]
fn status() -> u32 {
    let mut status = MaybeUninit::uninit();
    // SAFETY: the store fills `status`.
    unsafe {
        asm!("st %fsr, [{}]", in(reg) status.as_mut_ptr(), options(nostack, preserves_flags));
        status.assume_init()
    }
}

#[inline(always)]
fn set_status(status: &u32) {
    // SAFETY: Rust runs with a status of 0, and the trapped code with its own.
    unsafe { asm!("ld [{}], %fsr", in(reg) status, options(nostack, readonly)) };
}
