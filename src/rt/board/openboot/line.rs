//! The PROM's console, which is made for text: it may add a carriage return to each line feed, and
//! clear the top bit of its input. The runner needs every byte, so with it both ways are encoded.

use super::{bootargs::hex_digit, survey::machine};
use crate::rt::cpu::without_interrupts;

/// For the runner a carriage return gets a zero after it, as in Telnet, to tell it from the PROM's.
pub fn send(bytes: &[u8]) {
    for part in bytes.split_inclusive(|&byte| byte == b'\r') {
        write_all(part);
        if machine().has_runner && part.ends_with(b"\r") {
            write_all(&[0]);
        }
    }
}

fn write_all(bytes: &[u8]) {
    machine().output.into_iter().for_each(|output| output.send(bytes));
}

/// The runner sends each byte as two hexadecimal digits, in one piece.
pub fn try_receive() -> Option<u8> {
    let input = machine().input?;
    if !machine().has_runner {
        return input.receive();
    }
    without_interrupts(|| {
        let high = hex_digit(input.receive()?)?;
        let low = core::iter::repeat_with(|| input.receive()).flatten().next()?;
        Some(high << 4 | hex_digit(low)?)
    })
}
