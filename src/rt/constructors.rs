//! The functions in `.init_array` and `.fini_array`, such as C's constructors and destructors.

use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

type Function = Option<extern "C" fn()>;

// The linker script sorts both tables by priority.
unsafe extern "C" {
    static __constructors_start: Function;
    static __constructors_end: Function;
    static __destructors_start: Function;
    static __destructors_end: Function;
}

/// The end of the destructors that have not started. One of them may itself call `exit`.
static PENDING_END: AtomicPtr<Function> = AtomicPtr::new((&raw const __destructors_end).cast_mut());

/// Calls each constructor, from the first.
pub(super) fn construct() {
    let mut next = &raw const __constructors_start;
    while next < &raw const __constructors_end {
        // SAFETY: `next` is inside its table.
        unsafe { call(next) };
        next = next.wrapping_add(1);
    }
}

/// Calls each destructor once, from the last.
pub(super) fn destruct() {
    loop {
        let next = PENDING_END.load(Relaxed).wrapping_sub(1);
        if next.cast_const() < &raw const __destructors_start {
            return;
        }
        PENDING_END.store(next, Relaxed);
        // SAFETY: `next` is inside its table.
        unsafe { call(next) };
    }
}

/// # Safety
///
/// `entry` is in one of the tables.
unsafe fn call(entry: *const Function) {
    // SAFETY: the caller's promise. It is volatile since the compiler knows only the first entry.
    if let Some(function) = unsafe { entry.read_volatile() } {
        function();
    }
}
