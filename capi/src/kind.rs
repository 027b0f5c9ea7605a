//! SPARC's kinds and their arithmetic.

use crate::arguments::{member, string};
use crate::by_value::ByValue;
use crate::opaque::{Opaque, opaque};
use crate::status::{Result, answer, fail, given, hotcore_error, hotcore_status, report};
use crate::terminated::Terminated;
use core::ffi::c_char;
use core::fmt::Write;
use core::mem::MaybeUninit;
use hotcore::kind::float::Rounding;
use hotcore::kind::vector::{Offset, Scale};
use hotcore::kind::{Flags, Modes, Op, SparcKind, Value};

/// JVMCI's SPARC kinds.
#[repr(C)]
#[expect(dead_code, reason = "C passes these as numbers")]
pub enum hotcore_kind {
    Byte,
    Hword,
    Word,
    Xword,
    Single,
    Double,
    Quad,
    V32Byte,
    V32Hword,
    V64Byte,
    V64Hword,
    V64Word,
    V64Single,
}

/// What JVMCI says of a kind.
#[repr(C)]
pub struct hotcore_facts {
    pub name: [c_char; 16],
    pub bytes: u32,
    pub alignment: u32,
    /// The `hotcore_kind` of one lane.
    pub scalar: u32,
    pub lanes: u32,
    pub registers: u32,
    pub is_integer: bool,
    /// True of every vector too.
    pub is_float: bool,
    pub type_char: c_char,
}

/// The bits of a value of some `hotcore_kind`. Only QUAD uses `high`.
#[repr(C)]
pub struct hotcore_bits {
    pub kind: u32,
    pub high: u64,
    pub low: u64,
}

/// The FSR's `rd`, and the GSR's scale and offset.
#[repr(C)]
pub struct hotcore_modes {
    pub rounding: u8,
    pub scale: u8,
    pub offset: u8,
}

/// cbindgen:ignore
type ModesByValue = ByValue<hotcore_modes>;

/// An operation's result, with flags as the CCR and the FSR hold them. Those it does not set are 0.
#[repr(C)]
pub struct hotcore_outcome {
    pub value: hotcore_bits,
    pub ccr: u8,
    pub cexc: u8,
    pub fcc: u8,
}

/// An operation that was found by name.
#[repr(C)]
pub struct hotcore_op {
    opaque: [u64; 2],
}
opaque!(hotcore_op, Op, "op", b"hcKindOp");

impl hotcore_bits {
    #[inline(always)]
    fn value(&self) -> Result<Value> {
        let kind = member(&SparcKind::ALL, self.kind, "hotcore_kind")?;
        let bits = u128::from(self.high) << 64 | u128::from(self.low);
        let wide = format_args!("{bits:#x} does not fit in a {kind}");
        Value::new(kind, bits).ok_or_else(|| fail(hotcore_status::Argument, wide))
    }
}

/// The facts of a `hotcore_kind`.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_kind_facts(
    kind: u32,
    out: Option<&mut MaybeUninit<hotcore_facts>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    answer(out, error, || {
        let (kind, mut name) = (member(&SparcKind::ALL, kind, "hotcore_kind")?, [0; _]);
        Terminated::within(&mut name).write_str(kind.name()).ok();
        Ok(hotcore_facts {
            name,
            bytes: kind.size_in_bytes() as u32,
            alignment: kind.alignment() as u32,
            scalar: kind.scalar() as u32,
            lanes: kind.vector_length() as u32,
            registers: kind.register_count() as u32,
            is_integer: kind.is_integer(),
            is_float: kind.is_float(),
            type_char: kind.type_char() as c_char,
        })
    })
}

/// Applies an operation of `hotcore calc`, such as "add". `second` is null if it takes one operand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotcore_apply(
    op: *const c_char,
    first: Option<&hotcore_bits>,
    second: Option<&hotcore_bits>,
    modes: ModesByValue,
    out: Option<&mut MaybeUninit<hotcore_outcome>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    // SAFETY: the header's contract.
    answer(out, error, || apply(unsafe { op_named(op) }?, first, second, modes))
}

/// Finds an operation of `hotcore calc` by its name, once, for `hotcore_op_apply`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotcore_op_bind(
    op: Option<&mut MaybeUninit<hotcore_op>>,
    name: *const c_char,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    // SAFETY: the header's contract.
    report(error, || hotcore_op::init(op, || unsafe { op_named(name) }))
}

/// As `hotcore_apply`, with no name to look up.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_op_apply(
    op: Option<&hotcore_op>,
    first: Option<&hotcore_bits>,
    second: Option<&hotcore_bits>,
    modes: ModesByValue,
    out: Option<&mut MaybeUninit<hotcore_outcome>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    answer(out, error, || apply(*hotcore_op::get(op)?, first, second, modes))
}

/// # Safety
/// `name` is null, or a C string.
unsafe fn op_named(name: *const c_char) -> Result<Op> {
    // SAFETY: the caller's promise.
    unsafe { string(name, "op") }?.parse().map_err(|cause| fail(hotcore_status::Argument, cause))
}

#[inline(always)]
fn apply(
    op: Op,
    first: Option<&hotcore_bits>,
    second: Option<&hotcore_bits>,
    modes: ModesByValue,
) -> Result<hotcore_outcome> {
    let wrong = |rule| fail(hotcore_status::Argument, rule);
    let modes = Modes {
        rounding: member(&Rounding::ALL, modes.rounding.into(), "rounding mode")?,
        scale: Scale::new(modes.scale).ok_or_else(|| wrong("a scale is 0 to 15"))?,
        offset: Offset::new(modes.offset).ok_or_else(|| wrong("an offset is 0 to 7"))?,
    };
    let second = second.map(hotcore_bits::value).transpose()?;
    let outcome = given(first, "first")?.value()?.apply(op, second, modes);
    let outcome = outcome.map_err(|cause| fail(hotcore_status::Arithmetic, cause))?;
    let (ccr, cexc, fcc) = match outcome.flags {
        Flags::None => (0, 0, 0),
        Flags::Integer(codes) => (codes.ccr(), 0, 0),
        Flags::Float(raised) => (0, raised.bits(), 0),
        Flags::Compared(fcc, raised) => (0, raised.bits(), fcc as u8),
    };
    let (kind, bits) = (outcome.value.kind() as u32, outcome.value.bits());
    let value = hotcore_bits { kind, high: (bits >> 64) as u64, low: bits as u64 };
    Ok(hotcore_outcome { value, ccr, cexc, fcc })
}
