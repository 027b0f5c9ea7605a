//! The parts of the back end that only some programs use.

/// Which of them a machine needs. For an embedded program these are constants, so that the rest is not linked.
#[derive(Clone, Copy)]
#[cfg_attr(not(cpu = "v9"), expect(dead_code, reason = "only V9 runs compiled code"))]
pub(super) struct Needs {
    /// The remainder of a division of floats.
    pub remainder: bool,
    /// The quick way to call what [`native!`](crate::native) makes.
    pub typed_natives: bool,
}
