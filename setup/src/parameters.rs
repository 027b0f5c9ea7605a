//! The named values that the runner hands a firmware. Each board has its own way to pass them.

use crate::boot::Boot;
use anyhow::{Result, ensure};
use std::hash::{BuildHasher, RandomState};
use std::time::UNIX_EPOCH;

/// The size of the firmware's buffer for arguments, each with its terminator.
const MAX_COMMAND_LINE: usize = 4096;
const ARGUMENT_END: char = '\x1f';

/// A name and its value.
pub(crate) type Parameter = (&'static str, String);

/// The switches that are on.
pub(crate) fn switches(boot: &Boot, is_terminal: bool) -> Vec<Parameter> {
    let all =
        [("terminal", is_terminal), ("icount", boot.icount), ("debugger", boot.gdb.is_some())];
    all.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| (name, "1".into())).collect()
}

/// The command line, unless it has no words.
pub(crate) fn args(words: &[String]) -> Result<Option<Parameter>> {
    let has_reserved = words.iter().any(|word| word.contains([ARGUMENT_END, '\0']));
    ensure!(!has_reserved, "an argument holds the control character U+0000 or U+001F");
    let line: String = words.iter().map(|word| format!("{word}{ARGUMENT_END}")).collect();
    ensure!(line.len() <= MAX_COMMAND_LINE, "the command is over {MAX_COMMAND_LINE} bytes long");
    Ok((!line.is_empty()).then_some(("args", line)))
}

/// Where the image lies in RAM.
pub(crate) fn image(address: u64, length: u64) -> Parameter {
    ("image", format!("{address:016x}{length:016x}"))
}

/// A new random seed.
pub(crate) fn seed() -> Parameter {
    ("seed", format!("{:016x}", RandomState::new().hash_one(())))
}

/// The time, in Unix seconds.
pub(crate) fn time() -> Parameter {
    ("time", format!("{:016x}", UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()))
}
