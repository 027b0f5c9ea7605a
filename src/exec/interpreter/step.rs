//! What each instruction does.
//!
//! It checks no tags and no slot numbers, since the graphs were verified. It does check every
//! address in the heap, together with the test for null, so that even an image that confuses classes
//! cannot reach outside the machine's memory. Whatever it cannot finish it leaves to the machine.

use super::instruction::{ALLOWS_NULL, IS_EXACT, Instruction, Op};
use crate::exec::image::{ARRAY_DATA, ARRAY_LENGTH, KLASS, LAYOUT_HELPER};
use crate::exec::runtime::{Caller, Console, Machine, Place, UNLOCKED, halves};
use crate::oops::LayoutHelper;

/// Where in its slot a `float` lies.
const LOW_HALF: usize = if cfg!(target_endian = "big") { 4 } else { 0 };

/// What nearly every instruction uses.
#[derive(Clone, Copy)]
pub(super) struct Registers {
    pub pc: *const Instruction,
    pub frame: *mut u8,
    /// The heap's first byte.
    pub base: *mut u8,
    /// An object that starts below this word has room for any field, and for an array's header.
    pub objects_end: usize,
}

/// The instruction and the frame at which the loop stopped.
pub(super) type Stop = (*const Instruction, *mut u8);

/// What only some do.
pub(super) struct Context<'c, 'o, 'a> {
    pub caller: Caller<'c, 'o, 'a>,
    pub code: *const Instruction,
    pool_end: *const u64,
    pub methods: &'a [u64],
    stack_end: usize,
    /// A chain of handlers has ended at an instruction that does not need the machine.
    #[cfg(threaded_code)]
    pub can_go_on: bool,
}

impl<'c, 'o, 'a> Context<'c, 'o, 'a> {
    #[inline(always)]
    pub fn new(machine: &'c mut Machine<'a>, console: &'c mut Console<'o>) -> Self {
        Self {
            code: machine.code.instructions.as_ptr().cast(),
            pool_end: machine.code.pool.0.as_ptr_range().end,
            methods: machine.code.pool.record(machine.code.methods),
            stack_end: machine.stack.words.as_ptr_range().end.addr(),
            caller: Caller::new(machine, console),
            #[cfg(threaded_code)]
            can_go_on: false,
        }
    }

    /// The place that two registers stand for.
    #[inline(always)]
    pub fn place(&self, pc: *const Instruction, frame: *mut u8) -> Place {
        Place {
            instruction: (pc.addr() - self.code.addr()) / size_of::<Instruction>(),
            frame: (frame.addr() - self.caller.stack.addr()) / size_of::<u64>(),
        }
    }
}

