//! What loading finds out, as plain numbers, so that a build can find it out in advance.

use crate::memory::{Address, Span};
use crate::oops::Roots;

/// A value that is made of numbers of at most 32 bits, as every offset in an image is.
pub trait Numbers {
    /// Passes each number to `exchange`, always in the same order, and keeps what that returns. So it
    /// both saves a value and restores one.
    fn exchange(&mut self, exchange: &mut impl FnMut(u32) -> u32);
}

/// Implements [`Numbers`] for a struct. It does not compile unless it names every field.
macro_rules! numbers {
    ($name:ident { $($field:ident),* $(,)? }) => {
        impl $crate::exec::image::Numbers for $name {
            #[inline(always)]
            fn exchange(&mut self, exchange: &mut impl FnMut(u32) -> u32) {
                let Self { $($field),* } = self;
                $($crate::exec::image::Numbers::exchange($field, exchange);)*
            }
        }
    };
}
pub(crate) use numbers;

impl Numbers for u32 {
    #[inline(always)]
    fn exchange(&mut self, exchange: &mut impl FnMut(u32) -> u32) {
        *self = exchange(*self);
    }
}

impl Numbers for u64 {
    #[inline(always)]
    fn exchange(&mut self, exchange: &mut impl FnMut(u32) -> u32) {
        *self = exchange(*self as u32).into();
    }
}

impl Numbers for Address {
    #[inline(always)]
    fn exchange(&mut self, exchange: &mut impl FnMut(u32) -> u32) {
        *self = Self::new(exchange(self.get() as u32).into());
    }
}

impl<T: Numbers + Default> Numbers for Option<T> {
    #[inline(always)]
    fn exchange(&mut self, exchange: &mut impl FnMut(u32) -> u32) {
        let is_some = exchange(self.is_some().into()) != 0;
        let mut value = self.take().unwrap_or_default();
        value.exchange(exchange);
        *self = is_some.then_some(value);
    }
}

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    #[inline(always)]
    fn exchange(&mut self, exchange: &mut impl FnMut(u32) -> u32) {
        self.iter_mut().for_each(|it| it.exchange(exchange));
    }
}

numbers!(Span { start, end });
numbers!(Roots {
    class_klass,
    mirror_klass_offset,
    mirror_array_klass_offset,
    mirror_size_offset,
    vm_symbols
});
