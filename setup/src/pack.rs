//! The ways to boot, and the file that each takes.

use crate::board::Board;
use crate::disk::boot_disk;
use crate::executable::executable;
use crate::firmware::Firmware;
use crate::options::path_of;
use anyhow::{Context, Result, bail, ensure};
use elf::abi::{PF_R, PF_X, PT_LOAD};
use elf::segment::ProgramHeader;
use std::{fs, str::FromStr};

const PROM_SIZE: usize = 4 << 20;
/// Where OpenBIOS expects a kernel, in RAM and in its own address space.
const KERNEL_ADDRESS: u64 = 0x40_4000;
const KERNEL_VIRTUAL_ADDRESS: u64 = 0x4000_4000;

/// How a firmware gets into memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BootMode {
    /// The ELF file is loaded as it is: by QEMU, or on `openboot` by the PROM from a disk.
    #[default]
    Direct,
    /// On `sun4u`, the firmware is the boot PROM.
    Prom,
    /// On `sun4u`, OpenBIOS starts the firmware as it would a kernel.
    OpenBios,
    /// On `openboot`, the PROM reads the ELF file from a disk.
    Disk,
}

impl FromStr for BootMode {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "direct" => Ok(Self::Direct),
            "prom" => Ok(Self::Prom),
            "openbios" => Ok(Self::OpenBios),
            "disk" => Ok(Self::Disk),
            _ => bail!("the ways to boot are direct, prom, openbios and disk"),
        }
    }
}

impl Firmware {
    /// The file that boots this way: the ELF file itself, a PROM image, a kernel or a disk.
    pub fn pack(&self, mode: BootMode) -> Result<Vec<u8>> {
        let name = self.path.display();
        let payload = || self.payload().with_context(|| format!("cannot pack {name}"));
        self.ensure_boots(mode)?;
        match mode {
            BootMode::Direct => Ok(self.bytes.clone()),
            BootMode::Disk => Ok(fs::read(path_of(&boot_disk(self, None)?))?),
            BootMode::OpenBios => Ok(kernel_around(payload()?)),
            BootMode::Prom => {
                let image = payload()?;
                ensure!(
                    image.len() <= PROM_SIZE,
                    "{name} needs {} KB, and the PROM holds {} KB; pass data with --image, or boot another way",
                    image.len().div_ceil(1024),
                    PROM_SIZE / 1024
                );
                Ok(image)
            }
        }
    }

    /// Refuses a way to boot that the firmware's board lacks.
    pub(crate) fn ensure_boots(&self, mode: BootMode) -> Result<()> {
        use BootMode::{Direct, Disk, OpenBios, Prom};
        let ways = match (self.board(), mode) {
            (_, Direct) | (Board::Sun4u, Prom | OpenBios) | (Board::OpenBoot, Disk) => {
                return Ok(());
            }
            (Board::Sun4u, _) => "--boot takes direct, prom or openbios",
            (Board::OpenBoot, _) => "--boot takes only disk",
            (Board::Leon3, _) => "the ELF file itself is loaded, so --boot takes only direct",
        };
        bail!("{} is for {}, where {ways}", self.path.display(), self.board())
    }

    /// The firmware's own loader, the table that `loader.s` describes, and the segments.
    fn payload(&self) -> Result<Vec<u8>> {
        let elf = self.elf()?;
        let loader = elf.section_header_by_name(".loader")?;
        let loader = loader.context("it has no .loader section; link it with hotcore's runtime")?;
        let loader = elf.section_data(&loader)?.0;
        let mut segments = self.segments()?;
        segments.retain(|segment| segment.p_filesz > 0);
        segments.sort_by_key(|segment| segment.p_paddr);

        let start = loader.len() + 8 * (2 + 3 * segments.len());
        let (mut rows, mut contents) = (Vec::new(), Vec::new());
        for segment in &segments {
            let (offset, address) = ((start + contents.len()) as u64, segment.p_paddr);
            ensure!(address % 8 == 0, "the segment at {address:#x} is not aligned to 8 bytes");
            ensure!(address >= KERNEL_ADDRESS + offset, "the segment at {address:#x} lies too low");
            contents.extend(elf.segment_data(segment)?);
            contents.resize(contents.len().next_multiple_of(8), 0);
            rows.push([segment.p_filesz.next_multiple_of(8), offset, address]);
        }
        let words = [elf.ehdr.e_entry].into_iter().chain(rows.into_iter().rev().flatten());
        let table: Vec<u8> = words.chain([0]).flat_map(u64::to_be_bytes).collect();
        Ok([loader, &table, &contents].concat())
    }
}

/// An ELF file of one segment, entered at its first byte.
fn kernel_around(mut payload: Vec<u8>) -> Vec<u8> {
    // OpenBIOS maps as many bytes as the kernel has, but starts 16 KB below it.
    payload.resize(payload.len() + 0x4000, 0);
    let segment = ProgramHeader {
        p_type: PT_LOAD,
        p_flags: PF_R | PF_X,
        p_vaddr: KERNEL_VIRTUAL_ADDRESS,
        p_paddr: KERNEL_ADDRESS,
        p_memsz: payload.len() as u64,
        p_filesz: 0,
        p_offset: 0,
        p_align: 0,
    };
    executable(KERNEL_VIRTUAL_ADDRESS, &[(segment, &payload)])
}
