//! Natives whose Rust functions take and return Java's types, and are checked as they compile.

use super::descriptor::has_types;
use super::error::Error;
use super::machine::Call;
use super::value::{Handle, Value};

/// A Rust type that stands for one of Java's in a [`native!`](crate::native).
///
/// | Java | Rust |
/// |---|---|
/// | `boolean`, `byte`, `char`, `short` | `bool`, `i8`, `u16`, `i16` |
/// | `int`, `long`, `float`, `double` | `i32`, `i64`, `f32`, `f64` |
/// | A reference | `Option<Handle>`, or [`Handle`], for which null throws `NullPointerException` |
/// | `void` | `()` |
pub trait JavaType: Sized {
    /// Its letter in a descriptor, and `L` for any reference.
    const LETTER: u8;

    /// Reads argument `index` of a call.
    fn argument(call: &mut Call<'_, '_, '_>, index: usize) -> Result<Self, Error>;

    /// It as a result.
    fn into_value(self) -> Value;
}

macro_rules! java_types {
    ($($type:ty: $letter:literal, $read:expr, $wrap:expr;)*) => {$(
        impl JavaType for $type {
            const LETTER: u8 = $letter;

            #[inline(always)]
            fn argument(call: &mut Call<'_, '_, '_>, index: usize) -> Result<Self, Error> {
                let read: fn(&mut Call<'_, '_, '_>, usize) -> Result<Self, Error> = $read;
                read(call, index)
            }

            #[inline(always)]
            fn into_value(self) -> Value {
                let wrap: fn(Self) -> Value = $wrap;
                wrap(self)
            }
        }
    )*};
}

java_types! {
    bool: b'Z', |call, at| Ok(call.int(at)? != 0), Value::from;
    i8: b'B', |call, at| Ok(call.int(at)? as i8), |it| Value::Int(it.into());
    u16: b'C', |call, at| Ok(call.int(at)? as u16), |it| Value::Int(it.into());
    i16: b'S', |call, at| Ok(call.int(at)? as i16), |it| Value::Int(it.into());
    i32: b'I', |call, at| call.int(at), Value::Int;
    i64: b'J', |call, at| call.long(at), Value::Long;
    f32: b'F', |call, at| call.float(at), Value::Float;
    f64: b'D', |call, at| call.double(at), Value::Double;
    Handle: b'L', |call, at| call.object(at), Value::from;
    Option<Handle>: b'L', |call, at| call.reference(at), Value::Object;
    (): b'V', |_, _| Err(Error::WrongValues), |()| Value::Void;
}

/// A function that [`native!`](crate::native) takes. `Types` is its result and its parameters.
#[doc(hidden)]
pub trait TypedFunction<Types> {
    const PARAMETERS: &'static [u8];
    const RESULT: u8;

    fn call_with(&self, call: &mut Call<'_, '_, '_>) -> Result<Value, Error>;
}

macro_rules! typed_functions {
    ($(($($type:ident $name:ident $index:literal)*))*) => {$(
        impl<Function, Returned: JavaType, $($type: JavaType),*> TypedFunction<(Returned, $($type),*)>
            for Function
        where
            Function: Fn(&mut Call<'_, '_, '_>, $($type),*) -> Result<Returned, Error>,
        {
            const PARAMETERS: &'static [u8] = &[$($type::LETTER),*];
            const RESULT: u8 = Returned::LETTER;

            #[inline(always)]
            fn call_with(&self, call: &mut Call<'_, '_, '_>) -> Result<Value, Error> {
                // Only a receiver that the function expects and the method lacks, or the reverse.
                if call.arguments.len() != <Self as TypedFunction<(Returned, $($type),*)>>::PARAMETERS.len() {
                    return Err(Error::WrongValues);
                }
                $(let $name = $type::argument(call, $index)?;)*
                self(call, $($name),*).map(Returned::into_value)
            }
        }
    )*};
}

typed_functions! {
    ()
    (A a 0)
    (A a 0 B b 1)
    (A a 0 B b 1 C c 2)
    (A a 0 B b 1 C c 2 D d 3)
    (A a 0 B b 1 C c 2 D d 3 E e 4)
    (A a 0 B b 1 C c 2 D d 3 E e 4 F f 5)
    (A a 0 B b 1 C c 2 D d 3 E e 4 F f 5 G g 6)
    (A a 0 B b 1 C c 2 D d 3 E e 4 F f 5 G g 6 H h 7)
}

/// Panics, which [`native!`](crate::native) makes an error of compilation, unless the two agree.
#[doc(hidden)]
pub const fn checked_descriptor<Types, Function: TypedFunction<Types>>(
    descriptor: &'static str,
    _: &Function,
) -> &'static str {
    let fits = has_types(descriptor, Function::PARAMETERS, Function::RESULT);
    assert!(fits, "the native's function does not take and return the types of its descriptor");
    descriptor
}
