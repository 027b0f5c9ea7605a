//! Running a method's machine code.

use core::mem::MaybeUninit;
use core::{ptr, slice};

use super::activation::{Activation, Words};
use super::needs::Needs;
use super::shortcut::{Shortcut, Tag};
use super::{backtrace, frames, routines, traps};
use crate::exec::image::EntryKey;
use crate::exec::image::machine_code::abi::{STACK_BIAS, Word};
use crate::exec::image::machine_code::{MachineCode, Table};
use crate::exec::runtime::{
    Backend, Caller, Code, Collection, Console, Error, Limits, Machine, Outcome, Stack, Value,
};
use crate::rt::{cpu, fatal};

/// A compiled frame is up to so many times as large as an interpreted one.
const FRAME_SCALE: usize = 4;
/// The stack that stays free for natives, the collector, exceptions and interrupt handlers.
const RESERVED_STACK: usize = 32 << 10;
/// As in the JVM.
const MAX_PARAMETERS: usize = 255;

/// The back end of one machine. It lies in that machine's memory.
#[derive(Clone, Copy, Debug)]
struct Compiled<'a> {
    code: MachineCode<'static>,
    shortcuts: &'a [Shortcut],
    first_entry: EntryKey,
    words: Words,
    /// How far below the outermost call from Rust the stack's limit is.
    stack_bytes: usize,
    /// The least limit on the firmware's stack.
    least_limit: usize,
}

