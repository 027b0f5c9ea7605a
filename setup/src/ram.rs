//! Where a firmware and its image lie in RAM.

use crate::firmware::Firmware;
use crate::options::{Input, Options};
use crate::parameters::{self, Parameter};
use anyhow::{Context, Result, ensure};

/// RAM comes in whole pages of the size that V9 firmware maps.
pub(crate) const LARGE_PAGE: u64 = 4 << 20;
/// RAM must end below the guard of a V9 firmware's stack, which is mirrored at 30 GB.
pub(crate) const MAX_V9_RAM: u64 = 28 << 30;

/// A machine's RAM, which the runner fills from the top down.
pub(crate) struct Ram {
    size: u64,
    firmware_end: u64,
    /// Everything from here up is taken.
    top: u64,
}

impl Ram {
    /// RAM at the address `start`, of which the board has at most `most`, with the firmware in it.
    pub fn new(start: u64, size: u64, most: u64, firmware: &Firmware) -> Result<Self> {
        let board = firmware.board();
        ensure!(size > 0 && size.is_multiple_of(LARGE_PAGE), "make the RAM a multiple of 4 MB");
        ensure!(size <= most, "{board} has at most {} MB of RAM", most >> 20);
        let mut ram = Self { size, firmware_end: firmware.end()?, top: start + size };
        ram.take(0, 1, "the firmware")?;
        Ok(ram)
    }

    /// Sets the highest free bytes aside for `what`, and returns their address.
    pub fn take(&mut self, length: u64, alignment: u64, what: &str) -> Result<u64> {
        let address = self.top.checked_sub(length).map(|it| it / alignment * alignment);
        self.top = address.filter(|&it| it >= self.firmware_end).with_context(|| {
            let missing = self.firmware_end.saturating_add(length).saturating_sub(self.top).max(1);
            let (size, missing) = (self.size >> 20, missing.div_ceil(1 << 20));
            format!("{what} does not fit in {size} MB of RAM, and needs {missing} MB more")
        })?;
        Ok(self.top)
    }

    /// Loads the image, and returns the parameter that tells the firmware of it.
    pub fn load(&mut self, image: &Input, alignment: u64, qemu: &mut Options) -> Result<Parameter> {
        let address = self.take(image.length, alignment, "the image")?;
        if image.length > 0 {
            qemu.load(image.path, address);
        }
        Ok(parameters::image(address, image.length))
    }
}
