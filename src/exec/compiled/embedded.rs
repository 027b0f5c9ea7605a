//! A Java program that is linked into the firmware.

use super::load::{backend_words, load};
use super::needs::Needs;
use crate::exec::image::machine_code::{MachineCode, abi};
use crate::exec::runtime::{Error, Limits, Machine, Native, Packed};

/// The [`Embedded`] program that `hotcore embed` made in the crate's `build.rs`.
///
/// `include_java!("app")` is the one that was made with `--name app`. Each use links the program anew,
/// so keep it in one `static`.
#[macro_export]
macro_rules! include_java {
    () => {
        $crate::include_java!("java")
    };
    ($name:literal) => {
        include!(concat!(
            env!("OUT_DIR", "`include_java!` needs a build.rs that runs `hotcore embed`"),
            "/",
            $name,
            ".rs"
        ))
    };
}

/// What `hotcore embed` writes a call of. Writing one by hand is writing unsafe code.
#[doc(hidden)]
#[macro_export]
macro_rules! __embedded {
    (
        versions: $versions:expr,
        numbers: $numbers:expr,
        natives: [$(($method:literal, $name:literal, $descriptor:literal)),*],
        has_remainder: $has_remainder:literal,
        half_steps: $steps:literal,
        halves: $halves:literal,
        byte_steps: $byte_steps:literal,
        bytes: $bytes:literal,
        code: $code:literal,
    ) => {{
        #[repr(C, align(8))]
        struct Aligned<Bytes>(Bytes);
        #[unsafe(link_section = ".java_code")]
        static CODE: Aligned<[u8; $code.len()]> = Aligned(*$code);
        // SAFETY: any two bytes are a `u16`.
        static HALVES: [u16; $steps.len()] = unsafe { ::core::mem::transmute(*$halves) };
        const PACKED: &$crate::exec::Packed = &$crate::exec::Packed::new(
            &$numbers,
            ($steps, &HALVES),
            ($byte_steps, $bytes),
            &[$(($method, $crate::exec::Packed::native($name, $descriptor))),*],
        );
        // SAFETY: the firmware's own build made all this, and the linker makes the code read-only.
        const { unsafe { $crate::exec::Embedded::new($versions, PACKED, &CODE.0, $has_remainder) } }
    }};
}

/// A Java program that the firmware's build has compiled and linked in. It has no graphs, and the
/// firmware needs no interpreter for it. Its code is trusted as the firmware's own is, so loading it is
/// safe, and most of the work of loading has been done by the build.
///
/// The firmware's `build.rs` runs `hotcore embed java`, and [`include_java!`](crate::include_java)
/// then gives the program. A crate from `hotcore new` does both.
///
/// ```no_run
/// use hotcore::exec::{Console, Embedded, Error, Limits, Value};
/// use hotcore::rt;
///
/// // static JAVA: Embedded = hotcore::include_java!();
/// fn fib(java: &Embedded) -> Result<Value, Error> {
///     let limits = Limits { heap_bytes: 1 << 20, ..Limits::default() };
///     let mut machine = java.load(limits, &[], &mut rt::take_free_memory())?;
///     let console = &mut Console { out: &mut rt::stdout(), err: &mut rt::stderr() };
///     machine.call(machine.find_entry("App.fib")?, &[Value::Int(20)], console)
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Embedded {
    packed: &'static Packed,
    code: MachineCode<'static>,
    /// Whether the code calls [`abi::Word::Remainder`].
    has_remainder: bool,
}

impl Embedded {
    /// # Safety
    ///
    /// The arguments are what `hotcore embed` wrote.
    #[doc(hidden)]
    pub const unsafe fn new(
        versions: (&str, u32, u32),
        packed: &'static Packed,
        code: &'static [u8],
        has_remainder: bool,
    ) -> Self {
        assert!(
            versions.0.eq_ignore_ascii_case(env!("CARGO_PKG_VERSION"))
                && matches!(versions, (_, abi::VERSION, Packed::VERSION)),
            "the `hotcore` tool and the hotcore crate differ in version; install the crate's own tool"
        );
        let code = MachineCode::parse(code).expect("the code is of this version");
        Self { packed, code, has_remainder }
    }

    /// How many bytes [`load`](Self::load) takes from memory that is aligned to 8.
    #[inline(always)]
    pub const fn bytes_needed(&self, limits: &Limits) -> usize {
        let backend = backend_words(&self.code);
        self.packed.words_needed(limits).saturating_add(backend).saturating_mul(8)
    }

    /// A new machine for the program. It takes its memory from the front of `memory`, which need not
    /// be zero, but must end below 4 GB or lie on the stack. If that is too small, it takes none.
    ///
    /// `natives` are bound as by [`Machine::load`], and the stack is used as by
    /// [`Machine::load_compiled`].
    #[inline(always)]
    pub fn load<'a>(
        &self,
        limits: Limits,
        natives: &[Native],
        memory: &mut &'a mut [u8],
    ) -> Result<Machine<'a>, Error> {
        let (padding, too_small) =
            (memory.as_ptr().align_offset(8), Error::TooSmall(memory.len() / 8));
        let bytes = memory.split_off_mut(..self.bytes_needed(&limits).saturating_add(padding));
        let (_, words, _) = bytemuck::pod_align_to_mut(bytes.ok_or(too_small)?);
        let needs = Needs { remainder: self.has_remainder, typed_natives: !natives.is_empty() };
        // SAFETY: by the promise to `new`.
        unsafe {
            load(self.code, needs, limits, words, |backend, limits, words| {
                Machine::unpack(self.packed, backend, limits, natives, words)
            })
        }
    }
}
