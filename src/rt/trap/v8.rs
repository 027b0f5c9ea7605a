//! SPARC V8's trap types, and what the CPU says of a trap.

super::kinds::kinds! {
    INSTRUCTION_ACCESS = 0x01 "instruction access exception",
    ILLEGAL_INSTRUCTION = 0x02 "illegal instruction",
    PRIVILEGED_OPCODE = 0x03 "privileged opcode",
    FP_DISABLED = 0x04 "FPU disabled or absent",
    MISALIGNED = 0x07 "misaligned address",
    FP_IEEE_754 = 0x08 "floating-point exception",
    DATA_ACCESS = 0x09 "data access exception",
    TAG_OVERFLOW = 0x0a "tag overflow",
    WATCHPOINT = 0x0b "watchpoint",
    REGISTER_ERROR = 0x20 "register error",
    INSTRUCTION_ERROR = 0x21 "instruction access error",
    DATA_ERROR = 0x29 "data access error",
    DIVISION_BY_ZERO = 0x2a "division by zero",
    STORE_ERROR = 0x2b "store error",
}

const INTERRUPTS: u16 = 0x10;
const SOFTWARE: u16 = 0x80;

impl Kind {
    /// How many types can have a handler.
    pub(super) const COUNT: usize = 0x100;

    /// The software traps that the runtime keeps, beside 127.
    pub(in crate::rt) const FLUSH_WINDOWS: u8 = 3;
    pub(in crate::rt) const MASK_INTERRUPTS: u8 = 126;
    /// The runtime reports this in place of any trap at which it finds the stack used up.
    pub(in crate::rt) const WINDOW_OVERFLOW: Self = Self(0x05);

    /// The interrupt of a `level` from 1 to 15. Panics on any other. Nothing can mask level 15.
    pub const fn interrupt(level: u8) -> Self {
        assert!(matches!(level, 1..=15), "interrupt levels go from 1 to 15");
        Self::of_level(level)
    }

    /// The trap that `ta number` raises. Panics on 3, and above 125: the runtime keeps those.
    pub const fn software(number: u8) -> Self {
        let is_free = number != Self::FLUSH_WINDOWS && number < Self::MASK_INTERRUPTS;
        assert!(is_free, "software traps go from 0 to 125, and 3 flushes the windows");
        Self(SOFTWARE + number as u16)
    }

    pub(in crate::rt) const fn of_level(level: u8) -> Self {
        Self(INTERRUPTS + (level % 16) as u16)
    }

    /// The level, if it is an interrupt.
    pub(in crate::rt) fn level(self) -> Option<u8> {
        (self.0 / 16 == INTERRUPTS / 16).then_some(self.0 as u8 % 16)
    }

    /// The name of a type that has no constant.
    fn family(self) -> &'static str {
        match self.0 {
            0x11..=0x1f => "interrupt",
            SOFTWARE.. => "software trap",
            _ => "unexpected",
        }
    }

    /// What a report prints before and after the address at fault.
    pub(in crate::rt) fn words_around_address(self) -> (&'static str, &'static str) {
        (", page ", "")
    }
}

/// A trap that has been taken.
#[derive(Debug)]
pub struct Trap {
    /// The type in bits 4 to 11. If bit 1 is set, the upper bits are the page at fault.
    pub(in crate::rt) cause: usize,
    pub(in crate::rt) pc: usize,
    /// The rest of the trapped code's state is out of a handler's reach, in registers.
    pub(in crate::rt) added_psr: u32,
}

impl Trap {
    /// The bit of the PSR that turns the FPU on.
    pub(in crate::rt) const FPU_ENABLED: u32 = 1 << 12;

    /// The trap's type.
    pub fn kind(&self) -> Kind {
        Kind((self.cause >> 4) as u16 & 0xff)
    }

    /// The instruction that trapped, or that an interrupt came before.
    pub fn pc(&self) -> usize {
        self.pc
    }

    /// The 4 KB page that the MMU has refused a load or a store. V8 names no other address.
    pub fn address(&self) -> Option<usize> {
        (self.cause & 2 != 0).then_some(self.cause & !0xfff)
    }

    /// Lets the trapped code use the FPU when it resumes.
    pub fn enable_fpu(&mut self) {
        self.added_psr = Self::FPU_ENABLED;
    }

    /// Whether a stack that has run out raises such a trap.
    pub(in crate::rt) fn may_be_overflow(&self) -> bool {
        matches!(self.kind(), Kind::WINDOW_OVERFLOW | Kind::DATA_ACCESS)
    }
}
