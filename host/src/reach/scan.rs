//! Reading memory as if all of it were references, where nothing says which parts are.

use hotcore::memory::{Address, Memory, Segments, Span};
use hotcore::oops::Vm;

use crate::view::View;

/// What a function may use beneath its stack pointer.
const RED_ZONE: u64 = 512;

/// Calls `each` with whatever may be a reference in the threads' frames, handles and registers. It is
/// `None` if the source lacks some of those.
pub fn threads(jvm: &View<'_>, mut each: impl FnMut(Address)) -> Option<()> {
    let (vm, mut is_complete) = (jvm.vm(), true);
    let listed = jvm.attached.heap().config()?.for_each_thread(&vm, |thread| {
        let mut frames = thread.java_frames()?;
        is_complete &= !frames.end.is_null();
        if thread.is_in_java() {
            // Any other thread has put its references in its frames.
            let registers = registers_of(jvm, frames);
            registers.iter().copied().for_each(&mut each);
            // The lowest register that points into its stack is at most its stack pointer.
            let lowest = registers.iter().filter(|&&it| frames.contains(it)).min();
            is_complete &= lowest.is_some();
            frames.start = lowest.map_or(frames.start, |&it| it + RED_ZONE.wrapping_neg());
        }
        words(&vm, Span::new(Address::new(frames.start.get() & !7), frames.end), &mut each);
        thread.for_each_local_handle(&mut each)
    });
    (listed.is_ok() && is_complete).then_some(())
}

/// What may be references or pointers in the registers of the thread that runs on `stack`.
fn registers_of(jvm: &View<'_>, stack: Span) -> Vec<Address> {
    let (vm, mut found) = (jvm.vm(), Vec::new());
    for bytes in jvm.registers.on_stack(&vm, stack) {
        sizes(&vm).into_iter().for_each(|size| values(&vm, bytes, size, |it| found.push(it)));
    }
    found
}

/// Calls `each` with every value in `span`, read both as a wide and as a compressed reference.
pub fn words(vm: &Vm<'_, Segments<'_>>, within: Span, mut each: impl FnMut(Address)) {
    sizes(vm).into_iter().for_each(|size| span(vm, within, size, &mut each));
}

/// Calls `each` with every value of `size` bytes in `span`, read as a reference.
pub fn span(vm: &Vm<'_, Segments<'_>>, span: Span, size: u64, mut each: impl FnMut(Address)) {
    pieces(vm.memory(), span).for_each(|bytes| values(vm, bytes, size, &mut each));
}

fn sizes(vm: &Vm<'_, Segments<'_>>) -> [u64; 2] {
    [vm.reference_size(), vm.layout().word_size()]
}

fn values(vm: &Vm<'_, Segments<'_>>, bytes: &[u8], size: u64, mut each: impl FnMut(Address)) {
    let (order, oops) = (vm.memory().byte_order(), vm.encoding().oops);
    if size == 8 {
        let values = bytes.as_chunks().0.iter().map(|&it| order.convert(u64::from_ne_bytes(it)));
        values.map(Address::new).for_each(each);
    } else {
        let values = bytes.as_chunks().0.iter().map(|&it| order.convert(u32::from_ne_bytes(it)));
        values.for_each(|it| each(oops.map_or(Address::new(it.into()), |oops| oops.decode(it))));
    }
}

/// The bytes that `memory` has of `span`.
pub fn pieces<'a>(memory: &Segments<'a>, span: Span) -> impl Iterator<Item = &'a [u8]> {
    let segments = memory.as_slice();
    let first = segments.partition_point(|it| it.span().start <= span.start).saturating_sub(1);
    segments[first..].iter().take_while(move |it| it.span().start < span.end).map(move |it| {
        let [from, to] = [span.start, span.end]
            .map(|at| Span::new(it.span().start, at.min(it.span().end)).len() as usize);
        it.bytes().get(from..to).unwrap_or_default()
    })
}