/// Runs one instruction. `None` means that it needs the machine: it has done nothing, or a native has
/// failed.
///
/// # Safety
///
/// `op` is the operation at `pc`, and the rest is as [`run`](super::inner_loop::run) makes it or a
/// step has left it.
#[inline(always)]
pub(super) unsafe fn step(
    op: Op,
    registers: Registers,
    context: &mut Context<'_, '_, '_>,
) -> Option<Registers> {
    let Registers { mut pc, mut frame, mut base, objects_end } = registers;

    // SAFETY: by the caller's promise and the graphs' verification, `pc` only ever moves to instructions,
    // each slot lies in the frame, and each method and klass that the code names exists. `object!`
    // and `element!` check what comes from the program's data.
    unsafe {
        macro_rules! slot {
            ($operand:ident: f32) => {
                *frame.add((*pc).$operand as usize + LOW_HALF).cast::<f32>()
            };
            ($operand:ident: i32) => {
                *frame.add((*pc).$operand as usize + LOW_HALF).cast::<i32>()
            };
            ($operand:ident: $type:ident) => {
                *frame.add((*pc).$operand as usize).cast::<$type>()
            };
        }
        macro_rules! number {
            ($operand:ident) => {
                i64::from((*pc).$operand.cast_signed())
            };
        }
        macro_rules! set {
            ($type:ident, $value:expr $(, $words:literal)?) => {{
                let value = $value;
                slot!(a: $type) = value;
                pc = pc.add(1 $(+ $words - 1)?);
            }};
        }
        macro_rules! long {
            (|$x:ident $(, $y:ident)?| $value:expr) => {{
                let $x = slot!(b: i64);
                $(let $y = slot!(c: i64);)?
                set!(i64, $value)
            }};
        }
        macro_rules! int {
            (|$($operand:ident),+| $value:expr) => { long!(|$($operand),+| i64::from($value as i32)) };
        }
        macro_rules! real {
            ($from:ident -> $to:ident, |$x:ident $(, $y:ident)?| $value:expr) => {{
                let $x = slot!(b: $from);
                $(let $y = slot!(c: $from);)?
                set!($to, $value)
            }};
        }
        macro_rules! branch {
            ($condition:expr) => {
                if $condition {
                    pc = pc.offset(number!(c) as isize);
                    // Or the compiler would make this a conditional move, which cannot be predicted.
                    core::sync::atomic::compiler_fence(core::sync::atomic::Ordering::SeqCst);
                } else {
                    pc = pc.add(1);
                }
            };
        }
        macro_rules! divide {
            (|$x:ident, $y:ident| $value:expr) => {{
                let ($x, $y) = (slot!(b: i64), slot!(c: i64));
                if $y == 0 {
                    return None;
                }
                set!(i64, $value, 2)
            }};
        }
        macro_rules! object {
            ($reference:expr) => {{
                let word: u64 = $reference;
                if word == 0 || word >= objects_end as u64 {
                    return None;
                }
                word as usize * 8
            }};
        }
        macro_rules! read {
            ($type:ident, $at:expr) => {
                $type::from_be(*base.add($at).cast())
            };
        }
        macro_rules! field {
            ($type:ident) => { object!(slot!(b: u64)) + (*pc).c as usize };
        }
        macro_rules! element {
            ($type:ident) => {{
                let (array, index) = (object!(slot!(b: u64)), slot!(c: u64));
                if index >= read!(u32, array + ARRAY_LENGTH).into() {
                    return None;
                }
                let before_header = array as u64 + index * size_of::<$type>() as u64;
                if before_header >= (objects_end * 8) as u64 {
                    return None;
                }
                before_header as usize + ARRAY_DATA
            }};
        }
        macro_rules! load {
            ($place:ident, $type:ident) => {
                set!(i64, i64::from(read!($type, $place!($type))), 2)
            };
        }
        macro_rules! store {
            ($place:ident, $type:ident) => {{
                *base.add($place!($type)).cast() = (slot!(a: u64) as $type).to_be();
                pc = pc.add(2);
            }};
        }
        macro_rules! call {
            ($method:expr) => {{
                let (entry, bytes) = halves(*context.methods.as_ptr().add($method));
                let callee = frame.add((*pc).b as usize);
                if context.stack_end - callee.addr() < bytes as usize {
                    return None;
                }
                *callee.cast::<u64>().sub(1) = pc.offset_from_unsigned(context.code) as u64;
                (pc, frame) = (context.code.add(entry as usize), callee);
            }};
        }
        macro_rules! native {
            ($words:literal) => {{
                context.caller.machine.stack.top = Some(context.place(pc, frame));
                let result = context.caller.call((*pc).c, frame.add((*pc).b as usize).cast())?;
                // Lending the machine out has ended the life of the pointers into it.
                let machine = &mut *context.caller.machine;
                frame = machine.stack.words.as_mut_ptr().cast::<u8>().with_addr(frame.addr());
                base = machine.heap.as_mut_ptr();
                set!(u64, result, $words);
            }};
        }
        // Lending the heap out ends the life of the pointer into it.
        macro_rules! ask_heap {
            ($question:ident($($argument:expr),*)) => {{
                let answer = context.caller.machine.heap.$question($($argument),*);
                base = context.caller.machine.heap.as_mut_ptr();
                answer
            }};
        }

        match op {
            Op::Move => long!(|x| x),
            Op::Constant => set!(i64, (*pc).wide().cast_signed().into()),
            Op::Pooled => {
                set!(u64, *context.pool_end.sub((*pc).wide() as usize))
            }

            Op::IntAdd => int!(|x, y| x.wrapping_add(y)),
            Op::IntSub => int!(|x, y| x.wrapping_sub(y)),
            Op::IntMul => int!(|x, y| x.wrapping_mul(y)),
            Op::IntShl => int!(|x, y| (x as i32).wrapping_shl(y as u32)),
            Op::IntShr => int!(|x, y| (x as i32).wrapping_shr(y as u32)),
            Op::IntUshr => int!(|x, y| (x as u32).wrapping_shr(y as u32)),
            // In 64 bits the least int over -1 does not saturate, and wraps as it is narrowed.
            Op::IntDiv => divide!(|x, y| i64::from(x.wrapping_div(y) as i32)),
            Op::LongAdd => long!(|x, y| x.wrapping_add(y)),
            Op::LongSub => long!(|x, y| x.wrapping_sub(y)),
            Op::LongMul => long!(|x, y| x.wrapping_mul(y)),
            Op::LongShl => long!(|x, y| x.wrapping_shl(y as u32)),
            Op::LongShr => long!(|x, y| x.wrapping_shr(y as u32)),
            Op::LongUshr => {
                long!(|x, y| x.cast_unsigned().wrapping_shr(y as u32).cast_signed())
            }
            Op::LongDiv => divide!(|x, y| x.wrapping_div(y)),
            Op::Rem => divide!(|x, y| x.wrapping_rem(y)),
            Op::And => long!(|x, y| x & y),
            Op::Or => long!(|x, y| x | y),
            Op::Xor => long!(|x, y| x ^ y),
            Op::IntAddImm => int!(|x| x.wrapping_add(number!(c))),
            Op::IntMulImm => int!(|x| x.wrapping_mul(number!(c))),
            Op::IntShlImm => int!(|x| (x as i32).wrapping_shl((*pc).c.into())),
            Op::IntUshrImm => int!(|x| (x as u32).wrapping_shr((*pc).c.into())),
            Op::LongAddImm => long!(|x| x.wrapping_add(number!(c))),
            Op::LongMulImm => long!(|x| x.wrapping_mul(number!(c))),
            Op::LongShlImm => long!(|x| x.wrapping_shl((*pc).c.into())),
            Op::LongUshrImm => {
                long!(|x| x.cast_unsigned().wrapping_shr((*pc).c.into()).cast_signed())
            }
            Op::ShrImm => long!(|x| x.wrapping_shr((*pc).c.into())),
            Op::AndImm => long!(|x| x & number!(c)),
            Op::OrImm => long!(|x| x | number!(c)),
            Op::XorImm => long!(|x| x ^ number!(c)),
            Op::SignExtend => {
                long!(|x| x.wrapping_shl((*pc).c.into()).wrapping_shr((*pc).c.into()))
            }
            Op::ZeroExtend => {
                long!(|x| x & u64::MAX.wrapping_shr((*pc).c.into()).cast_signed())
            }

            Op::FloatAdd => real!(f32 -> f32, |x, y| x + y),
            Op::FloatSub => real!(f32 -> f32, |x, y| x - y),
            Op::FloatMul => real!(f32 -> f32, |x, y| x * y),
            Op::FloatDiv => real!(f32 -> f32, |x, y| x / y),
            Op::FloatRem => real!(f32 -> f32, |x, y| libm::fmodf(x, y)),
            Op::FloatNeg => real!(f32 -> f32, |x| -x),
            Op::FloatAbs => real!(f32 -> f32, |x| x.abs()),
            Op::FloatSqrt => real!(f32 -> f32, |x| square_root(x.into()) as f32),
            Op::DoubleAdd => real!(f64 -> f64, |x, y| x + y),
            Op::DoubleSub => real!(f64 -> f64, |x, y| x - y),
            Op::DoubleMul => real!(f64 -> f64, |x, y| x * y),
            Op::DoubleDiv => real!(f64 -> f64, |x, y| x / y),
            Op::DoubleRem => real!(f64 -> f64, |x, y| libm::fmod(x, y)),
            Op::DoubleNeg => real!(f64 -> f64, |x| -x),
            Op::DoubleAbs => real!(f64 -> f64, |x| x.abs()),
            Op::DoubleSqrt => real!(f64 -> f64, |x| square_root(x)),
            Op::FloatEq => real!(f32 -> i64, |x, y| (x == y).into()),
            Op::FloatLt => real!(f32 -> i64, |x, y| (x < y).into()),
            Op::FloatLe => real!(f32 -> i64, |x, y| (x <= y).into()),
            Op::DoubleEq => real!(f64 -> i64, |x, y| (x == y).into()),
            Op::DoubleLt => real!(f64 -> i64, |x, y| (x < y).into()),
            Op::DoubleLe => real!(f64 -> i64, |x, y| (x <= y).into()),
            // Rust's casts are Java's: they saturate, and NaN becomes 0. SPARC's are not.
            Op::LongToFloat => real!(i64 -> f32, |x| x as f32),
            Op::LongToDouble => real!(i64 -> f64, |x| x as f64),
            Op::FloatToInt => real!(f32 -> i64, |x| (x as i32).into()),
            Op::FloatToLong => real!(f32 -> i64, |x| x as i64),
            Op::FloatToDouble => real!(f32 -> f64, |x| x.into()),
            Op::DoubleToInt => real!(f64 -> i64, |x| (x as i32).into()),
            Op::DoubleToLong => real!(f64 -> i64, |x| x as i64),
            Op::DoubleToFloat => real!(f64 -> f32, |x| x as f32),

            Op::Jump => pc = pc.offset(number!(c) as isize),
            Op::IfEq => branch!(slot!(a: i64) == slot!(b: i64)),
            Op::IfNe => branch!(slot!(a: i64) != slot!(b: i64)),
            Op::IfLt => branch!(slot!(a: i64) < slot!(b: i64)),
            Op::IfGe => branch!(slot!(a: i64) >= slot!(b: i64)),
            Op::IfBelow => branch!(slot!(a: u64) < slot!(b: u64)),
            Op::IfNotBelow => branch!(slot!(a: u64) >= slot!(b: u64)),
            Op::IfEqImm => branch!(slot!(a: i64) == number!(b)),
            Op::IfNeImm => branch!(slot!(a: i64) != number!(b)),
            Op::IfLtImm => branch!(slot!(a: i64) < number!(b)),
            Op::IfGeImm => branch!(slot!(a: i64) >= number!(b)),
            Op::Switch => {
                pc = pc.add(1 + context.caller.machine.code.case((*pc).wide(), slot!(a: i32)))
            }

            Op::LoadI8 => load!(field, i8),
            Op::LoadU16 => load!(field, u16),
            Op::LoadI16 => load!(field, i16),
            Op::LoadI32 => load!(field, i32),
            Op::LoadU32 => load!(field, u32),
            Op::Load64 => load!(field, i64),
            Op::Store8 => store!(field, u8),
            Op::Store16 => store!(field, u16),
            Op::Store32 => store!(field, u32),
            Op::Store64 => store!(field, u64),
            Op::ElementI8 => load!(element, i8),
            Op::ElementU16 => load!(element, u16),
            Op::ElementI16 => load!(element, i16),
            Op::ElementI32 => load!(element, i32),
            Op::ElementU32 => load!(element, u32),
            Op::Element64 => load!(element, i64),
            Op::SetElement8 => store!(element, u8),
            Op::SetElement16 => store!(element, u16),
            Op::SetElement32 => store!(element, u32),
            Op::SetElement64 => store!(element, u64),
            Op::SetElementChecked => {
                if !ask_heap!(can_store(slot!(b: u64) as u32, slot!(a: u64) as u32)) {
                    return None;
                }
                store!(element, u32);
            }
            Op::ArrayLength => {
                set!(u64, read!(u32, object!(slot!(b: u64)) + ARRAY_LENGTH).into(), 2)
            }
            Op::NullCheck => {
                let _ = object!(slot!(b: u64));
                pc = pc.add(2);
            }
            Op::InstanceOf => {
                let (value, wanted, flags) = (slot!(b: u64), (*pc.add(1)).wide(), (*pc).c);
                let holds = if value == 0 {
                    flags & ALLOWS_NULL != 0
                } else {
                    let klass = read!(u32, object!(value) + KLASS);
                    klass == wanted || flags & IS_EXACT == 0 && ask_heap!(is_subtype(klass, wanted))
                };
                set!(u64, holds.into(), 2);
            }
            Op::NewInstance => {
                let klass = (*pc).wide();
                let helper = LayoutHelper(read!(u32, klass as usize * 8 + LAYOUT_HELPER));
                let words = helper.instance_size() as usize / 8;
                let object = ask_heap!(take(words))?;
                *base.add(object * 8).cast() = UNLOCKED.to_be();
                *base.add(object * 8 + KLASS).cast() = klass.to_be();
                set!(u64, object as u64, 2);
            }

            Op::Call => call!((*pc).c as usize),
            Op::CallVirtual => {
                let klass = read!(u32, object!(slot!(b: u64)) + KLASS);
                let method = context.caller.machine.selectors.target((*pc).c, klass)?;
                call!(method.into());
            }
            Op::CallNative => native!(2),
            Op::Native => native!(1),
            Op::Return => {
                let result = slot!(a: u64);
                pc = context.code.add(*frame.cast::<u64>().sub(1) as usize);
                frame = frame.sub((*pc).b as usize);
                set!(u64, result, 2);
            }

            Op::NewArray | Op::NewException | Op::Throw | Op::Exit => return None,
            Op::Unreachable | Op::Position | Op::Safepoint | Op::Klass => return None,
        }
    }
    Some(Registers { pc, frame, base, objects_end })
}

#[inline(always)]
fn square_root(value: f64) -> f64 {
    #[cfg(bare_metal)]
    return core::f64::math::sqrt(value);
    #[cfg(not(bare_metal))]
    libm::sqrt(value)
}
