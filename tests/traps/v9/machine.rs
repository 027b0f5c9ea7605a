//! Runs a few instructions from a given state of every register, and reads the state back.

use core::arch::global_asm;
use core::array::from_fn;
use core::sync::atomic::{AtomicU16, Ordering::SeqCst};
use hotcore::rt::trap::{self, Action, Kind, Trap};
use hotcore_fixtures::Seeded;

// The bits of `FSR.cexc`.
pub const INVALID: u64 = 16;
pub const OVERFLOW: u64 = 8;
pub const UNDERFLOW: u64 = 4;
pub const INEXACT: u64 = 1;

/// The integer registers that a [`State`] sets: all but `%g0` and those that link the frames.
pub fn free_registers() -> impl Iterator<Item = u8> {
    (1..14).chain(16..30)
}

#[repr(C)]
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub floats: [u32; 64],
    pub integers: [u64; 32],
    pub fsr: u64,
    pub ccr: u64,
    pub asi: u64,
    /// The type of the trap that was taken and skipped, or 0.
    pub trap: u16,
}

global_asm!(
    r".text
    .balign 4
    .macro each_register floats, integers
    .irp n, 0,2,4,6,8,10,12,14,16,18,20,22,24,26,28,30,32,34,36,38,40,42,44,46,48,50,52,54,56,58,60,62
    \floats \n
    .endr
    .irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,16,17,18,19,20,21,22,23,24,25,26,27,28,29
    \integers \n
    .endr
    .endm
    .macro get_float n; ldd [%o7 + 4 * \n], %f\n; .endm
    .macro put_float n; std %f\n, [%o7 + 4 * \n]; .endm
    .macro get_integer n; ldx [%o7 + 256 + 8 * \n], %r\n; .endm
    .macro put_integer n; stx %r\n, [%o7 + 256 + 8 * \n]; .endm

    .global run_from
run_from:
    save %sp, -192, %sp
    stx %i0, [%fp + 2039]
    stx %i1, [%fp + 2031]
    mov %i0, %o7
    ldx [%o7 + 512], %fsr
    ldx [%o7 + 520], %l0; wr %l0, 0, %ccr
    ldx [%o7 + 528], %l0; wr %l0, 0, %asi
    each_register get_float, get_integer
    ldx [%fp + 2031], %o7
    jmpl %o7, %o7
     nop
    ldx [%fp + 2039], %o7
    each_register put_float, put_integer
    stx %fsr, [%o7 + 512]
    rd %ccr, %l0; stx %l0, [%o7 + 520]
    rd %asi, %l0; stx %l0, [%o7 + 528]
    stx %g0, [%fp + 2039]
    ldx [%fp + 2039], %fsr
    ret
     restore %g0, 0, %g6"
);

unsafe extern "C" {
    fn run_from(state: &mut State, code: *const u32);
}

static SKIPPED: AtomicU16 = AtomicU16::new(0);

fn skip(kind: Kind) -> Action {
    SKIPPED.store(kind.number(), SeqCst);
    // SAFETY: only code that `State::after` runs traps, and it expects this.
    unsafe { Action::skip() }
}

/// `ta 6` has the instruction after it emulated, whether the CPU could run it or not.
pub const EMULATE_NEXT: u32 = 0x91d0_2006;

fn emulate_next(trap: &mut Trap) -> Action {
    let next = trap.pc() + 4;
    let mut registers = trap.registers();
    // SAFETY: that instruction would run next anyway.
    unsafe { registers.set_pc(next) };
    registers.emulate().map_or_else(skip, |()| Action::RETRY)
}

/// Runs `work` with `ta 6` handled, and with the traps that an instruction may take skipped.
pub fn with_handlers(work: impl FnOnce()) {
    let kinds = [Kind::ILLEGAL_INSTRUCTION, Kind::FP_IEEE_754, Kind::MISALIGNED];
    trap::set_handler(Kind::software(6), emulate_next);
    kinds.into_iter().for_each(|kind| _ = trap::set_handler(kind, |trap| skip(trap.kind())));
    work();
    kinds.into_iter().for_each(|kind| _ = trap::remove_handler(kind));
}

impl State {
    /// Its FSR is zero.
    pub fn seeded(seeded: &mut Seeded) -> Self {
        let floats = from_fn(|_| seeded.bits() as u32);
        let mut integers = [0; 32];
        free_registers().for_each(|number| integers[usize::from(number)] = seeded.bits());
        Self { floats, integers, fsr: 0, ccr: seeded.below(256), asi: 0x80, trap: 0 }
    }

    /// The state once the leaf function at `code` has returned. `FSR.ftt` is cleared.
    pub fn after(&self, code: *const u32) -> Self {
        let mut state = self.clone();
        // SAFETY: each caller's code changes only registers, or memory that it has been lent.
        unsafe { run_from(&mut state, code) };
        Self { trap: SKIPPED.swap(0, SeqCst), fsr: state.fsr & !(7 << 14), ..state }
    }

    /// The value of the `words` float registers from `first` on.
    pub fn float(&self, first: usize, words: usize) -> u128 {
        self.floats[first..][..words].iter().fold(0, |bits, &word| bits << 32 | u128::from(word))
    }

    pub fn set_float(&mut self, first: usize, words: usize, bits: u128) {
        for (index, word) in self.floats[first..][..words].iter_mut().rev().enumerate() {
            *word = (bits >> (32 * index)) as u32;
        }
    }
}
