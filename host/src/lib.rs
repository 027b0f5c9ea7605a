//! Opens cores, snapshots and live processes for hotcore's decoder.

pub mod nameless;
pub mod paths;
pub mod whole_file;
