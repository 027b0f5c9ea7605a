//! The function that [`native!`](crate::native) puts in a [`Native`](super::Native).

use super::error::Error;
use super::machine::{Call, Function};
use super::typed::TypedFunction;
use super::value::Value;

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
