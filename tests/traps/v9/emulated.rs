//! The emulator against the instructions, on seeded registers, operands and modes.
//!
//! With `+float128` QEMU has quad instructions. Without, they reach the emulator by their own trap.

#[path = "../../floats/inputs.rs"]
#[allow(dead_code, reason = "the floats' own tests use the rest")]
mod inputs;

use super::machine::{
    EMULATE_NEXT, INEXACT, INVALID, State, UNDERFLOW, free_registers, with_handlers,
};
use crate::contexts::with_free_memory;
use core::cmp::Ordering;
use heapless::Vec;
use hotcore::kind::float::{Double, Float, Quad, Single};
use hotcore::rt;
use hotcore_fixtures::Seeded;

const ENCODINGS: usize = 8;
const OPERANDS: usize = 16;
const FPOP1: u32 = 0x81a0_0000;
const FPOP2: u32 = 0x81a8_0000;

/// An instruction. Each float register in it is its first word and its count of words, or zeros.
#[derive(Clone, Copy, Debug, Default)]
struct Case {
    word: u32,
    rs1: (usize, usize),
    rs2: (usize, usize),
    rd: (usize, usize),
}

impl Case {
    fn new(seeded: &mut Seeded, word: u32, [rs1, rs2, rd]: [usize; 3]) -> Self {
        let [rs1, rs2, rd] = [rs1, rs2, rd].map(|words| match words {
            0 => (0, 0),
            1 => (seeded.below(32) as usize, 1),
            _ => (seeded.below(64) as usize / words * words, words),
        });
        let field = |(first, _): (usize, usize)| ((first % 32) | (first / 32)) as u32;
        Self { word: word | field(rd) << 25 | field(rs1) << 14 | field(rs2), rs1, rs2, rd }
    }

    fn is(&self, kind: u32, opfs: &[u32]) -> bool {
        opfs.iter().any(|opf| self.word & 0xc1f8_3fe0 == kind | opf << 5)
    }
}

/// One of each operation of V9, with seeded registers and conditions.
fn add_cases(seeded: &mut Seeded, cases: &mut Vec<Case, 1024>) {
    let mut choices = Seeded(seeded.bits());
    let mut below = |limit| choices.below(limit) as u32;
    let mut add = |word, words| cases.push(Case::new(seeded, word, words)).unwrap();
    for (format, words) in [(1, 1), (2, 2), (3, 4)] {
        let opf = |base: u32| (base + format) << 5;
        for base in [0x00, 0x04, 0x08, 0x28] {
            add(FPOP1 | opf(base), [0, words, words]);
        }
        for base in [0x40, 0x44, 0x48, 0x4c] {
            add(FPOP1 | opf(base), [words; 3]);
        }
        for base in [0x50, 0x54] {
            add(FPOP2 | below(4) << 25 | opf(base), [words, words, 0]);
        }
        for (base, integer) in [(0x80, 2), (0xd0, 1)] {
            add(FPOP1 | opf(base), [0, words, integer]);
            add(FPOP1 | ((base & 0xc0) + 4 * format) << 5, [0, integer, words]);
        }
        for to in (1..4).filter(|&to| to != format) {
            add(FPOP1 | opf(0xc0 + 4 * to), [0, words, 1 << (to - 1)]);
        }
        for codes in [0, 1, 2, 3, 4, 4, 4, 6, 6, 6] {
            add(FPOP2 | below(16) << 14 | codes << 11 | opf(0), [0, words, words]);
        }
        for condition in [1, 2, 3, 5, 6, 7] {
            add(FPOP2 | below(32) << 14 | condition << 10 | opf(4), [0, words, words]);
        }
    }
    add(FPOP1 | 0x69 << 5, [1, 1, 2]);
    add(FPOP1 | 0x6e << 5, [2, 2, 4]);
    for operand in [below(30), below(30), 1 << 13 | below(1 << 13)] {
        let rd = free_registers().nth(below(28) as usize).unwrap_or(0);
        add(0x8170_0000 | u32::from(rd) << 25 | operand, [0; 3]);
    }
}

fn operands<F: Float>() -> Vec<(u128, u128), 1300> {
    inputs::pairs::<F>().step_by(11).map(|(a, b)| (a.to_bits(), b.to_bits())).collect()
}

