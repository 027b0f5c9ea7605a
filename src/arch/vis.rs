//! Loops of one VIS 1 instruction, over the bits of 32-bit and 64-bit registers.
//!
//! Each runs to the end of its shortest slice, and traps if the FPU is off. `asm!` cannot name a
//! float register as clobbered, so each is an `extern "C"` function that is never inlined: the ABI
//! lets a call clobber them all.
#![allow(improper_ctypes_definitions, reason = "only Rust calls these functions")]

use core::arch::asm;

/// Whether `FPRS.FEF` is set. Reading it needs neither privilege nor an FPU.
#[inline(always)]
pub fn fpu_is_enabled() -> bool {
    const FEF: u64 = 4;
    let fprs: u64;
    // SAFETY: the read has no effect.
    unsafe { asm!("rd %fprs, {}", out(reg) fprs, options(nostack, preserves_flags)) };
    fprs & FEF != 0
}

/// Element `\k` of `a` and `b` into `%f0` and `%f2`, then `%f4` or the mask in `t` into `out`.
/// An operand whose elements have no size is left out.
macro_rules! element {
    ($instruction:expr) => {
        concat!(
            r".if {a_size} == 8; ldd [{a} + 8 * \k], %f0; .endif
              .if {a_size} == 4; ld [{a} + 4 * \k], %f0; .endif
              .if {b_size} == 8; ldd [{b} + 8 * \k], %f2; .endif
              .if {b_size} == 4; ld [{b} + 4 * \k], %f2; .endif
            ",
            $instruction,
            r"
              .if {out_size} == 8; std %f4, [{out} + 8 * \k]; .endif
              .if {out_size} == 4; st %f4, [{out} + 4 * \k]; .endif
              .if {out_size} == 1; stb {t}, [{out} + \k]; .endif"
        )
    };
}

/// A loop that takes `$step` elements a turn, for as long as `$count`, which is not zero.
macro_rules! turns {
    ($count:literal, $step:literal, $indices:literal, $instruction:expr) => {
        concat!(
            concat!("1: subcc ", $count, ", 1, ", $count, "\n"),
            concat!(".irp k, ", $indices, "\n", element!($instruction), "\n.endr\n"),
            concat!(".if {b_size}; add {b}, {b_size} * ", $step, ", {b}; .endif\n"),
            concat!(".if {out_size}; add {out}, {out_size} * ", $step, ", {out}; .endif\n"),
            concat!("bne,pt %xcc, 1b; add {a}, {a_size} * ", $step, ", {a}"),
        )
    };
}

/// Runs `$instruction` over the slices, between `$enter` and `$leave`, which may use `x` and `t`.
macro_rules! run {
    ($a:ident: $A:ty, $b:ident: $B:ty, $out:ident: $Out:ty, $instruction:expr
        $(, $x:expr, $enter:expr, $leave:expr)?) => {{
        let count = $a.len().min($b.len()).min($out.len());
        // SAFETY: it touches `count` elements of each slice, and a local that `x` points to. They
        // are integers aligned to their size, so any bits are valid. The enclosing function holds
        // nothing in a float register.
        unsafe {
            asm!(
                $($enter,)?
                "brz,pn {fours}, 2f; nop",
                turns!("{fours}", 4, "0, 1, 2, 3", $instruction),
                "2: brz,pt {rest}, 3f; nop",
                turns!("{rest}", 1, "0", $instruction),
                "3:",
                $($leave, x = in(reg) $x,)?
                a = inout(reg) $a.as_ptr() => _,
                b = inout(reg) $b.as_ptr() => _,
                out = inout(reg) $out.as_mut_ptr() => _,
                fours = inout(reg) count / 4 => _,
                rest = inout(reg) count % 4 => _,
                t = out(reg) _,
                a_size = const size_of::<$A>(),
                b_size = const size_of::<$B>(),
                out_size = const size_of::<$Out>(),
                options(nostack),
            )
        }
    }};
}

/// As `run!`, with `$gsr` in the graphics status register. The caller's value is put back.
macro_rules! run_with_gsr {
    ($gsr:expr, $($operands:tt)*) => {
        run!($($operands)*, $gsr, "rd %asr19, {t}; wr {x}, 0, %asr19", "wr {t}, 0, %asr19")
    };
}

