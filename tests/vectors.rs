//! The vector kinds against the manual's arithmetic, and against the real instructions.
#![cfg_attr(target_os = "none", no_std, no_main)]
#![cfg_attr(cpu = "v9", feature(asm_experimental_arch))]

use core::array::from_fn;
use hotcore::kind::float::{Exceptions, Rounding};
use hotcore::kind::vector::slices::{self, LengthMismatch, portable};
use hotcore::kind::vector::*;
use hotcore_fixtures::Seeded;

const EDGES: [u16; 12] =
    [0, 1, 0x7f, 0x80, 0xff, 0x100, 0x7f80, 0x7fff, 0x8000, 0x8001, 0xff80, 0xffff];
const EDGE_WORDS: [u32; 8] =
    [0x007f_ffff, 0x0080_0000, 0x7fff_ffff, 0x8000_0000, 0x8000, 0xffff, 0x1_0000, 0xffff_0000];
/// The longest slice: five turns of the unrolled loop, and the longest tail.
const LONGEST: usize = 23;

/// Calls `check` with two operands, a length and bits for a scale or offset: every pair of edge
/// values with every scale, then over 10,000 seeded elements in slices of every length.
fn inputs(mut check: impl FnMut([u64; LONGEST], [u64; LONGEST], usize, u64)) {
    let edge = |i: usize| match EDGES.get(i) {
        Some(&lane) => u64::from(lane) * 0x0001_0001_0001_0001,
        None => u64::from(EDGE_WORDS[i - EDGES.len()]) * 0x0000_0001_0000_0001,
    };
    let edges = EDGES.len() + EDGE_WORDS.len();
    for scale in 0..16 {
        for i in 0..edges {
            let others = from_fn(|j| edge((j + scale) % edges));
            check(
                [edge(i); LONGEST],
                others,
                LONGEST,
                edge((i + scale) % edges) & !15 | scale as u64,
            );
        }
    }
    let mut seeded = Seeded(3);
    for round in 0..1200 {
        // Small lanes escape clipping, and shared lanes compare equal.
        let masks = [!0, !0, 0x00ff_01ff_003f_0fff, 0x0000_ffff_00ff_ffff];
        let a: [u64; LONGEST] = from_fn(|_| seeded.bits() & seeded.pick(&masks));
        let changed = [!0, !0, !0, 0xffff_0000_ffff, 0xffff_ffff << 32, 0xffff_ffff];
        let b = a.map(|a| a ^ seeded.bits() & seeded.pick(&changed));
        check(a, b, round % (LONGEST + 1), seeded.bits());
    }
}

fn scale(bits: u64) -> Scale {
    Scale::new(bits as u8 & Scale::MAX).unwrap()
}

fn offset(bits: u64) -> Offset {
    Offset::new(bits as u8 & Offset::MAX).unwrap()
}

fn coefficients(bits: u64) -> V32Hword {
    V32Hword(bits as u32)
}

/// Each kernel equals its portable twin, and neither writes past its slice.
macro_rules! agree {
    ($($name:ident)*: $operands:tt) => { $(agree!($name $operands);)* };
    ($name:ident ($A:ident $(, $B:ident)? $(; $parameter:ident)?)) => {
        inputs(|a, _b, n, _bits| {
            let (mut ours, mut theirs) = ([Default::default(); LONGEST], [Default::default(); LONGEST]);
            for (kernel, out) in [slices::$name, portable::$name].iter().zip([&mut ours, &mut theirs]) {
                kernel(
                    &a.map(|a| $A(a as _))[..n],
                    $(&_b.map(|b| $B(b as _))[..n],)?
                    $($parameter(_bits),)?
                    &mut out[..n],
                )
                .unwrap();
            }
            assert_eq!(ours, theirs, "{} of {a:x?}, {_b:x?}, {_bits:#x}", stringify!($name));
        })
    };
}

