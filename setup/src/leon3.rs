//! QEMU's options for the board `leon3`, whose firmware finds its parameters at the top of RAM.

use crate::boot::Boot;
use crate::firmware::Firmware;
use crate::options::{Input, Options};
use crate::parameters::{self, Parameter};
use crate::ram::Ram;
use anyhow::{Result, ensure};

const RAM_START: u64 = 0x4000_0000;
/// The devices lie above this much. It is the default, as the host pays only for the pages touched.
const MAX_RAM: u64 = 1 << 30;
/// The image's alignment, and room for the longest parameters.
const PAGE: u64 = 8 << 10;

pub(crate) fn options(
    boot: &Boot,
    firmware: &Firmware,
    mut values: Vec<Parameter>,
) -> Result<Options> {
    ensure!(boot.disks.is_empty(), "leon3 has no disk controller; pass data with --image");
    let mut qemu = Options::default();
    qemu.add("-M", "leon3_generic");
    let mut elf = firmware.pack(boot.mode)?;
    let size = boot.ram.unwrap_or(MAX_RAM);
    let mut ram = Ram::new(RAM_START, size, MAX_RAM, firmware)?;
    qemu.ram(size);

    let address = ram.take(PAGE, PAGE, "the firmware")?;
    let image = boot.image.as_deref().map(Input::open).transpose()?;
    values.extend(image.map(|image| ram.load(&image, PAGE, &mut qemu)).transpose()?);
    values.extend(parameters::args(&boot.args)?);
    values.extend([parameters::seed(), parameters::time()]);
    let block: String = values.iter().map(|(name, value)| format!("{name}={value}\0")).collect();
    let block = qemu.hold((block + "\0").as_bytes())?;
    qemu.load(&block, address);

    let section = firmware.elf()?.section_header_by_name(".parameters")?;
    match section.and_then(|it| elf.get_mut(it.sh_offset as usize..)?.first_chunk_mut()) {
        Some(word) => *word = u32::try_from(address)?.to_be_bytes(),
        // Firmware with start-up code of its own has no such word.
        None => ensure!(
            boot.args.is_empty() && boot.image.is_none(),
            "the firmware has no .parameters section to find arguments or an image by; \
             link it with hotcore's runtime"
        ),
    }
    let elf = qemu.hold(&elf)?;
    qemu.add("-kernel", elf);
    Ok(qemu)
}
