//! Counting a call's instructions, and printing its row.

use core::fmt::{self, Display, Write};
use core::hint::black_box;
use hotcore::{println, rt};

/// A call failed. Any error becomes this, so that `?` costs a row only its test.
#[derive(Debug)]
pub struct Failed;

impl<E: core::error::Error> From<E> for Failed {
    fn from(_: E) -> Self {
        Self
    }
}

pub type Result<T = ()> = core::result::Result<T, Failed>;

/// Takes text, and does as little with it as a writer can.
pub struct Sink;

impl Write for Sink {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        black_box(text);
        Ok(())
    }
}

pub fn show(what: impl Display) -> fmt::Result {
    write!(Sink, "{what}")
}

/// Takes every item, and counts them.
pub fn drain<T, E>(items: impl Iterator<Item = core::result::Result<T, E>>) -> Result<usize>
where
    Failed: From<E>,
{
    items.into_iter().try_fold(0, |count, item| Ok(black_box(item?)).map(|_| count + 1))
}

/// Prints `label`, and the instructions in a call beyond those in one that does nothing.
#[inline(never)]
pub fn row(label: fmt::Arguments, call: &mut dyn FnMut() -> Result) {
    let count = |call: &mut dyn FnMut() -> Result| {
        let mut count = || rt::count_instructions(|| black_box(&mut *call)());
        // The first call takes any TLB miss, and fills any cache.
        let (first, (second, instructions)) = (count().0, count());
        assert!(first.and(second).is_ok(), "{label} failed");
        instructions
    };
    println!("{label} {}", count(call).saturating_sub(count(&mut || Ok(()))));
}

/// A row for each `"label" => call;`. The compiler cannot know a variable that a call names.
macro_rules! rows {
    ($prefix:expr; $($label:literal => $call:expr;)*) => {$(
        $crate::rows::row(format_args!("{}{}", $prefix, format_args!($label)), &mut || {
            core::hint::black_box(&$call);
            Ok(())
        });
    )*};
}
pub(crate) use rows;
