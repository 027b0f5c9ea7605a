//! The settings of one run under QEMU. `runner.rs` carries it out.

use crate::pack::BootMode;
use std::path::PathBuf;
use std::time::Duration;

/// One run of a firmware.
///
/// ```no_run
/// use hotcore_setup::{Boot, Profile, build_example};
///
/// let firmware = build_example("minimal", Profile::Dev)?;
/// let output = Boot { args: vec!["world".into()], ..Boot::new(firmware) }.capture("")?;
/// assert_eq!(output.status, 0);
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Boot {
    /// The firmware's ELF file.
    pub firmware: PathBuf,
    /// How the firmware gets into memory.
    pub mode: BootMode,
    /// A file for `rt::image()`.
    pub image: Option<PathBuf>,
    /// The words for `rt::args()`.
    pub args: Vec<String>,
    /// Make the firmware's clock count instructions.
    pub icount: bool,
    /// The value of QEMU's `-cpu`.
    pub cpu: Option<String>,
    /// Raw disk files, for the V9 boards. The first is the primary IDE master.
    pub disks: Vec<PathBuf>,
    /// The bytes of RAM, a multiple of 4 MB, in place of the board's default.
    pub ram: Option<u64>,
    /// Further words for QEMU's command line.
    pub qemu_args: Vec<String>,
    /// How long the run may take.
    pub timeout: Option<Duration>,
    /// Wait for a debugger on this port of the loopback address. Nothing then times out.
    pub gdb: Option<u16>,
    /// The QEMU to use in place of [`Board::qemu`](crate::Board::qemu).
    pub qemu: Option<PathBuf>,
}

impl Boot {
    /// A run with no image or arguments, limited to five minutes.
    pub fn new(firmware: impl Into<PathBuf>) -> Self {
        Self {
            firmware: firmware.into(),
            timeout: Some(Duration::from_secs(300)),
            ..Self::default()
        }
    }
}
