//! Flushing the windows, and a handler that leaves for another stack and comes back in another window.

use core::arch::{asm, global_asm};
use core::hint::black_box;
use core::sync::atomic::{AtomicU32, Ordering::SeqCst};
use hotcore::rt::trap::{self, Action, Kind};

/// A frame pointer and a return address.
type Context = [usize; 2];

global_asm!(
    r".text
    .balign 4
    .global leave_for, come_back, codes_after_windows
leave_for:
    save %sp, -96, %sp
    ta 3
    st %fp, [%i0]
    st %i7, [%i0 + 4]
    sub %i1, 96, %sp
    call %i2
     mov %i0, %o0
come_back:
    ta 3
    ld [%o0], %fp
    ld [%o0 + 4], %i7
    ret
     restore

codes_after_windows:
    addcc %o0, %o0, %g0
    .rept 40; save %sp, -96, %sp; .endr
    ta 3
    .rept 40; restore; .endr
    retl
     rd %psr, %o0"
);

unsafe extern "C" {
    fn leave_for(saved: *mut Context, stack_top: *mut u128, task: extern "C" fn(*const Context));
    fn come_back(saved: *const Context);
    /// Adds the value to itself, overflows, flushes and underflows, and returns the PSR.
    safe fn codes_after_windows(value: u32) -> u32;
}

static DEPTH: AtomicU32 = AtomicU32::new(0);

#[inline(never)]
extern "C" fn task(saved: *const Context) {
    match DEPTH.fetch_sub(1, SeqCst) {
        // SAFETY: `leave_for` has filled it, and its caller is waiting.
        0 => unsafe { come_back(saved) },
        _ => black_box(task as extern "C" fn(_))(saved),
    }
    black_box(saved);
}

/// Keeps a value in each level's window across the trap.
#[inline(never)]
fn sum_around_a_trap(depth: u32) -> u32 {
    if depth > 0 {
        return black_box(sum_around_a_trap as fn(u32) -> u32)(depth - 1) + depth;
    }
    // SAFETY: the handler skips it.
    unsafe { asm!("ta 5") };
    0
}

pub fn from_every_window() {
    trap::set_handler(Kind::software(5), |_| {
        static mut STACK: [u128; 1024] = [0; _];
        // SAFETY: only `task` uses the stack, and it comes back. The trap is the one above.
        unsafe {
            leave_for(&mut Context::default(), (&raw mut STACK).add(1).cast(), task);
            Action::skip()
        }
    });
    for (levels, depth) in (0..34).flat_map(|levels| (0..34).map(move |depth| (levels, depth))) {
        DEPTH.store(depth, SeqCst);
        assert_eq!(sum_around_a_trap(black_box(levels)), levels * (levels + 1) / 2);
        assert_eq!(DEPTH.load(SeqCst), u32::MAX);
    }
}

pub fn keep_the_condition_codes() {
    let codes = |value| codes_after_windows(value) >> 20 & 0xf;
    assert_eq!([0x8000_0000, 0x4000_0000].map(codes), [0b0111, 0b1010]);
}
