//! What the runner passes in: the command line, a random seed, and whether it has a terminal.

use super::board::{self, ARGUMENT_END, Board, board};
use super::interrupts;
use core::cell::{Cell, UnsafeCell};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const MAX_COMMAND_LINE: usize = 4096;

/// The command line's words, each exactly as it was given to the runner.
pub fn args() -> impl Iterator<Item = &'static str> + Clone {
    static WORDS: Line = Line::new();
    WORDS.get(ARGUMENT_END).split_terminator(char::from(ARGUMENT_END))
}

/// The command line's words, joined by spaces. [`args`] keeps them apart.
pub fn command_line() -> &'static str {
    static JOINED: Line = Line::new();
    JOINED.get(b' ').strip_suffix(' ').unwrap_or_default()
}

/// Whether the console's input is typed at a terminal, and not read from a file or a pipe.
/// Without the runner it is.
pub fn is_terminal() -> bool {
    !board().has_runner() || board::has("terminal")
}

/// A seed for a random number generator, which differs at each call and each boot. It is no secret.
///
/// `None` without the runner, unless the board is `sun4u` and QEMU has a `-uuid`.
pub fn seed() -> Option<u64> {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    // An odd step, 2^64 over the golden ratio, visits every value and changes many bits.
    let offset = (CALLS.fetch_add(1, Relaxed) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    board::numbers(board(), "seed").map(|[seed]| seed.wrapping_add(offset))
}

/// The command line, read on first use.
struct Line {
    length: Cell<Option<usize>>,
    bytes: UnsafeCell<[u8; MAX_COMMAND_LINE]>,
}

// SAFETY: there is one CPU, and the only writes are in a critical section. A host panics before it.
unsafe impl Sync for Line {}

impl Line {
    const fn new() -> Self {
        Self { length: Cell::new(None), bytes: UnsafeCell::new([0; MAX_COMMAND_LINE]) }
    }

    fn get(&self, terminator: u8) -> &str {
        let length =
            interrupts::free(|| self.length.get().unwrap_or_else(|| self.read(terminator)));
        // SAFETY: the bytes are never written again.
        let bytes = unsafe { &*self.bytes.get() };
        let text = bytes.get(..length).and_then(|bytes| str::from_utf8(bytes).ok());
        text.unwrap_or_else(|| panic!("the command is not UTF-8"))
    }

    fn read(&self, terminator: u8) -> usize {
        // SAFETY: no shared reference is made until `length` is set.
        let bytes = unsafe { &mut *self.bytes.get() };
        let length = board().parameter("args", bytes).unwrap_or(0);
        assert!(length <= bytes.len(), "the command line is too long");
        let ends = bytes.iter_mut().take(length).filter(|byte| **byte == ARGUMENT_END);
        ends.for_each(|end| *end = terminator);
        self.length.set(Some(length));
        length
    }
}