/// A register's sign, how its magnitude compares with the least normal number, and whether it is a NaN.
fn inspect(state: &State, (first, words): (usize, usize)) -> (bool, Ordering, bool) {
    fn of<F: Float>(bits: u128) -> (bool, Ordering, bool) {
        let value = F::from_bits(bits);
        let size = value.abs().to_bits().cmp(&(1 << inputs::shape::<F>().0));
        (value != value.abs(), size, value.is_nan())
    }
    [of::<Single>, of::<Double>, of::<Quad>][words / 2](state.float(first, words))
}

/// Whether it was compared. It is not where QEMU departs from SPARC, as docs/floats.md lists.
fn compare(case: &Case, code: *const u32, mut before: State, enabled: u64) -> bool {
    let (is_negative, _, is_nan) = inspect(&before, case.rs2);
    let untrapped = before.after(code.wrapping_add(1));
    let (_, size, _) = inspect(&untrapped, case.rd);
    if is_nan && is_negative && case.is(FPOP1, &[0x81, 0x82, 0x83, 0xd1, 0xd2, 0xd3])
        || is_nan && inspect(&before, case.rs1).2 && case.is(FPOP1, &[0x69, 0x6e])
        || size.is_eq() && untrapped.fsr & INEXACT != 0
    {
        return false;
    }
    // QEMU never traps on an exact tiny result, and leaves every exception in `cexc` when it traps.
    let is_exact_and_tiny = size.is_lt() && untrapped.fsr & INEXACT == 0;
    let enabled = if is_exact_and_tiny { enabled & !UNDERFLOW } else { enabled };
    before.fsr |= enabled << 23;
    let mut expected = before.after(code.wrapping_add(1));
    if expected.trap == 0x21 {
        expected.fsr = expected.fsr & !0x1f | 1 << (expected.fsr & enabled).ilog2();
    }
    // It also accrues an invalid operation for any unordered comparison.
    if expected.fsr & INVALID == 0 {
        expected.fsr &= before.fsr | !(INVALID << 5);
    }
    assert_ne!(expected.trap, 0x10, "{case:x?}");
    assert_eq!(before.after(code), expected, "{case:x?} from {before:x?}");
    true
}

pub fn equal_the_instructions() {
    const RETL: u32 = 0x81c3_e008;
    const NOP: u32 = 0x0100_0000;
    let (mut seeded, mut cases) = (Seeded(13), Vec::new());
    (0..ENCODINGS).for_each(|_| add_cases(&mut seeded, &mut cases));
    let words = cases.iter().flat_map(|case| [EMULATE_NEXT, case.word, RETL, NOP]);
    let bytes: Vec<u8, 16384> = words.flat_map(u32::to_be_bytes).collect();
    // SAFETY: each routine changes only registers.
    let code = with_free_memory(|free| unsafe { rt::map_code(free, &bytes) }).unwrap();
    let pairs = [operands::<Single>(), operands::<Double>(), operands::<Quad>()];

    let mut compared = 0;
    with_handlers(|| {
        for (case, code) in cases.iter().zip(code.chunks(16)) {
            let mut state = State::seeded(&mut seeded);
            for _ in 0..OPERANDS {
                let (a, b) = seeded.pick(&pairs[case.rs2.1 / 2]);
                state.set_float(case.rs1.0, case.rs1.1, a);
                state.set_float(case.rs2.0, case.rs2.1, b);
                // The condition codes, the rounding direction and both sets of exceptions.
                (state.ccr, state.fsr) = (seeded.below(256), seeded.bits() & 0x3f_c000_0fff);
                let (integer, enabled) = (seeded.bits(), seeded.below(32));
                for register in free_registers().filter(|&it| it == (case.word >> 14) as u8 % 32) {
                    state.integers[usize::from(register)] = seeded.pick(&[0, integer, integer]);
                }
                let enabled = seeded.pick(&[0, enabled]);
                compared +=
                    usize::from(compare(case, code.as_ptr().cast(), state.clone(), enabled));
            }
        }
    });
    assert!(compared > cases.len() * OPERANDS * 9 / 10, "only {compared}");
}
