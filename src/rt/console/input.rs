//! Console input, by polling or by interrupt.
//!
//! As in output, the byte 0xff starts a control word. The runner doubles any that is data.

use core::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize, Ordering::Relaxed};

use super::output::{self, ESCAPE};
use crate::rt::board::{Board, board};
use crate::rt::interrupts::{self, Source};
use crate::rt::timer::{self, Slot};
use core::time::Duration;

const QUEUE: usize = 256;
/// How often the timer polls a console that has no interrupt.
const POLLING_PERIOD: Duration = Duration::from_millis(10);

// These are only touched with interrupts off.
static BYTES: [AtomicU8; QUEUE] = [const { AtomicU8::new(0) }; QUEUE];
static PUT: AtomicUsize = AtomicUsize::new(0);
static TAKEN: AtomicUsize = AtomicUsize::new(0);
static STARTED: AtomicBool = AtomicBool::new(false);
static ESCAPED: AtomicBool = AtomicBool::new(false);
static ENDED: AtomicBool = AtomicBool::new(false);
static BY_INTERRUPT: AtomicBool = AtomicBool::new(false);

/// The console's input.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Stdin;

/// The console's input, which the runner takes from its standard input.
///
/// ```no_run
/// use hotcore::rt;
///
/// while let Some(byte) = rt::stdin().read_byte() {
///     hotcore::println!("{byte:#04x}");
/// }
/// ```
pub fn stdin() -> Stdin {
    if !STARTED.swap(true, Relaxed) {
        output::ask_for_input();
    }
    Stdin
}

/// Waits for a byte from the console. `None` once the input has ended.
pub fn read_byte() -> Option<u8> {
    stdin().read_byte()
}

impl Stdin {
    /// Waits for a byte. `None` once the input has ended.
    pub fn read_byte(self) -> Option<u8> {
        loop {
            // One critical section, or a handler could take the byte that this has waited for.
            if let Some(answer) = interrupts::free(|| self.is_ready().then(take)) {
                return answer;
            }
        }
    }

    /// Waits for a byte, takes as many as have arrived, and counts them. 0 once the input has ended.
    pub fn read_bytes(self, buffer: &mut [u8]) -> usize {
        let ready = (0..buffer.len()).take_while(|&index| index == 0 || self.is_ready());
        let bytes = ready.map_while(|_| self.read_byte());
        bytes.zip(buffer).map(|(byte, slot)| *slot = byte).count()
    }

    /// Whether [`read_byte`](Self::read_byte) would return at once.
    pub fn is_ready(self) -> bool {
        interrupts::free(|| {
            receive();
            queued() > 0 || ENDED.load(Relaxed)
        })
    }

    /// How many bytes have been taken from the UART and not yet read. This does not poll it.
    pub fn buffered(self) -> usize {
        interrupts::free(queued)
    }

    /// Has the UART's interrupt fetch input, up to 256 bytes ahead, while the firmware is busy.
    ///
    /// It works while interrupts are on, and takes only the console's own [`Source`]. Where a PROM
    /// owns the UART, the timer polls it every 10 ms instead.
    pub fn use_interrupt(self) {
        interrupts::free(|| {
            BY_INTERRUPT.store(true, Relaxed);
            match board().interrupt_on_input(true) {
                Some(source) => Source::new(source).attach(receive),
                None => timer::start(Slot::Console, POLLING_PERIOD, true, |_| receive()),
            }
        });
    }
}

/// Goes back to polling, and withdraws the UART's interrupt. Interrupts must be off.
#[cfg(bare_metal)]
pub fn stop_input_interrupt() {
    if BY_INTERRUPT.swap(false, Relaxed) {
        board().interrupt_on_input(false);
    }
}

fn take() -> Option<u8> {
    (queued() > 0).then(|| {
        board().interrupt_on_input(BY_INTERRUPT.load(Relaxed));
        BYTES[TAKEN.fetch_add(1, Relaxed) % QUEUE].load(Relaxed)
    })
}

fn queued() -> usize {
    PUT.load(Relaxed).wrapping_sub(TAKEN.load(Relaxed))
}

/// Moves what has arrived into the queue. When that is full the rest waits in the UART.
fn receive() {
    while queued() < QUEUE {
        let Some(byte) = board().try_receive() else { return };
        match (ESCAPED.swap(false, Relaxed), byte) {
            (false, ESCAPE) if board().has_runner() => ESCAPED.store(true, Relaxed),
            (false, _) | (true, ESCAPE) => {
                BYTES[PUT.fetch_add(1, Relaxed) % QUEUE].store(byte, Relaxed)
            }
            (true, _) => ENDED.store(true, Relaxed),
        }
    }
    board().interrupt_on_input(false);
}
