//! The disk that `openboot` firmware boots from: a Sun label, and ISO 9660 in slice a.
//!
//! It is not ext2, since `mke2fs` leaves holes in files and OpenBIOS reads them wrongly.

use crate::executable::executable;
use crate::firmware::Firmware;
use crate::options::{Input, path_of, temporary_file};
use crate::process::output_of;
use crate::tools::genisoimage;
use anyhow::{Context, Result, ensure};
use std::fs::File;

/// The names of the files on the disk.
pub(crate) const FIRMWARE: &str = "firmware";
pub(crate) const IMAGE: &str = "image";

/// OpenBIOS reads the whole ELF file to 16 KB, in an area that ends at 8 MB.
const MAX_FIRMWARE: usize = (8 << 20) - (16 << 10);
/// It keeps a file's length in 32 bits, with a sign.
const MAX_IMAGE: u64 = i32::MAX as u64;

/// A new disk, in a file with no name.
pub(crate) fn boot_disk(firmware: &Firmware, image: Option<&Input>) -> Result<File> {
    let mut files = vec![(FIRMWARE, temporary_file(&loaded_part(firmware)?)?)];
    if let Some(&Input { path, length }) = image {
        ensure!(length <= MAX_IMAGE, "OpenBIOS reads no image of 2 GB or more");
        files.push((IMAGE, File::open(path).with_context(|| format!("cannot read {path}"))?));
    }
    let disk = temporary_file(&[])?;
    let mut maker = genisoimage()?;
    maker.args("-quiet -rational-rock -follow-links -no-pad -graft-points".split(' '));
    // `...` asks for the label with no boot program: OpenBIOS reads the file system itself.
    maker.args(["-sparc-label", "hotcore", "-sparc-boot", "..."]).stdout(disk.try_clone()?);
    maker.args(files.iter().map(|(name, file)| format!("{name}={}", path_of(file).display())));
    output_of(&mut maker).context("cannot make the boot disk")?;
    Ok(disk)
}

/// The ELF file without its symbols, debug information and padding, which the PROM would read too.
fn loaded_part(firmware: &Firmware) -> Result<Vec<u8>> {
    let elf = firmware.elf()?;
    let segments = firmware.segments()?.into_iter().map(|it| Ok((it, elf.segment_data(&it)?)));
    let file = executable(elf.ehdr.e_entry, &segments.collect::<Result<Vec<_>>>()?);
    ensure!(
        file.len() <= MAX_FIRMWARE,
        "{} needs {} KB, and OpenBIOS loads at most {} KB; pass data with --image",
        firmware.path.display(),
        file.len().div_ceil(1024),
        MAX_FIRMWARE / 1024
    );
    Ok(file)
}
