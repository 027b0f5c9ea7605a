//! Output that waits for the rest of its `print!`, on the board where each sending is dear.
//!
//! A call to OpenBIOS costs as much as 250 bytes. Without the runner nothing waits: a real serial
//! line is slow, and interrupts are off for a whole call.

use crate::rt::board::{Board, board};
use crate::rt::interrupts;
use core::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

/// What one call to the PROM takes.
const CAPACITY: usize = 64;

// These are only touched with interrupts off.
static BYTES: [AtomicU8; CAPACITY] = [const { AtomicU8::new(0) }; _];
static LENGTH: AtomicUsize = AtomicUsize::new(0);

#[inline(always)]
fn is_used() -> bool {
    cfg!(board = "openboot") && board().has_runner()
}

/// Sends the bytes, at the latest in the next [`release`]. Interrupts must be off.
#[inline(always)]
pub fn put(bytes: &[u8]) {
    if !is_used() {
        return board().send(bytes);
    }
    for &byte in bytes {
        if LENGTH.load(Relaxed) == CAPACITY {
            release();
        }
        BYTES[LENGTH.fetch_add(1, Relaxed) % CAPACITY].store(byte, Relaxed);
    }
}

/// Sends all that waits.
#[inline(always)]
pub fn release() {
    if is_used() {
        interrupts::free(|| {
            let bytes = BYTES.each_ref().map(|byte| byte.load(Relaxed));
            board().send(&bytes[..LENGTH.swap(0, Relaxed).min(CAPACITY)]);
        });
    }
}
