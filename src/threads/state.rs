//! What a thread is doing, as Java sees it.

use core::fmt;

/// A thread's state. It displays as in a thread dump: `TIMED_WAITING (sleeping)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Not yet started.
    New,
    /// Running, ready to, or in native code.
    Runnable,
    /// In `Thread.sleep`.
    Sleeping,
    /// In `Object.wait`.
    Waiting {
        /// Whether it has a timeout.
        is_timed: bool,
    },
    /// In `LockSupport.park`.
    Parked {
        /// Whether it has a timeout.
        is_timed: bool,
    },
    /// Waiting to enter a `synchronized` block or method.
    Blocked,
    /// Ended.
    Terminated,
}

impl State {
    /// From a status, whose bits are those of JVMTI's `GetThreadState`.
    pub(super) const fn of_status(status: i32) -> Self {
        let is_timed = status & 0x20 != 0;
        match status {
            0 => Self::New,
            _ if status & 0x2 != 0 => Self::Terminated,
            _ if status & 0x400 != 0 => Self::Blocked,
            _ if status & 0x200 != 0 => Self::Parked { is_timed },
            _ if status & 0x100 != 0 => Self::Waiting { is_timed },
            _ if status & 0x40 != 0 => Self::Sleeping,
            _ => Self::Runnable,
        }
    }

    /// The name of its `java.lang.Thread.State`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::New => "NEW",
            Self::Runnable => "RUNNABLE",
            Self::Waiting { is_timed: false } | Self::Parked { is_timed: false } => "WAITING",
            Self::Sleeping | Self::Waiting { .. } | Self::Parked { .. } => "TIMED_WAITING",
            Self::Blocked => "BLOCKED",
            Self::Terminated => "TERMINATED",
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        f.write_str(match self {
            Self::Sleeping => " (sleeping)",
            Self::Parked { .. } => " (parking)",
            Self::Waiting { .. } | Self::Blocked => " (on object monitor)",
            _ => "",
        })
    }
}
