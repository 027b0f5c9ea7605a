//! SPARC V9's trap types, and what the CPU says of a trap.

super::kinds::kinds! {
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
    /// How many types can have a handler: all up to the last software trap.
    pub(super) const COUNT: usize = 0x180;

    /// The tick timer's interrupt, which [`timer`](crate::rt::timer) handles once it is used.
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

    /// The name of a type that has no constant.
    fn family(self) -> &'static str {
        match self.0 {
            0x41..=0x4f => "interrupt",
            0x100.. => "software trap",
            _ => "unexpected",
        }
    }

    /// What a report prints before and after the address at fault.
    #[cfg(bare_metal)]
    pub(in crate::rt) fn words_around_address(self) -> (&'static str, &'static str) {
        match self {
            Self::DATA_TLB_MISS => (", page ", " is unmapped"),
            Self::WRITE_PROTECTION => (", page ", ""),
            _ => (" ", ""),
        }
    }
}

/// A trap that has been taken.
#[derive(Debug)]
pub struct Trap {
    pub(in crate::rt) kind: u64,
    pub(in crate::rt) pc: usize,
    pub(in crate::rt) address: usize,
    pub(in crate::rt) fprs: u64,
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
        self.fprs |= FPRS_FEF;
    }

    /// Whether a stack that has run out raises such a trap.
    #[cfg(bare_metal)]
    pub(in crate::rt) fn may_be_overflow(&self) -> bool {
        self.address().is_some()
    }
}
