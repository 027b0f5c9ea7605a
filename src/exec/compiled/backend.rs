//! Running a method's machine code.

use core::mem::MaybeUninit;
use core::ptr;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::activation::{Activation, Words, hotcore_enter_java};
use super::needs::Needs;
use super::{backtrace, frames, routines, traps};
use crate::exec::image::machine_code::abi::{STACK_BIAS, Word};
use crate::exec::image::machine_code::{MachineCode, Table};
use crate::exec::runtime::{
    Backend, Caller, Code, Collection, Console, Error, Limits, Machine, Outcome, Place, Stack,
    Value,
};
use crate::rt::{cpu, fatal};

/// A compiled frame is up to so many times as large as an interpreted one.
const FRAME_SCALE: usize = 4;
/// The stack that stays free for natives, the collector, exceptions and interrupt handlers.
const RESERVED_STACK: usize = 32 << 10;
/// As in the JVM.
const MAX_PARAMETERS: usize = 255;

/// The back end of one machine. It lies in that machine's memory.
#[derive(Debug)]
struct Compiled {
    code: MachineCode<'static>,
    /// Its [`Table::Entries`], for loads of whole words.
    entries: &'static [u32],
    heap: AtomicUsize,
    /// How far below the outermost call from Rust the stack's limit is.
    stack_bytes: usize,
    /// The `%sp` at the bottom of the firmware's stack, and the least limit on that stack.
    bottom: usize,
    least_limit: usize,
}

const OWN_WORDS: usize = size_of::<Compiled>().div_ceil(8);

/// How many words of a machine's memory its back end takes.
pub(super) const fn backend_words(code: &MachineCode<'_>) -> usize {
    OWN_WORDS + code.table(Table::Entries).len()
}

/// Makes the back end for `code`, and has `assemble` make its machine in the rest of the memory.
///
/// # Safety
///
/// As for [`Machine::load_compiled`].
#[inline(always)]
pub(super) unsafe fn load<'a>(
    code: MachineCode<'static>,
    needs: Needs,
    limits: Limits,
    memory: &'a mut [u64],
    assemble: impl FnOnce(&'a dyn Backend, Limits, &'a mut [u64]) -> Result<Machine<'a>, Error>,
) -> Result<Machine<'a>, Error> {
    let start = code.bytes().as_ptr().addr();
    if !start.is_multiple_of(8) || !cpu::is_code(start) {
        return Err(Error::NotExecutable);
    }
    let (own, memory) = cpu::unmirrored(memory)
        .split_at_mut_checked(backend_words(&code))
        .ok_or(Error::TooSmall(0))?;
    let (own, functions) = own.split_at_mut(OWN_WORDS);
    let (own, bottom) =
        (own.as_mut_ptr().cast::<Compiled>(), cpu::stack_bottom() - STACK_BIAS as usize);
    // SAFETY: the words are large enough and aligned, and are not used as words while the machine lives.
    let backend = unsafe {
        own.write(Compiled {
            code,
            entries: bytemuck::try_cast_slice(code.table(Table::Entries)).unwrap_or_default(),
            heap: AtomicUsize::new(0),
            stack_bytes: limits.stack_bytes.saturating_mul(FRAME_SCALE),
            bottom,
            least_limit: bottom + RESERVED_STACK + code.stack_margin() as usize,
        });
        &*own
    };
    let limits = Limits { stack_bytes: 0, ..limits };
    let mut machine = assemble(backend, limits, memory)?;
    backend.heap.store(machine.heap.as_mut_ptr().expose_provenance(), Relaxed);
    machine.heap.set_word(Word::Activation, 0);
    machine.heap.set_word(Word::IsOverdue, 0);
    routines::install(&mut machine, functions, needs);
    fatal::set_frame_namer(backtrace::name_frame);
    cpu::intercept_traps(traps::intercept);
    Ok(machine)
}

impl Compiled {
    #[inline(always)]
    fn words(&self) -> Words {
        Words(self.heap.load(Relaxed))
    }

    /// The limit for an outermost call. Only the bottom of the firmware's own stack is known.
    #[inline(always)]
    fn stack_limit(&self, stack_pointer: usize) -> usize {
        let least = if stack_pointer < self.bottom { 0 } else { self.least_limit };
        stack_pointer.saturating_sub(self.stack_bytes).max(least)
    }
}

impl Backend for Compiled {
    fn run(
        &self,
        machine: &mut Machine<'_>,
        method: u16,
        arguments: &[Value],
        console: &mut Console<'_>,
    ) -> Result<Outcome, Error> {
        let (words, stack_pointer) = (self.words(), cpu::stack_pointer());
        let entry = self.entries.get(usize::from(method)).filter(|&&it| it != 0);
        let entry = *entry.ok_or(Error::Corrupt)?;
        let mut slots = [MaybeUninit::<u64>::uninit(); MAX_PARAMETERS];
        for (slot, &value) in slots.iter_mut().zip(arguments) {
            slot.write(machine.handles.to_slot(value)?);
        }
        // SAFETY: the words are the machine's. By the promise to `load`, the code is the program's
        // and keeps to the ABI. The activation is taken off the list before it ends.
        unsafe {
            let outer = words.activation();
            let limit = match outer.is_null() {
                true => self.stack_limit(stack_pointer),
                false => words.get(Word::StackLimit),
            };
            if words.is_overdue() {
                return Err(Error::TimedOut);
            } else if stack_pointer < limit {
                return machine.overflow();
            }
            words.set(Word::StackLimit, limit);
            // It only says that Java code is running: the activation knows where.
            machine.stack.top = Some(Place { instruction: 0, frame: 0 });
            let mut activation = Activation {
                caller: Caller::new(machine, console),
                code: &self.code,
                landing: MaybeUninit::uninit(),
                exit: MaybeUninit::uninit(),
                outer: outer.cast(),
            };
            let inner = &raw mut activation;
            words.set(Word::Activation, inner.expose_provenance());
            let (code, landing) = (self.code.bytes().as_ptr(), &raw mut (*inner).landing);
            let slots = ptr::from_ref(&slots).cast();
            let result = hotcore_enter_java(slots, entry as usize, code, words, landing.cast());
            words.set(Word::Activation, outer.addr());
            match activation.caller.failure {
                None => Ok(Outcome::Returned(result)),
                Some(Error::Thrown(it)) => {
                    activation.caller.machine.handles.get(it).map(Outcome::Threw)
                }
                Some(error) => Err(error),
            }
        }
    }

    fn forward_roots(
        &self,
        _: &Code<'_>,
        _: &mut Stack<'_>,
        collection: &mut Collection<'_, '_>,
    ) -> Option<()> {
        // SAFETY: the words are those of the machine that asks.
        unsafe { frames::forward_roots(self.words(), collection) }
    }

    fn trace(&self, _: &Code<'_>, _: &Stack<'_>, limit: usize, each: &mut dyn FnMut(u32)) {
        // SAFETY: likewise.
        unsafe { frames::trace(self.words(), limit, each) }
    }
}
