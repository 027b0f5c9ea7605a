//! A host's stand-in for a board, so that firmware is checked and documented there.

use super::Board;
use crate::rt::cpu::absent;
use crate::rt::trap::Kind;
use core::ops::Range;

pub struct Absent;

impl Board for Absent {
    const INPUT_INTERRUPT: Kind = Kind::INTERRUPT_VECTOR;
    const ALARM_INTERRUPT: Kind = Kind::TICK;
    const NANOSECONDS_PER_TICK: u64 = 1;

    unsafe fn init() {
        absent()
    }

    fn ram_size() -> usize {
        absent()
    }

    fn power_off() -> ! {
        absent()
    }

    fn send(_: u8) {
        absent()
    }

    fn flush() {
        absent()
    }

    fn try_receive() -> Option<u8> {
        absent()
    }

    fn route_input_interrupt() {
        absent()
    }

    fn interrupt_on_input(_: bool) {
        absent()
    }

    fn acknowledge_input_interrupt() {
        absent()
    }

    fn ticks() -> u64 {
        absent()
    }

    fn set_alarm(_: u64) {
        absent()
    }

    fn clock_seconds() -> u32 {
        absent()
    }

    fn unix_seconds() -> u64 {
        absent()
    }

    fn boot_seed() -> Option<u64> {
        absent()
    }

    fn read_arguments(_: &mut [u8]) -> Option<usize> {
        absent()
    }

    fn image() -> Option<Range<usize>> {
        absent()
    }

    fn is_terminal() -> bool {
        absent()
    }

    fn counts_instructions() -> bool {
        absent()
    }

    fn is_debugged() -> bool {
        absent()
    }
}
