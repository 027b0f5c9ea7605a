//! The Rust half of start-up.

use super::{board, constructors, halt, parameters, stack};
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const LARGE_PAGE: usize = 4 << 20;

/// The TLB miss handler maps addresses below this. Until the size of RAM is known, it is the
/// limit that the linker script sets for the firmware.
static RAM_END: AtomicUsize = AtomicUsize::new(2 << 30);

core::arch::global_asm!(
    include_str!("mmu.s"),
    include_str!("debugger.s"),
    include_str!("traps.s"),
    include_str!("mapped.s"),
    include_str!("start.s"),
    include_str!("loader.s"),
    ram_end = sym RAM_END,
    run = sym run,
    mirror_gb = const stack::MIRROR >> 30,
    host_bridge_page = const board::HOST_BRIDGE / LARGE_PAGE,
    pci_config_page = const board::PCI_CONFIG / LARGE_PAGE,
    pci_io_page = const board::PCI_IO / LARGE_PAGE,
);

unsafe extern "C" {
    safe fn hotcore_main() -> u8;
    static __firmware_end: u8;
}

/// The mapped RAM above the firmware.
pub(super) fn spare_ram() -> Range<usize> {
    (&raw const __firmware_end).addr()..RAM_END.load(Relaxed)
}

extern "C" fn run() -> ! {
    // More RAM would fill the stack's guard, and then share addresses with the mirror.
    RAM_END.store(parameters::ram_size().min(stack::MIRROR - stack::GUARD), Relaxed);
    // A boot PROM may have left its timer running.
    super::fatal::reset_interrupts();
    constructors::construct();
    let status = hotcore_main();
    constructors::destruct();
    halt(status)
}
