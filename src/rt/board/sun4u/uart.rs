//! The 16550 UART.

use super::registers::{HOST_BRIDGE, PCI_IO, Register};
use crate::rt::cpu;

const DATA: Register<u8> = Register::at(PCI_IO + 0x3f8);
const INTERRUPTS: Register<u8> = Register::at(PCI_IO + 0x3f9);
const STATUS: Register<u8> = Register::at(PCI_IO + 0x3fd);

// The UART is the host bridge's on-board interrupt 0x2b. These are its registers' low halves.
const INTERRUPT_MAP: Register<u32> = Register::at(HOST_BRIDGE + 0x105c);
const INTERRUPT_CLEAR: Register<u32> = Register::at(HOST_BRIDGE + 0x185c);

const INTERRUPT_MAP_VALID: u32 = 1 << 31;
const HAS_INPUT: u8 = 0x01;
const HAS_ROOM: u8 = 0x20;
const IS_IDLE: u8 = 0x40;

fn wait_for(condition: u8) {
    while STATUS.access().read() & condition == 0 {}
}

pub fn send(byte: u8) {
    wait_for(HAS_ROOM);
    DATA.access().write(byte);
}

pub fn flush() {
    wait_for(IS_IDLE);
}

pub fn try_receive() -> Option<u8> {
    (STATUS.access().read() & HAS_INPUT != 0).then(|| DATA.access().read())
}

pub fn interrupt_on_input(is_on: bool) {
    INTERRUPTS.access().write(is_on.into());
}

pub fn route_interrupt() {
    INTERRUPT_MAP.access().update(|map| map | INTERRUPT_MAP_VALID);
}

pub fn acknowledge_interrupt() {
    cpu::finish_interrupt_vector();
    INTERRUPT_CLEAR.access().write(0);
}
