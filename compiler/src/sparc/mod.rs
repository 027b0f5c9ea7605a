//! The back end for SPARC V9.

mod instruction;
mod listing;

use anyhow::Result;
use hotcore::exec::image::Program;

pub use listing::list;

/// The bytes of the program's [`MachineCode`](hotcore::exec::image::machine_code::MachineCode).
/// There are none yet, so every image is interpreted.
pub fn compile(_program: &Program<'_>) -> Result<Vec<u8>> {
    Ok(Vec::new())
}
