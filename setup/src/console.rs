//! The host's end of the serial line. The firmware's end is `hotcore::rt`.
//!
//! Firmware prints UTF-8, in which the byte 0xff never occurs, so that byte starts a control word.
//! As data, in either direction, it is doubled.

use std::io::{self, Write};
use std::time::Duration;

const ESCAPE: u8 = 0xff;
/// How many bytes of the PROM's text are kept for an error.
const PROM_TEXT: usize = 2048;

/// Sends all of `input` down the line with each 0xff doubled, and then the word for its end.
pub(crate) fn forward_input(input: &mut dyn io::Read, line: &mut dyn io::Write) -> io::Result<()> {
    let mut buffer = [0; 4096];
    while let Ok(length @ 1..) = input.read(&mut buffer) {
        let doubled = |&byte: &u8| std::iter::repeat_n(byte, 1 + usize::from(byte == ESCAPE));
        line.write_all(&buffer[..length].iter().flat_map(doubled).collect::<Vec<_>>())?;
    }
    line.write_all(&[ESCAPE, b'.'])
}

/// What a control word asks of the runner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    /// The firmware has begun to read its input.
    Input,
    /// Whether the firmware echoes and edits lines itself.
    Raw(bool),
    /// Fail the run unless another such request comes within this time.
    Watchdog(Option<Duration>),
    /// The closing word, with its status.
    Exit(u8),
}

/// Splits the serial line into standard output, standard error and control words.
pub(crate) struct Console {
    state: State,
    stream: Stream,
}

enum Stream {
    /// The firmware has not started, and this is the end of what the PROM has said.
    Prom(Vec<u8>),
    Out,
    Error,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Text,
    Control,
    Seconds,
    Status,
}

impl Console {
    pub fn new(has_prom: bool) -> Self {
        let stream = if has_prom { Stream::Prom(Vec::new()) } else { Stream::Out };
        Self { state: State::Text, stream }
    }

    /// The PROM's last words, indented, if it has spoken and the firmware has not.
    pub fn prom_text(&self) -> Option<String> {
        let Stream::Prom(text) = &self.stream else { return None };
        let text = String::from_utf8_lossy(text);
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        Some(lines.map(|line| format!("\n  {line}")).collect()).filter(|it: &String| !it.is_empty())
    }

    /// Whether OpenBIOS waits at its prompt, or has halted, in place of starting the firmware.
    pub fn has_prom_given_up(&self) -> bool {
        let Stream::Prom(text) = &self.stream else { return false };
        text.ends_with(b" > ") || text.trim_ascii_end().ends_with(b"Stopping execution")
    }

    pub fn feed(
        &mut self,
        mut bytes: &[u8],
        stdout: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> io::Result<Vec<Request>> {
        let mut requests = Vec::new();
        while let Some(&byte) = bytes.first() {
            let mut used = 1;
            match (std::mem::take(&mut self.state), byte) {
                (State::Text, ESCAPE) => self.state = State::Control,
                (State::Text, _) | (State::Control, ESCAPE) => {
                    used += bytes[1..].iter().take_while(|&&byte| byte != ESCAPE).count();
                    let stream: &mut dyn Write = match &mut self.stream {
                        Stream::Out => stdout,
                        Stream::Error => stderr,
                        Stream::Prom(text) => {
                            text.drain(..text.len().saturating_sub(PROM_TEXT));
                            text
                        }
                    };
                    stream.write_all(&bytes[..used])?;
                    stream.flush()?;
                }
                (State::Control, b'1') => self.stream = Stream::Out,
                (State::Control, b'2') => self.stream = Stream::Error,
                (State::Control, b'<') => requests.push(Request::Input),
                (State::Control, b'R' | b'r') => requests.push(Request::Raw(byte == b'R')),
                (State::Control, b'T') => self.state = State::Seconds,
                (State::Control, b'.') => self.state = State::Status,
                (State::Control, _) => {
                    return Err(io::Error::other("the firmware sent an unknown control word"));
                }
                (State::Seconds, _) => {
                    let limit = (byte != 0).then(|| Duration::from_secs(byte.into()));
                    requests.push(Request::Watchdog(limit));
                }
                (State::Status, _) => requests.push(Request::Exit(byte)),
            }
            bytes = &bytes[used..];
        }
        Ok(requests)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_may_be_cut_anywhere() {
        let line = b"banner\xff1out\xffT\xff\xff2err\xffR\xff1put\xffT\0\xff.\xff";
        let longest = Request::Watchdog(Some(Duration::from_secs(255)));
        let expected = [longest, Request::Raw(true), Request::Watchdog(None), Request::Exit(255)];
        for size in 1..=line.len() {
            let (mut console, mut stdout, mut stderr) = (Console::new(true), vec![], vec![]);
            let feed = |chunk| console.feed(chunk, &mut stdout, &mut stderr).unwrap();
            assert_eq!(line.chunks(size).flat_map(feed).collect::<Vec<_>>(), expected);
            assert_eq!((&stdout[..], &stderr[..]), (&b"output"[..], &b"err"[..]));
        }
    }
}
