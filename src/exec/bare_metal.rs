//! The services of hotcore's own runtime, for Java.

use core::time::Duration;

use super::runtime::{Error, Host, Service, Stream};
use crate::rt::{self, timer};

/// A [`Host`] over [`rt`]: its console, its timer, and the board's clock and seed. It has no secrets.
///
/// ```no_run
/// # fn run<'a>(machine: &mut hotcore::exec::Machine<'a>, host: &'a mut hotcore::exec::BareMetal) {
/// machine.set_host(host);
/// # }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct BareMetal;

impl Host for BareMetal {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> Result<(), Error> {
        let stream = if stream == Stream::Out { rt::stdout() } else { rt::stderr() };
        stream.write_bytes(bytes);
        Ok(())
    }

    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        Ok(rt::stdin().read_bytes(buffer))
    }

    fn available(&mut self) -> Result<usize, Error> {
        let input = rt::stdin();
        Ok(if input.is_ready() { input.buffered() } else { 0 })
    }

    fn uptime(&mut self) -> Result<Duration, Error> {
        Ok(timer::now())
    }

    fn unix_time(&mut self) -> Result<Duration, Error> {
        Ok(timer::unix_time())
    }

    fn sleep(&mut self, time: Duration) -> Result<(), Error> {
        timer::spin(time);
        Ok(())
    }

    fn seed(&mut self) -> Result<u64, Error> {
        rt::seed().ok_or(Error::Unsupplied(Service::Seed))
    }
}
