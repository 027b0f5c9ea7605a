//! Loading an image with its machine code.

#[cfg(cpu = "v9")]
pub(super) use super::backend::{backend_words, load};
use super::needs::Needs;
use crate::exec::image::machine_code::MachineCode;
use crate::exec::image::{Image, Program};
use crate::exec::runtime::{Code, Coding, Error, Limits, Machine, ManagedHeap, Native};

impl<'a> Machine<'a> {
    /// Enough words for [`load_compiled`](Self::load_compiled). The part for tables is an upper estimate.
    pub fn compiled_words_needed(image: &Image<'_>, limits: &Limits) -> usize {
        let heap = ManagedHeap::words_needed(image, limits.heap_bytes / 16, 0);
        let backend = image.machine_code().map_or(0, |code| backend_words(&code));
        let others = [backend + 1, limits.handles, image.memory_bytes() / 8];
        others.into_iter().fold(heap, usize::saturating_add)
    }

    /// As [`load`](Self::load), but the machine runs `code` and reads no graphs.
    ///
    /// It is SPARC V9 code, so on a LEON3 this fails with [`Error::NotExecutable`].
    ///
    /// The code must be executable: linked into the firmware, or placed by
    /// [`rt::map_code`](crate::rt::map_code). `memory` must end below 4 GB, or lie on the stack.
    ///
    /// Java's frames go on the caller's stack. They are larger than the interpreter's, so they may
    /// take four times [`Limits::stack_bytes`], but never the last 32 KB of the firmware's stack.
    ///
    /// ```no_run
    /// use hotcore::exec::{Image, Limits, Machine, image::machine_code::MachineCode};
    /// use hotcore::rt;
    ///
    /// let (image, limits) = (Image::parse(rt::image().unwrap())?, Limits::default());
    /// let free = &mut rt::take_free_memory();
    /// let words = rt::carve(free, Machine::compiled_words_needed(&image, &limits), || 0).unwrap();
    /// // SAFETY: whoever boots this firmware gives it an image from `hotcore build`.
    /// let machine = unsafe {
    ///     let code = rt::map_code(free, image.machine_code().unwrap().bytes())?;
    ///     Machine::load_compiled(image, MachineCode::parse(code).unwrap(), limits, &[], words)?
    /// };
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Safety
    ///
    /// Nothing verifies machine code. `image` and `code` must be as `hotcore build` made them, and of
    /// one build. If the firmware calls the machine on a stack of its own making, that stack must
    /// have room for the frames above, for [`MachineCode::stack_margin`] and for natives.
    pub unsafe fn load_compiled(
        image: Image<'a>,
        code: MachineCode<'static>,
        limits: Limits,
        natives: &'a [Native],
        memory: &'a mut [u64],
    ) -> Result<Self, Error> {
        let (program, words) = (Program::bind(image)?, memory.len());
        let assemble = |backend, limits, memory| {
            Self::new(program, backend, Code::NONE, Coding::Addresses, limits, natives, memory)
        };
        // SAFETY: the caller's promise.
        unsafe {
            load(code, Needs { remainder: true, typed_natives: true }, limits, memory, assemble)
        }
        .map_err(|error| match error {
            Error::TooSmall(_) => Error::TooSmall(words),
            other => other,
        })
    }
}

// V8 cannot run the code, and a host only checks and documents firmware.
#[cfg(not(cpu = "v9"))]
pub(super) const fn backend_words(_: &MachineCode<'_>) -> usize {
    0
}

#[cfg(not(cpu = "v9"))]
pub(super) unsafe fn load<'a>(
    _: MachineCode<'static>,
    _: Needs,
    _: Limits,
    _: &'a mut [u64],
    _: impl FnOnce(
        &'a dyn crate::exec::runtime::Backend,
        Limits,
        &'a mut [u64],
    ) -> Result<Machine<'a>, Error>,
) -> Result<Machine<'a>, Error> {
    Err(Error::NotExecutable)
}
