//! What the last few uncaught exceptions said, for their errors to display.
//!
//! An error holds only a handle, and may outlive its machine. No two handles have one serial number,
//! so a small table that all machines share can keep the text by that.

use core::fmt::{self, Write};
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU8, AtomicU32, fence};

const LENGTH: usize = 200;
const CUT: &str = "...";
/// In place of a serial number while the text changes.
const BUSY: u32 = u32::MAX;

type Text = heapless::String<LENGTH>;

struct Note {
    serial: AtomicU32,
    length: AtomicU8,
    bytes: [AtomicU8; LENGTH],
}

static NOTES: [Note; 8] = [const {
    Note {
        serial: AtomicU32::new(0),
        length: AtomicU8::new(0),
        bytes: [const { AtomicU8::new(0) }; _],
    }
}; _];
static NEXT: AtomicU8 = AtomicU8::new(0);

/// Takes text until it is full, and then marks the cut.
struct Cutting(Text);

impl Write for Cutting {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = text.floor_char_boundary(LENGTH.saturating_sub(CUT.len() + self.0.len()));
        self.0.write_str(text.get(..fitting).unwrap_or_default())?;
        if fitting == text.len() { Ok(()) } else { self.0.write_str(CUT).and(Err(fmt::Error)) }
    }
}

/// Keeps the start of `text` for the handle with this serial number, in place of the oldest note.
pub fn remember(serial: u32, text: fmt::Arguments<'_>) {
    let mut kept = Cutting(Text::new());
    let _cut_short = kept.write_fmt(text);
    let note = &NOTES[usize::from(NEXT.fetch_add(1, Relaxed)) % NOTES.len()];
    if note.serial.swap(BUSY, Acquire) != BUSY {
        fence(Release);
        note.length.store(kept.0.len() as u8, Relaxed);
        note.bytes.iter().zip(kept.0.bytes()).for_each(|(place, byte)| place.store(byte, Relaxed));
        note.serial.store(if serial == BUSY { 0 } else { serial }, Release);
    }
}

/// The text for the handle with this serial number, unless newer ones have replaced it.
pub fn recall(serial: u32) -> Option<Text> {
    let is_its = |note: &&Note| note.serial.load(Acquire) == serial && !matches!(serial, 0 | BUSY);
    let note = NOTES.iter().find(is_its)?;
    let bytes = note.bytes.iter().take(note.length.load(Relaxed).into());
    let bytes = bytes.map(|byte| byte.load(Relaxed)).collect();
    fence(Acquire);
    Text::from_utf8(bytes).ok().filter(|_| is_its(&note))
}
