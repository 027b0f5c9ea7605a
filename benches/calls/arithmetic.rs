//! Kinds: integers, floats and vectors. `benches/vectors.rs` has the slice kernels.

use crate::rows::{Failed, Result, rows};
use core::any::type_name;
use hotcore::kind::float::{Double, Float, Quad, Rounding, Single};
use hotcore::kind::integer::{Integer, Word, Xword};
use hotcore::kind::vector::{Scale, V32Byte, V64Byte, V64Hword};
use hotcore::kind::{Modes, Op, SparcKind, Value};

pub fn kinds() -> Result {
    integers(Word(1_000_003), Word(97));
    integers(Xword(1 << 50), Xword(97));
    floats::<Single>();
    floats::<Double>();
    floats::<Quad>();

    let (a, b) = (0x0123_4567_89ab_cdef, 0x7654_3210_0f1e_2d3c);
    let (scale, modes) = (Scale::new(3).ok_or(Failed)?, Modes::default());
    let value = |kind, bits: u64| Value::truncating(kind, bits.into());
    let [word, double, vector] =
        [SparcKind::Word, SparcKind::Double, SparcKind::V64Hword].map(|kind| value(kind, a));
    let (add, first, last) = (Op::Add, "add", Op::NAMED.last().ok_or(Failed)?.1);
    rows! { "";
        "V64Hword::add" => V64Hword(a).add(V64Hword(b));
        "V64Hword::cmp_gt" => V64Hword(a).cmp_gt(V64Hword(b));
        "V64Hword::pack16" => V64Hword(a).pack16(scale);
        "V32Byte::mul8x16" => V32Byte(a as u32).mul8x16(V64Hword(b));
        "V64Byte::distance" => V64Byte(a).distance(V64Byte(b), 0);
        "Value::apply, add of WORD" => word.apply(add, Some(word), modes)?;
        "Value::apply, add of DOUBLE" => double.apply(add, Some(double), modes)?;
        "Value::apply, add of V64_HWORD" => vector.apply(add, Some(vector), modes)?;
        "Op::from_str, the first name" => first.parse::<Op>()?;
        "Op::from_str, the last name" => last.parse::<Op>()?;
    }
    Ok(())
}

fn name<T>() -> &'static str {
    type_name::<T>().rsplit(':').next().unwrap_or_default()
}

fn integers<T: Integer>(a: T, b: T) {
    rows! { name::<T>();
        "::add" => a.add(b);
        "::mul" => a.mul(b);
        "::div" => a.div(b)?;
        "::shift_left" => a.shift_left(b.unsigned() as u32);
    }
}

fn floats<T: Float>() {
    let (rounding, integer) = (Rounding::Nearest, 1_000_003);
    let [a, b] = [integer, 97].map(|value| T::from_i32(value, rounding).0.sqrt(rounding).0);
    rows! { name::<T>();
        "::add" => a.add(b, rounding);
        "::mul" => a.mul(b, rounding);
        "::div" => a.div(b, rounding);
        "::sqrt" => a.sqrt(rounding);
        "::compare" => a.compare(b);
        "::from_i32" => T::from_i32(integer, rounding);
        "::to_i64" => a.to_i64();
        "::convert, to Double" => a.convert::<Double>(rounding);
    }
}
