//! Structs that C passes by value.
//!
//! V8's ABI passes the address of a copy, but rustc's `extern "C"` there expects the struct's own
//! words. So each such parameter has an alias of this type, which cbindgen.toml renames to the struct.

#[cfg(target_arch = "sparc")]
pub type ByValue<T> = &'static T;
#[cfg(not(target_arch = "sparc"))]
pub type ByValue<T> = T;