/// Runs `work` with `FPRS.FEF` clear.
#[cfg(cpu = "v9")]
fn without_fpu<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: a float instruction in `work` traps, which fails the test.
    unsafe { core::arch::asm!("wr %g0, 0, %fprs") };
    let result = work();
    // SAFETY: this is how the runtime started.
    unsafe { core::arch::asm!("wr %g0, 4, %fprs") };
    result
}

hotcore::tests! {
    /// First, so that the check has not yet run.
    #[cfg(cpu = "v9")]
    fn kernels_work_with_the_fpu_off() {
        for _before_and_after_the_check in 0..2 {
            let mut out = [V64Word(0)];
            let (result, taken) =
                without_fpu(|| (slices::sub32(&[V64Word(7)], &[V64Word(2)], &mut out), path()));
            assert_eq!((result, out, taken), (Ok(()), [V64Word(5)], Path::Portable(Reason::FpuOff)));
            assert_ne!(path(), taken);
        }
        hotcore::println!("{}", path());
    }

    /// With this, the tests that compare the two paths compare with real instructions.
    #[cfg(cpu = "v9")]
    fn the_reference_qemu_runs_vis() {
        assert_eq!(path(), Path::Vis);
    }

    #[cfg(cpu = "v9")]
    fn kernels_keep_the_callers_gsr() {
        let gsr: u64;
        // SAFETY: no compiled code depends on the GSR.
        unsafe { core::arch::asm!("wr %g0, 0x2b, %asr19") };
        slices::pack16(&[V64Hword(1)], scale(9), &mut [V32Byte(0)]).unwrap();
        // SAFETY: the read has no effect.
        unsafe { core::arch::asm!("rd %asr19, {}", out(reg) gsr) };
        assert_eq!(gsr, 0x2b);
    }

    fn adds_and_compares_agree() {
        agree!(add16 sub16 cmp_eq16 cmp_ne16 cmp_gt16 cmp_le16: (V64Hword, V64Hword));
        agree!(add32 sub32 cmp_eq32 cmp_ne32 cmp_gt32 cmp_le32: (V64Word, V64Word));
        agree!(add16s sub16s: (V32Hword, V32Hword));
    }

    fn multiplies_agree() {
        agree!(mul8x16: (V32Byte, V64Hword));
        agree!(mul8x16_au mul8x16_al: (V32Byte; coefficients));
        agree!(mul8sux16 mul8ulx16: (V64Hword, V64Hword));
        agree!(muld8sux16 muld8ulx16: (V32Hword, V32Hword));
    }

    fn formatting_agrees() {
        agree!(pack16: (V64Hword; scale));
        agree!(pack32: (V64Word, V64Byte; scale));
        agree!(pack_fix: (V64Word; scale));
        agree!(expand: (V32Byte));
        agree!(merge: (V32Byte, V32Byte));
        agree!(align: (V64Byte, V64Byte; offset));
    }

    fn logic_and_distance_agree() {
        agree!(and or xor nand nor xnor and_not or_not: (V64Byte, V64Byte));
        agree!(not: (V64Byte));
        inputs(|a, b, n, _| {
            let (a, b) = (&a.map(V64Byte)[..n], &b.map(V64Byte)[..n]);
            assert_eq!(slices::distance(a, b), portable::distance(a, b));
        });
    }

    #[cfg(cpu = "v9")]
    fn logic_on_32_bits_equals_the_instructions() {
        macro_rules! same {
            ($($method:ident $instruction:literal),*) => {$({
                // Never inlined, so that the float registers are free.
                #[inline(never)]
                extern "C" fn real(a: &mut V32Byte, b: &V32Byte) {
                    // SAFETY: it touches the two operands alone.
                    unsafe {
                        core::arch::asm!(
                            "ld [{a}], %f0; ld [{b}], %f1",
                            concat!($instruction, " %f0, %f1, %f0; st %f0, [{a}]"),
                            a = in(reg) a,
                            b = in(reg) b,
                        );
                    }
                }
                inputs(|a, b, _, _| {
                    for (a, b) in a.into_iter().zip(b) {
                        let (mut a, b) = (V32Byte(a as u32), V32Byte(b as u32));
                        let expected = a.$method(b);
                        real(&mut a, &b);
                        assert_eq!(a, expected, $instruction);
                    }
                });
            })*};
        }
        same!(and "fands", or "fors", xor "fxors", nand "fnands", nor "fnors", xnor "fxnors");
        same!(and_not "fandnot2s", or_not "fornot2s");
    }

    fn singles_work_lane_by_lane() {
        let of = |lanes: [f32; 2]| V64Single::from_lanes(lanes.map(f32::to_bits));
        let (a, b, nearest) = (of([9.0, 1.0]), of([0.0, 3.0]), Rounding::default());
        assert_eq!(a.add(b, nearest), (of([9.0, 4.0]), Exceptions::NONE));
        assert_eq!(a.sub(b, nearest), (of([9.0, -2.0]), Exceptions::NONE));
        assert_eq!(a.mul(b, nearest), (of([0.0, 3.0]), Exceptions::NONE));
        assert_eq!(a.sqrt(nearest), (of([3.0, 1.0]), Exceptions::NONE));
        let both = Exceptions::DIVISION_BY_ZERO | Exceptions::INEXACT;
        assert_eq!(a.div(b, nearest), (of([f32::INFINITY, 1.0 / 3.0]), both));
    }

    fn lane_zero_is_the_most_significant() {
        assert_eq!(V32Byte(0x0102_03ff).lanes(), [1, 2, 3, 255]);
        assert_eq!(V64Hword::from_lanes([1, -1, 2, -2]), V64Hword(0x0001_ffff_0002_fffe));
        assert_eq!(V64Hword::from_lanes([1, -1, 0, 0]).cmp_gt(V64Hword(0)), 0b1000);
        assert_eq!(V32Byte(0x0102_0304).merge(V32Byte(0xa0b0_c0d0)).0, 0x01a0_02b0_03c0_04d0);
        assert_eq!(V64Byte(0x0102_0304).align(V64Byte(0xaabb << 48), offset(2)).0, 0x0102_0304_aabb);
    }

    /// The manual's two recipes for a 16-bit product, against the compiler's multiplication.
    fn partial_products_add_up() {
        inputs(|a, b, _, _| {
            let (x, y) = (V32Hword(a[0] as u32), V32Hword(b[0] as u32));
            let exact = from_fn(|i| i32::from(x.lanes()[i]) * i32::from(y.lanes()[i]));
            assert_eq!(x.muld8sux16(y).add(x.muld8ulx16(y)).lanes(), exact);
            let (x, y) = (V64Hword(a[0]), V64Hword(b[0]));
            let upper = x.mul8sux16(y).add(x.mul8ulx16(y)).lanes()[3];
            assert!(((i32::from(upper) << 16) - exact[1]).abs() <= 1 << 16);
        });
    }

    fn a_tie_rounds_towards_positive_infinity() {
        let halves = V64Hword::from_lanes([128, -128, 384, -384]);
        assert_eq!(V32Byte(0x0101_0101).mul8x16(halves).lanes(), [1, 0, 2, -1]);
    }

    fn a_length_mismatch_writes_nothing() {
        let (a, mut out) = ([V64Word(1); 3], [V64Word(9); 3]);
        let error = LengthMismatch { expected: 3, found: 2 };
        assert_eq!(slices::add32(&a, &a[..2], &mut out), Err(error));
        assert_eq!(slices::add32(&a, &a, &mut out[..2]), Err(error));
        assert_eq!(slices::distance(&[V64Byte(0); 3], &[V64Byte(0); 2]), Err(error));
        assert_eq!(out, [V64Word(9); 3]);
    }

    fn the_gsr_fields_have_limits() {
        assert_eq!((Scale::new(16), Offset::new(8)), (None, None));
    }
}
