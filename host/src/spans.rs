//! Sets of addresses, as sorted spans.

use hotcore::memory::{Address, Span};

use crate::elf_writer::PAGE;

/// The same addresses as sorted spans that neither overlap nor touch.
pub fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|span| !span.is_empty());
    spans.sort_unstable();
    spans.dedup_by(|next, last| {
        let joins = next.start <= last.end;
        if joins {
            last.end = last.end.max(next.end);
        }
        joins
    });
    spans
}

/// The whole pages that a span touches.
pub fn to_pages(span: Span) -> Span {
    let end = span.end.get().checked_next_multiple_of(PAGE).unwrap_or(u64::MAX);
    Span::new(Address::new(span.start.get() / PAGE * PAGE), Address::new(end))
}

/// The parts of merged `spans` that lie in `bounds`.
pub fn within(spans: &[Span], bounds: Span) -> impl Iterator<Item = Span> {
    spans[spans.partition_point(|span| span.end <= bounds.start)..]
        .iter()
        .take_while(move |span| span.start < bounds.end)
        .map(move |span| Span::new(span.start.max(bounds.start), span.end.min(bounds.end)))
}

/// The parts of `bounds` that merged `spans` leave out.
pub fn gaps(spans: &[Span], bounds: Span) -> Vec<Span> {
    let starts = [bounds.start].into_iter().chain(within(spans, bounds).map(|span| span.end));
    let ends = within(spans, bounds).map(|span| span.start).chain([bounds.end]);
    starts.zip(ends).map(|(start, end)| Span::new(start, end)).filter(|it| !it.is_empty()).collect()
}

/// How many bytes the spans have in all.
pub fn total<'a>(spans: impl IntoIterator<Item = &'a Span>) -> u64 {
    spans.into_iter().fold(0, |sum, span| sum.saturating_add(span.len()))
}
