//! The 16550 UART.

use super::registers::{PCI_IO, Register};

const DATA: Register<u8> = Register::at(PCI_IO + 0x3f8);
const INTERRUPTS: Register<u8> = Register::at(PCI_IO + 0x3f9);
const STATUS: Register<u8> = Register::at(PCI_IO + 0x3fd);

/// Its interrupt, at the host bridge.
pub const SOURCE: u8 = 0x2b;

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
