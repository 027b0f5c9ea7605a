//! What a host or a firmware supplies to Java: bytes in and out, clocks, and random seeds.

use core::time::Duration;

use super::error::{Error, Service};

/// One of Java's two output streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// `System.out`.
    Out,
    /// `System.err`.
    Err,
}

/// The services that a JVM would ask of an OS. Give one to
/// [`Machine::set_host`](super::Machine::set_host).
///
/// Implement those that you have. If Java asks for another, the call ends with
/// [`Error::Unsupplied`], except that input is then at its end and output goes to the
/// [`Console`](super::Console).
///
/// ```
/// use core::time::Duration;
/// use hotcore::exec::{Error, Host, Service};
///
/// struct Stopwatch(std::time::Instant);
///
/// impl Host for Stopwatch {
///     fn uptime(&mut self) -> Result<Duration, Error> {
///         Ok(self.0.elapsed())
///     }
/// }
///
/// let mut host = Stopwatch(std::time::Instant::now());
/// assert_eq!(host.seed(), Err(Error::Unsupplied(Service::Seed)));
/// ```
pub trait Host: Send {
    /// Takes all the bytes that Java writes, in place of the console, which takes only UTF-8.
    fn write(&mut self, _stream: Stream, _bytes: &[u8]) -> Result<(), Error> {
        Err(Error::Unsupplied(Service::BinaryOutput))
    }

    /// Sends on what [`write`](Self::write) has buffered. The machine calls it when Java does, and
    /// before it reads, sleeps, writes to the other stream or returns to Rust.
    fn flush(&mut self, _stream: Stream) -> Result<(), Error> {
        Ok(())
    }

    /// Waits for input to `System.in`, and returns how many bytes it has put in `buffer`, which is
    /// never empty. 0 is the end of the input.
    fn read(&mut self, _buffer: &mut [u8]) -> Result<usize, Error> {
        Ok(0)
    }

    /// How many bytes [`read`](Self::read) can give without waiting.
    fn available(&mut self) -> Result<usize, Error> {
        Ok(0)
    }

    /// The time since any fixed moment, for `System.nanoTime`. It never goes back.
    fn uptime(&mut self) -> Result<Duration, Error> {
        Err(Error::Unsupplied(Service::Uptime))
    }

    /// The time since 1970 began in UTC, for `System.currentTimeMillis`.
    fn unix_time(&mut self) -> Result<Duration, Error> {
        Err(Error::Unsupplied(Service::UnixTime))
    }

    /// Waits for at least `time`, for `Thread.sleep`.
    fn sleep(&mut self, _time: Duration) -> Result<(), Error> {
        Err(Error::Unsupplied(Service::Sleep))
    }

    /// A seed for `new Random()` and the like. It differs between calls, boots and devices.
    fn seed(&mut self) -> Result<u64, Error> {
        Err(Error::Unsupplied(Service::Seed))
    }

    /// Bits that nobody can guess, for `SecureRandom`. Supply them only from a true random source.
    fn secret(&mut self) -> Result<u64, Error> {
        Err(Error::Unsupplied(Service::Secret))
    }
}
