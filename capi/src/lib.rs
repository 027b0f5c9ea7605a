//! hotcore as a static library for C. `include/hotcore.h` is generated from this crate.
//!
//! Every function's safety contract is the one at the top of that header.
#![cfg_attr(target_os = "none", no_std)]
#![allow(non_camel_case_types, reason = "these are the names that C sees")]
#![allow(clippy::result_large_err, reason = "an error carries its text, and nothing allocates")]

mod arguments;
/// cbindgen:ignore
mod by_value;
mod field;
mod frame;
mod kind;
mod memory;
mod node;
mod object;
mod opaque;
#[cfg(target_os = "none")]
mod panic;
mod status;
mod tables;
mod terminated;
mod value;
mod vm;
