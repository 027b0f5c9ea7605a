//! How a native function reads its arguments.

use super::error::Error;
use super::machine::Call;
use super::value::{Handle, Value};
use crate::exec::image::Exception;

macro_rules! arguments {
    ($($name:ident $variant:ident $type:ty;)*) => {
        impl Call<'_, '_, '_> {$(
            #[doc = concat!("Argument `index`, which must be a [`Value::", stringify!($variant), "`].")]
            #[inline]
            pub fn $name(&self, index: usize) -> Result<$type, Error> {
                match self.arguments.get(index) {
                    Some(&Value::$variant(value)) => Ok(value),
                    _ => Err(Error::WrongValues),
                }
            }
        )*}
    };
}

arguments! {
    int Int i32;
    long Long i64;
    float Float f32;
    double Double f64;
    reference Object Option<Handle>;
}

impl Call<'_, '_, '_> {
    /// Argument `index`, which must be an object. Null throws `NullPointerException`.
    #[inline]
    pub fn object(&mut self, index: usize) -> Result<Handle, Error> {
        self.reference(index)?.ok_or_else(|| self.machine.throw(Exception::NullPointer, None))
    }
}
