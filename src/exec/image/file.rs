//! The file that `hotcore build` writes.

use core::fmt;

use super::bytes::Bytes;
use super::checksum::checksum;
use super::machine_code::MachineCode;
use super::numbers::numbers;
use crate::define::LAYOUT;
use crate::heap::Heap;
use crate::memory::{Address, Buffer, ByteOrder, Memory, MemoryError, Scalar, Span};
use crate::oops::{Encoding, Roots, Vm};

const MAGIC: &[u8; 8] = b"HOTIMAGE";
/// Where the header says at which offset the machine code starts. Earlier formats have 0 there.
const CODE_START: u64 = 16;

/// The bytes of an image file, as `include_bytes!` gives them but aligned to 8, which loads faster.
///
/// ```
/// const PRIMES: &[u8] = hotcore::include_image!("../../../examples/java/primes.img");
///
/// assert!(PRIMES.as_ptr().cast::<u64>().is_aligned() && hotcore::exec::Image::is_image(PRIMES));
/// ```
#[macro_export]
macro_rules! include_image {
    ($path:expr) => {{
        #[repr(C, align(8))]
        struct Aligned<Bytes: ?Sized>(Bytes);
        const ALIGNED: &Aligned<[u8]> = &Aligned(*include_bytes!($path));
        &ALIGNED.0
    }};
}

/// Where an image's parts are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contents {
    /// The program's own objects. Klasses lie before them, and graphs after.
    pub objects: Span,
    /// The `hotcore.Program` object.
    pub program: Address,
    /// What the decoder needs to know of mirrors.
    pub roots: Roots,
}

numbers!(Contents { objects: Span, program: Address, roots: Roots });

impl Contents {
    /// What the header at the start of `bytes` says, if it is all there.
    const fn in_header(bytes: &[u8]) -> Option<Self> {
        const fn address(word: [u8; 8]) -> Address {
            Address::new(u64::from_be_bytes(word))
        }
        let &[_, _, _, start, end, program, class_klass, klass, array_klass, size, ..] =
            bytes.as_chunks().0
        else {
            return None;
        };
        Some(Self {
            objects: Span::new(address(start), address(end)),
            program: address(program),
            roots: Roots {
                class_klass: address(class_klass),
                mirror_klass_offset: u64::from_be_bytes(klass),
                mirror_array_klass_offset: u64::from_be_bytes(array_klass),
                mirror_size_offset: u64::from_be_bytes(size),
                vm_symbols: Address::NULL,
            },
        })
    }
}

/// A Java program as graphs, klasses, a heap and machine code. It is also the [`Memory`] that holds them.
///
/// ```
/// use hotcore::exec::{Image, ImageError};
///
/// assert_eq!(Image::parse(b"HOTIMAGE\0\0\0\x07").unwrap_err(), ImageError::UnknownVersion(7));
/// ```
#[derive(Clone, Copy)]
pub struct Image<'a> {
    bytes: &'a [u8],
    contents: Contents,
    checksum: u32,
    /// Where the objects end and any machine code starts.
    memory_end: u32,
}

impl<'a> Image<'a> {
    /// The format version that this release writes. It reads each earlier one too.
    pub const VERSION: u32 = 3;
    /// The size of the header. An address is an offset in the file, so memory starts here.
    pub const HEADER_BYTES: u64 = 80;
    /// The most bytes that an image may have.
    pub const MAX_BYTES: u64 = 1 << 31;
    /// How its objects are encoded.
    pub const ENCODING: Encoding = Encoding::ZERO_BASED;
    /// Its byte order, which is SPARC's.
    pub const BYTE_ORDER: ByteOrder = ByteOrder::Big;

