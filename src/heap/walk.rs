//! Stepping from object to object, and over what is none.

use super::area::{Contents, Step};
use super::load_order::Standing;
use super::recovery::{after_orphans, holds_header, inside_claim, inside_stale_array, recover};
use super::{Area, Reach, Reached, Reason, Skipped};
use crate::memory::{Address, Span};
use crate::oops::{Backing, Error, Object, Vm};

/// How much of an area's start is searched for a claim that a collection made for a waiting thread.
const LEAD: u64 = 4096;

/// What [`walk`] shows objects to. A closure of an object and its size is one.
pub trait Visitor<'v, M> {
    /// What stops the walk.
    type Error;

    /// Takes one object of `size` bytes.
    fn visit(&mut self, object: Object<'v, M>, size: u64) -> Result<(), Self::Error>;

    /// Takes as many of the leading objects of `area` as it can by a faster way of its own, and
    /// returns where it stopped.
    #[inline(always)]
    fn skim(&mut self, _vm: &Vm<'_, M>, area: &Area) -> Address {
        area.span.start
    }
}

impl<'v, M: 'v, E, F: FnMut(Object<'v, M>, u64) -> Result<(), E>> Visitor<'v, M> for F {
    type Error = E;

    fn visit(&mut self, object: Object<'v, M>, size: u64) -> Result<(), E> {
        self(object, size)
    }
}

/// Shows `visitor` each object of an area, and returns what could not be read. Only the visitor
/// can make it fail.
pub fn walk<'v, M: Backing, V: Visitor<'v, M>>(
    vm: &'v Vm<'v, M>,
    area: Area,
    visitor: &mut V,
) -> Result<Skipped, V::Error> {
    let mut skipped = Skipped::default();
    walk_noting(vm, area, None, visitor, &mut skipped).map(|()| skipped)
}

/// The same for a visitor that may stop it, and still wants to know what was `skipped` until then.
pub(crate) fn walk_noting<'v, M: Backing, V: Visitor<'v, M>>(
    vm: &'v Vm<'v, M>,
    mut area: Area,
    reached: Option<Reached<&[u8]>>,
    visitor: &mut V,
    skipped: &mut Skipped,
) -> Result<(), V::Error> {
    skipped.add_doubts(&area);
    if let Some(next) = inside_stale_array(vm, &area) {
        skipped.add(Reason::HalfMade, Span::new(area.span.start, next));
        area.span.start = next;
    }
    let lead_end = area.span.start + if area.may_start_stale { LEAD } else { 0 };
    let end = area.span.end;
    let is_open = area.contents == Contents::Tlab { is_open: true };
    let reached = reached.filter(|_| area.needs_tracing());
    let reach = |at| reached.map_or(Reach::Perhaps, |it| it.of(at));
    let mut marks = area.marks(vm);
    // Garbage up to here is walked, to see whether an object starts where a thread seems to point.
    let mut pointed_to = area.span.start;
    loop {
        while let Some(reached) =
            reached.filter(|_| area.span.start >= pointed_to && !area.span.is_empty())
        {
            let run = Span::new(area.span.start, reached.end_of_run(area.span));
            match reached.of(run.start) {
                Reach::Surely => walk_noting(vm, run.into(), None, visitor, skipped)?,
                Reach::Never if run.end == end || reached.of(run.end) == Reach::Surely => {}
                _ => {
                    pointed_to = run.end;
                    break;
                }
            }
            area.span.start = run.end;
        }
        if area.is_plain() && reached.is_none() && area.span.start >= lead_end {
            // The last object of an open buffer needs a closer look.
            area.span.end = end + u64::from(is_open).wrapping_neg();
            area.span.start = visitor.skim(vm, &area);
            area.span.end = end;
        }
        if let (Some(marks), false) = (&mut marks, area.span.is_empty()) {
            area.span.start = marks.next_live(area.span).unwrap_or_else(|_| {
                skipped.add(Reason::Absent, area.span);
                end
            });
        }
        let at = area.span.start;
        if area.span.is_empty() {
            return Ok(());
        }
        let standing = area.standing(vm, at, reach(at));
        let step = if standing == Standing::Orphan {
            Err(Error::NotAnObject(at))
        } else {
            area.step(vm, at)
        };
        let next = match step {
            Ok(Step::Object(object, _, bytes))
                if (area.may_hold_claim || at < lead_end)
                    && let Some(next) = inside_claim(&area, &object, bytes) =>
            {
                skipped.add(Reason::HalfMade, Span::new(at, next));
                next
            }
            Ok(Step::Object(_, _, bytes))
                if is_open && at + bytes == end && holds_header(vm, &area) =>
            {
                skipped.add(Reason::HalfMade, area.span);
                end
            }
            Ok(Step::Object(_, _, bytes)) if reach(at) == Reach::Never => at + bytes,
            Ok(Step::Object(object, size, bytes)) => {
                if let (Contents::Orphans(order), Standing::Doubtful) =
                    (&mut area.contents, standing)
                {
                    order.is_in_doubt = true;
                    skipped.doubt(object.klass().address());
                }
                visitor.visit(object, size).map(|()| at + bytes)?
            }
            Ok(Step::Gap(bytes)) => at + bytes,
            Ok(Step::Moved(bytes)) => {
                skipped.add(Reason::Collecting, Span::sized(at, bytes));
                at + bytes
            }
            Err(error) => after_orphans(vm, &area, error, reach).unwrap_or_else(|| {
                let (reason, next) = recover(vm, &area, error);
                skipped.add(reason, Span::new(at, next));
                next
            }),
        };
        area.span.start = if area.contents == Contents::Humongous { end } else { next };
    }
}
