//! What the runtime needs of a board.

use crate::rt::trap::Kind;
use core::ops::Range;

/// A deadline that never comes. So is every later one.
pub const NEVER: u64 = 1 << 63;
/// The byte that ends each of the firmware's arguments.
pub const ARGUMENT_END: u8 = 0x1f;

/// A board: its RAM, a serial line, a timer, and what its loader passes in.
#[cfg_attr(not(bare_metal), expect(dead_code, reason = "a host has no start-up or test harness"))]
pub trait Board {
    /// The trap that input on the console raises.
    const INPUT_INTERRUPT: Kind;
    /// The trap that the timer raises.
    const ALARM_INTERRUPT: Kind;
    /// The period of the timer.
    const NANOSECONDS_PER_TICK: u64;

    /// Makes the devices reachable.
    ///
    /// # Safety
    ///
    /// Only start-up calls it, before anything else here.
    unsafe fn init();

    /// The bytes of RAM, which starts at address 0. Start-up asks once.
    fn ram_size() -> usize;

    /// Stops the machine.
    fn power_off() -> !;

    /// Sends a byte to the console, once there is room.
    fn send(byte: u8);

    /// Waits until every byte has been sent.
    fn flush();

    /// A byte from the console, if one has arrived.
    fn try_receive() -> Option<u8>;

    /// Lets [`INPUT_INTERRUPT`](Self::INPUT_INTERRUPT) reach the CPU.
    fn route_input_interrupt();

    /// Whether a byte that arrives raises that interrupt.
    fn interrupt_on_input(is_on: bool);

    /// Lets the next such interrupt through.
    fn acknowledge_input_interrupt();

    /// The ticks since reset, in the low 63 bits. The top bit never changes.
    fn ticks() -> u64;

    /// Withdraws [`ALARM_INTERRUPT`](Self::ALARM_INTERRUPT), and raises it once the ticks reach
    /// `deadline`: at once if they have.
    fn set_alarm(deadline: u64);

    /// Seconds past the hour in real time, even when an emulator counts instructions for ticks.
    fn clock_seconds() -> u32;

    /// Seconds since 1970 began in UTC, by the same clock.
    fn unix_seconds() -> u64;

    /// Random bits that last until the next boot, if the board or its loader has any.
    fn boot_seed() -> Option<u64>;

    /// Copies the arguments, each followed by [`ARGUMENT_END`], and returns their length. `None` if
    /// they do not fit.
    fn read_arguments(buffer: &mut [u8]) -> Option<usize>;

    /// Where in RAM the firmware's input file lies, if it has one.
    fn image() -> Option<Range<usize>>;

    /// Whether the console's input is typed at a terminal.
    fn is_terminal() -> bool;

    /// Whether an emulator moves the ticks on by the same time for each instruction.
    fn counts_instructions() -> bool;

    /// Whether a debugger may stop the machine for any length of time.
    fn is_debugged() -> bool;
}
