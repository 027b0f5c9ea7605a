//! The known-answer check: each instruction against its portable form, on fixed inputs.

use super::operand::Operand;
use super::table::each_kernel;
use super::{Offset, Scale, V32Byte, V32Hword, V64Byte, V64Hword, V64Word};
use crate::arch::vis;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// An instruction's name, and whether it is right on a pair of probes.
type Check = (&'static str, fn(u64, u64) -> bool);

macro_rules! checks {
    ($($name:ident($a:ident: $A:ident $(, $b:ident: $B:ty)? $(; $p:ident: $P:ty)?) -> $Out:ty
        = $method:ident, $instruction:ident;)*) => {
        &[
            $((stringify!($instruction), |first, _second| {
                let $a = $A::of(first);
                $(let $b = <$B>::of(_second);)?
                $(let $p = <$P>::of(_second);)?
                let mut out = [0];
                vis::$instruction(&[$a.bits()], $(&[$b.bits()],)? $($p.bits(),)? &mut out);
                out == [$a.$method($($b,)? $($p)?).bits()]
            }),)*
            ("pdist", |a, b| vis::pdist(&[a], &[b], a) == V64Byte(a).distance(V64Byte(b), a)),
        ]
    };
}

const CHECKS: &[Check] = each_kernel!(checks);

/// Limits of each lane width, ties in rounding, lanes that a pack does not clip, and distinct
/// bytes. Every ordered pair is tried.
const PROBES: [u64; 6] = [
    0x0000_0000_0000_0000,
    0x7fff_ffff_8000_0000,
    0xffff_8000_0180_7fff,
    0x0001_2345_ff80_0083,
    0x0123_4567_89ab_cdef,
    0xf1e2_d3c4_0a59_687d,
];

const UNCHECKED: usize = usize::MAX;
const PASSED: usize = CHECKS.len();

/// The index of the first failure. Callers that race store the same value, so none waits.
static VERDICT: AtomicUsize = AtomicUsize::new(UNCHECKED);

/// The first instruction that gives a wrong answer. The FPU must be on.
#[inline]
pub fn first_failure() -> Option<&'static str> {
    if VERDICT.load(Relaxed) == PASSED { None } else { check_once() }
}

#[cold]
fn check_once() -> Option<&'static str> {
    let fails = |(_, check): &Check| PROBES.iter().any(|&a| PROBES.iter().any(|&b| !check(a, b)));
    if VERDICT.load(Relaxed) == UNCHECKED {
        VERDICT.store(CHECKS.iter().position(fails).unwrap_or(PASSED), Relaxed);
    }
    CHECKS.get(VERDICT.load(Relaxed)).map(|(name, _)| name.trim_start_matches("r#"))
}
