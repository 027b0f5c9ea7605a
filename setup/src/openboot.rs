//! QEMU's options for the board `openboot`, whose firmware OpenBIOS boots from a disk.

use crate::boot::Boot;
use crate::disk::{self, boot_disk};
use crate::firmware::Firmware;
use crate::options::{Input, Options};
use crate::parameters::{self, Parameter};
use crate::ram::{LARGE_PAGE, MAX_V9_RAM, Ram};
use anyhow::{Result, ensure};

const USUAL_RAM: u64 = 256 << 20;
/// What a larger machine has beside the firmware and its image.
const SPARE_RAM: u64 = 128 << 20;
/// What OpenBIOS keeps at the top of RAM.
const OPENBIOS_RAM: u64 = 4 << 20;

/// OpenBIOS reads a virtio disk some 15 times faster than an IDE one, and those stay the user's.
const DEVICE: &str = "virtio-blk-pci,drive=boot,bus=pciB,addr=3,ioeventfd=off";
const SLICE: &str = "/pci@1fe,0/pci@1/scsi@3/disk:a";
/// What the NVRAM has room for beside `boot-device`.
const MAX_BOOTARGS: usize = 8046;
/// Starts each word of `bootargs` that is a parameter.
const PREFIX: &str = "hotcore.";

pub(crate) fn options(
    boot: &Boot,
    firmware: &Firmware,
    mut values: Vec<Parameter>,
) -> Result<Options> {
    let image = boot.image.as_deref().map(Input::open).transpose()?;
    values.extend([("runner", "1".into()), parameters::seed(), parameters::time()]);
    values.extend(image.as_ref().map(|_| ("image", path(disk::IMAGE))));
    let mut qemu = Options::default();
    qemu.add("-M", "sun4u");
    qemu.add("-prom-env", format!("boot-device={}", path(disk::FIRMWARE)));
    qemu.add("-prom-env", format!("boot-file={}", bootargs(&values, &boot.args)?));
    qemu.disks(&boot.disks)?;

    // The firmware finds a place for the image itself.
    let image_length = image.as_ref().map_or(0, |image| image.length);
    let wanted = firmware.end()?.min(MAX_V9_RAM) + image_length + SPARE_RAM;
    let size = boot.ram.unwrap_or(wanted.next_multiple_of(LARGE_PAGE).max(USUAL_RAM));
    let mut ram = Ram::new(0, size, MAX_V9_RAM, firmware)?;
    ram.take(OPENBIOS_RAM, LARGE_PAGE, "the firmware")?;
    ram.take(image_length, LARGE_PAGE, "the image")?;
    qemu.ram(size);

    let disk = qemu.keep(boot_disk(firmware, image.as_ref())?);
    qemu.add("-drive", format!("if=none,id=boot,format=raw,readonly=on,file={disk}"));
    qemu.add("-device", DEVICE);
    Ok(qemu)
}

/// The PROM's path for a file of the boot disk.
fn path(file: &str) -> String {
    format!("{SLICE},\\{file}")
}

fn bootargs(values: &[Parameter], args: &[String]) -> Result<String> {
    // The firmware keeps the words as it does on any board.
    parameters::args(args)?;
    let values = values.iter().map(|(name, value)| format!("{PREFIX}{name}={value}"));
    let line = values.chain(args.iter().map(|word| quoted(word))).collect::<Vec<_>>().join(" ");
    ensure!(
        line.len() <= MAX_BOOTARGS,
        "the command needs {} bytes of the PROM's bootargs, which holds {MAX_BOOTARGS}",
        line.len()
    );
    Ok(line)
}

/// An argument as one word of printable ASCII, which cannot be taken for a parameter.
fn quoted(word: &str) -> String {
    let nothing = if word.is_empty() || word.starts_with(PREFIX) { "%00" } else { "" };
    let bytes = word.bytes().map(|byte| match byte {
        b'!'..=b'~' if byte != b'%' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    nothing.to_owned() + &bytes.collect::<String>()
}
