//! V9's integer instructions.

use core::arch::asm;

use hotcore::kind::integer::{Byte, Integer, Xword};
use hotcore::kind::{ConditionCodes, SparcKind};

/// Runs instructions on `{a}` and `{b}` with `%y` set, and gives `{r}` and `%ccr`.
macro_rules! real {
    ($a:expr, $b:expr, y = $y:expr, $($line:literal),+) => {{
        let (result, ccr): (u64, u64);
        // SAFETY: these touch only their operands, `%y` and `%ccr`, and no divisor is zero.
        unsafe {
            asm!("wr {y}, %y", $($line,)+ "rd %ccr, {ccr}",
                a = in(reg) $a, b = in(reg) $b, y = in(reg) $y,
                r = out(reg) result, ccr = out(reg) ccr, out("y") _, options(nomem, nostack));
        }
        (result, ccr as u8)
    }};
    ($a:expr, $b:expr, $($line:literal),+) => { real!($a, $b, y = 0_u64, $($line),+) };
}

/// Loads a value from memory with the real signed and unsigned loads of its width.
fn loaded<T: Integer>(value: T) -> (u64, u64) {
    match T::KIND {
        SparcKind::Byte => load!(value, "ldsb", "ldub"),
        SparcKind::Hword => load!(value, "ldsh", "lduh"),
        SparcKind::Word => load!(value, "ldsw", "lduw"),
        _ => load!(value, "ldx", "ldx"),
    }
}

pub fn check<T: Integer>(x: T, y: T) {
    let ((a, ua), (b, ub), count) = (loaded(x), loaded(y), y.unsigned() as u32);
    let flagged = |name, (value, codes): (T, ConditionCodes), (register, ccr)| {
        assert_eq!((value, codes.ccr()), (T::from_register(register), ccr), "{name} {x:?} {y:?}");
    };
    let plain = |name, value: T, (register, _): (u64, u8)| {
        assert_eq!(value, T::from_register(register), "{name} {x:?} {y:?}");
    };
    assert_eq!((x.sign_extend(), x.zero_extend()), (Xword(a), Xword(ua)));
    assert_eq!(x.narrow::<Byte>(), Byte(real!(a, 0xff_u64, "and {a}, {b}, {r}").0 as u8));
    flagged("add", x.add(y), real!(a, b, "addcc {a}, {b}, {r}"));
    flagged("sub", x.sub(y), real!(a, b, "subcc {a}, {b}, {r}"));
    flagged("and", x.and(y), real!(a, b, "andcc {a}, {b}, {r}"));
    flagged("andn", x.and_not(y), real!(a, b, "andncc {a}, {b}, {r}"));
    flagged("or", x.or(y), real!(a, b, "orcc {a}, {b}, {r}"));
    flagged("orn", x.or_not(y), real!(a, b, "orncc {a}, {b}, {r}"));
    flagged("xor", x.xor(y), real!(a, b, "xorcc {a}, {b}, {r}"));
    flagged("xnor", x.xnor(y), real!(a, b, "xnorcc {a}, {b}, {r}"));
    plain("popc", x.population_count(), real!(0_u64, ua, "or {a}, {b}, {r}", "popc {r}, {r}"));
    let (left, logical, arithmetic) =
        (x.shift_left(count), x.shift_right_logical(count), x.shift_right_arithmetic(count));
    let quotients = x.div(y).ok().zip(x.unsigned_div(y).ok());
    assert_eq!(quotients.is_none(), b == 0);
    if T::KIND == SparcKind::Xword {
        flagged("mul", x.mul(y), real!(a, b, "mulx {a}, {b}, {r}", "tst {r}"));
        plain("sll", left, real!(a, b, "sllx {a}, {b}, {r}"));
        plain("srl", logical, real!(ua, b, "srlx {a}, {b}, {r}"));
        plain("sra", arithmetic, real!(a, b, "srax {a}, {b}, {r}"));
        if let Some((signed, unsigned)) = quotients {
            flagged("div", signed, real!(a, b, "sdivx {a}, {b}, {r}", "tst {r}"));
            flagged("udiv", unsigned, real!(ua, ub, "udivx {a}, {b}, {r}", "tst {r}"));
        }
    } else {
        flagged("mul", x.mul(y), real!(a, b, "smulcc {a}, {b}, {r}"));
        plain("sll", left, real!(a, b, "sll {a}, {b}, {r}"));
        plain("srl", logical, real!(ua, b, "srl {a}, {b}, {r}"));
        plain("sra", arithmetic, real!(a, b, "sra {a}, {b}, {r}"));
        if let Some((signed, unsigned)) = quotients {
            flagged("div", signed, real!(a, b, y = a >> 32, "sdivcc {a}, {b}, {r}"));
            flagged("udiv", unsigned, real!(ua, ub, "udivcc {a}, {b}, {r}"));
        }
    }
}
