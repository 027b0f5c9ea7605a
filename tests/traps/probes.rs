//! What the tests of faults share. Each CPU's folder has the assembly, and its manual's numbers.

use core::hint::black_box;
use core::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use hotcore::rt::trap::{self, Action, Kind, Trap};

unsafe extern "C" {
    pub safe fn illegal(_: usize);
    pub safe fn divide(_: usize);
    pub safe fn load(address: usize);
    pub safe fn store(address: usize);
    pub safe fn trap_4(_: usize);
    pub safe fn jump(address: usize);
    safe fn pushes();
    safe fn saves();
}

#[cfg(cpu = "v8")]
const UNMAPPED: Kind = Kind::DATA_ACCESS;
#[cfg(cpu = "v9")]
const UNMAPPED: Kind = Kind::DATA_TLB_MISS;
pub const NO_ADDRESS: usize = usize::MAX;

/// The last trap's type, instruction and address.
pub static SEEN: [AtomicUsize; 3] = [const { AtomicUsize::new(0) }; 3];

pub fn record_and_skip(trap: &mut Trap) -> Action {
    let facts = [trap.kind().number().into(), trap.pc(), trap.address().unwrap_or(NO_ADDRESS)];
    SEEN.iter().zip(facts).for_each(|(seen, fact)| seen.store(fact, SeqCst));
    // SAFETY: only the probes trap.
    unsafe { Action::skip() }
}

pub fn take_seen() -> [usize; 3] {
    SEEN.each_ref().map(|seen| seen.swap(0, SeqCst))
}

pub type Probe = extern "C" fn(usize);

/// Each case has a kind, its number, a probe with its argument, and the address that it reports.
pub fn skip(cases: &[(Kind, usize, Probe, usize, usize)]) {
    for &(kind, number, probe, argument, address) in cases {
        trap::set_handler(kind, record_and_skip);
        probe(argument);
        assert!(trap::remove_handler(kind).is_some());
        assert_eq!(take_seen(), [number, probe as usize, address], "{}", kind.name());
    }
}

#[inline(never)]
pub extern "C" fn halve(value: &u32) -> u32 {
    (f64::from(*value) / black_box(2.0)) as u32
}

/// `number` is that of the trap that a float instruction takes after `disable_fpu`.
pub fn retry_with_fpu(disable_fpu: fn(), number: usize) {
    trap::set_handler(Kind::FP_DISABLED, |trap| {
        record_and_skip(trap);
        trap.enable_fpu();
        Action::RETRY
    });
    disable_fpu();
    assert_eq!(halve(black_box(&84)), 42);
    assert_eq!(take_seen()[0], number);
    trap::remove_handler(Kind::FP_DISABLED);
}

pub fn decline() {
    trap::set_handler(Kind::DIVISION_BY_ZERO, |trap| {
        trap::remove_handler(trap.kind());
        Action::FAIL
    });
    divide(1);
}

pub fn misalign() {
    load(SEEN.as_ptr().addr() + size_of::<usize>() / 2);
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
    trap::set_handler(Kind::software(4), |_| {
        trap_4(0);
        Action::RETRY
    });
    trap_4(0);
}

/// Overflows with a handler in place, which must not hide that.
pub fn fill_a_frame<const BYTES: usize>() {
    trap::set_handler(UNMAPPED, |_| panic!("a handler saw the overflow"));
    black_box(&mut [0_u8; BYTES]);
}
