//! What `hotcore run` supplies to Java: this process's streams, clocks and random seeds.

use std::io::{self, ErrorKind, LineWriter, Stderr, Write};
use std::os::fd::AsRawFd;
use std::time::{Duration, Instant, SystemTime};

use hotcore::exec::{Error, Host, Service, Stream};
use nix::libc;
use nix::sys::stat::{SFlag, fstat};
use nix::unistd::{Whence, lseek};

nix::ioctl_read_bad!(bytes_waiting, libc::FIONREAD, libc::c_int);

pub struct Process {
    stderr: LineWriter<Stderr>,
    start: Instant,
    /// Why standard output failed, which [`Error::Output`] cannot carry.
    pub written: io::Result<()>,
}

impl Process {
    pub fn new() -> Self {
        Self { stderr: LineWriter::new(io::stderr()), start: Instant::now(), written: Ok(()) }
    }

    fn output(
        &mut self,
        stream: Stream,
        work: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        match stream {
            Stream::Out => work(&mut io::stdout()).map_err(|error| self.written = Err(error)),
            Stream::Err => work(&mut self.stderr).map_err(drop),
        }
        .map_err(|()| Error::Output)
    }
}

impl Host for Process {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> Result<(), Error> {
        self.output(stream, |it| it.write_all(bytes))
    }

    fn flush(&mut self, stream: Stream) -> Result<(), Error> {
        self.output(stream, |it| it.flush())
    }

    // Past Rust's buffer, whose contents `available` could not count. Java has one of its own.
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        loop {
            match nix::unistd::read(io::stdin(), buffer).map_err(io::Error::from) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                read => return read.map_err(|_| Error::Input),
            }
        }
    }

    fn available(&mut self) -> Result<usize, Error> {
        let status = fstat(io::stdin()).map_err(|_| Error::Input)?;
        let count = if SFlag::from_bits_truncate(status.st_mode) & SFlag::S_IFMT == SFlag::S_IFREG {
            status.st_size - lseek(io::stdin(), 0, Whence::SeekCur).map_err(|_| Error::Input)?
        } else {
            let mut count = 0;
            // SAFETY: the request writes one `int`. A device that cannot count fails it.
            unsafe { bytes_waiting(io::stdin().as_raw_fd(), &mut count) }
                .map_or(0, |_| count.into())
        };
        Ok(count.try_into().unwrap_or(0))
    }

    fn uptime(&mut self) -> Result<Duration, Error> {
        Ok(self.start.elapsed())
    }

    fn unix_time(&mut self) -> Result<Duration, Error> {
        SystemTime::UNIX_EPOCH.elapsed().map_err(|_| Error::Unsupplied(Service::UnixTime))
    }

    fn sleep(&mut self, time: Duration) -> Result<(), Error> {
        std::thread::sleep(time);
        Ok(())
    }

    fn seed(&mut self) -> Result<u64, Error> {
        self.secret()
    }

    fn secret(&mut self) -> Result<u64, Error> {
        getrandom::u64().map_err(|_| Error::Unsupplied(Service::Secret))
    }
}
