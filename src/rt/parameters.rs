//! What the runner passes through QEMU's firmware configuration device.

use super::board::ConfigDevice;
use core::cell::UnsafeCell;
use core::hint::black_box;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

const RAM_SIZE: u16 = 0x03;
const FILE_DIRECTORY: u16 = 0x19;

const MAX_COMMAND_LINE: usize = 4096;
const ARGUMENT_END: u8 = 0x1f;

/// The command line's words, each exactly as it was given to the runner.
pub fn args() -> impl Iterator<Item = &'static str> + Clone {
    static WORDS: Line = Line::new();
    WORDS.get(ARGUMENT_END).split_terminator(char::from(ARGUMENT_END))
}

/// The command line's words, joined by spaces. [`args`] keeps them apart.
pub fn command_line() -> &'static str {
    static JOINED: Line = Line::new();
    JOINED.get(b' ').strip_suffix(' ').unwrap_or_default()
}

/// Whether the console's input is typed at a terminal, and not read from a file or a pipe.
pub fn is_terminal() -> bool {
    ConfigDevice::with(|device| open(device, "opt/hotcore/terminal").is_some())
}

/// Whether a debugger may stop the machine for any length of time.
#[cfg(bare_metal)]
pub(crate) fn is_debugged() -> bool {
    ConfigDevice::with(|device| open(device, "opt/hotcore/debugger").is_some())
}

/// The command line, read on first use.
struct Line {
    is_read: AtomicBool,
    bytes: UnsafeCell<[u8; MAX_COMMAND_LINE]>,
}

// SAFETY: there is one CPU, and the only write is in a critical section. A host panics before it.
unsafe impl Sync for Line {}

impl Line {
    const fn new() -> Self {
        Self { is_read: AtomicBool::new(false), bytes: UnsafeCell::new([0; MAX_COMMAND_LINE]) }
    }

    fn get(&self, terminator: u8) -> &str {
        ConfigDevice::with(|device| self.read_once(device, terminator))
    }

    fn read_once(&self, device: &ConfigDevice, terminator: u8) -> &str {
        let length = open(device, "opt/hotcore/args").unwrap_or(0);
        assert!(length <= MAX_COMMAND_LINE, "the command line is too long");
        if !self.is_read.swap(true, Relaxed) {
            // SAFETY: this runs once, before any shared reference is made.
            let bytes = unsafe { &mut *self.bytes.get() };
            bytes[..length].fill_with(|| match device.byte() {
                ARGUMENT_END => terminator,
                byte => byte,
            });
        }
        // SAFETY: the bytes are never written again.
        let bytes = unsafe { &*self.bytes.get() };
        str::from_utf8(&bytes[..length]).ok().unwrap_or_else(|| panic!("the command is not UTF-8"))
    }
}

pub(super) fn ram_size() -> usize {
    ConfigDevice::with(|device| {
        device.select(RAM_SIZE);
        // Little-endian. Every firmware has this loop, and unrolled it is twice the size.
        (0..black_box(8)).fold(0, |size, _| size >> 8 | u64::from(device.byte()) << 56) as usize
    })
}

/// Where the image lies. The runner gives its address and length, as 16 hex digits each.
pub(super) fn image_range() -> Option<Range<usize>> {
    ConfigDevice::with(|device| {
        open(device, "opt/hotcore/image")?;
        let number = || usize::from_str_radix(str::from_utf8(&device.bytes::<16>()).ok()?, 16).ok();
        let start = number()?;
        Some(start..start.checked_add(number()?)?)
    })
}

/// Selects a named item, and returns its length.
fn open(device: &ConfigDevice, name: &str) -> Option<usize> {
    device.select(FILE_DIRECTORY);
    for _ in 0..u32::from_be_bytes(device.bytes()) {
        let (length, key) =
            (u32::from_be_bytes(device.bytes()), u16::from_be_bytes(device.bytes()));
        let (_reserved, padded_name) = (device.bytes::<2>(), device.bytes::<56>());
        if let Some([0, ..]) = padded_name.strip_prefix(name.as_bytes()) {
            device.select(key);
            return Some(length as usize);
        }
    }
    None
}
