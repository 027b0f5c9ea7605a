//! C for the boards.

use crate::board::Board;
use crate::cache::{install, keyed};
use crate::process::run;
use crate::tools::sparc64_gcc;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::Command;

const FLAGS: &str = "-O2 -Wall -Wextra -Werror -ffreestanding -fno-pie";

impl Board {
    /// `sparc64-linux-gnu-gcc`, with the flags for freestanding code here, and warnings as errors.
    pub fn cc(self) -> Result<Command> {
        let mut gcc = Command::new(sparc64_gcc()?);
        gcc.args(self.c_flags());
        Ok(gcc)
    }

    /// Compiles one C file that includes no header of its own, and returns the object.
    ///
    /// The path depends on the text and the flags, so that Cargo links again when they change.
    pub fn compile_c(self, source: &Path, flags: &[&str]) -> Result<PathBuf> {
        let name = source.display().to_string();
        let text = std::fs::read(source).with_context(|| format!("cannot read {name}"))?;
        let mut gcc = self.cc()?;
        gcc.args(flags).arg("-c").arg(source).arg("-o");
        let folder = install(&keyed("object", (text, self.c_flags(), flags)), &name, |folder| {
            std::fs::create_dir_all(folder)?;
            run(gcc.arg(folder.join("c.o")))
        })?;
        Ok(folder.join("c.o"))
    }

    fn c_flags(self) -> Vec<&'static str> {
        let cpu = if self == Self::Leon3 { "-m32 -mcpu=leon3" } else { "-mcmodel=medlow" };
        FLAGS.split(' ').chain(cpu.split(' ')).collect()
    }
}

/// [`Board::compile_c`] for `sun4u`.
pub fn compile_c(source: &Path, flags: &[&str]) -> Result<PathBuf> {
    Board::Sun4u.compile_c(source, flags)
}
