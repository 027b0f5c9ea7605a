//! `info` and `fields`.

use core::fmt::Write;

use super::{Error, Monitor};
use crate::kind::vector;
use crate::memory::Memory;
use crate::oops::{Backing, KlassEncoding};

impl<M: Backing> Monitor<'_, M> {
    pub(super) fn info(&self, out: &mut dyn Write) -> Result<(), Error<'static>> {
        let (vm, encoding) = (&self.vm, self.vm.encoding());
        if let Some(attached) = self.attached {
            writeln!(out, "architecture: {}", attached.binding().arch())?;
            writeln!(out, "release: JDK {}", attached.binding().release())?;
            writeln!(out, "version: {}", attached.binding().version(vm.memory()))?;
        }
        writeln!(out, "words: {}-bit, {}", vm.layout().word_size() * 8, vm.memory().byte_order())?;
        match self.heap.collector() {
            Some(collector) => writeln!(out, "collector: {collector}"),
            None => writeln!(out, "collector: hotcore's own"),
        }?;
        match encoding.oops {
            Some(oops) => writeln!(out, "oops: compressed, {oops}"),
            None => writeln!(out, "oops: wide"),
        }?;
        match encoding.klass {
            KlassEncoding::Wide => writeln!(out, "klass pointers: wide"),
            KlassEncoding::Narrow(klass) => writeln!(out, "klass pointers: compressed, {klass}"),
            KlassEncoding::Compact(klass) => {
                writeln!(out, "klass pointers: in compact headers, {klass}")
            }
        }?;
        writeln!(out, "object alignment: {}", encoding.alignment)?;
        if let Some(attached) = self.attached {
            writeln!(out, "table: {}", attached.table_in_use())?;
        }
        writeln!(out, "read through: {}", vm.memory().reader())?;
        Ok(writeln!(out, "vector path: {}", vector::path())?)
    }

    pub(super) fn fields<'c>(
        &self,
        pattern: Option<&'c str>,
        out: &mut dyn Write,
    ) -> Result<(), Error<'c>> {
        let pattern = pattern.unwrap_or_default();
        let matches = |name: &str| {
            let mut parts = name.as_bytes().windows(pattern.len().max(1));
            pattern.is_empty() || parts.any(|part| part.eq_ignore_ascii_case(pattern.as_bytes()))
        };
        let rows = self.attached.ok_or(Error::NoTables)?.tables().rows();
        let mut rows = rows.filter(|row| matches(row.name)).peekable();
        rows.peek().ok_or(Error::NoSuchField(pattern))?;
        Ok(rows.try_for_each(|row| writeln!(out, "{row}"))?)
    }
}
