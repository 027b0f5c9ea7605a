//! Installs the tools that hotcore firmware needs, builds it and boots it under QEMU.
//!
//! A function named after a tool returns its path, and first installs it into [`cache_dir`] if
//! it is missing. Nothing needs root, and nothing outside that folder changes, except that
//! `rustup` adds `rust-src` when there is no conda client to get the source of `core` with.

mod backtrace;
mod board;
mod boot;
mod c;
mod cache;
mod cargo;
mod conda;
mod console;
mod debian;
mod disk;
mod executable;
mod firmware;
mod foreign;
mod jdk;
mod jvm_environment;
mod leon3;
mod machine;
mod openboot;
mod options;
mod pack;
mod parameters;
mod process;
mod prom_line;
mod ram;
mod runner;
mod scratch;
mod sun4u;
mod sysroot;
mod target_cargo;
mod terminal;
mod tools;

pub use board::{Board, TARGET};
pub use boot::Boot;
pub use c::compile_c;
pub use cache::{cache_dir, cached, install, keyed};
pub use cargo::{build_executable, host_cargo};
pub use debian::Packages;
pub use firmware::Firmware;
pub use foreign::{FOREIGN_RELEASE, foreign_java};
pub use jdk::*;
pub use jvm_environment::jvm_environment;
pub use machine::TESTED_CPUS;
pub use options::path_of;
pub use pack::BootMode;
pub use process::{output_of, run};
pub use runner::Output;
pub use scratch::{Scratch, supervised, write_files};
pub use sysroot::Compiler;
pub use target_cargo::{Profile, build_example, target_cargo};
pub use tools::{binutil, debian_default_qemu, qemu, sparc64_gcc};
