//! The host's end of the serial line. The firmware's end is `hotcore::rt`.
//!
//! Firmware prints UTF-8, in which the byte 0xff never occurs, so that byte starts a control word.
//! As data, in either direction, it is doubled.

use crate::pack::BootMode;
use std::io::{self, Write};
use std::time::Duration;

const ESCAPE: u8 = 0xff;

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
    /// None while the text is OpenBIOS's, which is dropped.
    stream: Option<Stream>,
}

#[derive(Clone, Copy)]
enum Stream {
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
    pub fn new(mode: BootMode) -> Self {
        Self { state: State::Text, stream: (mode != BootMode::OpenBios).then_some(Stream::Out) }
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
                    let stream: &mut dyn Write = match self.stream {
                        Some(Stream::Out) => stdout,
                        Some(Stream::Error) => stderr,
                        None => &mut io::sink(),
                    };
                    stream.write_all(&bytes[..used])?;
                    stream.flush()?;
                }
                (State::Control, b'1') => self.stream = Some(Stream::Out),
                (State::Control, b'2') => self.stream = Some(Stream::Error),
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
            let (mut console, mut stdout, mut stderr) =
                (Console::new(BootMode::OpenBios), vec![], vec![]);
            let feed = |chunk| console.feed(chunk, &mut stdout, &mut stderr).unwrap();
            assert_eq!(line.chunks(size).flat_map(feed).collect::<Vec<_>>(), expected);
            assert_eq!((&stdout[..], &stderr[..]), (&b"output"[..], &b"err"[..]));
        }
    }
}
