//! The text of a string, read in place.

use core::fmt;

use super::bytes::Bytes;
use crate::memory::{Address, Memory, saturated};
use crate::oops::{Coder, Error, Symbol, write_escaped};

/// Text in an image. It displays as [`write_escaped`] writes it.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    bytes: &'a [u8],
    coder: Coder,
}

impl<'a> Name<'a> {
    pub(crate) const fn new(bytes: &'a [u8], coder: Coder) -> Self {
        Self { bytes, coder }
    }

    /// The text in UTF-16.
    pub fn units(&self) -> impl Iterator<Item = u16> + Clone + use<'a> {
        let Self { bytes, coder } = *self;
        (0..u32::MAX).map_while(move |index| coder.load(&Bytes(bytes), Address::NULL, index).ok())
    }

    /// Whether the text is exactly `text`.
    pub fn is(&self, text: &str) -> bool {
        // Only ASCII is the same in Latin-1 and UTF-8.
        let odd =
            self.bytes.iter().zip(text.bytes()).find(|&(&own, its)| own != its || own >= 0x80);
        match (self.coder, odd) {
            (Coder::Latin1, None) => self.bytes.len() == text.len(),
            (Coder::Latin1, Some((..0x80, _))) => false,
            _ => self.units().eq(text.encode_utf16()),
        }
    }

    /// The same as [`hash_of_symbol`] gives for this text.
    pub(crate) fn hash(&self) -> u32 {
        match self.coder {
            Coder::Latin1 => hash(self.bytes.iter().map(|&byte| byte.into())),
            _ => hash(self.units()),
        }
    }

    /// Those of the `sorted` words that have its [`hash`](Self::hash) in their high half.
    pub(crate) fn candidates<'w>(&self, sorted: &'w [u64]) -> &'w [u64] {
        let hash = u64::from(self.hash());
        let rest = &sorted[sorted.partition_point(|word| word >> 32 < hash)..];
        &rest[..rest.partition_point(|word| word >> 32 == hash)]
    }

    /// The first `units`, and the rest.
    pub(crate) fn split_at(self, units: usize) -> Option<(Self, Self)> {
        let (first, rest) =
            self.bytes.split_at_checked(saturated(self.coder.bytes(units as u64)))?;
        Some((Self { bytes: first, ..self }, Self { bytes: rest, ..self }))
    }

    /// The first of `candidates` whose symbol, which lies in `image`, has this text.
    pub(crate) fn find<'v, M: Memory + 'v, T>(
        self,
        image: &[u8],
        candidates: impl Iterator<Item = Result<T, Error>>,
        symbol_of: impl Fn(&T) -> Result<Symbol<'v, M>, Error>,
    ) -> Result<Option<T>, Error> {
        let is_ascii = self.coder == Coder::Latin1 && self.bytes.is_ascii();
        for candidate in candidates {
            let candidate = candidate?;
            let symbol = symbol_of(&candidate)?;
            let is_same = match is_ascii {
                true => Bytes(image).slice(symbol.body().start, symbol.body().len())? == self.bytes,
                false => symbol.text()?.units().eq(self.units()),
            };
            if is_same {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }
}

/// The hash of a symbol that lies in `image`.
pub fn hash_of_symbol<M: Memory>(image: &[u8], symbol: &Symbol<'_, M>) -> Result<u32, Error> {
    let bytes = Bytes(image).slice(symbol.body().start, symbol.body().len())?;
    Ok(if bytes.is_ascii() {
        hash(bytes.iter().map(|&byte| byte.into()))
    } else {
        hash(symbol.text()?.units())
    })
}

fn hash(units: impl Iterator<Item = u16>) -> u32 {
    units.fold(0, |hash: u32, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_escaped(f, self.units())
    }
}
