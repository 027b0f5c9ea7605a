//! What loading finds out, as plain numbers, so that a build can find it out in advance.

use core::marker::PhantomData;

use crate::memory::{Address, Span};
use crate::oops::Roots;

/// Saves a `T` as numbers of 32 bits, as every offset in an image is, and restores it. It is no trait,
/// since a constant cannot call one.
pub struct Numbers<T>(PhantomData<T>);

/// Gives [`Numbers`] the functions for a struct and, after `Option`, for an optional value.
macro_rules! numbers {
    (Option<$type:ty>) => {
        impl $crate::exec::image::Numbers<Option<$type>> {
            pub fn save(value: Option<$type>, each: &mut dyn FnMut(u32)) {
                each(value.is_some().into());
                value.into_iter().for_each(|it| $crate::exec::image::Numbers::<$type>::save(it, each));
            }

            pub const fn restore(numbers: &mut &[u32]) -> Option<$type> {
                match $crate::exec::image::Numbers::<u32>::restore(numbers) {
                    0 => None,
                    _ => Some($crate::exec::image::Numbers::<$type>::restore(numbers)),
                }
            }
        }
    };
    ($name:ident { $($field:ident: $type:ty),* $(,)? }) => {
        impl $crate::exec::image::Numbers<$name> {
            pub fn save(value: $name, each: &mut dyn FnMut(u32)) {
                $($crate::exec::image::Numbers::<$type>::save(value.$field, each);)*
            }

            pub const fn restore(numbers: &mut &[u32]) -> $name {
                $name { $($field: $crate::exec::image::Numbers::<$type>::restore(numbers)),* }
            }
        }
    };
}
pub(crate) use numbers;

impl<const N: usize> Numbers<[u32; N]> {
    pub fn save(values: [u32; N], each: &mut dyn FnMut(u32)) {
        values.into_iter().for_each(each);
    }

    pub const fn restore(numbers: &mut &[u32]) -> [u32; N] {
        let (first, rest) = numbers.split_first_chunk().expect("each number has been saved");
        *numbers = rest;
        *first
    }
}

impl Numbers<u32> {
    pub fn save(value: u32, each: &mut dyn FnMut(u32)) {
        each(value);
    }

    pub const fn restore(numbers: &mut &[u32]) -> u32 {
        Numbers::<[u32; 1]>::restore(numbers)[0]
    }
}

impl Numbers<u64> {
    pub fn save(value: u64, each: &mut dyn FnMut(u32)) {
        each(value as u32);
    }

    pub const fn restore(numbers: &mut &[u32]) -> u64 {
        Numbers::<u32>::restore(numbers) as u64
    }
}

impl Numbers<Address> {
    pub fn save(value: Address, each: &mut dyn FnMut(u32)) {
        each(value.get() as u32);
    }

    pub const fn restore(numbers: &mut &[u32]) -> Address {
        Address::new(Numbers::<u64>::restore(numbers))
    }
}

numbers!(Option<u64>);
numbers!(Option<Address>);
numbers!(Span { start: Address, end: Address });
numbers!(Roots {
    class_klass: Address,
    mirror_klass_offset: u64,
    mirror_array_klass_offset: u64,
    mirror_size_offset: u64,
    vm_symbols: Address,
});
