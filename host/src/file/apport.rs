//! The crash reports that Ubuntu's Apport leaves in `/var/crash`.
//!
//! A report is lines of `Key: value`. A compressed value follows its key on indented lines, each of
//! which is base64 by itself.

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::unpacked::{End, Unpacked};
use crate::observer::Progress;

/// Appends a report's core, which is still compressed.
pub fn unpack(report: &[u8], progress: &Progress<'_>, out: &mut Unpacked<'_>) -> Result<End> {
    let mut lines = report.split_inclusive(|&byte| byte == b'\n');
    lines.find(|line| line.trim_ascii_end() == b"CoreDump: base64").context(
        "it is a crash report with no core; Apport leaves out one that is too large for it, \
         so set kernel.core_pattern to a file's name",
    )?;
    for line in lines.take_while(|line| line.starts_with(b" ")) {
        let mut text = line.trim_ascii();
        if !line.ends_with(b"\n") {
            text = &text[..text.len() / 4 * 4];
        }
        // One line may hold the whole core.
        for piece in text.chunks(1 << 20) {
            out.append(&*STANDARD.decode(piece).context("the report's core is damaged")?)?;
            progress.advance(piece.len() as u64);
        }
    }
    // Whether the core is whole shows when it is decompressed.
    Ok(End::Whole)
}
