//! `rt::Mapped`, which only V9 has.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(cpu = "v9")]
mod v9;

#[cfg(cpu = "v8")]
hotcore::tests! {}
