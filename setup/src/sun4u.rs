//! QEMU's options for the board `sun4u`, whose firmware reads its parameters from `fw_cfg`.

use crate::boot::Boot;
use crate::firmware::Firmware;
use crate::options::{Input, Options, escape};
use crate::pack::BootMode;
use crate::parameters::{self, Parameter};
use crate::ram::{LARGE_PAGE, MAX_V9_RAM, Ram};
use anyhow::{Result, ensure};

/// The RAM for the firmware and its free memory. The host pays only for the pages touched.
const WORKING_RAM: u64 = 2 << 30;
/// OpenBIOS works at the top of RAM, which must therefore lie above the image.
const OPENBIOS_RAM: u64 = 64 << 20;
const MAX_IMAGE: u64 = 25 << 30;

pub(crate) fn options(
    boot: &Boot,
    firmware: &Firmware,
    mut values: Vec<Parameter>,
) -> Result<Options> {
    let mut qemu = Options::default();
    qemu.add("-M", "sun4u");
    let packed = qemu.hold(&firmware.pack(boot.mode)?)?;
    qemu.add(if boot.mode == BootMode::Prom { "-bios" } else { "-kernel" }, packed);
    if boot.mode == BootMode::Direct {
        qemu.add("-device", format!("loader,addr={:#x},cpu-num=0", firmware.elf()?.ehdr.e_entry));
    }

    let image = boot.image.as_deref().map(Input::open).transpose()?;
    let image_length = image.as_ref().map_or(0, |image| image.length);
    ensure!(image_length <= MAX_IMAGE, "the image is over {} GB", MAX_IMAGE >> 30);
    let openbios = if boot.mode == BootMode::OpenBios { OPENBIOS_RAM } else { 0 };
    let size =
        boot.ram.unwrap_or(WORKING_RAM + image_length.next_multiple_of(LARGE_PAGE) + openbios);
    let mut ram = Ram::new(0, size, MAX_V9_RAM, firmware)?;
    ram.take(openbios, LARGE_PAGE, "OpenBIOS")?;
    qemu.ram(size);
    values.extend(image.map(|image| ram.load(&image, LARGE_PAGE, &mut qemu)).transpose()?);

    values.extend(parameters::args(&boot.args)?);
    for (name, value) in values {
        qemu.add("-fw_cfg", format!("name=opt/hotcore/{name},string={}", escape(&value)));
    }
    let (_, seed) = parameters::seed();
    qemu.add("-uuid", format!("{}-{}-{}-0000-000000000000", &seed[..8], &seed[8..12], &seed[12..]));
    qemu.disks(&boot.disks)?;
    Ok(qemu)
}
