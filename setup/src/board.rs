//! The boards that firmware is built for.

use anyhow::{Context, Result};
use std::fmt;
use std::str::FromStr;

/// The name of the V9 boards' target, for `--target`.
pub const TARGET: &str = "sparc64-none";

/// A machine that hotcore has a runtime for.
///
/// ```
/// use hotcore_setup::Board;
///
/// assert_eq!("leon3".parse::<Board>()?.target(), "sparc-unknown-none-elf");
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Board {
    /// QEMU's `sun4u`, whose devices the firmware drives itself.
    #[default]
    Sun4u,
    /// A V9 machine with an IEEE 1275 PROM, of which the firmware is a client.
    OpenBoot,
    /// A 32-bit LEON3, such as QEMU's `leon3_generic`.
    Leon3,
}

impl Board {
    /// Every board.
    pub const ALL: [Self; 3] = [Self::Sun4u, Self::OpenBoot, Self::Leon3];

    /// Its name on a command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Sun4u => "sun4u",
            Self::OpenBoot => "openboot",
            Self::Leon3 => "leon3",
        }
    }

    /// The name of its target, for `--target`.
    pub const fn target(self) -> &'static str {
        match self {
            Self::Sun4u | Self::OpenBoot => TARGET,
            Self::Leon3 => "sparc-unknown-none-elf",
        }
    }

    /// The Cargo feature of `hotcore` that selects it, where the target alone does not.
    pub const fn feature(self) -> Option<&'static str> {
        match self {
            Self::OpenBoot => Some("openboot"),
            Self::Sun4u | Self::Leon3 => None,
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Board {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        let board = Self::ALL.into_iter().find(|board| board.name() == name);
        board.context("the boards are sun4u, openboot and leon3")
    }
}
