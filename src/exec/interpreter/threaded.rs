//! The inner loop on SPARC and amd64.
//!
//! Each operation is a function, which ends by jumping to the next one through a table. For a `match`,
//! LLVM makes a search of some 20 instructions on SPARC, and on amd64 one jump that is hard to predict.

use super::instruction::{Instruction, Op, each_operation};
use super::step::{Context, Registers, Stop, step};

/// The six arguments stay in their registers from one function to the next.
type Handler =
    unsafe fn(*const Instruction, *mut u8, *mut u8, usize, Chain, &mut Context<'_, '_, '_>) -> Stop;

macro_rules! table {
    ($($(#[$doc:meta])* $name:ident)*) => { [$(handle::<{ Op::$name as usize / Op::STRIDE }>),*] };
}
static HANDLERS: [Handler; Op::ALL.len()] = each_operation!(table);

/// The table's address, which takes several instructions to make.
#[cfg(bare_metal)]
#[derive(Clone, Copy)]
struct Chain(*const Handler);

#[cfg(bare_metal)]
impl Chain {
    const NEW: Self = Self(HANDLERS.as_ptr());

    const fn table(self) -> *const Handler {
        self.0
    }

    const fn next(self) -> Option<Self> {
        Some(self)
    }
}

/// How many more handlers may follow. Stable Rust does not promise that a last call is a jump, so
/// this bounds the stack.
#[cfg(not(bare_metal))]
#[derive(Clone, Copy)]
struct Chain(u8);

#[cfg(not(bare_metal))]
impl Chain {
    const NEW: Self = Self(u8::MAX);

    const fn table(self) -> *const Handler {
        HANDLERS.as_ptr()
    }

    fn next(self) -> Option<Self> {
        self.0.checked_sub(1).map(Self)
    }
}

#[cfg(bare_metal)]
macro_rules! jump {
    ($call:expr) => {
        become $call
    };
}
#[cfg(not(bare_metal))]
macro_rules! jump {
    ($call:expr) => {
        $call
    };
}

/// # Safety
///
/// As for [`step`].
pub(super) unsafe fn dispatch(registers: Registers, context: &mut Context<'_, '_, '_>) -> Stop {
    let Registers { mut pc, mut frame, mut base, objects_end } = registers;
    loop {
        // SAFETY: the caller's promise, which each chain keeps.
        (pc, frame) =
            unsafe { handler(Chain::NEW, pc)(pc, frame, base, objects_end, Chain::NEW, context) };
        if cfg!(bare_metal) || !core::mem::take(&mut context.can_go_on) {
            return (pc, frame);
        }
        base = context.caller.machine.heap.as_mut_ptr();
    }
}

#[inline(always)]
unsafe fn handler(chain: Chain, pc: *const Instruction) -> Handler {
    // SAFETY: `pc` is an instruction, and an operation's number is its handler's offset.
    unsafe { *chain.table().byte_add((*pc).op as usize) }
}

unsafe fn handle<const INDEX: usize>(
    pc: *const Instruction,
    frame: *mut u8,
    base: *mut u8,
    objects_end: usize,
    chain: Chain,
    context: &mut Context<'_, '_, '_>,
) -> Stop {
    let registers = Registers { pc, frame, base, objects_end };
    // SAFETY: this is the handler of the operation at `pc`.
    let Some(next) = (unsafe { step(const { Op::ALL[INDEX] }, registers, context) }) else {
        return (pc, frame);
    };
    let Registers { pc, frame, base, objects_end } = next;
    let Some(chain) = chain.next() else {
        context.can_go_on = true;
        return (pc, frame);
    };
    // SAFETY: each step keeps the promise.
    unsafe { jump!(handler(chain, pc)(pc, frame, base, objects_end, chain, context)) }
}

static_assertions::const_assert_eq!(Op::STRIDE, size_of::<Handler>());
