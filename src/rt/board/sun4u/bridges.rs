//! The two PCI bridges, which pass nothing until they are opened. A PROM would have done it.

use super::registers::{PCI_CONFIG, Register};

/// The configuration spaces of functions 1 and 0 of device 1.
const ON_BOARD: usize = PCI_CONFIG + 0x900;
const SLOTS: usize = PCI_CONFIG + 0x800;

const COMMAND: usize = 4;
const SECONDARY_BUS: usize = 0x19;
const SUBORDINATE_BUS: usize = 0x1a;
const IO_LIMIT: usize = 0x1d;
const MEMORY_BASE_HIGH_BYTE: usize = 0x21;
const MEMORY_LIMIT: usize = 0x22;
const UPPER_IO_BASE: usize = 0x30;
const UPPER_IO_LIMIT: usize = 0x32;

const PASS_BOTH_SPACES: u8 = 3;

fn byte(address: usize) -> volatile::VolatilePtr<'static, u8> {
    Register::at(address).access()
}

/// Opens the first 64 KB of I/O space, which has the clock and the power device.
pub fn open_on_board_io() {
    byte(ON_BOARD + IO_LIMIT).write(0xf0);
}

/// Numbers the buses as OpenBIOS does, and gives each 64 KB of I/O space and 1 GB of memory space.
pub fn open_all() {
    for (bus, bridge) in (1..).zip([ON_BOARD, SLOTS]) {
        if byte(bridge + SECONDARY_BUS).read() != 0 {
            continue;
        }
        let values = [
            (SECONDARY_BUS, bus),
            (SUBORDINATE_BUS, bus),
            (IO_LIMIT, 0xf0),
            (UPPER_IO_BASE, bus - 1),
            (UPPER_IO_LIMIT, bus - 1),
            (MEMORY_BASE_HIGH_BYTE, bus << 6),
            (MEMORY_LIMIT, 0xf0),
            (MEMORY_LIMIT + 1, bus << 6 | 0x3f),
            (COMMAND, PASS_BOTH_SPACES),
        ];
        values.into_iter().for_each(|(offset, value)| byte(bridge + offset).write(value));
    }
}
