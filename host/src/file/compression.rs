//! Compressed files: any number of streams, of any of the usual formats.

use std::io::Read;

use anyhow::{Result, bail};
use liblzma::bufread::XzDecoder;
use liblzma::stream::Stream;

use super::unpacked::{End, Unpacked};
use super::wrapping::{Compression, word};
use crate::observer::Progress;

/// `zstd --long=31` asks for this window, which is the format's largest in practice.
const ZSTD_WINDOW_BITS: u32 = 31;
/// What a block of LZ4's legacy frame, 8 MiB, can grow to.
const LZ4_LEGACY_BLOCK: u32 = (8 << 20) + (8 << 20) / 255 + 16;

impl Compression {
    /// Appends the stream that starts `rest`, and moves past it.
    fn unpack(
        self,
        rest: &mut &[u8],
        progress: &Progress<'_>,
        out: &mut Unpacked<'_>,
    ) -> Result<End> {
        let lzma = |rest, stream| XzDecoder::new_stream(progress.meter(rest), stream);
        let decoder: Box<dyn Read> = match self {
            Self::Gzip => Box::new(flate2::bufread::GzDecoder::new(progress.meter(rest))),
            Self::Zlib => Box::new(flate2::bufread::ZlibDecoder::new(progress.meter(rest))),
            Self::Bzip2 => Box::new(bzip2::bufread::BzDecoder::new(progress.meter(rest))),
            Self::Xz => Box::new(lzma(rest, Stream::new_stream_decoder(u64::MAX, 0)?)),
            Self::Lzma => Box::new(lzma(rest, Stream::new_lzma_decoder(u64::MAX)?)),
            Self::Lzip => Box::new(lzma(rest, Stream::new_lzip_decoder(u64::MAX, 0)?)),
            Self::Lz4 => Box::new(lz4_flex::frame::FrameDecoder::new(progress.meter(rest))),
            Self::Lz4Legacy => {
                let frame = split_legacy_frame(rest);
                Box::new(lz4_flex::frame::FrameDecoder::new(progress.meter(frame)))
            }
            Self::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(progress.meter(rest))?.single_frame();
                decoder.window_log_max(ZSTD_WINDOW_BITS)?;
                Box::new(decoder)
            }
            Self::Skippable => {
                let after = word(rest, 4).and_then(|size| rest.get(8..)?.get(size as usize..));
                return Ok(after.map(|after| *rest = after).map_or(End::CutOff, |()| End::Whole));
            }
        };
        out.append(decoder)
    }
}

/// Appends each stream of a file.
pub fn unpack(mut rest: &[u8], progress: &Progress<'_>, out: &mut Unpacked<'_>) -> Result<End> {
    let length = rest.len();
    while !rest.is_empty() {
        let at = length - rest.len();
        let Some(compression) = Compression::of(rest) else {
            // Too little to tell a format by.
            if rest.len() < 13 {
                return Ok(End::CutOff);
            }
            bail!("cannot decompress it: what follows its first {at} bytes is not compressed data");
        };
        if compression.unpack(&mut rest, progress, out)? == End::CutOff {
            return Ok(End::CutOff);
        }
        // xz allows zeros after a stream, and a tape or `dd` adds them to any file.
        rest = &rest[rest.iter().position(|&byte| byte != 0).unwrap_or(rest.len())..];
    }
    Ok(End::Whole)
}

/// The frame has no end mark. It lasts as long as what follows a block can be a block's size.
fn split_legacy_frame<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    let mut end = 4;
    while let Some(size @ 1..=LZ4_LEGACY_BLOCK) = word(rest, end) {
        end += 4 + size as usize;
    }
    rest.split_off(..end.min(rest.len())).unwrap_or_default()
}
