//! Java values.

use crate::arguments::print;
use crate::status::{fail, given, hotcore_error, hotcore_status, report};
use core::ffi::c_char;
use core::mem::MaybeUninit;
use hotcore::frame::SlotValue;
use hotcore::memory::Address;
use hotcore::oops::{BasicType, Value};

/// A field's or an element's value.
#[repr(C)]
pub struct hotcore_value {
    /// A number extended as Java would, a float's IEEE bits, or an object's address.
    pub bits: u64,
    /// One of the descriptors Z, B, C, S, I, J, F and D, or L for any reference.
    pub descriptor: c_char,
}

impl From<Value> for hotcore_value {
    fn from(value: Value) -> Self {
        let descriptor = value.basic_type().descriptor() as c_char;
        Self { bits: SlotValue::from(value).to_bits(), descriptor }
    }
}

/// A value as Java prints it; a reference as its address, or "null".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotcore_value_text(
    value: Option<&hotcore_value>,
    text: *mut c_char,
    size: usize,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    report(error, || {
        let &hotcore_value { bits, descriptor } = given(value, "value")?;
        let value = match BasicType::from_descriptor(descriptor.to_ne_bytes()[0]) {
            Some(BasicType::Boolean) => Value::Boolean(bits != 0),
            Some(BasicType::Float) => Value::Float(f32::from_bits(bits as u32)),
            Some(BasicType::Double) => Value::Double(f64::from_bits(bits)),
            Some(BasicType::Object) => Value::Object(Address::new(bits)),
            Some(_) => Value::Long(bits.cast_signed()),
            None => return Err(fail(hotcore_status::Argument, "the value has no Java type")),
        };
        // SAFETY: the header's contract.
        unsafe { print(text, size, value) }
    })
}
