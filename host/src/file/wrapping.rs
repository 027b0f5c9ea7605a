//! Telling from a file's first bytes what lies around its core.

/// What can lie around a core.
#[derive(Clone, Copy)]
pub enum Wrapping {
    Compressed,
    Apport,
}

impl Wrapping {
    pub fn of(start: &[u8]) -> Option<Self> {
        let apport = start.starts_with(b"ProblemType: ").then_some(Self::Apport);
        apport.or(Compression::of(start).map(|_| Self::Compressed))
    }
}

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
}

pub fn word(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
}

/// The format has no magic number. Its header is a byte of settings, a dictionary's size, which
/// is 2 or 3 times a power of two, and the data's size if that is known.
fn is_lzma(bytes: &[u8]) -> Option<bool> {
    let (dictionary, size) = (word(bytes, 1)?, u64::from_le_bytes(*bytes.get(5..)?.first_chunk()?));
    let is_round = dictionary >= 4096 && matches!(dictionary >> dictionary.trailing_zeros(), 1 | 3);
    Some(bytes[0] < 225 && is_round && (size == u64::MAX || (1..1 << 44).contains(&size)))
}
