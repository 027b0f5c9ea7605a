//! Base address registers (BARs): their sizes, and addresses for those that have none.

use super::{COMMAND, DeviceError, Function, on_bus};
use core::iter;
use core::ops::Range;

const FIRST_BAR: usize = 0x10;
const IS_IO: u32 = 1;
const IS_64_BIT: u32 = 4;

// A bridge's windows.
const IO_BASE: usize = 0x1c;
const IO_LIMIT: usize = 0x1d;
const MEMORY_BASE: usize = 0x20;
const MEMORY_LIMIT: usize = 0x22;
const UPPER_IO_BASE: usize = 0x30;
const UPPER_IO_LIMIT: usize = 0x32;

/// The values are the bits of the command register that turn each on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Space {
    Io = 1,
    Memory = 2,
}

const BOTH_SPACES: u16 = Space::Io as u16 | Space::Memory as u16;

#[derive(Clone, Copy)]
struct Bar {
    index: u8,
    space: Space,
    /// It takes the next register too.
    is_wide: bool,
}

impl Function {
    /// Has the function answer at a BAR, and returns its physical address and size.
    pub(super) fn open_bar(&self, index: u8) -> Result<(u64, u64), DeviceError> {
        let mut command: u16 = self.config.read(COMMAND);
        let is_live = command & BOTH_SPACES != 0;
        // While a BAR is measured, it points at what may be another device's.
        self.config.write(COMMAND, command & !BOTH_SPACES);
        let found =
            self.bars().find(|it| it.index == index).and_then(|it| Some((it, self.size(it)?)));
        let opened = found.ok_or(DeviceError::NoBar(index)).and_then(|(bar, size)| {
            // Even 0 is an address once the function answers there.
            if !is_live {
                self.bars()
                    .filter(|it| self.address(*it) == 0)
                    .try_for_each(|it| self.place(it))?;
            }
            command |= bar.space as u16;
            let base = if bar.space == Space::Io { self.host.io } else { self.host.memory };
            Ok((base.wrapping_add(self.address(bar)), size))
        });
        self.config.write(COMMAND, command);
        opened
    }

    fn bars(self) -> impl Iterator<Item = Bar> {
        let count = if self.is_bridge() { 2 } else { 6 };
        let at = move |index| {
            let flags: u32 = (index < count).then(|| self.config.read(offset(index)))?;
            let space = if flags & IS_IO != 0 { Space::Io } else { Space::Memory };
            Some(Bar { index, space, is_wide: space == Space::Memory && flags & IS_64_BIT != 0 })
        };
        iter::successors(at(0), move |bar| at(bar.index + 1 + u8::from(bar.is_wide)))
    }

    fn address(&self, bar: Bar) -> u64 {
        let read = |index| u64::from(self.config.read::<u32>(offset(index)));
        let upper = if bar.is_wide { read(bar.index + 1) } else { 0 };
        upper << 32 | read(bar.index) & if bar.space == Space::Io { !3 } else { !15 }
    }

    fn set_address(&self, bar: Bar, address: u64) {
        self.config.write(offset(bar.index), address as u32);
        if bar.is_wide {
            self.config.write(offset(bar.index + 1), (address >> 32) as u32);
        }
    }

    /// The lowest bit that the BAR can hold. `None` if the function does not use it.
    fn size(&self, bar: Bar) -> Option<u64> {
        let address = self.address(bar);
        self.set_address(bar, u64::MAX);
        let bits = self.address(bar);
        self.set_address(bar, address);
        1_u64.checked_shl(bits.trailing_zeros())
    }

    /// Puts a BAR in its bridge's window, below all that are there.
    fn place(&self, bar: Bar) -> Result<(), DeviceError> {
        let Some(size) = self.size(bar) else { return Ok(()) };
        let window = self.bridge().map_or(0..0, |it| it.window(bar.space));
        let taken = on_bus(self.host, self.bus).flat_map(|function| {
            function.bars().filter(|it| it.space == bar.space).map(move |it| function.address(it))
        });
        let end = taken.filter(|at| *at != 0 && window.contains(at)).min().unwrap_or(window.end);
        let address = end.checked_sub(size).map(|it| it / size * size);
        let address = address.filter(|at| *at != 0 && window.contains(at));
        self.set_address(bar, address.ok_or(DeviceError::NoRoom(size))?);
        Ok(())
    }

    /// The addresses that a bridge passes on.
    fn window(&self, space: Space) -> Range<u64> {
        let half = |offset| u64::from(self.config.read::<u16>(offset));
        let io = |low, high| half(high) << 16 | u64::from(self.config.read::<u8>(low) >> 4) << 12;
        let memory = |offset| half(offset) >> 4 << 20;
        match space {
            Space::Io => io(IO_BASE, UPPER_IO_BASE)..io(IO_LIMIT, UPPER_IO_LIMIT) + (1 << 12),
            Space::Memory => memory(MEMORY_BASE)..memory(MEMORY_LIMIT) + (1 << 20),
        }
    }
}

fn offset(index: u8) -> usize {
    FIRST_BAR + 4 * usize::from(index)
}
