//! A handler's view of the trapped code's registers.

use super::machine::{State, free_registers};
use core::arch::global_asm;
use core::hint::black_box;
use hotcore::arch::fpu::Fsr;
use hotcore::rt::trap::{self, Action, Kind, Registers};
use hotcore_fixtures::Seeded;

global_asm!(
    ".text",
    ".balign 4",
    ".global trap_7, trap_8_then_read",
    "trap_7: ta 7; retl; nop",
    "trap_8_then_read: ta 8; st %f3, [%o0]; retl; nop",
);

unsafe extern "C" {
    safe static trap_7: u32;
    safe fn trap_8_then_read(f3: &mut u32);
}

fn before() -> State {
    State { fsr: 1 << 30 | 2 << 32 | 0x2a5, asi: 0x88, ..State::seeded(&mut Seeded(7)) }
}

fn after() -> State {
    let State { ccr, asi, .. } = before();
    State { fsr: 3 << 30 | 1 << 36 | 0x15a, ccr, asi, ..State::seeded(&mut Seeded(8)) }
}

#[inline(never)]
fn check_and_replace(mut registers: Registers) -> Action {
    let (old, new) = (before(), after());
    assert_eq!(registers.instruction(), Some(trap_7));
    assert_eq!([registers.ccr(), registers.asi()].map(u64::from), [old.ccr, old.asi]);
    assert_eq!((*registers.floats(), registers.fsr()), (old.floats, Fsr(old.fsr)));
    // SAFETY: %o7 is the address of the call, and `State::after` expects any values.
    unsafe {
        const JMPL_O7: u32 = 0x9fc3_c000;
        assert_eq!(*(registers.integer(15) as *const u32), JMPL_O7);
        assert_eq!(registers.integer(30) - registers.integer(14), 192);
        for number in free_registers().chain([0]) {
            assert_eq!(registers.integer(number), old.integers[usize::from(number)]);
            registers.set_integer(number, new.integers[usize::from(number)]);
        }
        *registers.floats_mut() = new.floats;
        registers.set_fsr(Fsr(new.fsr));
        Action::skip()
    }
}

pub fn read_and_write() {
    trap::set_handler(Kind::software(7), |trap| check_and_replace(trap.registers()));
    assert_eq!(before().after(&trap_7), after());

    // By now the handler's own values are in the FPU.
    trap::set_handler(Kind::software(7), |trap| {
        assert_eq!(black_box(1.5) * 2.0, 3.0);
        check_and_replace(trap.registers())
    });
    assert_eq!(before().after(&trap_7), after());
}

/// The first handler has not touched the FPU, which still holds the floats of the code under it.
pub fn of_a_handler() {
    trap::set_handler(Kind::software(7), |_| {
        let mut f3 = 0;
        trap_8_then_read(&mut f3);
        assert_eq!(f3, 42);
        // SAFETY: the assembly above expects it.
        unsafe { Action::skip() }
    });
    trap::set_handler(Kind::software(8), |trap| {
        let mut registers = trap.registers();
        assert_eq!(registers.fsr(), Fsr(0));
        // SAFETY: likewise.
        unsafe {
            registers.floats_mut()[3] = 42;
            Action::skip()
        }
    });
    assert_eq!(before().after(&trap_7), before());
}
