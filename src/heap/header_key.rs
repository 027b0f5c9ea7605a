//! The bits of a header by which a walk tells classes apart, with no pointer decoded.

use crate::memory::{Address, ByteOrder, Memory, MemoryError};
use crate::oops::{Backing, KlassEncoding, Vm};

/// Which of a header's 32-bit words name the klass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HeaderKey {
    /// Some bits of one word.
    Word { index: usize, mask: u32 },
    /// Two whole words.
    Pair { index: usize },
}

impl HeaderKey {
    /// What nearly every 64-bit VM has.
    pub const NARROW: Self = Self::Word { index: 2, mask: u32::MAX };

    pub fn of<M: Backing>(vm: &Vm<'_, M>) -> Self {
        let (layout, order) = (vm.layout(), vm.memory().byte_order());
        let index = |offset: u64| usize::from(offset as u8 / 4);
        match vm.encoding().klass {
            KlassEncoding::Wide if layout.word_size() == 8 => {
                Self::Pair { index: index(layout.wide_klass()) }
            }
            KlassEncoding::Wide => Self::Word { index: index(layout.wide_klass()), mask: u32::MAX },
            KlassEncoding::Narrow(_) => {
                Self::Word { index: index(layout.narrow_klass()), mask: u32::MAX }
            }
            KlassEncoding::Compact(_) => {
                let bits = u64::MAX.wrapping_shl(layout.mark_klass_shift().unwrap_or(0) as u32);
                let index = index(layout.mark()) + usize::from(order == ByteOrder::Little);
                Self::Word { index, mask: (bits >> 32) as u32 }
            }
        }
    }

    pub fn load<M: Backing>(self, vm: &Vm<'_, M>, object: Address) -> Result<u64, MemoryError> {
        self.read(|index| vm.memory().load(object + 4 * index as u64))
    }

    #[inline(always)]
    pub fn read<E>(self, word: impl Fn(usize) -> Result<u32, E>) -> Result<u64, E> {
        Ok(match self {
            Self::Word { index, mask } => (word(index)? & mask).into(),
            Self::Pair { index } => u64::from(word(index + 1)?) << 32 | u64::from(word(index)?),
        })
    }
}
