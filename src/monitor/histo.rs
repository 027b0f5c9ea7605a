//! `histo`.

use core::fmt::{Display, Write};

use super::report::{Datum, Report};
use super::{Answer, Error, Format, Monitor, end};
use crate::heap::{Histogram, Skipped, Tally};
use crate::oops::Backing;

impl<M: Backing> Monitor<'_, M> {
    pub(super) fn histo(&mut self, report: &mut Report<'_>) -> Result<(), Error<'static>> {
        let tallies = core::mem::take(&mut self.tallies);
        let mut histogram = Histogram::new(tallies);
        let skipped = self.heap.walk(&self.vm, &mut histogram);
        let outcome = skipped.and_then(|mut skipped| {
            let classes = histogram.into_loaded(&self.vm, &self.heap, &mut skipped);
            self.write_classes(classes, skipped, report)
        });
        self.tallies = tallies;
        outcome
    }

    /// Prints what `histo` prints, for a histogram that the caller has made. The columns are those of
    /// `jcmd GC.class_histogram`.
    pub fn report_histogram(
        &self,
        histogram: Histogram<'_>,
        mut skipped: Skipped,
        out: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<Answer, Error<'static>> {
        let classes = histogram.into_loaded(&self.vm, &self.heap, &mut skipped);
        self.report_classes(classes, skipped, out, notes)
    }

    /// The same, for the rows that [`Histogram::into_loaded`] has given.
    pub fn report_classes(
        &self,
        classes: &[Tally],
        skipped: Skipped,
        out: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<Answer, Error<'static>> {
        self.report_classes_as(classes, skipped, &[], Format::Text, out, notes)
    }

    /// The same in either format, with a warning for each of the caller's own `lacks`.
    pub fn report_classes_as(
        &self,
        classes: &[Tally],
        skipped: Skipped,
        lacks: &[&str],
        format: Format,
        out: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<Answer, Error<'static>> {
        let mut report = Report::begin(format, out, notes)?;
        let written = self.write_classes(classes, skipped, &mut report);
        let outcome =
            written.and_then(|()| Ok(lacks.iter().try_for_each(|lack| report.warn(lack))?));
        end(report, outcome)
    }

    fn write_classes(
        &self,
        classes: &[Tally],
        skipped: Skipped,
        report: &mut Report<'_>,
    ) -> Result<(), Error<'static>> {
        report
            .say(format_args!(" num     #instances         #bytes  class name\n{:-<46}\n", ""))?;
        report.open_list("classes")?;
        let (mut all_instances, mut all_bytes, mut unnamed) = (0u64, 0u64, None);
        for (tally, rank) in classes.iter().zip(1..) {
            let (instances, bytes) = (tally.instances(), tally.bytes());
            let mut row = |name: &dyn Display| {
                report.row(
                    format_args!("{rank:4}: {instances:13} {bytes:14}  {name}\n"),
                    &[
                        ("class", Datum::Text(name)),
                        ("instances", Datum::Unsigned(instances)),
                        ("bytes", Datum::Unsigned(bytes)),
                    ],
                )
            };
            match self.vm.klass(tally.klass()).and_then(|klass| klass.name()) {
                Ok(name) => row(&name),
                Err(error) => {
                    unnamed.get_or_insert(error);
                    row(&format_args!("(klass-at-{})", tally.klass()))
                }
            }?;
            all_instances = all_instances.wrapping_add(instances);
            all_bytes = all_bytes.wrapping_add(bytes);
        }
        report.close()?;
        report.key(&"total")?.row(
            format_args!("Total {all_instances:13} {all_bytes:14}\n"),
            &[("instances", Datum::Unsigned(all_instances)), ("bytes", Datum::Unsigned(all_bytes))],
        )?;
        self.conclude(skipped, report)?;
        let Some(error) = unnamed else { return Ok(()) };
        Ok(report.warn(&format_args!("a class has no name that can be read: {error}"))?)
    }
}
