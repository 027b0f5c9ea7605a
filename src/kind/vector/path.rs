//! Which code the slice kernels run.

use core::fmt;

/// Which code the slice kernels run. Both give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    /// VIS instructions, each of which passed its check.
    Vis,
    /// Integer code.
    Portable(Reason),
}

/// Why VIS is not in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// This build is not for bare-metal sparc64.
    OtherTarget,
    /// `FPRS.FEF` is clear, so a VIS instruction would trap.
    FpuOff,
    /// The first instruction that failed its check.
    WrongAnswer(&'static str),
}

/// The path that a kernel takes if it is called now.
///
/// On the target, the first call with the FPU on checks every instruction that the kernels use.
///
/// ```
/// let path = hotcore::kind::vector::path();
/// assert_eq!(path.to_string(), "portable (not bare-metal sparc64)");
/// ```
#[inline]
pub fn path() -> Path {
    // The FPU is asked every time, since firmware may turn it on and off.
    #[cfg(cpu = "v9")]
    match crate::arch::vis::fpu_is_enabled().then(super::check::first_failure) {
        None => Path::Portable(Reason::FpuOff),
        Some(Some(instruction)) => Path::Portable(Reason::WrongAnswer(instruction)),
        Some(None) => Path::Vis,
    }
    #[cfg(not(cpu = "v9"))]
    Path::Portable(Reason::OtherTarget)
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vis => f.write_str("VIS (every instruction passed its check)"),
            Self::Portable(Reason::OtherTarget) => f.write_str("portable (not bare-metal sparc64)"),
            Self::Portable(Reason::FpuOff) => f.write_str("portable (the FPU is off)"),
            Self::Portable(Reason::WrongAnswer(instruction)) => {
                write!(f, "portable (this CPU's {instruction} gives wrong answers)")
            }
        }
    }
}
