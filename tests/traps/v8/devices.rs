//! The devices of QEMU's `leon3_generic`. The addresses and interrupts are those in QEMU's source.

use core::sync::atomic::{AtomicU32, Ordering::SeqCst};
use core::time::Duration;
use hotcore::memory::ByteOrder;
use hotcore::rt::board::{BuiltIn, amba};
use hotcore::rt::device::{self, DeviceError, Registers};
use hotcore::rt::interrupts::Source;
use hotcore::rt::timer;

const APBUART: u16 = 0x00c;
const IRQMP: u16 = 0x00d;
const GPTIMER: u16 = 0x011;

fn find(id: u16) -> amba::Device {
    amba::devices().find(|it| (it.vendor(), it.id()) == (amba::GAISLER, id)).unwrap()
}

fn map(physical: u64, bytes: usize) -> Result<Registers, DeviceError> {
    // SAFETY: the tests that name RAM are refused, and the others put back what they change.
    unsafe { Registers::map(physical, bytes, ByteOrder::Big) }
}

fn registers_of(id: u16) -> Registers {
    let region = find(id).region(0).unwrap();
    map(region.address as u64, region.bytes).unwrap()
}

pub fn read_the_records() {
    for (id, address, interrupt) in
        [(APBUART, 0x8000_0100, 3), (IRQMP, 0x8000_0200, 0), (GPTIMER, 0x8000_0300, 6)]
    {
        let device = find(id);
        assert_eq!(device.region(0), Some(amba::Region { address, bytes: 256 }), "{device:?}");
        assert_eq!((device.region(1), device.interrupt()), (None, interrupt), "{device:?}");
    }
    assert_eq!(BuiltIn.clock_rate(), 40_000_000);
}

pub fn map_only_devices() {
    // The boot ROM starts unmapped, and QEMU's is empty here.
    assert_eq!(map(0x10_0ffc, 8).unwrap().read::<u32>(4), 0);
    for (physical, bytes) in [(0, 4), (0x4020_0000, 4), (1 << 32, 4), (0xffff_fffc, 8)] {
        assert_eq!(map(physical, bytes).err(), Some(DeviceError::Unmappable(physical)));
    }
    assert_eq!(device::physical_address(&SENT), Some(SENT.as_ptr().addr() as u64));
}

static SENT: AtomicU32 = AtomicU32::new(0);

pub fn interrupt_from_the_uart() {
    const CONTROL: usize = 8;
    const INTERRUPT_ON_OUTPUT: u32 = 8;
    let (uart, source) = (registers_of(APBUART), Source::new(find(APBUART).interrupt()));
    let interrupts_of_a_byte = || {
        let control: u32 = uart.read(CONTROL);
        uart.write(CONTROL, control | INTERRUPT_ON_OUTPUT);
        hotcore::print!(" ");
        uart.write(CONTROL, control);
        timer::spin(Duration::from_millis(1));
        SENT.swap(0, SeqCst)
    };
    source.attach(|| _ = SENT.fetch_add(1, SeqCst));
    assert_eq!(interrupts_of_a_byte(), 1);
    source.detach();
    assert_eq!(interrupts_of_a_byte(), 0);
}

/// Moves the 32-bit counter on to the end of its turn.
pub fn outlast_the_counter() {
    const COUNTER: usize = 0x10;
    const WAIT: Duration = Duration::from_millis(50);
    registers_of(GPTIMER).write(COUNTER, 40_000_u32);
    let start = timer::now();
    timer::spin(WAIT);
    assert!(registers_of(GPTIMER).read::<u32>(COUNTER) > 1 << 31, "the counter has not wrapped");
    assert!((WAIT..WAIT * 100).contains(&(timer::now() - start)));
}
