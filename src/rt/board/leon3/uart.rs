//! The APBUART. The boot loader sets its baud rate.

use super::irqmp;
use super::registers::Registers;

pub const ID: u16 = 0x00c;
pub static UART: Registers = Registers::new();

const DATA: usize = 0;
const STATUS: usize = 4;
const CONTROL: usize = 8;

const HAS_INPUT: u32 = 1;
const IS_IDLE: u32 = 2;
const HAS_ROOM: u32 = 4;
const RECEIVE_AND_SEND: u32 = 3;
const INTERRUPT_ON_INPUT: u32 = 4;

pub fn init() {
    UART.at(CONTROL).update(|control| control & !INTERRUPT_ON_INPUT | RECEIVE_AND_SEND);
}

fn is(condition: u32) -> bool {
    UART.at(STATUS).read() & condition == condition
}

#[inline(never)]
pub fn send(bytes: &[u8]) {
    for &byte in bytes {
        while !is(HAS_ROOM) {}
        UART.at(DATA).write(byte.into());
    }
}

pub fn flush() {
    while !is(HAS_ROOM | IS_IDLE) {}
}

pub fn try_receive() -> Option<u8> {
    is(HAS_INPUT).then(|| UART.at(DATA).read() as u8)
}

pub fn interrupt_on_input(is_on: bool) {
    let old = UART.at(CONTROL).read();
    let new = if is_on { old | INTERRUPT_ON_INPUT } else { old & !INTERRUPT_ON_INPUT };
    UART.at(CONTROL).write(new);
    // Only a byte's arrival interrupts, so one that waits already would be missed.
    if new > old && is(HAS_INPUT) {
        irqmp::raise(UART.interrupt());
    }
}
