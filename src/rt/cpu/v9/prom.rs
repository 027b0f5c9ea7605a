//! Calls to an IEEE 1275 PROM, and the step from its mappings to the firmware's own.
//!
//! The PROM runs with its own trap table, and knows nothing of the firmware's pages. So all that it
//! sees of them lies in the first page of data, which is locked.

use super::ram::physical_in_ram;
use crate::rt::cpu::stack::{MINIMAL_FRAME, STACK_BIAS};
use crate::rt::cpu::without_interrupts;
use core::arch::{asm, global_asm};
use core::cell::UnsafeCell;
use core::mem::offset_of;
use core::ops::Range;

/// What the firmware shares with the PROM during a call.
#[repr(C)]
pub struct Exchange {
    /// The address of the service's name, the counts of arguments and results, and those.
    pub cells: [usize; 12],
    pub name: [u8; 24],
    pub bytes: [u8; 64],
}

#[repr(C, align(16))]
struct Gate {
    /// The PROM spills its caller's windows here.
    stack: [u8; 2048],
    entry: usize,
    trap_table: usize,
    window_state: usize,
    exchange: Exchange,
}

struct Shared(UnsafeCell<Gate>);

// SAFETY: there is one CPU, and each access is made with interrupts off.
unsafe impl Sync for Shared {}

#[unsafe(link_section = ".data.locked.gate")]
// SAFETY: it holds only integers.
static GATE: Shared = Shared(UnsafeCell::new(unsafe { core::mem::zeroed() }));

global_asm!(
    ".pushsection .text.hotcore_call_prom, \"ax\", @progbits",
    ".balign 4",
    ".global hotcore_call_prom",
    "hotcore_call_prom:",
    "    save %sp, -{frame}, %sp",
    "    flushw",
    "    rdpr %pstate, %l0",
    "    rdpr %tba, %l1",
    "    rdpr %wstate, %l2",
    "    mov %sp, %l3",
    "    mov %g6, %l4",
    "    mov %g7, %l5",
    // The PROM's traps use the alternate globals too, and dispatch.s keeps a debt in one.
    "    wrpr %g0, 0x05, %pstate",
    "    mov %g7, %l6",
    "    wrpr %g0, 0x14, %pstate",
    "    ldx [%i0 + {trap_table}], %o1",
    "    ldx [%i0 + {window_state}], %o2",
    "    ldx [%i0 + {entry}], %o3",
    "    wrpr %o1, 0, %tba",
    "    wrpr %o2, 0, %wstate",
    "    add %i0, {entry} - {bias} - {frame}, %sp",
    "    call %o3",
    "     add %i0, {exchange}, %o0",
    "    wrpr %l1, 0, %tba",
    "    wrpr %l2, 0, %wstate",
    "    mov %l3, %sp",
    "    mov %l4, %g6",
    "    mov %l5, %g7",
    "    wrpr %g0, 0x05, %pstate",
    "    mov %l6, %g7",
    "    wrpr %l0, 0, %pstate",
    "    ret",
    "     restore %o0, 0, %o0",
    ".type hotcore_call_prom, @function",
    ".size hotcore_call_prom, . - hotcore_call_prom",
    ".popsection",
    // The runner knows the board by this section.
    ".pushsection .openboot, \"\", @progbits",
    ".byte 1",
    ".popsection",
    frame = const MINIMAL_FRAME,
    bias = const STACK_BIAS,
    entry = const offset_of!(Gate, entry),
    trap_table = const offset_of!(Gate, trap_table),
    window_state = const offset_of!(Gate, window_state),
    exchange = const offset_of!(Gate, exchange),
);

unsafe extern "C" {
    fn hotcore_call_prom(gate: *mut Gate) -> i32;
    fn hotcore_enter_copy(code: u64, data: u64, stack: u64) -> !;
}

/// Keeps the PROM's entry, and the state that it expects.
///
/// # Safety
///
/// The PROM has just started the firmware with this entry.
pub unsafe fn remember(entry: usize) {
    // SAFETY: nothing else runs, and the reads have no effect.
    unsafe {
        let gate = &mut *GATE.0.get();
        gate.entry = entry;
        asm!("rdpr %tba, {}", "rdpr %wstate, {}", out(reg) gate.trap_table, out(reg) gate.window_state);
    }
}

/// Has `ask` fill in a request, calls the PROM, and gives its answer to `read`. `None` if the PROM
/// has no such service.
///
/// # Safety
///
/// The request must be sound, and neither function may call the PROM.
pub unsafe fn call<T>(
    ask: impl FnOnce(&mut Exchange),
    read: impl FnOnce(&Exchange) -> T,
) -> Option<T> {
    let gate = GATE.0.get();
    // SAFETY: interrupts are off, and no reference lasts across the call.
    without_interrupts(|| unsafe {
        ask(&mut (*gate).exchange);
        (hotcore_call_prom(gate) == 0).then(|| read(&(*gate).exchange))
    })
}

/// Copies these words, from where the PROM has loaded them, to the pages that will back them.
///
/// # Safety
///
/// The PROM's mappings are in force, and each of the pages has been placed.
pub unsafe fn copy_to_own_pages(words: Range<usize>) {
    for address in words.step_by(8) {
        // SAFETY: the caller's promise. The store goes to a physical address, through the outer cache.
        unsafe {
            asm!(
                "ldx [{from}], {from}",
                "stxa {from}, [{to}] 0x14",
                from = inout(reg) address => _,
                to = in(reg) physical_in_ram(address),
                options(nostack, preserves_flags),
            );
        }
    }
}

/// Takes the MMU over, and goes on with start-up in the copy. The arguments are the first page of
/// code, the first of data, and the one with the top of the stack.
///
/// # Safety
///
/// The firmware has been copied, and has changed no static since.
pub unsafe fn enter_copy(code: usize, data: usize, stack: usize) -> ! {
    let [code, data, stack] = [code, data, stack].map(physical_in_ram);
    // SAFETY: the caller's promise.
    unsafe {
        asm!("membar #Sync");
        hotcore_enter_copy(code, data, stack)
    }
}
