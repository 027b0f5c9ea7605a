//! The plug and play records, in which a LEON3's buses describe the devices on them.
//!
//! ```no_run
//! use hotcore::rt::board::amba;
//!
//! const GRGPIO: u16 = 0x01a;
//! let port = amba::devices().find(|it| (it.vendor(), it.id()) == (amba::GAISLER, GRGPIO));
//! let registers = port.and_then(|it| it.region(0));
//! ```

use core::{fmt, ptr};

/// The vendor of GRLIB's own devices.
pub const GAISLER: u8 = 1;

const AHB_IO: usize = 0xfff0_0000;
/// Where a bus keeps its records, from the start of its megabyte.
const RECORDS: usize = 0xf_f000;
const AHB_RECORD: usize = 32;
/// The index of a word in a record.
const FIRST_AHB_REGION: usize = 4;
const APB_RECORD: usize = 8;
const APB_RECORDS: usize = 16;
const APB_BRIDGE: u16 = 0x006;

/// One device's record.
#[derive(Clone, Copy)]
pub struct Device {
    record: usize,
    /// The record's first word.
    identity: usize,
}

/// Addresses that a device answers to. They are physical.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The first address.
    pub address: usize,
    /// How many there are.
    pub bytes: usize,
}

/// The masters and slaves of the CPU's AHB bus, and after each APB bridge the devices behind it.
pub fn devices() -> impl Iterator<Item = Device> + Clone {
    // The AHB's 128 records end the address space.
    let (mut on_ahb, mut on_apb) = (AHB_IO + RECORDS, 0..0);
    let records = core::iter::from_fn(move || {
        let record;
        if !on_apb.is_empty() {
            record = on_apb.start;
            on_apb.start += APB_RECORD;
        } else if on_ahb != 0 {
            record = on_ahb;
            on_ahb = on_ahb.wrapping_add(AHB_RECORD);
        } else {
            return None;
        }
        let device = Device { record, identity: word_at(record) };
        if (device.vendor(), device.id()) == (GAISLER, APB_BRIDGE) && record >= AHB_IO {
            let first = (word_at(record + 4 * FIRST_AHB_REGION) & AHB_IO) + RECORDS;
            on_apb = first..first + APB_RECORDS * APB_RECORD;
        }
        Some(device)
    });
    records.filter(|device| device.vendor() != 0)
}

#[inline(always)]
fn word_at(address: usize) -> usize {
    // SAFETY: every record can be read, and reading has no effect.
    unsafe { ptr::with_exposed_provenance::<usize>(address).read_volatile() }
}

impl Device {
    /// Who made it.
    pub fn vendor(self) -> u8 {
        (self.identity >> 24) as u8
    }

    /// What it is, among its vendor's devices.
    pub fn id(self) -> u16 {
        (self.identity >> 12) as u16 & 0xfff
    }

    /// Its version.
    pub fn version(self) -> u8 {
        (self.identity >> 5) as u8 & 0x1f
    }

    /// Its first interrupt source, or 0 if it has none.
    pub fn interrupt(self) -> u8 {
        self.identity as u8 & 0x1f
    }

    /// One of its regions. A device on an APB has only region 0, and one on the AHB up to four.
    #[inline(always)]
    pub fn region(self, index: usize) -> Option<Region> {
        const MEMORY: usize = 2;
        let bus = self.record & AHB_IO;
        let (first, count) = if bus == AHB_IO { (FIRST_AHB_REGION, 4) } else { (1, 1) };
        let bar = (index < count).then(|| word_at(self.record + 4 * (first + index)))?;
        let mask = Some(bar >> 4 & 0xfff).filter(|&mask| mask != 0)?;
        let (base, shift) = if bar & 0xf == MEMORY { (0, 20) } else { (bus, 8) };
        let address = base + ((bar >> 20 & mask) << shift);
        Some(Region { address, bytes: (0x1000 - mask) << shift })
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02x}:{:03x} version {}", self.vendor(), self.id(), self.version())?;
        for region in (0..4).filter_map(|index| self.region(index)) {
            write!(f, ", {:#x} bytes at {:#x}", region.bytes, region.address)?;
        }
        match self.interrupt() {
            0 => Ok(()),
            source => write!(f, ", interrupt {source}"),
        }
    }
}
