//! A Java program that is linked into the firmware.

use super::load::{backend_words, load};
use super::needs::Needs;
#[cfg(cpu = "v8")]
use crate::exec::image::Image;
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
        image: $image:literal,
    ) => {{
        #[repr(C, align(8))]
        struct Aligned<Bytes>(Bytes);
        #[cfg(target_arch = "sparc")]
        {
            static IMAGE: Aligned<[u8; $image.len()]> = Aligned(*$image);
            // SAFETY: the firmware's own build made it.
            const { unsafe { $crate::exec::Embedded::interpreted($versions, &IMAGE.0) } }
        }
        #[cfg(not(target_arch = "sparc"))]
        {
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
            const {
                // SAFETY: the firmware's own build made all this, and the code is read-only.
                unsafe { $crate::exec::Embedded::new($versions, PACKED, &CODE.0, $has_remainder) }
            }
        }
    }};
}

/// A Java program that the firmware's build has compiled and linked in. It has no graphs, and the
/// firmware needs no interpreter for it. Its code is trusted as the firmware's own is, so loading it is
/// safe, and most of the work of loading has been done by the build.
///
/// The code is SPARC V9's. A firmware for LEON3 links the program's graphs instead, and interprets them.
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
pub struct Embedded(Form);

#[derive(Clone, Copy, Debug)]
enum Form {
    Compiled {
        packed: &'static Packed,
        code: MachineCode<'static>,
        /// Whether the code calls [`abi::Word::Remainder`].
        has_remainder: bool,
    },
    #[cfg(cpu = "v8")]
    Interpreted(Image<'static>),
}

const fn require_this_version(versions: (&str, u32, u32)) {
    assert!(
        versions.0.eq_ignore_ascii_case(env!("CARGO_PKG_VERSION"))
            && matches!(versions, (_, abi::VERSION, Packed::VERSION)),
        "the `hotcore` tool and the hotcore crate differ in version; install the crate's own tool"
    );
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
        require_this_version(versions);
        let code = MachineCode::parse(code).expect("the code is of this version");
        Self(Form::Compiled { packed, code, has_remainder })
    }

    /// # Safety
    ///
    /// As for [`new`](Self::new).
    #[cfg(cpu = "v8")]
    #[doc(hidden)]
    pub const unsafe fn interpreted(versions: (&str, u32, u32), image: &'static [u8]) -> Self {
        require_this_version(versions);
        Self(Form::Interpreted(Image::linked(image)))
    }

    /// How many bytes [`load`](Self::load) takes from memory that is aligned to 8.
    #[inline(always)]
    pub const fn bytes_needed(&self, limits: &Limits) -> usize {
        let words = match &self.0 {
            Form::Compiled { packed, code, .. } => {
                packed.words_needed(limits).saturating_add(backend_words(code))
            }
            #[cfg(cpu = "v8")]
            Form::Interpreted(image) => Machine::words_needed(image, limits),
        };
        words.saturating_mul(8)
    }

    /// A new machine for the program. It takes its memory from the front of `memory`, which need not
    /// be zero, but must end below 4 GB or lie on the stack. If that is too small, it takes none.
    ///
    /// `natives` are bound as by [`Machine::load`], and compiled code uses the stack as
    /// [`Machine::load_compiled`] says.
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
        match self.0 {
            Form::Compiled { packed, code, has_remainder } => {
                let needs = Needs { remainder: has_remainder, typed_natives: !natives.is_empty() };
                // SAFETY: by the promise to `new`.
                unsafe {
                    load(code, needs, limits, words, |backend, limits, words| {
                        Machine::unpack(packed, backend, limits, natives, words)
                    })
                }
            }
            #[cfg(cpu = "v8")]
            Form::Interpreted(image) => Machine::load(image, limits, natives, words),
        }
    }
}
