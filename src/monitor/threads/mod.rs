//! `threads`.

mod dump;
mod entry;
mod lines;

use core::fmt::Write;

use self::dump::write_dump;
use super::report::Report;
use super::{Answer, Error, Format, Monitor, end};
use crate::config::snapshot;
use crate::heap::Skipped;
use crate::jvm::Attached;
use crate::oops::Backing;
use crate::threads::{Found, Registers, Threads};

/// How many virtual threads and owned synchronizers are kept on the stack, when the caller brings none.
const MAX_FOUND: usize = 1024;

/// What a walk of the heap has found for a thread dump.
pub struct Search<F> {
    /// Each object that [`Threads::examine`] keeps.
    pub found: F,
    /// What the walk could not read, or why it could not be made.
    pub skipped: Result<Skipped, Error<'static>>,
}

impl<'a, M: Backing> Monitor<'a, M> {
    pub(super) fn threads(&mut self, report: &mut Report<'_>) -> Result<(), Error<'static>> {
        let (attached, vm) = (self.with_threads()?, self.vm);
        let threads = Threads::new(attached, &vm, attached.registers())?;
        let (mut found, mut left_out) = (heapless::Vec::<_, MAX_FOUND>::new(), 0_u64);
        let skipped = match threads.seeks_any() {
            false => Ok(Skipped::default()),
            true => self.search_addresses(
                |klass| threads.seeks(klass),
                |at| {
                    let mut keep = |it| left_out += u64::from(found.push(it).is_err());
                    Ok(threads.examine(vm.object(at)?, &mut keep)?)
                },
            ),
        };
        self.write_threads(
            attached,
            threads,
            Search { found: found.as_mut_slice(), skipped },
            report,
        )?;
        if left_out > 0 {
            report.warn(&format_args!(
                "{left_out} virtual threads and synchronizers are left out: the monitor holds {MAX_FOUND}"
            ))?;
        }
        Ok(())
    }

    /// Prints what `threads` prints, for a caller that has the `registers` and a quicker way to
    /// `search` the heap, or more room.
    pub fn report_threads<F: AsMut<[Found]>>(
        &self,
        registers: &dyn Registers,
        search: impl FnOnce(&Threads<'_, M>) -> Search<F>,
        format: Format,
        out: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<Answer, Error<'static>> {
        let mut report = Report::begin(format, out, notes)?;
        let outcome = self.with_threads().and_then(|attached| {
            let threads = Threads::new(attached, &self.vm, registers)?;
            let Search { mut found, skipped } = search(&threads);
            self.write_threads(
                attached,
                threads,
                Search { found: found.as_mut(), skipped },
                &mut report,
            )
        });
        end(report, outcome)
    }

    fn with_threads(&self) -> Result<&'a Attached<'a>, Error<'static>> {
        let attached = self.attached.ok_or(Error::NoThreads)?;
        match attached.snapshot_format() {
            Some(format) if format < snapshot::FIRST_WITH_THREADS => Err(Error::OldSnapshot),
            _ => Ok(attached),
        }
    }

    fn write_threads<'t>(
        &self,
        attached: &Attached<'_>,
        threads: Threads<'t, M>,
        search: Search<&'t mut [Found]>,
        report: &mut Report<'_>,
    ) -> Result<(), Error<'static>> {
        let version = attached.binding().version(self.vm.memory());
        write_dump(&threads.with_found(search.found), &version, report)?;
        const UNFOUND: &str = "virtual threads and owned synchronizers may be missing";
        Ok(match search.skipped {
            Ok(skipped) if !skipped.may_miss_old_objects() => {
                self.conclude(Skipped::default(), report)
            }
            Ok(skipped) => {
                report.warn(&format_args!("{UNFOUND}: {}", skipped.explain(&self.vm, &self.heap)))
            }
            Err(error) => report.warn(&format_args!("{UNFOUND}: {error}")),
        }?)
    }
}