/// A draft serves to make the machine, from which the rest of the back end is then read.
const OWN_WORDS: usize = size_of::<[Compiled<'_>; 2]>().div_ceil(8);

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
    let (own, table) = own.split_at_mut(OWN_WORDS);
    let backend = Compiled {
        code,
        shortcuts: &[],
        first_entry: EntryKey::new(0, 0),
        words: Words(0),
        stack_bytes: limits.stack_bytes.saturating_mul(FRAME_SCALE).min(bottom()),
        least_limit: bottom() + RESERVED_STACK + code.stack_margin() as usize,
    };
    // SAFETY: two fit the words, which are not used as such while the machine lives.
    let [draft, finished] =
        unsafe { &mut *own.as_mut_ptr().cast::<[MaybeUninit<Compiled<'a>>; 2]>() };
    let mut machine = assemble(draft.write(backend), Limits { stack_bytes: 0, ..limits }, memory)?;
    // SAFETY: likewise for a shortcut in each word.
    let shortcuts = unsafe {
        let first = table.as_mut_ptr().cast::<Shortcut>();
        for method in 0..table.len() {
            first.add(method).write(Shortcut::of(&mut machine, &code, method as u16, needs));
        }
        slice::from_raw_parts(first, table.len())
    };
    let words = Words(machine.heap.as_mut_ptr().expose_provenance());
    let first_entry = EntryKey::new(machine.image().checksum(), 0);
    machine.backend = finished.write(Compiled { shortcuts, first_entry, words, ..backend });
    let own_words = [
        (Word::Activation, 0),
        (Word::IsOverdue, 0),
        (Word::Shortcuts, shortcuts.as_ptr().expose_provenance()),
    ];
    own_words.into_iter().for_each(|(word, value)| machine.heap.set_word(word, value as u64));
    for (word, routine) in routines::routines(needs.remainder) {
        machine.heap.set_word(word, routine.addr() as u64);
    }
    fatal::set_frame_namer(backtrace::name_frame);
    cpu::intercept_traps(traps::intercept);
    Ok(machine)
}

/// The `%sp` at the bottom of the firmware's main stack.
fn bottom() -> usize {
    cpu::main_stack_bottom() - STACK_BIAS as usize
}

impl Compiled<'_> {
    /// The stack's limit for an outermost call, if that is on the main stack and has room.
    #[inline(always)]
    fn usual_limit(&self, stack_pointer: usize) -> Option<usize> {
        // Further stacks have negative addresses.
        (stack_pointer.cast_signed() >= self.least_limit.cast_signed())
            .then(|| (stack_pointer - self.stack_bytes).max(self.least_limit))
    }

    fn limit_on_any_stack(&self, stack_pointer: usize) -> usize {
        let (stack, wanted) = (cpu::stack_bounds(), stack_pointer.saturating_sub(self.stack_bytes));
        match stack.contains(&(stack_pointer + STACK_BIAS as usize)) {
            true => wanted.max(stack.start + (self.least_limit - cpu::main_stack_bottom())),
            // The firmware has made this stack by itself, so its bottom is not known.
            false => wanted,
        }
    }

    #[inline(never)]
    fn call_in_full(
        &self,
        machine: &mut Machine<'_>,
        entry: EntryKey,
        arguments: &[Value],
        console: &mut Console<'_>,
    ) -> Result<Value, Error> {
        machine.call_by(self, entry, arguments, console)
    }
}

/// Ends a call by a shortcut that has failed, or has output to flush.
#[cold]
#[inline(never)]
fn conclude(
    activation: &mut Activation<'_, '_, '_>,
    slot: u64,
    result: Tag,
) -> Result<Value, Error> {
    let outcome = activation.outcome(slot);
    if !activation.caller.is_same_machine() {
        return Err(Error::Reentered);
    }
    activation.caller.machine.nesting = 0;
    activation.caller.machine.conclude(0, outcome, result.value(0).kind())
}

impl Backend for Compiled<'_> {
    /// An outermost call with a [`Shortcut`] has no handles to make, and no scope or state to keep.
    #[inline(never)]
    fn call(
        &self,
        machine: &mut Machine<'_>,
        entry: EntryKey,
        arguments: &[Value],
        console: &mut Console<'_>,
    ) -> Result<Value, Error> {
        let mut slots = [MaybeUninit::uninit(); _];
        // SAFETY: the words are the machine's.
        let obstacles =
            unsafe { self.words.get(Word::IsOverdue) | self.words.get(Word::Activation) }
                | usize::from(machine.is_broken);
        if obstacles == 0
            && let Some(shortcut) = self.shortcuts.get(entry.index_from(self.first_entry) as usize)
            && let Some(()) = shortcut.pass(arguments, &mut slots)
            && let Some(limit) = self.usual_limit(cpu::stack_pointer())
        {
            machine.nesting = 1;
            let activation = &mut Activation::new(machine, console, &self.code, ptr::null());
            // SAFETY: the shortcut has checked the slots.
            let slot = unsafe {
                self.words.set(Word::StackLimit, limit);
                activation.enter(self.words, shortcut.target, &slots)
            };
            let Caller { machine, failure, .. } = &mut activation.caller;
            if failure.is_some() || !machine.streams.is_flushed() {
                return conclude(activation, slot, shortcut.result);
            }
            machine.nesting = 0;
            return Ok(shortcut.result.value(slot));
        }
        self.call_in_full(machine, entry, arguments, console)
    }

    #[inline(never)]
    fn run(
        &self,
        machine: &mut Machine<'_>,
        method: u16,
        arguments: &[Value],
        console: &mut Console<'_>,
    ) -> Result<Outcome, Error> {
        let (words, stack_pointer) = (self.words, cpu::stack_pointer());
        let entry = self.code.entry(method).ok_or(Error::Corrupt)?;
        let mut slots = [MaybeUninit::<u64>::uninit(); MAX_PARAMETERS];
        for (slot, &value) in slots.iter_mut().zip(arguments) {
            slot.write(machine.handles.to_slot(value)?);
        }
        // SAFETY: the words are the machine's, and the arguments are those of the method.
        unsafe {
            let outer = words.activation();
            let limit = if !outer.is_null() {
                words.get(Word::StackLimit)
            } else {
                self.limit_on_any_stack(stack_pointer)
            };
            if words.is_overdue() {
                return Err(Error::TimedOut);
            } else if stack_pointer < limit {
                return machine.overflow();
            }
            words.set(Word::StackLimit, limit);
            let activation = &mut Activation::new(machine, console, &self.code, outer.cast());
            let slot = activation.enter(words, entry, &slots);
            activation.outcome(slot)
        }
    }

    fn forward_roots(
        &self,
        _: &Code<'_>,
        _: &mut Stack<'_>,
        collection: &mut Collection<'_, '_>,
    ) -> Option<()> {
        // SAFETY: the words are those of the machine that asks.
        unsafe { frames::forward_roots(self.words, collection) }
    }

    fn trace(&self, _: &Code<'_>, _: &Stack<'_>, limit: usize, each: &mut dyn FnMut(u32)) {
        // SAFETY: likewise.
        unsafe { frames::trace(self.words, limit, each) }
    }
}
