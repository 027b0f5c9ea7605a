//! A handler that leaves for another stack, and comes back in another register window.

use crate::windows::sum_around;
use core::arch::asm;
use core::hint::black_box;
use core::sync::atomic::{AtomicU32, Ordering::SeqCst};
use hotcore::rt::trap::{self, Action, Kind};

/// A frame pointer and a return address.
type Context = [usize; 2];

// Each CPU's folder has the assembly.
unsafe extern "C" {
    fn leave_for(saved: *mut Context, stack_top: *mut u128, task: extern "C" fn(*const Context));
    fn come_back(saved: *const Context);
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

pub fn from_every_window() {
    trap::set_handler(Kind::software(5), |_| {
        static mut STACK: [u128; 1024] = [0; _];
        // SAFETY: only `task` uses the stack, and it comes back. The trap is the one below.
        unsafe {
            leave_for(&mut Context::default(), (&raw mut STACK).add(1).cast(), task);
            Action::skip()
        }
    });
    for (levels, depth) in (0..34).flat_map(|levels| (0..34).map(move |depth| (levels, depth))) {
        DEPTH.store(depth, SeqCst);
        // SAFETY: the handler skips it.
        let sum = sum_around(black_box(levels), &|| unsafe { asm!("ta 5") });
        assert_eq!(sum, levels * (levels + 1) / 2);
        assert_eq!(DEPTH.load(SeqCst), u32::MAX);
    }
}
