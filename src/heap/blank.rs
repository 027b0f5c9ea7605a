//! The word that stands in a snapshot where `capture` left out what lay between two objects.

/// The bits of a word that say it starts a blank. No mark word has them all.
const BLANK: u64 = 0xffff_0000_0000_00ff;

/// The word that starts a blank of this many bytes.
pub(super) const fn blank_word(bytes: u64) -> u64 {
    BLANK | bytes << 8
}

/// The length of the blank that starts with `word`, if one does.
pub(super) const fn blank_bytes(word: u64) -> Option<u64> {
    if word & BLANK == BLANK { Some((word & !BLANK) >> 8) } else { None }
}
