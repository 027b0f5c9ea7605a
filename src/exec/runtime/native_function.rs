//! Making a [`Native`](super::Native) of a typed function.

use super::error::Error;
use super::machine::{Call, Function};
use super::typed::TypedFunction;
use super::value::Value;

/// A [`Native`](crate::exec::Native) of a function with typed parameters and a typed result.
///
/// The function takes the [`Call`], then any receiver, then up to eight values in all, each a
/// [`JavaType`]. [`Machine::load`](crate::exec::Machine::load) checks the descriptor against the image.
///
/// ```
/// use hotcore::exec::{Call, Error, Native};
///
/// fn twice(_: &mut Call<'_, '_, '_>, value: i32) -> Result<i32, Error> {
///     Ok(value.wrapping_mul(2))
/// }
///
/// const TWICE: Native = hotcore::native!("App.twice", "(I)I", twice);
/// ```
///
/// A function whose types are not the descriptor's does not compile:
///
/// ```compile_fail,E0080
/// # use hotcore::exec::{Call, Error, Native};
/// # fn twice(_: &mut Call<'_, '_, '_>, value: i32) -> Result<i32, Error> { Ok(value) }
/// const TWICE: Native = hotcore::native!("App.twice", "(J)I", twice);
/// ```
#[macro_export]
macro_rules! native {
    ($name:expr, $descriptor:expr, $function:expr $(,)?) => {
        $crate::exec::Native {
            name: $name,
            descriptor: const { $crate::exec::checked_descriptor($descriptor, &$function) },
            function: const {
                $crate::exec::native_function(
                    &$function,
                    #[inline(always)]
                    |call| $crate::exec::TypedFunction::call_with(&$function, call),
                    |call| $crate::exec::TypedFunction::call_with(&$function, call),
                )
            },
        }
    };
}

/// The function of a native whose `body` calls a typed function. It is given as `plain` too.
#[doc(hidden)]
#[allow(unused_variables, reason = "each target uses one of the two")]
pub const fn native_function<Types, Typed: TypedFunction<Types>, Body>(
    _: &Typed,
    body: Body,
    plain: Function,
) -> Function
where
    Body: Fn(&mut Call<'_, '_, '_>) -> Result<Value, Error> + Copy,
{
    #[cfg(all(cpu = "v9", feature = "rt-base"))]
    return super::direct::Forms::<Types, Typed, Body>::of(body);
    #[cfg(not(all(cpu = "v9", feature = "rt-base")))]
    plain
}
