//! Choosing which references of a long chain to show.

/// The most classes in one turn of a list: a node, a wrapper and an array, say.
const LONGEST_PERIOD: usize = 4;
/// A run with fewer turns is shown whole.
const FEWEST_TURNS: usize = 6;
/// Of a chain that is still long once its runs are folded, this much of each end is shown.
const END: usize = 24;

/// The indices to show of a chain of `len` objects, in order. Both ends are among them, and so is
/// the step into and out of each run.
pub fn shown<C: PartialEq>(len: usize, class_at: impl Fn(usize) -> C) -> Vec<usize> {
    let (mut shown, mut next) = (Vec::new(), 0);
    while next < len {
        let run = (1..=LONGEST_PERIOD).find_map(|period| {
            let end = (next + period..len).find(|&it| class_at(it) != class_at(it - period));
            let end = end.unwrap_or(len);
            (end - next >= FEWEST_TURNS * period).then_some((period, end))
        });
        let (period, end) = run.unwrap_or((0, next + 1));
        shown.extend(next..=next + period);
        shown.extend(run.map(|_| end - 1));
        next = end;
    }
    if shown.len() > 2 * END {
        shown.drain(END..shown.len() - END);
    }
    shown
}
