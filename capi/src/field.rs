//! Fields: by name at each call, or bound once.

use crate::arguments::string;
use crate::memory::Source;
use crate::opaque::{Opaque, opaque};
use crate::status::{Result, answer, fail, hotcore_error, hotcore_status, report};
use crate::value::hotcore_value;
use crate::vm::{decoder, hotcore_vm};
use core::ffi::c_char;
use core::mem::MaybeUninit;
use hotcore::memory::Address;
use hotcore::oops::{BoundField, Error, Escaped, Field, Klass, Value};

/// A field of an object.
#[repr(C)]
pub struct hotcore_field {
    pub value: hotcore_value,
    /// The klass that declares it.
    pub holder: u64,
    /// Its offset in the object, or for a static in the holder's mirror.
    pub offset: u64,
    pub is_static: bool,
}

/// A field that was found by name. It holds for its VM, for as long as its class stays loaded.
#[repr(C)]
pub struct hotcore_bound_field {
    opaque: [u64; 4],
}
opaque!(hotcore_bound_field, BoundField<Value>, "field", b"hcBField");

fn find<'v>(klass: Klass<'v, Source>, name: &str, owner: &str) -> Result<Field<'v, Source>> {
    let none = format_args!("the {owner} has no field {}", Escaped(name));
    klass.field(name)?.ok_or_else(|| fail(hotcore_status::NotFound, none))
}

/// The field of that name that the object's class declares, or else its nearest superclass.
///
/// It compares names at each call. In a loop, use `hotcore_field_bind` and `hotcore_field_read`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotcore_object_field(
    vm: Option<&hotcore_vm>,
    object: u64,
    name: *const c_char,
    out: Option<&mut MaybeUninit<hotcore_field>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    answer(out, error, || {
        // SAFETY: the header's contract.
        let (vm, name) = (decoder(vm)?, unsafe { string(name, "name") }?);
        let object = vm.object(Address::new(object))?;
        let field = find(object.klass(), name, "object")?;
        Ok(hotcore_field {
            value: object.value_of(&field)?.into(),
            holder: field.holder().address().get(),
            offset: field.offset(),
            is_static: field.is_static(),
        })
    })
}

/// Finds the field of that name in a klass or its nearest superclass, for `hotcore_field_read`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotcore_field_bind(
    field: Option<&mut MaybeUninit<hotcore_bound_field>>,
    vm: Option<&hotcore_vm>,
    klass: u64,
    name: *const c_char,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    report(error, || {
        hotcore_bound_field::init(field, || {
            // SAFETY: the header's contract.
            let (vm, name) = (decoder(vm)?, unsafe { string(name, "name") }?);
            let klass = vm.klass(Address::new(klass))?;
            Ok(find(klass, name, "class")?.bind()?.ok_or(Error::Damaged(klass.address()))?)
        })
    })
}

/// A bound field's value in an object. One whose class lacks the field is of the wrong type.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_field_read(
    vm: Option<&hotcore_vm>,
    field: Option<&hotcore_bound_field>,
    object: u64,
    out: Option<&mut MaybeUninit<hotcore_value>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    answer(out, error, || {
        let (vm, field) = (decoder(vm)?, hotcore_bound_field::get(field)?);
        Ok(vm.object(Address::new(object))?.read(field)?.into())
    })
}
