//! Compressed files: any number of streams, of any of the usual formats.

use std::io::Read;

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use liblzma::bufread::XzDecoder;
use liblzma::stream::Stream;

use super::unpacked::{End, Unpacked};

/// `zstd --long=31` asks for this window, which is the format's largest in practice.
const ZSTD_WINDOW_BITS: u32 = 31;
/// What a block of LZ4's legacy frame, 8 MiB, can grow to.
const LZ4_LEGACY_BLOCK: u32 = (8 << 20) + (8 << 20) / 255 + 16;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Zlib,
    Bzip2,
    Xz,
    Lzma,
    Lzip,
    Lz4,
    Lz4Legacy,
    Zstd,
    /// A frame that zstd and LZ4 both pass over. pzstd writes one before each of its own.
    Skippable,
}

impl Compression {
    /// The format of the stream that starts `bytes`.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        Some(match *bytes {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [0x78, 0x01 | 0x5e | 0x9c | 0xda, ..] => Self::Zlib,
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Self::Bzip2,
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Self::Xz,
            [b'L', b'Z', b'I', b'P', ..] => Self::Lzip,
            [0x04, 0x22, 0x4d, 0x18, ..] => Self::Lz4,
            [0x02, 0x21, 0x4c, 0x18, ..] => Self::Lz4Legacy,
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Self::Zstd,
            [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Skippable,
            _ if is_lzma(bytes) == Some(true) => Self::Lzma,
            _ => return None,
        })
    }

    /// Appends the stream that starts `rest`, and moves past it.
    fn unpack(self, rest: &mut &[u8], bar: &ProgressBar, out: &mut Unpacked<'_>) -> Result<End> {
        let lzma = |rest, stream| XzDecoder::new_stream(bar.wrap_read(rest), stream);
        let decoder: Box<dyn Read> = match self {
            Self::Gzip => Box::new(flate2::bufread::GzDecoder::new(bar.wrap_read(rest))),
            Self::Zlib => Box::new(flate2::bufread::ZlibDecoder::new(bar.wrap_read(rest))),
            Self::Bzip2 => Box::new(bzip2::bufread::BzDecoder::new(bar.wrap_read(rest))),
            Self::Xz => Box::new(lzma(rest, Stream::new_stream_decoder(u64::MAX, 0)?)),
            Self::Lzma => Box::new(lzma(rest, Stream::new_lzma_decoder(u64::MAX)?)),
            Self::Lzip => Box::new(lzma(rest, Stream::new_lzip_decoder(u64::MAX, 0)?)),
            Self::Lz4 => Box::new(lz4_flex::frame::FrameDecoder::new(bar.wrap_read(rest))),
            Self::Lz4Legacy => {
                let frame = split_legacy_frame(rest);
                Box::new(lz4_flex::frame::FrameDecoder::new(bar.wrap_read(frame)))
            }
            Self::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(bar.wrap_read(rest))?.single_frame();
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
pub fn unpack(mut rest: &[u8], bar: &ProgressBar, out: &mut Unpacked<'_>) -> Result<End> {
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
        if compression.unpack(&mut rest, bar, out)? == End::CutOff {
            return Ok(End::CutOff);
        }
        // xz allows zeros after a stream, and a tape or `dd` adds them to any file.
        rest = &rest[rest.iter().position(|&byte| byte != 0).unwrap_or(rest.len())..];
    }
    Ok(End::Whole)
}

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
}

/// The format has no magic number. Its header is a byte of settings, a dictionary's size, which
/// is 2 or 3 times a power of two, and the data's size if that is known.
fn is_lzma(bytes: &[u8]) -> Option<bool> {
    let (dictionary, size) = (word(bytes, 1)?, u64::from_le_bytes(*bytes.get(5..)?.first_chunk()?));
    let is_round = dictionary >= 4096 && matches!(dictionary >> dictionary.trailing_zeros(), 1 | 3);
    Some(bytes[0] < 225 && is_round && (size == u64::MAX || (1..1 << 44).contains(&size)))
}

/// The frame has no end mark. It lasts as long as what follows a block can be a block's size.
fn split_legacy_frame<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    let mut end = 4;
    while let Some(size @ 1..=LZ4_LEGACY_BLOCK) = word(rest, end) {
        end += 4 + size as usize;
    }
    rest.split_off(..end.min(rest.len())).unwrap_or_default()
}
