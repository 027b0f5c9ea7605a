//! Limiting the time that calls may take.

use core::time::Duration;

use crate::exec::runtime::{Error, Machine};

impl Machine<'_> {
    /// Runs `work`, and stops its calls of Java once `limit` has passed. The call under way, and any
    /// later one in `work`, fails with [`Error::TimedOut`]. After that the machine can be used again.
    ///
    /// ```no_run
    /// # use hotcore::exec::{Console, Entry, Error, Machine};
    /// # fn poll(machine: &mut Machine<'_>, step: Entry<'_>, console: &mut Console<'_>) {
    /// let limit = core::time::Duration::from_millis(5);
    /// match machine.with_time_limit(limit, |machine| machine.call(step, &[], console)) {
    ///     Err(Error::TimedOut) => { /* skip this step */ }
    ///     result => assert!(result.is_ok()),
    /// }
    /// # }
    /// ```
    ///
    /// Java code stops wherever it is, and no `catch` or `finally` runs, so its data may be half
    /// changed. A class whose initialiser is stopped throws `NoClassDefFoundError` from then on. A
    /// native or a collection is never cut short: the call ends when that returns.
    ///
    /// It needs a compiled machine that is not in a call, interrupts that are on, and no other limit
    /// running. Otherwise it is [`Error::NoTimeLimit`], and `work` does not run. The firmware's own
    /// `rt::timer` is not disturbed.
    pub fn with_time_limit<T>(
        &mut self,
        limit: Duration,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        #[cfg(all(cpu = "v9", feature = "rt-base"))]
        return super::compiled::with_time_limit(self, limit, work);
        #[cfg(not(all(cpu = "v9", feature = "rt-base")))]
        {
            let _ = (limit, work);
            Err(Error::NoTimeLimit(super::runtime::INTERPRETED))
        }
    }
}
