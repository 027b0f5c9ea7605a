//! Traps by name, and the handlers that a firmware registers for them.
//!
//! ```no_run
//! use hotcore::rt::trap::{self, Action, Kind};
//!
//! trap::set_handler(Kind::FP_DISABLED, |trap| {
//!     trap.enable_fpu();
//!     Action::RETRY
//! });
//! ```

use core::sync::atomic::{AtomicU32, Ordering::SeqCst};
use core::{mem, ptr};

/// A trap type: the index of an entry in the trap table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind(u16);

macro_rules! kinds {
    ($($constant:ident = $number:literal $name:literal,)*) => {
        impl Kind {
            $(
                #[doc = concat!("Trap ", stringify!($number), ": ", $name, ".")]
                pub const $constant: Self = Self($number);
            )*
        }

        // Packed, as a table of `&str` would be larger than the text.
        const NUMBERS: &[u8] = &[$($number),*];
        const NAMES: &str = concat!($($name),*);
        const NAME_LENGTHS: &[u8] = &[$($name.len() as u8),*];
    };
}

kinds! {
    INSTRUCTION_ACCESS = 0x08 "instruction access exception",
    INSTRUCTION_ERROR = 0x0a "instruction access error",
    ILLEGAL_INSTRUCTION = 0x10 "illegal instruction",
    PRIVILEGED_OPCODE = 0x11 "privileged opcode",
    FP_DISABLED = 0x20 "FPU disabled",
    FP_IEEE_754 = 0x21 "floating-point exception",
    FP_OTHER = 0x22 "unimplemented or unfinished FPop",
    TAG_OVERFLOW = 0x23 "tag overflow",
    DIVISION_BY_ZERO = 0x28 "division by zero",
    DATA_ACCESS = 0x30 "data access exception",
    DATA_ERROR = 0x32 "data access error",
    MISALIGNED = 0x34 "misaligned address",
    MISALIGNED_LDDF = 0x35 "misaligned lddf",
    MISALIGNED_STDF = 0x36 "misaligned stdf",
    PRIVILEGED_ACTION = 0x37 "privileged action",
    INTERRUPT_VECTOR = 0x60 "interrupt vector",
    INSTRUCTION_TLB_MISS = 0x64 "jump to an unmapped address",
    DATA_TLB_MISS = 0x68 "data TLB miss",
    WRITE_PROTECTION = 0x6c "write to read-only memory",
}

impl Kind {
    /// The tick timer's interrupt, which [`timer`](super::timer) handles once it is used.
    pub const TICK: Self = Self::interrupt(14);

    /// The interrupt of a `level` from 1 to 15. Panics on any other.
    pub const fn interrupt(level: u8) -> Self {
        assert!(matches!(level, 1..=15), "interrupt levels go from 1 to 15");
        Self(0x40 + level as u16)
    }

    /// The trap that `ta number` raises. Panics above 126: the runtime keeps 127.
    pub const fn software(number: u8) -> Self {
        assert!(number < 127, "software traps go from 0 to 126");
        Self(0x100 + number as u16)
    }

    /// The value of the `%tt` register.
    pub const fn number(self) -> u16 {
        self.0
    }

    /// What the trap means, in a few words.
    pub fn name(self) -> &'static str {
        let mut names = NAMES;
        for (&number, &length) in NUMBERS.iter().zip(NAME_LENGTHS) {
            let (name, rest) = names.split_at_checked(length.into()).unwrap_or_default();
            if self.0 == number.into() {
                return name;
            }
            names = rest;
        }
        match self.0 {
            0x41..=0x4f => "interrupt",
            0x100.. => "software trap",
            _ => "unexpected",
        }
    }
}

/// A trap that has been taken.
#[derive(Debug)]
pub struct Trap {
    pub(super) kind: u64,
    pub(super) pc: usize,
    pub(super) address: usize,
    /// The rest of the trapped code's state is out of a handler's reach, in registers.
    pub(super) added_fprs: u64,
}

impl Trap {
    /// The trap's type.
    pub fn kind(&self) -> Kind {
        Kind(self.kind as u16)
    }

    /// The instruction that trapped, or that an interrupt came before.
    pub fn pc(&self) -> usize {
        self.pc
    }

    /// The data address at fault. For a TLB miss or write protection, it is its 8 KB page.
    pub fn address(&self) -> Option<usize> {
        match self.kind() {
            Kind::DATA_TLB_MISS | Kind::WRITE_PROTECTION => Some(self.address & !0x1fff),
            Kind::DATA_ACCESS | Kind(0x34..=0x36) => Some(self.address),
            _ => None,
        }
    }

    /// Lets the trapped code use the FPU when it resumes.
    pub fn enable_fpu(&mut self) {
        const FPRS_FEF: u64 = 4;
        self.added_fprs = FPRS_FEF;
    }
}

/// What a handler does with the trapped code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Action(pub(super) u64);

impl Action {
    /// Run the instruction again. This is also how to return from an interrupt.
    pub const RETRY: Self = Self(0);
    /// Report the trap as if it had no handler.
    pub const FAIL: Self = Self(1);
    pub(super) const SKIP: Self = Self(2);

    /// Go on with the next instruction.
    ///
    /// # Safety
    ///
    /// The trapped code must be sound without the instruction. That holds for assembly written
    /// to trap, and not for what the compiler emits.
    pub const unsafe fn skip() -> Self {
        Self::SKIP
    }
}

/// Runs on the trapped code's stack with interrupts off. It may use floats, trap and panic.
pub type Handler = fn(&mut Trap) -> Action;

/// An address, or zero, for each type up to the last software trap. All code lies below 2 GB.
pub(super) static HANDLERS: [AtomicU32; 0x180] = [const { AtomicU32::new(0) }; 0x180];

/// Makes `handler` handle every trap of this kind, and returns the handler that it replaces.
///
/// No handler sees a stack overflow, or a TLB miss that the runtime can fill.
pub fn set_handler(kind: Kind, handler: Handler) -> Option<Handler> {
    let address = u32::try_from((handler as *const ()).expose_provenance()).ok();
    replace(kind, address.expect("hotcore::rt runs on bare-metal sparc64 only"))
}

/// Makes this kind of trap fatal again, and returns the handler that it had.
pub fn remove_handler(kind: Kind) -> Option<Handler> {
    replace(kind, 0)
}

fn replace(kind: Kind, handler: u32) -> Option<Handler> {
    let previous = HANDLERS[usize::from(kind.0)].swap(handler, SeqCst);
    let previous = ptr::with_exposed_provenance(previous as usize);
    // SAFETY: the table holds only null and `Handler`s.
    unsafe { mem::transmute::<*const (), Option<Handler>>(previous) }
}
