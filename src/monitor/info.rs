//! `info` and `fields`.

use core::fmt::Display;

use super::launch::{Lack, Launch, row_value};
use super::report::{Datum, Report};
use super::value::write_properties;
use super::{Details, Error, Monitor};
use crate::config::{Row, RowKind};
use crate::kind::vector;
use crate::memory::{Address, Memory};
use crate::oops::{Backing, KlassEncoding};

impl<M: Backing> Monitor<'_, M> {
    pub(super) fn info(&self, report: &mut Report<'_>) -> Result<(), Error<'static>> {
        let (vm, encoding) = (&self.vm, self.vm.encoding());
        if let Some(binding) = self.attached.map(|it| it.binding()) {
            report.fact("architecture", Datum::Text(&binding.arch()))?;
            report.members(&[("release", Datum::Bare(&binding.release()))])?;
            report.say(format_args!("release: JDK {}\n", binding.release()))?;
            report.fact("version", Datum::Text(&binding.version(vm.memory())))?;
        }
        let (bits, order) = (vm.layout().word_size() * 8, vm.memory().byte_order());
        report
            .members(&[("word_bits", Datum::Bare(&bits)), ("byte_order", Datum::Text(&order))])?;
        report.say(format_args!("words: {bits}-bit, {order}\n"))?;
        let mut fact = |label, text: &dyn Display| report.fact(label, Datum::Text(text));
        match self.heap.collector() {
            Some(collector) => fact("collector", &collector),
            None => fact("collector", &"hotcore's own"),
        }?;
        match encoding.oops {
            Some(oops) => fact("oops", &format_args!("compressed, {oops}")),
            None => fact("oops", &"wide"),
        }?;
        let label = "klass pointers";
        match encoding.klass {
            KlassEncoding::Wide => fact(label, &"wide"),
            KlassEncoding::Narrow(klass) => fact(label, &format_args!("compressed, {klass}")),
            KlassEncoding::Compact(it) => fact(label, &format_args!("in compact headers, {it}")),
        }?;
        report.fact("object alignment", Datum::Bare(&encoding.alignment))?;
        if let Some(attached) = self.attached {
            report.fact("table", Datum::Text(&attached.table_in_use()))?;
        }
        report.fact("read through", Datum::Text(&vm.memory().reader()))?;
        Ok(report.fact("vector path", Datum::Text(&vector::path()))?)
    }

    pub(super) fn details(
        &self,
        details: Details,
        report: &mut Report<'_>,
    ) -> Result<(), Error<'static>> {
        let attached = self.attached.ok_or(Error::NoTables)?;
        self.info(report)?;
        let launch = Launch::bind(attached, &self.vm);
        let mut lack_in = |write: fn(&_, &mut Report<'_>) -> _| match &launch {
            Err(lack) => Ok(Some(*lack)),
            Ok(launch) => match write(launch, report) {
                Err(Error::Heap(error)) => Ok(Some(Lack::Unreadable(error))),
                written => written.map(|()| None),
            },
        };
        let command_line = if details.command_line { lack_in(Launch::command_line)? } else { None };
        let flags = if details.flags { lack_in(Launch::flags)? } else { None };
        let properties =
            if details.properties { write_properties(&self.vm, report)? } else { None };
        let properties = properties.map(|error| Lack::Unreadable(error.into()));
        for (what, lack) in
            [("command line", command_line), ("flags", flags), ("properties", properties)]
        {
            lack.map_or(Ok(()), |it| report.warn(&format_args!("cannot read the {what}: {it}")))?;
        }
        Ok(())
    }

    pub(super) fn fields<'c>(
        &self,
        pattern: Option<&'c str>,
        report: &mut Report<'_>,
    ) -> Result<(), Error<'c>> {
        let pattern = pattern.unwrap_or_default();
        let matches = |name: &str| {
            let mut parts = name.as_bytes().windows(pattern.len().max(1));
            pattern.is_empty() || parts.any(|part| part.eq_ignore_ascii_case(pattern.as_bytes()))
        };
        let rows = self.attached.ok_or(Error::NoTables)?.tables().rows();
        let mut rows = rows.filter(|row| matches(row.name)).peekable();
        rows.peek().ok_or(Error::NoSuchField(pattern))?;
        report.open_list("rows")?;
        Ok(rows.try_for_each(|row| write_row(&row, report))?)
    }
}

fn write_row(row: &Row<'_>, report: &mut Report<'_>) -> core::fmt::Result {
    let (kind, address, bits) =
        (row.kind.name(), Address::new(row.number), row.value.map(Address::new));
    let is_static = row.kind == RowKind::Static;
    let value = match &bits {
        Some(bits) => Datum::Text(bits),
        None if is_static => Datum::Absent(""),
        None => row_value(row),
    };
    let members = [
        ("kind", Datum::Text(&kind)),
        ("name", Datum::Text(&row.name)),
        ("type", Datum::Text(&row.detail)),
        ("value", value),
        ("address", Datum::Text(&address)),
    ];
    report.row(format_args!("{row}\n"), &members[..4 + usize::from(is_static)])
}