    /// Whether `bytes` start as an image does.
    pub fn is_image(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Checks the version, the length and the checksum.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, ImageError> {
        if !Self::is_image(bytes) {
            return Err(ImageError::NotAnImage);
        }
        let file = Bytes(bytes);
        let half = |at| file.load::<u32>(Address::new(at)).map_err(|_| ImageError::CutOff);
        let version = half(8)?;
        if !(1..=Self::VERSION).contains(&version) {
            return Err(ImageError::UnknownVersion(version));
        }
        let contents = Contents::in_header(bytes).ok_or(ImageError::CutOff)?;
        let (length, Span { start, end }) = (bytes.len() as u64, contents.objects);
        let code_start = u64::from(half(CODE_START)?);
        let memory_end = if code_start == 0 { length } else { code_start };
        let is_in_order =
            [Self::HEADER_BYTES, start.get(), end.get(), memory_end, length, Self::MAX_BYTES]
                .is_sorted();
        if u64::from(half(20)?) > length {
            Err(ImageError::CutOff)
        } else if half(12)? != checksum(version, bytes)
            || !is_in_order
            || !start.is_aligned(8)
            || !end.is_aligned(8)
            || !code_start.is_multiple_of(8)
        {
            Err(ImageError::Damaged)
        } else {
            Ok(Self { bytes, contents, checksum: half(12)?, memory_end: memory_end as u32 })
        }
    }

    /// What a build has kept of the image with this checksum, for a firmware to embed. It has no
    /// header, and of its objects only the program's can be decoded.
    #[cfg(feature = "rt-base")]
    pub(crate) const fn embedded(bytes: &'a [u8], contents: Contents, checksum: u32) -> Self {
        Self { bytes, contents, checksum, memory_end: contents.objects.end.get() as u32 }
    }

    /// An image with no machine code that the firmware's own build has made, and so needs no checks.
    #[cfg(all(cpu = "v8", feature = "rt-base"))]
    pub(crate) const fn linked(bytes: &'a [u8]) -> Self {
        let contents = Contents::in_header(bytes).expect("an image has a header");
        let checksum = u32::from_be_bytes(bytes.as_chunks().0[3]);
        Self { bytes, contents, checksum, memory_end: bytes.len() as u32 }
    }

    /// Writes the header of an image whose memory is already in `bytes`. If they are an image
    /// already, it keeps its machine code.
    pub fn seal(bytes: &mut [u8], contents: &Contents) -> Result<(), MemoryError> {
        let code_start =
            if Self::is_image(bytes) { Bytes(bytes).load(Address::new(CODE_START))? } else { 0 };
        Self::seal_with_code(bytes, contents, code_start)
    }

    /// The same for an image whose machine code runs from `code_start`, a multiple of 8, to the end of
    /// `bytes`. With 0 it has none.
    pub fn seal_with_code(
        bytes: &mut [u8],
        contents: &Contents,
        code_start: u32,
    ) -> Result<(), MemoryError> {
        use crate::memory::MemoryMut;

        let Contents { objects, program, roots } = *contents;
        let words = [
            u64::from_be_bytes(*MAGIC),
            u64::from(Self::VERSION) << 32,
            u64::from(code_start) << 32 | bytes.len() as u64,
            objects.start.get(),
            objects.end.get(),
            program.get(),
            roots.class_klass.get(),
            roots.mirror_klass_offset,
            roots.mirror_array_klass_offset,
            roots.mirror_size_offset,
        ];
        let mut file = Buffer::new(Address::NULL, Self::BYTE_ORDER, bytes);
        words
            .into_iter()
            .zip(0..)
            .try_for_each(|(word, index)| file.store(Address::new(8 * index), word))?;
        file.store(Address::new(12), checksum(Self::VERSION, file.bytes()))
    }

    /// Where its parts are.
    pub const fn contents(&self) -> &Contents {
        &self.contents
    }

    pub(crate) const fn checksum(&self) -> u32 {
        self.checksum
    }

    /// Its size without the machine code.
    pub(crate) const fn memory_bytes(&self) -> usize {
        self.memory_end as usize
    }

    /// The whole file.
    pub const fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Its SPARC code. `None` if it was built without any, or for another [version of the
    /// rules](super::machine_code::abi::VERSION). Such an image can still be interpreted.
    pub fn machine_code(&self) -> Option<MachineCode<'a>> {
        MachineCode::parse(self.bytes.get(self.memory_end as usize..)?)
    }

    /// The decoder of its objects and graphs.
    pub const fn vm(&self) -> Vm<'_, Self> {
        Vm::new(self, LAYOUT, Self::ENCODING).with_roots(self.contents.roots)
    }

    /// All its objects, graphs included.
    pub const fn heap(&self) -> Heap<'static> {
        Heap::Contiguous(Span::new(
            self.contents.objects.start,
            Address::new(self.memory_end as u64),
        ))
    }
}

impl Memory for Image<'_> {
    type Window<'a>
        = &'a [u32]
    where
        Self: 'a;

    fn byte_order(&self) -> ByteOrder {
        Self::BYTE_ORDER
    }

    #[inline]
    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        Bytes(self.bytes).load(at)
    }

    fn window(&self, span: Span) -> &[u32] {
        Bytes(self.bytes).words(span)
    }
}

impl fmt::Debug for Image<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("contents", &self.contents).finish_non_exhaustive()
    }
}

/// Why a file does not open as an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageError {
    /// It does not start as an image does.
    NotAnImage,
    /// Another release of hotcore wrote it, in this format version.
    UnknownVersion(u32),
    /// It is shorter than its header says.
    CutOff,
    /// Its checksum or its header is wrong.
    Damaged,
}

impl fmt::Display for ImageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAnImage => {
                f.write_str("not an image of a Java program; `hotcore build` makes one")
            }
            Self::UnknownVersion(version) => {
                write!(
                    f,
                    "the image has format version {version}; this hotcore reads 1 to {}",
                    Image::VERSION
                )
            }
            Self::CutOff => f.write_str("the image is cut off"),
            Self::Damaged => f.write_str("the image is damaged: it does not match its checksum"),
        }
    }
}

impl core::error::Error for ImageError {}
