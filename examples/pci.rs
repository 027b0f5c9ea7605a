//! Lists the PCI bus, and has an e1000 network card send a frame by DMA and say so by interrupt:
//!
//! ```sh
//! cargo sparc64 run --example pci -- --qemu-arg=-device --qemu-arg=e1000,bus=pciB,romfile=
//! ```
//!
//! The registers are in Intel's *8254x Software Developer's Manual*. With the argument `unclaimed`,
//! the interrupt has no handler.
#![no_std]
#![no_main]

use core::cell::{Cell, UnsafeCell};
use core::sync::atomic::{AtomicU32, Ordering::SeqCst};
use critical_section::Mutex;
use hotcore::rt::board::{Board, BuiltIn};
use hotcore::rt::device::{self, DeviceError, Registers, pci};
use hotcore::rt::{self, interrupts};
use hotcore::{eprintln, println};

const INTERRUPT_CAUSES: usize = 0xc0;
const INTERRUPT_MASK: usize = 0xd0;
const SEND_CONTROL: usize = 0x400;
const RING_ADDRESS: usize = 0x3800;
const RING_LENGTH: usize = 0x3808;
const RING_TAIL: usize = 0x3818;
const STATION_ADDRESS: usize = 0x5400;

const SEND_ENABLE: u32 = 2;
const DESCRIPTOR_WRITTEN: u32 = 1;
/// The descriptor ends a frame, and the card is to write its status.
const END_AND_REPORT: u64 = 0x09 << 24;
const IS_DONE: u64 = 1 << 32;

/// Eight descriptors, each an address and a command, in little-endian order.
#[repr(align(128))]
struct Ring(UnsafeCell<[[u64; 2]; 8]>);

static CARD: Mutex<Cell<Option<Registers>>> = Mutex::new(Cell::new(None));
static CAUSES: AtomicU32 = AtomicU32::new(0);

hotcore::entry!(main);

fn main() -> u8 {
    pci::functions().for_each(|it| println!("{it} class {:06x}", it.class()));
    let Some(card) = pci::find(0x8086, 0x100e) else {
        eprintln!("error: there is no e1000 on the PCI bus");
        return rt::FAILURE;
    };
    send(card).inspect_err(|error| eprintln!("error: {error}")).map_or(rt::FAILURE, |()| 0)
}

fn send(card: pci::Function) -> Result<(), DeviceError> {
    // SAFETY: nothing else drives the card, and it is done with each buffer before this returns.
    let registers = unsafe {
        card.enable_dma();
        card.map_bar(0)?
    };
    let station = [0, 4].map(|word| registers.read::<u32>(STATION_ADDRESS + word).to_le_bytes());
    let station = &station.as_flattened()[..6];
    println!("{} KB of registers, station {station:02x?}", registers.size() >> 10);

    critical_section::with(|section| CARD.borrow(section).set(Some(registers)));
    let source = card.interrupt().expect("the card has an interrupt pin");
    match BuiltIn.interrupt_controller().filter(|_| rt::command_line() == "unclaimed") {
        Some(controller) => controller.set_enabled(source.number(), true),
        None => source.attach(on_interrupt),
    }
    // SAFETY: this is not inside a critical section.
    unsafe { interrupts::enable() };

    // To everyone, from this station, with a type that is kept for experiments.
    let mut frame = [0xff; 60];
    frame[6..12].copy_from_slice(station);
    frame[12..32].copy_from_slice(b"\x88\xb5hello from hotcore");
    let frame_at = device::physical_address(&frame).expect("the stack is one piece of RAM");
    let descriptor = [frame_at, END_AND_REPORT | frame.len() as u64].map(u64::to_le);
    let ring = Ring(UnsafeCell::new([descriptor; _]));
    let ring_at = device::physical_address(&ring).expect("the stack is one piece of RAM");

    registers.write(RING_ADDRESS, ring_at as u32);
    registers.write(RING_ADDRESS + 4, (ring_at >> 32) as u32);
    registers.write(RING_LENGTH, size_of::<Ring>() as u32);
    registers.write(INTERRUPT_MASK, DESCRIPTOR_WRITTEN);
    registers.write(SEND_CONTROL, SEND_ENABLE);
    registers.write(RING_TAIL, 1_u32);
    while CAUSES.load(SeqCst) & DESCRIPTOR_WRITTEN == 0 {}

    // SAFETY: the card has written the descriptor back, and is done with it.
    let status = u64::from_le(unsafe { ring.0.get().read_volatile() }[0][1]);
    println!("interrupt from source {}, sent: {}", source.number(), status & IS_DONE != 0);
    Ok(())
}

/// Reading the causes also withdraws the card's request.
fn on_interrupt() {
    if let Some(card) = critical_section::with(|section| CARD.borrow(section).get()) {
        CAUSES.fetch_or(card.read(INTERRUPT_CAUSES), SeqCst);
    }
}