/// Stands for an operand that an instruction lacks.
const ABSENT: [(); usize::MAX] = [(); usize::MAX];

fn gsr_of_scale(scale: u8) -> u64 {
    u64::from(scale) << 3
}

macro_rules! binary {
    ($($A:ty, $B:ty => $Out:ty, $result:literal: $($name:ident)*;)*) => {$($(
        #[inline(never)]
        pub extern "C" fn $name(a: &[$A], b: &[$B], out: &mut [$Out]) {
            run!(a: $A, b: $B, out: $Out, concat!(stringify!($name), " %f0, %f2, ", $result))
        }
    )*)*};
}

binary! {
    u32, u32 => u32, "%f4": fpadd16s fpsub16s;
    u32, u32 => u64, "%f4": fmuld8sux16 fmuld8ulx16 fpmerge;
    u32, u64 => u64, "%f4": fmul8x16;
    u64, u64 => u64, "%f4": fpadd16 fpsub16 fpadd32 fpsub32 fmul8sux16 fmul8ulx16;
    u64, u64 => u64, "%f4": fand fxor fnand fnor fxnor fandnot2 fornot2;
    u64, u64 => u8, "{t}": fcmpeq16 fcmpne16 fcmpgt16 fcmple16;
    u64, u64 => u8, "{t}": fcmpeq32 fcmpne32 fcmpgt32 fcmple32;
}

#[inline(never)]
pub extern "C" fn r#for(a: &[u64], b: &[u64], out: &mut [u64]) {
    run!(a: u64, b: u64, out: u64, "for %f0, %f2, %f4")
}

#[inline(never)]
pub extern "C" fn fnot1(a: &[u64], out: &mut [u64]) {
    run!(a: u64, ABSENT: (), out: u64, "fnot1 %f0, %f4")
}

#[inline(never)]
pub extern "C" fn fexpand(a: &[u32], out: &mut [u64]) {
    run!(a: u32, ABSENT: (), out: u64, "fexpand %f0, %f4")
}

#[inline(never)]
pub extern "C" fn fmul8x16au(a: &[u32], by: u32, out: &mut [u64]) {
    run!(a: u32, ABSENT: (), out: u64, "fmul8x16au %f0, %f2, %f4", &by, "ld [{x}], %f2", "")
}

#[inline(never)]
pub extern "C" fn fmul8x16al(a: &[u32], by: u32, out: &mut [u64]) {
    run!(a: u32, ABSENT: (), out: u64, "fmul8x16al %f0, %f2, %f4", &by, "ld [{x}], %f2", "")
}

#[inline(never)]
pub extern "C" fn fpack16(a: &[u64], scale: u8, out: &mut [u32]) {
    run_with_gsr!(gsr_of_scale(scale), a: u64, ABSENT: (), out: u32, "fpack16 %f0, %f4")
}

#[inline(never)]
pub extern "C" fn fpack32(a: &[u64], b: &[u64], scale: u8, out: &mut [u64]) {
    run_with_gsr!(gsr_of_scale(scale), a: u64, b: u64, out: u64, "fpack32 %f2, %f0, %f4")
}

#[inline(never)]
pub extern "C" fn fpackfix(a: &[u64], scale: u8, out: &mut [u32]) {
    run_with_gsr!(gsr_of_scale(scale), a: u64, ABSENT: (), out: u32, "fpackfix %f0, %f4")
}

#[inline(never)]
pub extern "C" fn faligndata(a: &[u64], b: &[u64], offset: u8, out: &mut [u64]) {
    let gsr = u64::from(offset);
    run_with_gsr!(gsr, a: u64, b: u64, out: u64, "faligndata %f0, %f2, %f4")
}

#[inline(never)]
pub extern "C" fn pdist(a: &[u64], b: &[u64], mut sum: u64) -> u64 {
    let mut out = ABSENT;
    run!(
        a: u64, b: u64, out: (), "pdist %f0, %f2, %f4",
        &raw mut sum, "ldd [{x}], %f4", "std %f4, [{x}]"
    );
    sum
}
