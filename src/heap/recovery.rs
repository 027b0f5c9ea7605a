//! Finding where objects can be trusted again, after something that is none.

use super::area::Contents;
use super::load_order::Standing;
use super::{Area, Reach, Reason};
use crate::memory::{Address, MemoryError, Span, saturated};
use crate::oops::{Backing, BasicType, Error, Object, Shape, Vm};

/// The bits of a mark that are 1 if its object is unlocked.
const UNLOCKED: u64 = 3;
/// Those that are 1 if it has never been locked, hashed or copied. The one left out allows a bias.
pub(super) const UNTOUCHED: u64 = 0xffff_fffb;

/// An array of an earlier cycle at the area's start would hide the newer objects that lie within it.
/// If a chain of objects ends exactly where it does, this is where that chain starts.
pub(super) fn inside_stale_array<M: Backing>(vm: &Vm<'_, M>, area: &Area) -> Option<Address> {
    if !area.may_start_stale || area.span.is_empty() {
        return None;
    }
    let span = Span::sized(area.span.start, area.step(vm, area.span.start).ok()?.bytes());
    after_stale_memory(vm, &Area { span, ..*area }, UNLOCKED)
}

/// The same for any object, since a thread's claim may end inside one of an earlier cycle.
pub(super) fn inside_claim<M: Backing>(
    area: &Area,
    object: &Object<'_, M>,
    bytes: u64,
) -> Option<Address> {
    // A filler is an int array that keeps the old objects under it.
    if let Ok(Shape::Array { element: BasicType::Int, .. }) = object.klass().shape() {
        return None;
    }
    let span = Span::sized(object.address(), bytes);
    after_stale_memory(object.vm(), &Area { span, ..*area }, UNTOUCHED)
}

/// Whether a header lies inside the object that fills `area`. It is then not yet cleared, or stale.
pub(super) fn holds_header<M: Backing>(vm: &Vm<'_, M>, area: &Area) -> bool {
    let mut inside =
        (area.span.start.get()..area.span.end.get()).step_by(8).skip(1).map(Address::new);
    inside.any(|at| {
        vm.pointer(at + vm.layout().mark()).is_ok_and(|mark| mark.get() & UNTOUCHED == 1)
            && vm.object(at).is_ok()
    })
}

/// The end of the dead objects of unloaded classes with which the area starts, if that is certain.
#[cold]
pub(super) fn after_orphans<M: Backing>(
    vm: &Vm<'_, M>,
    area: &Area,
    error: Error,
    reach: impl Fn(Address) -> Reach,
) -> Option<Address> {
    let (Contents::Orphans(order), Error::NotAnObject(_) | Error::NotAKlass(_), false) =
        (area.contents, error, area.collecting)
    else {
        return None;
    };
    let Span { start, end } = area.span;
    let is_unlocked =
        |at| vm.pointer(at + vm.layout().mark()).is_ok_and(|it| it.get() & UNLOCKED == 1);
    let dead = vm.hub(start).ok().filter(|&hub| order.may_have_freed(hub))?;
    if !is_unlocked(start) || reach(start) == Reach::Surely {
        return None;
    }
    // Without tracing, all objects of its class are dead as it is.
    let is_traced = reach(start) == Reach::Never;
    let alignment = saturated(vm.encoding().alignment.max(8));
    for at in (start.get()..end.get()).step_by(alignment).skip(1).map(Address::new) {
        vm.pointer(at).ok()?;
        if reach(at) == Reach::Surely {
            return Some(at);
        }
        if (vm.hub(at) != Ok(dead) || is_traced)
            && let Ok(step) = area.step(vm, at)
            && area.standing(vm, at, reach(at)) != Standing::Orphan
        {
            let next = at + step.bytes();
            let is_followed = next == end || is_unlocked(next) || area.step(vm, next).is_ok();
            return (is_unlocked(at) && is_followed).then_some(at);
        }
    }
    Some(end)
}

/// Says why the area does not start with an object, and where objects can be trusted again.
#[cold]
pub(super) fn recover<M: Backing>(vm: &Vm<'_, M>, area: &Area, error: Error) -> (Reason, Address) {
    let Span { start, end } = area.span;
    let hub = match (error, vm.hub(start)) {
        (Error::Memory(MemoryError::CutOff(_)), _) => return (Reason::CutOff, end),
        (Error::Memory(MemoryError::Unmapped(_)), _) => return (Reason::Absent, end),
        (_, hub) => hub.unwrap_or_default(),
    };
    let reason = match area.contents {
        _ if area.collecting => Reason::Collecting,
        Contents::Tlab { .. } => Reason::HalfMade,
        Contents::Marked(_) => Reason::Damaged,
        _ if hub.is_null() => Reason::HalfMade,
        _ if area.has_garbage() => Reason::Unloaded,
        _ => Reason::Damaged,
    };
    let next = match area.contents {
        Contents::Tlab { .. } | Contents::Humongous => None,
        // The next mark says where the next object is.
        Contents::Marked(_) => Some(start + vm.encoding().alignment.max(8)),
        _ if reason == Reason::Unloaded => after_dead_object(vm, area, hub),
        _ => after_stale_memory(vm, area, UNLOCKED),
    };
    (reason, next.unwrap_or(end))
}

/// The next place after `from` where something decodes whose mark has 1 in `mark_bits`, and how many
/// bytes that takes.
fn next_candidate<M: Backing>(
    vm: &Vm<'_, M>,
    area: &Area,
    from: Address,
    mark_bits: u64,
) -> Option<(Address, u64)> {
    let alignment = vm.encoding().alignment.max(8);
    let mut at = Address::new(from.get() & alignment.wrapping_neg());
    loop {
        at = Address::new(at.get().checked_add(alignment)?);
        // The end of what the source has is the end of the search.
        let mark = vm.pointer(at + vm.layout().mark()).ok().filter(|_| at < area.span.end)?;
        if mark.get() & mark_bits == 1
            && let Ok(step) = area.step(vm, at)
        {
            return Some((at, step.bytes()));
        }
    }
}

/// A dead object holds only its own fields, so two headers in a row are proof enough.
fn after_dead_object<M: Backing>(vm: &Vm<'_, M>, area: &Area, dead: Address) -> Option<Address> {
    let mut at = area.span.start;
    loop {
        let bytes;
        (at, bytes) = next_candidate(vm, area, at, UNLOCKED)?;
        let next = at + bytes;
        if next == area.span.end || vm.hub(next) == Ok(dead) || area.step(vm, next).is_ok() {
            return Some(at);
        }
    }
}

/// Memory that is allocated and not yet written still holds the objects of an earlier cycle. So only
/// a chain of objects that reaches the area's very end is trusted.
fn after_stale_memory<M: Backing>(vm: &Vm<'_, M>, area: &Area, mark_bits: u64) -> Option<Address> {
    let mut at = area.span.start;
    loop {
        let (first, bytes) = next_candidate(vm, area, at, mark_bits)?;
        at = first + bytes;
        while let (true, Ok(step)) = (at < area.span.end, area.step(vm, at)) {
            at = at + step.bytes();
        }
        if at == area.span.end {
            return Some(first);
        }
    }
}
