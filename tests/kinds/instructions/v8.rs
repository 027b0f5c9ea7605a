//! V8's integer instructions. Two of its registers stand for one of V9's.

use core::arch::asm;

use hotcore::kind::integer::{Integer, Xword};
use hotcore::kind::{ConditionCodes, SparcKind};

const ZERO: u8 = 4;
const OVERFLOW: u8 = 2;

/// Runs an instruction on two registers with `%y` set, and gives its result, `%y` and `icc`.
macro_rules! real {
    ($name:literal, $a:expr, $b:expr, y = $y:expr) => {{
        let (result, y, psr): (u32, u32, u32);
        // SAFETY: these touch only their operands, `%y` and `icc`, and no divisor is zero.
        unsafe {
            asm!("wr {y}, %y", "nop", "nop", "nop", concat!($name, " {a}, {b}, {r}"),
                "rd %psr, {psr}", "rd %y, {y}",
                a = in(reg) $a as u32, b = in(reg) $b as u32, y = inout(reg) $y as u32 => y,
                r = out(reg) result, psr = out(reg) psr, out("y") _, options(nomem, nostack));
        }
        (result, y, icc(psr))
    }};
    ($name:literal, $a:expr, $b:expr) => { real!($name, $a, $b, y = 0) };
}

/// Runs one instruction on the low halves and then one on the high, and gives what V9 would have in
/// the destination and in `%ccr`.
macro_rules! wide {
    ($low:literal, $high:literal, $a:expr, $b:expr) => {{
        let (low, high, first, second): (u32, u32, u32, u32);
        // SAFETY: these touch only their operands and `icc`.
        unsafe {
            asm!(concat!($low, " {low}, {b_low}, {low}"), "rd %psr, {first}",
                concat!($high, " {high}, {b_high}, {high}"), "rd %psr, {second}",
                low = inout(reg) $a as u32 => low, high = inout(reg) ($a >> 32) as u32 => high,
                b_low = in(reg) $b as u32, b_high = in(reg) ($b >> 32) as u32,
                first = out(reg) first, second = out(reg) second, options(nomem, nostack));
        }
        // The whole is zero only if the low half is too.
        let xcc = icc(second) & (icc(first) | !ZERO);
        (joined(high, low), xcc << 4 | icc(first))
    }};
    ($both:literal, $a:expr, $b:expr) => { wide!($both, $both, $a, $b) };
}

fn icc(psr: u32) -> u8 {
    (psr >> 20) as u8 & 0xf
}

fn joined(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// Loads a value from memory with the real signed and unsigned loads of its width.
fn loaded<T: Integer>(value: T) -> (u64, u64) {
    let (signed, unsigned) = match T::KIND {
        SparcKind::Byte => load!(value, "ldsb", "ldub"),
        SparcKind::Hword => load!(value, "ldsh", "lduh"),
        SparcKind::Word => load!(value, "ld", "ld"),
        _ => return (value.unsigned(), value.unsigned()),
    };
    (joined(real!("sra", signed, 31).0, signed as u32), unsigned)
}

pub fn check<T: Integer>(x: T, y: T) {
    let ((a, ua), (b, ub)) = (loaded(x), loaded(y));
    let flagged = |name, (value, codes): (T, ConditionCodes), (register, ccr)| {
        assert_eq!((value, codes.ccr()), (T::from_register(register), ccr), "{name} {x:?} {y:?}");
    };
    assert_eq!((x.sign_extend(), x.zero_extend()), (Xword(a), Xword(ua)));
    flagged("add", x.add(y), wide!("addcc", "addxcc", a, b));
    flagged("sub", x.sub(y), wide!("subcc", "subxcc", a, b));
    flagged("and", x.and(y), wide!("andcc", a, b));
    flagged("andn", x.and_not(y), wide!("andncc", a, b));
    flagged("or", x.or(y), wide!("orcc", a, b));
    flagged("orn", x.or_not(y), wide!("orncc", a, b));
    flagged("xor", x.xor(y), wide!("xorcc", a, b));
    flagged("xnor", x.xnor(y), wide!("xnorcc", a, b));

    let (low, carried, _) = real!("umul", a, b);
    let crossed = real!("umul", a >> 32, b).0.wrapping_add(real!("umul", a, b >> 32).0);
    flagged("mul", x.mul(y), wide!("orcc", joined(carried.wrapping_add(crossed), low), 0_u64));
    assert_eq!([x.div(y).is_err(), x.unsigned_div(y).is_err()], [b == 0; 2]);
    match T::KIND {
        SparcKind::Xword => check_long_division(a, b),
        _ => check_one_register(x, y, (a, ua), (b, ub)),
    }
}

/// What V8 does in one instruction, for a kind that fits a register.
fn check_one_register<T: Integer>(x: T, y: T, (a, ua): (u64, u64), (b, ub): (u64, u64)) {
    let plain = |name, value: T, (register, ..): (u32, u32, u8)| {
        assert_eq!(value, T::from_register(register.into()), "{name} {x:?} {y:?}");
    };
    let flagged = |name, (value, codes): (T, ConditionCodes), real: (u32, u32, u8)| {
        plain(name, value, real);
        assert_eq!(codes.icc.bits(), real.2, "{name} {x:?} {y:?}");
    };
    plain("sll", x.shift_left(ub as u32), real!("sll", a, b));
    plain("srl", x.shift_right_logical(ub as u32), real!("srl", ua, b));
    plain("sra", x.shift_right_arithmetic(ub as u32), real!("sra", a, b));
    let product @ (low, high, _) = real!("smulcc", a, b);
    flagged("smul", x.mul(y), product);
    assert_eq!(Xword(a).mul(Xword(b)).0, Xword(joined(high, low)), "smul {x:?} {y:?}");
    if let (Ok(signed), Ok(unsigned)) = (x.div(y), x.unsigned_div(y)) {
        flagged("sdiv", signed, real!("sdivcc", a, b, y = a >> 32));
        flagged("udiv", unsigned, real!("udivcc", ua, ub));
    }
}

/// V8 divides 64 bits by 32, and reports an overflow if the quotient needs more.
fn check_long_division(a: u64, b: u64) {
    let fitting = |(quotient, _, icc): (u32, u32, u8)| (icc & OVERFLOW == 0).then_some(quotient);
    if let Ok((quotient, _)) = Xword(a).unsigned_div(Xword((b as u32).into())) {
        let real = fitting(real!("udivcc", a, b, y = a >> 32));
        assert_eq!(u32::try_from(quotient.0).ok(), real, "udiv {a:#x} {b:#x}");
    }
    if let Ok((quotient, _)) = Xword(a).div(Xword(i64::from(b as i32).cast_unsigned())) {
        let real = fitting(real!("sdivcc", a, b, y = a >> 32)).map(u32::cast_signed);
        assert_eq!(i32::try_from(quotient.signed()).ok(), real, "sdiv {a:#x} {b:#x}");
    }
}
