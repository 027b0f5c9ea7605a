//! The C programs, from the table that `cargo xtask bench exec` links in.

use core::ffi::{CStr, c_char};

#[repr(C)]
pub struct Peer {
    entry: *const c_char,
    /// The argument of both programs.
    pub size: i32,
    pub run: extern "C" fn(i32) -> i64,
}

impl Peer {
    /// The Java method that it is the peer of.
    pub fn entry(&self) -> &'static str {
        // SAFETY: the table's names are string literals.
        unsafe { CStr::from_ptr(self.entry) }.to_str().expect("a name is ASCII")
    }
}

pub fn all() -> &'static [Peer] {
    unsafe extern "C" {
        static peers: [Peer; 0];
        safe static peer_count: usize;
    }
    // SAFETY: the table is constant, and has so many rows.
    unsafe { core::slice::from_raw_parts((&raw const peers).cast(), peer_count) }
}
