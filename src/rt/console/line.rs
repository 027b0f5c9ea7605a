//! Line editing, for a console on a terminal.

use core::fmt::{self, Write};

use heapless::{Deque, String, Vec};

const CTRL_A: u8 = 0x01;
const CTRL_D: u8 = 0x04;
const CTRL_E: u8 = 0x05;
const BACKSPACE: u8 = 0x08;
const CTRL_K: u8 = 0x0b;
const CTRL_U: u8 = 0x15;
const CTRL_W: u8 = 0x17;
const ESCAPE: u8 = 0x1b;
const DELETE: u8 = 0x7f;

const HISTORY: usize = 8;

/// Why there is no line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineError {
    /// The input has ended, or Ctrl-D was typed on an empty line.
    End,
    /// The line had more bytes than this. All of it has been read and dropped.
    TooLong(usize),
    /// The line is not UTF-8.
    NotText,
}

impl fmt::Display for LineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::End => f.write_str("the input has ended"),
            Self::TooLong(limit) => write!(f, "a line has at most {limit} bytes"),
            Self::NotText => f.write_str("the line is not UTF-8"),
        }
    }
}

impl core::error::Error for LineError {}

/// Reads lines of up to `N` bytes.
///
/// On a terminal it has the arrow keys, Home, End, Backspace, Delete, Ctrl-A, E, K, U and W, and
/// the last eight lines.
///
/// ```
/// let mut editor = hotcore::rt::LineEditor::<80>::new();
/// let mut keys = b"hsto\x1b[D\x1b[D\x1b[Di\r".iter().copied();
/// assert_eq!(editor.edit("> ", &mut keys, &mut String::new()), Ok("histo"));
/// ```
#[derive(Debug, Default)]
pub struct LineEditor<const N: usize> {
    line: Vec<u8, N>,
    cursor: usize,
    history: Deque<String<N>, HISTORY>,
    after_return: bool,
}

impl<const N: usize> LineEditor<N> {
    /// An editor with no history.
    pub const fn new() -> Self {
        Self { line: Vec::new(), cursor: 0, history: Deque::new(), after_return: false }
    }

    /// Reads a line from the console. From a file or a pipe there is no prompt and no echo.
    pub fn read_line(&mut self, prompt: &str) -> Result<&str, LineError> {
        let keys = &mut core::iter::from_fn(super::read_byte);
        if !crate::rt::is_terminal() {
            return self.edit(prompt, keys, &mut Silent);
        }
        let _raw = super::output::RawMode::enter();
        self.edit(prompt, keys, &mut super::stderr())
    }

    /// Edits a line with `keys`, and shows it on `screen`.
    pub fn edit(
        &mut self,
        prompt: &str,
        keys: &mut dyn Iterator<Item = u8>,
        screen: &mut dyn Write,
    ) -> Result<&str, LineError> {
        self.replace(b"");
        let (mut recalled, mut fits) = (self.history.len(), true);
        loop {
            self.draw(prompt, screen);
            let key = keys.next();
            let follows_return = core::mem::replace(&mut self.after_return, key == Some(b'\r'));
            match key {
                Some(b'\n') if follows_return => {}
                None | Some(CTRL_D) if self.line.is_empty() => {
                    let _ = screen.write_str("\n");
                    return Err(LineError::End);
                }
                None | Some(b'\r' | b'\n') => break,
                Some(ESCAPE) => match escape_sequence(keys) {
                    Some(b'A') => recalled = self.recall(recalled.saturating_sub(1)),
                    Some(b'B') => recalled = self.recall(recalled + 1),
                    Some(b'C') => self.cursor = self.next_boundary(),
                    Some(b'D') => self.cursor = self.previous_boundary(),
                    Some(b'H' | b'1') => self.cursor = 0,
                    Some(b'F' | b'4') => self.cursor = self.line.len(),
                    Some(b'3') => self.remove(self.cursor, self.next_boundary()),
                    _ => {}
                },
                Some(CTRL_A) => self.cursor = 0,
                Some(CTRL_E) => self.cursor = self.line.len(),
                Some(CTRL_D) => self.remove(self.cursor, self.next_boundary()),
                Some(BACKSPACE | DELETE) => self.remove(self.previous_boundary(), self.cursor),
                Some(CTRL_K) => self.remove(self.cursor, self.line.len()),
                Some(CTRL_U) => self.remove(0, self.cursor),
                Some(CTRL_W) => {
                    let before = self.line[..self.cursor].trim_ascii_end();
                    let space = before.iter().rposition(|&byte| byte == b' ');
                    self.remove(space.map_or(0, |space| space + 1), self.cursor);
                }
                Some(b'\t') => fits &= self.insert(b' '),
                Some(byte @ b' '..) => fits &= self.insert(byte),
                Some(_) => {}
            }
        }
        let _ = screen.write_str("\n");
        if !fits {
            return Err(LineError::TooLong(N));
        }
        let line = str::from_utf8(&self.line).map_err(|_| LineError::NotText)?;
        if !line.is_empty() && self.history.back().is_none_or(|last| last != line) {
            if self.history.is_full() {
                self.history.pop_front();
            }
            self.history.extend(String::try_from(line).ok());
        }
        Ok(line.trim_start_matches('\u{feff}'))
    }

    fn insert(&mut self, byte: u8) -> bool {
        self.line.insert(self.cursor, byte).map(|()| self.cursor += 1).is_ok()
    }

    fn remove(&mut self, start: usize, end: usize) {
        self.line.drain(start..end);
        self.cursor = start;
    }

    fn replace(&mut self, text: &[u8]) {
        self.line = Vec::from_slice(text).unwrap_or_default();
        self.cursor = self.line.len();
    }

    /// Shows line `index` of the history, or an empty one after the last. Returns which it showed.
    fn recall(&mut self, index: usize) -> usize {
        let text = self.history.get(index).cloned().unwrap_or_default();
        self.replace(text.as_bytes());
        index.min(self.history.len())
    }

    fn previous_boundary(&self) -> usize {
        self.line[..self.cursor].iter().rposition(starts_character).unwrap_or(0)
    }

    fn next_boundary(&self) -> usize {
        (self.cursor + 1..self.line.len())
            .find(|&index| starts_character(&self.line[index]))
            .unwrap_or(self.line.len())
    }

    /// Writes the whole line, then the part before the cursor again, so that the terminal itself
    /// works out how wide the characters are.
    fn draw(&self, prompt: &str, screen: &mut dyn Write) {
        // While a character is half typed, the screen stays as it is.
        if let (Ok(line), Ok(before)) =
            (str::from_utf8(&self.line), str::from_utf8(&self.line[..self.cursor]))
        {
            let _ = write!(screen, "\r{prompt}{line}\x1b[K");
            if before.len() < line.len() {
                let _ = write!(screen, "\r{prompt}{before}");
            }
        }
    }
}

fn starts_character(byte: &u8) -> bool {
    byte & 0xc0 != 0x80
}

/// Reads the rest of a key's sequence, and returns its final letter or the digit before its `~`.
fn escape_sequence(keys: &mut dyn Iterator<Item = u8>) -> Option<u8> {
    keys.next().filter(|key| matches!(key, b'[' | b'O'))?;
    let first = keys.next()?;
    let mut length = 0;
    let last =
        core::iter::once(first).chain(keys).inspect(|_| length += 1).find(|&key| key >= b'@')?;
    if last == b'~' { (length == 2).then_some(first) } else { Some(last) }
}

struct Silent;

impl Write for Silent {
    fn write_str(&mut self, _: &str) -> fmt::Result {
        Ok(())
    }
}
