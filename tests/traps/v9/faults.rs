//! Instructions that trap. The trap numbers are the SPARC V9 and UltraSPARC manuals'.

use core::arch::{asm, global_asm};
use core::hint::black_box;
use core::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use hotcore::memory::ByteOrder;
use hotcore::rt::device::Registers;
use hotcore::rt::trap::{self, Action, Kind, Trap};

// Each traps at its first instruction, and returns if that is skipped.
global_asm!(
    ".text",
    ".balign 4",
    "illegal: unimp 0; retl; nop",
    "unknown_fpop: .word 0x81a01fe0; retl; nop",
    "divide: udivx %o0, %g0, %o0; retl; nop",
    "load: ldx [%o0], %o0; retl; nop",
    "load_no_fault: lduba [%o0] 0x82, %o0; retl; nop",
    "load_unassigned: ldxa [%o0] 0x30, %o0; retl; nop",
    "store: stb %g0, [%o0]; retl; nop",
    "trap_3: ta 3; retl; nop",
    "trap_4: ta 4; retl; nop",
    "jump: jmp %o0; nop",
    "pushes: 1: stx %g0, [%sp + 2047]; ba 1b; sub %sp, 1024, %sp",
    "saves: 1: ba 1b; save %sp, -176, %sp",
    // Dirties the next window, marks it so, and returns what is then found there.
    "reuse_window: flushw; save %sp, -176, %sp; mov 1, %l3; restore",
    "wrpr %g0, 0, %cleanwin; save %sp, -176, %sp; ret; restore %l3, 0, %o0",
    ".global illegal, unknown_fpop, divide, load, load_no_fault, load_unassigned, store",
    ".global trap_3, trap_4, jump, pushes, saves, reuse_window",
);

unsafe extern "C" {
    safe fn illegal(_: usize);
    safe fn unknown_fpop(_: usize);
    safe fn divide(_: usize);
    safe fn load(address: usize);
    safe fn load_no_fault(address: usize);
    safe fn load_unassigned(address: usize);
    safe fn store(address: usize);
    safe fn trap_3(_: usize);
    safe fn trap_4(_: usize);
    safe fn jump(address: usize);
    safe fn pushes();
    safe fn saves();
    safe fn reuse_window() -> u64;
}

const UART_SCRATCH: usize = 0x1fe_0200_03ff;
const NO_ADDRESS: usize = usize::MAX;

/// The last trap's type, instruction and address.
static SEEN: [AtomicUsize; 3] = [const { AtomicUsize::new(0) }; 3];

fn record_and_skip(trap: &mut Trap) -> Action {
    let facts = [trap.kind().number().into(), trap.pc(), trap.address().unwrap_or(NO_ADDRESS)];
    SEEN.iter().zip(facts).for_each(|(seen, fact)| seen.store(fact, SeqCst));
    // SAFETY: only the assembly above traps.
    unsafe { Action::skip() }
}

fn take_seen() -> [usize; 3] {
    SEEN.each_ref().map(|seen| seen.swap(0, SeqCst))
}

type Probe = extern "C" fn(usize);

pub fn skip_each() {
    // SAFETY: it is a device's, and the load from it traps first.
    unsafe { Registers::map(UART_SCRATCH as u64, 1, ByteOrder::Little) }.unwrap();
    let (code, data) = (store as Probe as usize, SEEN.as_ptr().addr());
    let guard = ((&raw const code).addr() - (4 << 20)) & !0x1fff;
    let cases: [(Kind, usize, Probe, usize, usize); 12] = [
        (Kind::ILLEGAL_INSTRUCTION, 0x10, illegal, 0, NO_ADDRESS),
        // The emulator passes it on. This type is QEMU's; an UltraSPARC raises 0x22.
        (Kind::ILLEGAL_INSTRUCTION, 0x10, unknown_fpop, 0, NO_ADDRESS),
        (Kind::DIVISION_BY_ZERO, 0x28, divide, 1, NO_ADDRESS),
        (Kind::DATA_ACCESS, 0x30, load_no_fault, UART_SCRATCH, UART_SCRATCH),
        (Kind::DATA_ERROR, 0x32, load_unassigned, 0, NO_ADDRESS),
        (Kind::MISALIGNED, 0x34, load, data + 1, data + 1),
        (Kind::DATA_TLB_MISS, 0x68, load, 0x7_0000_2008, 0x7_0000_2000),
        // Below the stack, physically and then virtually, while it has room.
        (Kind::MISALIGNED, 0x34, load, 0x10_0001, 0x10_0001),
        (Kind::DATA_TLB_MISS, 0x68, load, 0x10_0000, 0x10_0000),
        (Kind::DATA_TLB_MISS, 0x68, load, guard, guard),
        (Kind::WRITE_PROTECTION, 0x6c, store, code, code & !0x1fff),
        (Kind::software(3), 0x103, trap_3, 0, NO_ADDRESS),
    ];
    for (kind, number, probe, argument, address) in cases {
        trap::set_handler(kind, record_and_skip);
        probe(argument);
        assert!(trap::remove_handler(kind).is_some());
        assert_eq!(take_seen(), [number, probe as usize, address], "{}", kind.name());
    }
}

pub fn enable_fpu_on_demand() {
    #[inline(never)]
    extern "C" fn halve(value: &u32) -> u32 {
        (f64::from(*value) / black_box(2.0)) as u32
    }
    trap::set_handler(Kind::FP_DISABLED, |trap| {
        record_and_skip(trap);
        trap.enable_fpu();
        Action::RETRY
    });
    // SAFETY: the handler turns it on again.
    unsafe { asm!("wr %g0, 0, %fprs") };
    assert_eq!(halve(black_box(&84)), 42);
    assert_eq!(take_seen()[0], 0x20);
    trap::remove_handler(Kind::FP_DISABLED);
}

pub fn nest() {
    trap::set_handler(Kind::software(4), record_and_skip);
    trap::set_handler(Kind::software(3), |trap| {
        trap_4(0);
        assert_eq!(take_seen()[0], 0x104);
        record_and_skip(trap)
    });
    trap_3(0);
    assert_eq!(take_seen(), [0x103, trap_3 as Probe as usize, NO_ADDRESS]);
}

pub fn clean_a_window() {
    assert_eq!(hotcore::rt::interrupts::free(|| reuse_window()), 0);
}

pub fn decline() {
    trap::set_handler(Kind::DIVISION_BY_ZERO, |trap| {
        trap::remove_handler(trap.kind());
        Action::FAIL
    });
    divide(1);
}

pub fn misalign() {
    load(SEEN.as_ptr().addr() + 4);
}

pub fn jump_to_null() {
    jump(0);
}

pub fn push_for_ever() {
    pushes();
}

pub fn save_for_ever() {
    saves();
}

pub fn trap_for_ever() {
    trap::set_handler(Kind::software(3), |_| {
        trap_3(0);
        Action::RETRY
    });
    trap_3(0);
}

/// Overflows with a handler in place, which must not hide that.
pub fn fill_a_frame<const BYTES: usize>() {
    trap::set_handler(Kind::DATA_TLB_MISS, |_| panic!("a handler saw the overflow"));
    black_box(&mut [0_u8; BYTES]);
}
