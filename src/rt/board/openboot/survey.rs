//! What the firmware learns from the PROM at the start, while that still maps it.

use super::bootargs::Bootargs;
use super::client::{self, Instance, Node, number};
use super::memory::{self, Memory};
use crate::rt::cpu::prom;
use core::cell::UnsafeCell;
use core::ffi::CStr;
use core::ops::Range;

const MAX_BOOTARGS: usize = 8192;
const MAX_PATH: usize = 256;

pub struct Machine {
    pub input: Option<Instance>,
    pub output: Option<Instance>,
    pub has_runner: bool,
    pub ticks_per_second: u64,
    pub ram_end: usize,
    pub image: Option<Range<usize>>,
    pub sabre: Option<SabreSpaces>,
    bootargs: [u8; MAX_BOOTARGS],
}

/// The physical addresses of the host bridge's registers, and of PCI memory space.
#[derive(Clone, Copy)]
pub struct SabreSpaces {
    pub registers: u64,
    pub memory: u64,
}

struct Surveyed(UnsafeCell<Machine>);

// SAFETY: it is written only before anything else runs.
unsafe impl Sync for Surveyed {}

// Start-up clears `.bss` only later.
#[unsafe(link_section = ".data.machine")]
static MACHINE: Surveyed = Surveyed(UnsafeCell::new(Machine {
    input: None,
    output: None,
    has_runner: false,
    ticks_per_second: 0,
    ram_end: 0,
    image: None,
    sabre: None,
    bootargs: [0; _],
}));

pub fn machine() -> &'static Machine {
    // SAFETY: the survey is over before anything calls this.
    unsafe { &*MACHINE.0.get() }
}

/// `_start` calls this on the PROM's stack, with the entry of the client interface.
#[unsafe(no_mangle)]
unsafe extern "C" fn hotcore_move_in(entry: usize) -> ! {
    // SAFETY: the PROM has just started the firmware, and nothing else has run.
    unsafe {
        prom::remember(entry);
        match (*MACHINE.0.get()).survey() {
            Ok(()) => memory::move_in(),
            Err(cause) => {
                if let Some(output) = machine().output {
                    ["hotcore: ", cause, "\r\n"].iter().for_each(|it| output.send(it.as_bytes()));
                }
                client::leave(machine().has_runner)
            }
        }
    }
}

impl Machine {
    pub fn bootargs(&self) -> Bootargs<'_> {
        Bootargs(&self.bootargs)
    }

    /// # Safety
    ///
    /// The PROM's mappings are still in force.
    unsafe fn survey(&mut self) -> Result<(), &'static str> {
        let (root, chosen) = Node::at(c"/").zip(Node::at(c"/chosen")).ok_or("no device tree")?;
        (self.input, self.output) = (chosen.instance(c"stdin"), chosen.instance(c"stdout"));
        let length = chosen.property(c"bootargs", &mut self.bootargs).map_or(0, <[u8]>::len);
        self.has_runner = self.bootargs().value("runner").is_some();
        if length == MAX_BOOTARGS {
            return Err("the command line is too long");
        }

        // `%tick` counts the CPU's cycles.
        let cpu = root.find(c"device_type", c"cpu");
        let rate = cpu.and_then(|it| it.number::<8>(c"clock-frequency")).filter(|&it| it != 0);
        self.ticks_per_second = rate.ok_or("the PROM does not give the CPU's clock-frequency")?;
        self.sabre = root.find(c"device_type", c"pci").and_then(sabre_spaces);

        let memory = Memory::new(chosen).ok_or("the PROM's /chosen lacks memory or mmu")?;
        // SAFETY: the caller's promise.
        self.ram_end = unsafe { memory.claim() }?;
        if let Some(name) = self.bootargs().value("image") {
            let mut path = [0; MAX_PATH];
            path.iter_mut().zip(name).for_each(|(to, from)| *to = *from);
            let path = CStr::from_bytes_until_nul(&path).or(Err("the image's path is too long"))?;
            // SAFETY: likewise, and the RAM has been claimed.
            self.image = Some(unsafe { memory.load(path, self.ram_end) }?);
        }
        Ok(())
    }
}

fn sabre_spaces(bridge: Node) -> Option<SabreSpaces> {
    // An entry has three cells of PCI address, two of the CPU's, and two of size.
    const ENTRY: usize = 28;
    const MEMORY_SPACE: u8 = 2;
    bridge.property(c"model", &mut [0; 16]).filter(|it| it == b"SUNW,sabre\0")?;
    let mut buffer = [0; 4 * ENTRY];
    let mut ranges = bridge.property(c"ranges", &mut buffer)?.chunks_exact(ENTRY);
    let range = ranges.find(|entry| entry[0] & 3 == MEMORY_SPACE)?;
    let memory = number(&range[12..20]).wrapping_sub(number(&range[4..12]));
    Some(SabreSpaces { registers: bridge.number::<8>(c"reg")?, memory })
}
