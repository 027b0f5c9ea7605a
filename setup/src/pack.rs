//! The ways to boot, and the file that each takes.

use crate::board::Board;
use crate::firmware::Firmware;
use anyhow::{Context, Result, bail, ensure};
use elf::abi::{EM_SPARCV9, ET_EXEC, PF_R, PF_X, PT_LOAD};
use std::str::FromStr;

const PROM_SIZE: usize = 4 << 20;
/// Where OpenBIOS expects a kernel, in RAM and in its own address space.
const KERNEL_ADDRESS: u64 = 0x40_4000;
const KERNEL_VIRTUAL_ADDRESS: u64 = 0x4000_4000;

/// How a firmware gets into memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BootMode {
    /// QEMU loads the ELF file and starts at its entry.
    #[default]
    Direct,
    /// The firmware is the boot PROM.
    Prom,
    /// OpenBIOS starts the firmware as it would a kernel.
    OpenBios,
}

impl FromStr for BootMode {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "direct" => Ok(Self::Direct),
            "prom" => Ok(Self::Prom),
            "openbios" => Ok(Self::OpenBios),
            _ => bail!("the ways to boot are direct, prom and openbios"),
        }
    }
}

impl Firmware {
    /// The file that boots this way: the ELF file itself, a raw PROM image, or a kernel's ELF file.
    pub fn pack(&self, mode: BootMode) -> Result<Vec<u8>> {
        let name = self.path.display();
        let payload = || self.payload().with_context(|| format!("cannot pack {name}"));
        match (self.board(), mode) {
            (_, BootMode::Direct) => Ok(self.bytes.clone()),
            (board @ (Board::Leon3 | Board::OpenBoot), _) => {
                bail!("{name} is for {board}, which boots only the ELF file itself")
            }
            (Board::Sun4u, BootMode::OpenBios) => Ok(kernel_around(&payload()?)),
            (Board::Sun4u, BootMode::Prom) => {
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
fn kernel_around(payload: &[u8]) -> Vec<u8> {
    const FILE_HEADER: u16 = 64;
    const SEGMENT_HEADER: u16 = 56;
    let offset = u64::from(FILE_HEADER + SEGMENT_HEADER);
    // OpenBIOS maps as many bytes as the kernel has, but starts 16 KB below it.
    let size = payload.len() as u64 + 0x4000;
    let mut file = b"\x7fELF\x02\x02\x01\0\0\0\0\0\0\0\0\0".to_vec();
    file.extend([ET_EXEC, EM_SPARCV9, 0, 1].map(u16::to_be_bytes).concat());
    file.extend([KERNEL_ADDRESS, FILE_HEADER.into(), 0].map(u64::to_be_bytes).concat());
    file.extend([0, 0, FILE_HEADER, SEGMENT_HEADER, 1, 0, 0, 0].map(u16::to_be_bytes).concat());
    file.extend([PT_LOAD, PF_R | PF_X].map(u32::to_be_bytes).concat());
    let segment = [offset, KERNEL_VIRTUAL_ADDRESS, KERNEL_ADDRESS, size, size, 8];
    file.extend(segment.map(u64::to_be_bytes).concat());
    file.extend(payload);
    file.resize((offset + size) as usize, 0);
    file
}
