//! SINGLE, DOUBLE and QUAD against the real instructions, and the `_Qp_*` routines.
//!
//! The `host_driven` tests need another CPU or a C object, so `cli/tests/floats.rs` runs them.
#![cfg_attr(target_os = "none", no_std, no_main)]
#![cfg_attr(cpu = "v9", feature(f16, f128))]

#[cfg(cpu = "v9")]
mod builtins;
#[cfg(target_os = "none")]
mod inputs;
#[cfg(target_os = "none")]
#[macro_use]
mod instructions;
#[cfg(cpu = "v9")]
mod routines;

use hotcore::kind::float::{Double, Exceptions, Float, Quad, Rounding, Single};

hotcore::tests! {
    fn an_invalid_operation_gives_the_nan_of_all_ones() {
        let nan = (Quad(u128::MAX >> 1), Exceptions::INVALID);
        assert_eq!(Quad(0).div(Quad(0), Rounding::Nearest), nan);
    }

    fn tininess_is_detected_before_rounding() {
        let just_below_normal = Double(0x380f_ffff_ffff_ffff);
        let flags = Exceptions::UNDERFLOW | Exceptions::INEXACT;
        assert_eq!(just_below_normal.convert(Rounding::Nearest), (Single(0x0080_0000), flags));
    }

    fn a_negative_nan_converts_to_the_least_integer() {
        assert_eq!(Single(0xffc0_0000).to_i32(), (i32::MIN, Exceptions::INVALID));
    }

    #[cfg(target_os = "none")]
    fn single_equals_the_instructions() {
        check_format!(Single, 1);
        instructions::conversion::<0xc9, Single, Double>();
        instructions::widening::<0x69, 0xc9, _, _>(Single::fsmuld);
    }

    #[cfg(target_os = "none")]
    fn double_equals_the_instructions() {
        check_format!(Double, 2);
        instructions::conversion::<0xc6, Double, Single>();
    }

    #[cfg(all(cpu = "v9", any(host_driven, clippy)))]
    fn quad_equals_the_instructions() {
        check_format!(Quad, 3);
        instructions::conversion::<0xc7, Quad, Single>();
        instructions::conversion::<0xcb, Quad, Double>();
        instructions::conversion::<0xcd, Single, Quad>();
        instructions::conversion::<0xce, Double, Quad>();
        instructions::widening::<0x6e, 0xce, _, _>(Double::fdmulq);
    }

    #[cfg(cpu = "v9")]
    fn f128_computes_without_quad_instructions() {
        routines::check_rust();
    }

    #[cfg(cpu = "v9")]
    fn builtins_convert_128_bit_integers() {
        builtins::wide_integers();
    }

    #[cfg(cpu = "v9")]
    fn builtins_divide_compare_and_round() {
        builtins::exact_functions();
    }

    #[cfg(cpu = "v9")]
    fn builtins_fuse_and_raise() {
        builtins::products();
    }

    #[cfg(cpu = "v9")]
    fn builtins_convert_f16() {
        builtins::halves();
    }

    #[cfg(all(cpu = "v9", any(host_driven, clippy)))]
    fn long_double_follows_the_fsr() {
        routines::c::check();
    }

    #[cfg(all(cpu = "v9", any(host_driven, clippy)))]
    fn long_double_divides_by_zero_with_that_trap_enabled() {
        let fsr = hotcore::arch::fpu::Fsr(u64::from(Exceptions::DIVISION_BY_ZERO.bits()) << 23);
        routines::c::arithmetic(Quad(1), Quad(0), 3, fsr);
    }
}
