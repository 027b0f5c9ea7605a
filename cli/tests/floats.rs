//! Floats against `rustc_apfloat` and the host's FPU, and the target tests that need a host.

#[path = "../../tests/floats/inputs.rs"]
mod inputs;

use hotcore::kind::float::{Double, Exceptions, Float, Quad, Rounding, Single};
use hotcore_setup::{Boot, Output, build_executable, compile_c, target_cargo};
use rustc_apfloat::{Round, Status, StatusAnd, ieee};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Which NaN comes out differs between CPUs.
fn number<F: Float>(value: F) -> Option<F> {
    (!value.is_nan()).then_some(value)
}

fn check_against_apfloat<F: Float, A: rustc_apfloat::Float>() {
    let round = |rounding| match rounding {
        Rounding::Nearest => Round::NearestTiesToEven,
        Rounding::Zero => Round::TowardZero,
        Rounding::Up => Round::TowardPositive,
        Rounding::Down => Round::TowardNegative,
    };
    // It has its own rules for underflow, and for an overflow that stays finite.
    let check =
        |(value, flags): (F, Exceptions), theirs: StatusAnd<A>, case: &dyn std::fmt::Debug| {
            assert_eq!(number(value), number(F::from_bits(theirs.value.to_bits())), "{case:?}");
            assert_eq!(
                [Exceptions::INVALID, Exceptions::DIVISION_BY_ZERO, Exceptions::INEXACT]
                    .map(|flag| flags.contains(flag)),
                [Status::INVALID_OP, Status::DIV_BY_ZERO, Status::INEXACT]
                    .map(|flag| theirs.status.contains(flag)),
                "{case:?}"
            );
        };
    for case @ (a, b, rounding) in inputs::cases::<F>() {
        let (x, y) = (A::from_bits(a.to_bits()), A::from_bits(b.to_bits()));
        check(a.add(b, rounding), x.add_r(y, round(rounding)), &case);
        check(a.sub(b, rounding), x.sub_r(y, round(rounding)), &case);
        check(a.mul(b, rounding), x.mul_r(y, round(rounding)), &case);
        check(a.div(b, rounding), x.div_r(y, round(rounding)), &case);
        assert_eq!(a.compare(b).0, x.partial_cmp(&y).into(), "{case:?}");
    }
    for (value, mode) in inputs::integers().flat_map(|it| Rounding::ALL.map(|mode| (it, mode))) {
        check(F::from_i64(value, mode), A::from_i128_r(value.into(), round(mode)), &value);
    }
}

#[test]
fn every_format_agrees_with_apfloat() {
    check_against_apfloat::<Single, ieee::Single>();
    check_against_apfloat::<Double, ieee::Double>();
    check_against_apfloat::<Quad, ieee::Quad>();
}

#[test]
fn single_and_double_agree_with_the_host() {
    macro_rules! check {
        ($ours:ident, $host:ty) => {
            for (a, b) in inputs::pairs::<$ours>() {
                let (x, y) = (<$host>::from_bits(a.0), <$host>::from_bits(b.0));
                let ours =
                    [Float::add, Float::sub, Float::mul, Float::div, |a: $ours, _, r| a.sqrt(r)];
                let ours = ours.map(|operation| number(operation(a, b, Rounding::Nearest).0));
                let host = [x + y, x - y, x * y, x / y, x.sqrt()];
                assert_eq!(ours, host.map(|it| number($ours(it.to_bits()))), "{a:?} {b:?}");
                assert!(a.is_nan() || (a.to_i32().0, a.to_i64().0) == (x as i32, x as i64));
            }
        };
    }
    check!(Single, f32);
    check!(Double, f64);
}

/// `tests/floats` for the target, with its C object and its `host_driven` tests.
fn build_firmware() -> anyhow::Result<PathBuf> {
    let object = compile_c(Path::new("../tests/floats/long_double.c"), &["-frounding-math"])?;
    let mut cargo = target_cargo("rustc")?;
    cargo.args(["-q", "--message-format=json-render-diagnostics", "-p", "hotcore"]);
    // Optimised with LTO, which must keep the routines, and which passes arguments differently.
    cargo.args(["--release", "--test", "floats", "--", "--cfg=host_driven"]);
    // Without the emulator, a quad instruction is the CPU's own or a fatal trap.
    cargo.arg("-Clink-arg=--defsym=__emulator=0");
    build_executable(cargo.arg(format!("-Clink-arg={}", object.display())))
}

fn boot(test: &str, cpu: Option<&str>) -> Output {
    static FIRMWARE: LazyLock<PathBuf> = LazyLock::new(|| build_firmware().unwrap());
    let boot = Boot { args: vec![test.into()], cpu: cpu.map(Into::into), ..Boot::new(&*FIRMWARE) };
    boot.capture("").unwrap()
}

fn assert_passes(output: Output) {
    assert!(output.status == 0 && output.stdout.contains("ok. 1 passed"), "{output:?}");
}

fn assert_traps(output: Output, trap_type: &str) {
    assert!(output.status != 0 && output.stderr.contains(trap_type), "{output:?}");
}

#[test]
fn quad_equals_the_instructions() {
    assert_passes(boot("quad_equals", Some("TI-UltraSparc-IIi,+float128")));
}

#[test]
fn f128_and_long_double_work_on_a_cpu_that_traps_on_quad_instructions() {
    assert_traps(boot("quad_equals", None), "trap 0x2");
    assert_passes(boot("f128_computes", None));
    assert_passes(boot("long_double_follows", None));
}

#[test]
fn the_builtins_link_and_work_under_lto() {
    let output = boot("builtins", None);
    assert!(output.status == 0 && output.stdout.contains("ok. 4 passed"), "{output:?}");
}

#[test]
fn long_double_takes_an_enabled_trap() {
    assert_traps(boot("long_double_divides_by_zero", None), "trap 0x21");
}
