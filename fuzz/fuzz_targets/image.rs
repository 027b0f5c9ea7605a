//! Runs [`hotcore_fuzz::image`].
#![no_main]

use hotcore_fuzz::image::{run, seeds};

libfuzzer_sys::fuzz_target!(init: hotcore_fuzz::plant(seeds), |input: &[u8]| run(input));
