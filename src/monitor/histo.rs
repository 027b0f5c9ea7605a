//! `histo`.

use core::fmt::Write;

use super::{Answer, Error, Monitor};
use crate::heap::{Histogram, Skipped, Tally};
use crate::oops::Backing;

impl<M: Backing> Monitor<'_, M> {
    pub(super) fn histo(
        &mut self,
        out: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<Answer, Error<'static>> {
        let tallies = core::mem::take(&mut self.tallies);
        let mut histogram = Histogram::new(tallies);
        let skipped = self.heap.walk(&self.vm, &mut histogram);
        let answer =
            skipped.and_then(|skipped| self.report_histogram(histogram, skipped, out, notes));
        self.tallies = tallies;
        answer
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
        writeln!(out, " num     #instances         #bytes  class name\n{:-<46}", "")?;
        let (mut all_instances, mut all_bytes, mut unnamed) = (0u64, 0u64, None);
        for (tally, rank) in classes.iter().zip(1..) {
            let (instances, bytes) = (tally.instances(), tally.bytes());
            write!(out, "{rank:4}: {instances:13} {bytes:14}  ")?;
            match self.vm.klass(tally.klass()).and_then(|klass| klass.name()) {
                Ok(name) => writeln!(out, "{name}"),
                Err(error) => {
                    unnamed.get_or_insert(error);
                    writeln!(out, "(klass-at-{})", tally.klass())
                }
            }?;
            all_instances = all_instances.wrapping_add(instances);
            all_bytes = all_bytes.wrapping_add(bytes);
        }
        writeln!(out, "Total {all_instances:13} {all_bytes:14}")?;
        let answer = self.conclude(skipped, notes)?;
        let Some(error) = unnamed else { return Ok(answer) };
        writeln!(notes, "warning: a class has no name that can be read: {error}")?;
        Ok(Answer::Partial)
    }
}
