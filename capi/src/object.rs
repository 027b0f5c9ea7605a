//! Headers, klasses, fields, arrays and strings.

use crate::arguments::print;
use crate::memory::Source;
use crate::status::{Result, answer, hotcore_error, hotcore_status, report};
use crate::value::hotcore_value;
use crate::vm::{decoder, hotcore_vm};
use core::ffi::c_char;
use core::mem::MaybeUninit;
use hotcore::memory::Address;
use hotcore::oops::{Array, Error, LockState, Vm};

/// The lock state in a mark word.
#[repr(C)]
pub enum hotcore_lock {
    Unlocked,
    Biasable,
    Biased,
    Locked,
    Inflated,
    Marked,
}

/// An object's header.
#[repr(C)]
pub struct hotcore_header {
    /// The mark word as it lies.
    pub mark: u64,
    pub klass: u64,
    /// The object's size in bytes.
    pub size: u64,
    pub lock: hotcore_lock,
    /// The identity hash, or 0 if it has none.
    pub hash: u32,
    /// The collector's age, or -1 if the header does not show it.
    pub age: i32,
}

/// The shape of an array.
#[repr(C)]
pub struct hotcore_array {
    pub length: u32,
    pub first_offset: u32,
    pub element_size: u32,
}

/// Decodes an object's header.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_object_header(
    vm: Option<&hotcore_vm>,
    object: u64,
    out: Option<&mut MaybeUninit<hotcore_header>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    answer(out, error, || {
        let vm = decoder(vm)?;
        let object = vm.object(Address::new(object))?;
        let mark = object.mark()?;
        Ok(hotcore_header {
            mark: mark.bits,
            klass: object.klass().address().get(),
            size: object.size()?,
            lock: match mark.lock {
                LockState::Unlocked => hotcore_lock::Unlocked,
                LockState::Biasable => hotcore_lock::Biasable,
                LockState::Biased(_) => hotcore_lock::Biased,
                LockState::Locked => hotcore_lock::Locked,
                LockState::Inflated => hotcore_lock::Inflated,
                LockState::Marked => hotcore_lock::Marked,
            },
            hash: mark.hash.unwrap_or(0),
            age: mark.age.map_or(-1, i32::from),
        })
    })
}

/// A klass's name, as `Class.getName` gives it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotcore_klass_name(
    vm: Option<&hotcore_vm>,
    klass: u64,
    text: *mut c_char,
    size: usize,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    // SAFETY: the header's contract.
    report(error, || unsafe { print(text, size, decoder(vm)?.klass(Address::new(klass))?.name()?) })
}

/// A klass's superclass, or 0 if it has none.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_klass_super(
    vm: Option<&hotcore_vm>,
    klass: u64,
    out: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    answer(out, error, || {
        let vm = decoder(vm)?;
        Ok(vm.klass(Address::new(klass))?.superclass()?.map_or(0, |it| it.address().get()))
    })
}

/// Whether `klass` is, extends or implements `other`.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_klass_is_subtype(
    vm: Option<&hotcore_vm>,
    klass: u64,
    other: u64,
    out: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    answer(out, error, || {
        let vm = decoder(vm)?;
        Ok(vm.klass(Address::new(klass))?.is_subtype_of(&vm.klass(Address::new(other))?)?)
    })
}

fn array_at<'v>(vm: &'v Vm<'_, Source>, at: u64) -> Result<Array<'v, Source>> {
    let at = Address::new(at);
    Ok(vm.object(at)?.as_array()?.ok_or(Error::Expected(at, &"an array"))?)
}

/// An array's length and layout.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_array_shape(
    vm: Option<&hotcore_vm>,
    array: u64,
    out: Option<&mut MaybeUninit<hotcore_array>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    answer(out, error, || {
        let vm = decoder(vm)?;
        let array = array_at(&vm, array)?;
        Ok(hotcore_array {
            length: array.len(),
            first_offset: array.offset_of(0) as u32,
            element_size: array.element_size() as u32,
        })
    })
}

/// An array's element.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_array_element(
    vm: Option<&hotcore_vm>,
    array: u64,
    index: u32,
    out: Option<&mut MaybeUninit<hotcore_value>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    answer(out, error, || Ok(array_at(&*decoder(vm)?, array)?.get(index)?.into()))
}

/// A string in UTF-8, with Java's escapes for backslashes, controls and lone surrogates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotcore_string_text(
    vm: Option<&hotcore_vm>,
    string: u64,
    text: *mut c_char,
    size: usize,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    report(error, || {
        let vm = decoder(vm)?;
        let string = vm.object(Address::new(string))?.expect_string()?;
        // SAFETY: the header's contract.
        unsafe { print(text, size, string) }
    })
}
