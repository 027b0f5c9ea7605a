//! Rust values in storage that C declares.

use crate::status::{Out, Result, fail, given, hotcore_status};
use core::mem::MaybeUninit;

/// A C struct of words: the first says that the rest hold an `Inner`.
///
/// # Safety
/// `Self` is a `repr(C)` array of `u64`, and no other type has its `TAG`.
pub unsafe trait Opaque: Sized {
    type Inner;
    const NAME: &str;
    const TAG: u64;

    /// Where the storage keeps its value.
    fn inner_of(storage: *mut Self) -> *mut Self::Inner {
        storage.cast::<u64>().wrapping_add(1).cast()
    }

    /// Fills the storage. After a failure it is marked as holding nothing.
    fn init(storage: Out<Self>, make: impl FnOnce() -> Result<Self::Inner>) -> Result {
        const { assert!(size_of::<Self::Inner>() + 8 <= size_of::<Self>(), "too few words") };
        const { assert!(align_of::<Self::Inner>() <= align_of::<Self>()) };
        let tag = given(storage, Self::NAME).map(MaybeUninit::as_mut_ptr)?.cast::<u64>();
        // SAFETY: the assertions show that both parts fit and are aligned.
        unsafe {
            tag.write(0);
            Self::inner_of(tag.cast()).write(make()?);
            tag.write(Self::TAG);
        }
        Ok(())
    }

    fn get(storage: Option<&Self>) -> Result<&Self::Inner> {
        let tag = core::ptr::from_ref(given(storage, Self::NAME)?).cast::<u64>();
        // SAFETY: only `init` writes the tag, and it has then written the rest.
        let inner = unsafe { (*tag == Self::TAG).then(|| &*tag.add(1).cast()) };
        inner.ok_or_else(|| {
            fail(hotcore_status::Argument, format_args!("{} is not initialised", Self::NAME))
        })
    }

    fn get_mut(storage: Option<&mut Self>) -> Result<&mut Self::Inner> {
        Self::get(storage.as_deref())?;
        let tag = core::ptr::from_mut(given(storage, Self::NAME)?).cast::<u64>();
        // SAFETY: `get` has checked the tag.
        Ok(unsafe { &mut *tag.add(1).cast() })
    }
}

macro_rules! opaque {
    ($outer:ty, $inner:ty, $name:literal, $tag:literal) => {
        // SAFETY: each use names an array of words, and a tag of its own.
        unsafe impl $crate::opaque::Opaque for $outer {
            type Inner = $inner;
            const NAME: &str = $name;
            const TAG: u64 = u64::from_be_bytes(*$tag);
        }
    };
}
pub(crate) use opaque;
