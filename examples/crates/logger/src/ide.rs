//! The primary master of a PCI IDE controller, a sector at a time. The commands are ATA's.

use core::cell::Cell;
use core::fmt;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use embassy_sync::blocking_mutex::{CriticalSectionMutex, raw::CriticalSectionRawMutex};
use embassy_sync::signal::Signal;
use embassy_time::{Duration, Timer, with_timeout};
use hotcore::rt::device::{DeviceError, Registers, pci};

const IDE_CLASS: u32 = 0x0101;

const DATA: usize = 0;
const SECTOR_COUNT: usize = 2;
/// Four registers. The top half of the last selects the drive.
const ADDRESS: usize = 3;
const COMMAND: usize = 7;
const STATUS: usize = 7;
/// In the second block of registers.
const CONTROL: usize = 2;

const MASTER_BY_LBA: u32 = 0xe0 << 24;
const READ_SECTORS: u8 = 0x20;
const WRITE_SECTORS: u8 = 0x30;

const BUSY: u8 = 0x80;
const WANTS_DATA: u8 = 0x08;
const FAILED: u8 = 0x21;

const PATIENCE: Duration = Duration::from_secs(30);

pub type Sector = [u8; 512];

static REGISTERS: CriticalSectionMutex<Cell<Option<Registers>>> =
    CriticalSectionMutex::new(Cell::new(None));
static DONE: Signal<CriticalSectionRawMutex, u8> = Signal::new();
static INTERRUPTS: AtomicU32 = AtomicU32::new(0);

pub enum Error {
    NoDisk,
    Device(DeviceError),
    Status(u8),
    Silent,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDisk => f.write_str("there is no IDE disk; give the runner --disk FILE"),
            Self::Device(error) => error.fmt(f),
            Self::Status(status) => write!(f, "the disk refuses, with status {status:#x}"),
            Self::Silent => f.write_str("the disk does not answer"),
        }
    }
}

pub struct Disk(Registers);

impl Disk {
    pub fn primary() -> Result<Self, Error> {
        let ide = pci::functions().find(|it| it.class() >> 8 == IDE_CLASS).ok_or(Error::NoDisk)?;
        // SAFETY: nothing else drives the controller, and this driver starts no DMA.
        let block = |index| unsafe { ide.map_bar(index) }.map_err(Error::Device);
        let (registers, control) = (block(0)?, block(1)?);
        registers.write(ADDRESS + 3, (MASTER_BY_LBA >> 24) as u8);
        if matches!(registers.read::<u8>(STATUS), 0 | 0xff) {
            return Err(Error::NoDisk);
        }
        REGISTERS.lock(|it| it.set(Some(registers)));
        ide.interrupt().ok_or(Error::NoDisk)?.attach(on_interrupt);
        // A PROM turns the drive's interrupts off.
        control.write(CONTROL, 0_u8);
        Ok(Self(registers))
    }

    pub async fn write(&mut self, number: u32, sector: &Sector) -> Result<(), Error> {
        self.start(WRITE_SECTORS, number);
        // No interrupt says that the drive wants the first sector.
        while self.0.read::<u8>(STATUS) & BUSY != 0 {
            Timer::after_micros(10).await;
        }
        check(self.0.read(STATUS), WANTS_DATA)?;
        sector.as_chunks().0.iter().for_each(|pair| self.0.write(DATA, u16::from_le_bytes(*pair)));
        check(finish().await?, 0)
    }

    pub async fn read(&mut self, number: u32) -> Result<Sector, Error> {
        self.start(READ_SECTORS, number);
        check(finish().await?, WANTS_DATA)?;
        let mut sector = [0; _];
        sector.as_chunks_mut().0.fill_with(|| self.0.read::<u16>(DATA).to_le_bytes());
        Ok(sector)
    }

    fn start(&self, command: u8, number: u32) {
        DONE.reset();
        self.0.write(SECTOR_COUNT, 1_u8);
        let address = (MASTER_BY_LBA | number).to_le_bytes();
        (ADDRESS..).zip(address).for_each(|(offset, byte)| self.0.write(offset, byte));
        self.0.write(COMMAND, command);
    }
}

/// How many the disk has raised.
pub fn interrupts() -> u32 {
    INTERRUPTS.load(Relaxed)
}

async fn finish() -> Result<u8, Error> {
    with_timeout(PATIENCE, DONE.wait()).await.or(Err(Error::Silent))
}

fn check(status: u8, expected: u8) -> Result<(), Error> {
    if status & (FAILED | WANTS_DATA) == expected { Ok(()) } else { Err(Error::Status(status)) }
}

/// Reading the status withdraws the drive's request.
fn on_interrupt() {
    if let Some(registers) = REGISTERS.lock(Cell::get) {
        INTERRUPTS.fetch_add(1, Relaxed);
        DONE.signal(registers.read(STATUS));
    }
}
