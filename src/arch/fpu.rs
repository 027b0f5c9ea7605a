//! The floating-point unit: its state register, and its instructions one at a time.

use core::arch::asm;
use core::hint::black_box;

/// The instructions that store the FSR to the `u64` at an address, or load it from there.
#[cfg(cpu = "v9")]
macro_rules! fsr {
    (store $address:literal) => {
        concat!("stx %fsr, [", $address, "]")
    };
    (load $address:literal) => {
        concat!("ldx [", $address, "], %fsr")
    };
}

/// V8 has only the low half, and a load of it may take three instructions to have its effect.
#[cfg(cpu = "v8")]
macro_rules! fsr {
    (store $address:literal) => {
        concat!("st %fsr, [", $address, " + 4]")
    };
    (load $address:literal) => {
        concat!("ld [", $address, " + 4], %fsr; nop; nop; nop")
    };
}

/// The floating-point state register. On V8 its high half is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fsr(pub u64);

impl Fsr {
    /// The register's value.
    pub fn read() -> Self {
        let mut value = 0;
        // SAFETY: stores aligned bytes into `value`.
        unsafe { asm!(fsr!(store "{}"), in(reg) &raw mut value, options(nostack)) };
        Self(value)
    }

    /// Sets the register.
    ///
    /// # Safety
    ///
    /// rustc assumes that floats round to nearest and never trap. While another mode is set, no
    /// Rust code may do float arithmetic; C compiled with `-frounding-math` may.
    pub unsafe fn write(self) {
        // SAFETY: loads aligned bytes of `self`; the caller answers for the mode.
        unsafe { asm!(fsr!(load "{}"), in(reg) &raw const self.0, options(nostack)) };
    }

    /// A value with the rounding direction `rd`, and every other field zero.
    pub const fn with_rd(rd: u8) -> Self {
        Self((rd as u64 & 3) << 30)
    }

    /// The rounding direction.
    pub const fn rd(self) -> u8 {
        (self.0 >> 30) as u8 & 3
    }

    /// The exceptions that trap.
    pub const fn tem(self) -> u8 {
        (self.0 >> 23) as u8 & 0x1f
    }

    /// The outcome of the last comparison into `%fcc0`.
    pub const fn fcc0(self) -> u8 {
        (self.0 >> 10) as u8 & 3
    }

    /// The exceptions accrued since the field was cleared.
    pub const fn aexc(self) -> u8 {
        (self.0 >> 5) as u8 & 0x1f
    }

    /// The exceptions of the last operation.
    pub const fn cexc(self) -> u8 {
        self.0 as u8 & 0x1f
    }
}

/// Ends an operation done in software as the FPU would: sets `cexc` and accrues it, or traps.
pub fn raise(cexc: u8) {
    /// For nv, of, uf, dz and nx, a division that raises it.
    const DIVISIONS: [(f32, f32); 5] =
        [(0.0, 0.0), (f32::MAX, 0.5), (f32::MIN_POSITIVE, f32::MAX), (1.0, 0.0), (1.0, 3.0)];
    let fsr = Fsr::read();
    if let Some(bit) = (cexc & fsr.tem()).checked_ilog2() {
        let (dividend, divisor) = black_box(DIVISIONS[4 - bit as usize]);
        black_box(dividend / divisor);
    } else {
        let flags = u64::from(cexc & 0x1f);
        // SAFETY: the modes stay as they are.
        unsafe { Fsr(fsr.0 & !0x1f | flags << 5 | flags).write() };
    }
}

/// Runs the FPop whose `opf` field is `OPF` in the rounding direction `rd`, with traps disabled.
///
/// Operands and result are groups of four registers, so a narrower value is in the top bits. The
/// FSR returned is the instruction's; the caller's is kept. An FPop that the CPU lacks traps.
pub fn execute<const OPF: u32>(rs1: u128, rs2: u128, rd: u8) -> (u128, Fsr) {
    let mut state = State { rs1, rs2, result: 0, fsr: Fsr::with_rd(rd).0, callers_fsr: 0 };
    run::<OPF>(&mut state);
    (state.result, Fsr(state.fsr))
}

#[repr(C)]
struct State {
    rs1: u128,
    rs2: u128,
    result: u128,
    fsr: u64,
    callers_fsr: u64,
}

/// The word for `OPF %f0, %f4, %f8`. The assembler takes no quad mnemonic for this CPU.
const fn encode(opf: u32) -> u32 {
    assert!(opf < 1 << 9, "opf has nine bits");
    let (op3, rd) = if matches!(opf, 0x51..=0x57) { (0x35, 0) } else { (0x34, 8) };
    2 << 30 | rd << 25 | op3 << 19 | opf << 5 | 4
}

#[inline(never)]
extern "C" fn run<const OPF: u32>(state: &mut State) {
    // SAFETY: touches only `state`, and restores the FSR. `asm!` cannot name float registers as
    // clobbered, but the C ABI lets this function overwrite them all.
    unsafe {
        asm!(
            fsr!(store "{state} + 56"),
            fsr!(load "{state} + 48"),
            "ldd [{state}], %f0",
            "ldd [{state} + 8], %f2",
            "ldd [{state} + 16], %f4",
            "ldd [{state} + 24], %f6",
            "ldd [{state} + 32], %f8",
            "ldd [{state} + 40], %f10",
            ".word {instruction}",
            "std %f8, [{state} + 32]",
            "std %f10, [{state} + 40]",
            fsr!(store "{state} + 48"),
            fsr!(load "{state} + 56"),
            state = in(reg) state,
            instruction = const encode(OPF),
            options(nostack),
        );
    }
}
