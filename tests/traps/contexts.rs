//! Further stacks: their guards, and switches between them by a call and from a handler.

use crate::windows::{sum_around, sum_to};
use core::cell::RefCell;
use core::hint::black_box;
use core::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use core::time::Duration;
use critical_section::Mutex;
use hotcore::rt::context::{Context, Stack};
use hotcore::rt::{self, interrupts, timer};

/// A firmware gets its free memory only once, so the tests share it.
pub fn with_free_memory<T>(work: impl FnOnce(&mut &'static mut [u8]) -> T) -> T {
    static FREE: Mutex<RefCell<Option<&mut [u8]>>> = Mutex::new(RefCell::new(None));
    critical_section::with(|section| {
        let mut free = FREE.borrow_ref_mut(section);
        work(free.get_or_insert_with(rt::take_free_memory))
    })
}

fn stack() -> Stack {
    with_free_memory(|free| Stack::new(free, 64 << 10)).unwrap()
}

/// Leaves `from` for `entry`, on a new stack.
fn start(from: &Context, entry: fn(usize) -> !) {
    let first = Context::new();
    // SAFETY: the stack is new, and no critical section is open.
    unsafe {
        first.prepare(&stack(), entry, 0);
        from.switch_to(&first);
    }
}

pub fn switch_at_every_depth() {
    static MAIN: Context = Context::new();
    static OTHER: Context = Context::new();
    static TURNS: AtomicUsize = AtomicUsize::new(0);
    fn turn(depth: usize, from: &Context, to: &Context) {
        // SAFETY: no critical section is open.
        let sum = sum_around(depth, &|| unsafe { from.switch_to(to) });
        assert_eq!(sum, depth * (depth + 1) / 2);
    }
    start(&MAIN, |_| {
        loop {
            turn(TURNS.fetch_add(1, SeqCst) % 34, &OTHER, &MAIN);
        }
    });
    (0..34 * 35).for_each(|index| turn(index % 35, &MAIN, &OTHER));
    assert_eq!(TURNS.load(SeqCst), 34 * 35 + 1);
}

/// Two threads sum floats of their own, and a third uses none, so a save stays owed across it.
pub fn preempt_floats() {
    static THREADS: [Context; 3] = [const { Context::new() }; _];
    static SWITCHES: AtomicUsize = AtomicUsize::new(0);
    static ROUNDS: [AtomicUsize; 3] = [const { AtomicUsize::new(0) }; _];
    fn round(thread: usize) {
        if thread < 2 {
            let step = [0.25, -8.0][thread];
            let sum: f64 = (0..black_box(1000)).map(|n| f64::from(n) * step).sum();
            assert_eq!(sum, 499_500.0 * step);
        }
        ROUNDS[thread].fetch_add(1, SeqCst);
    }
    fn run(thread: usize) -> ! {
        // SAFETY: a new thread is in no critical section.
        unsafe { interrupts::enable() };
        loop {
            round(thread);
        }
    }
    for thread in [1, 2] {
        // SAFETY: the stack is new.
        unsafe { THREADS[thread].prepare(&stack(), run, thread) };
    }
    timer::periodic(Duration::from_micros(3001), || {
        let turn = SWITCHES.fetch_add(1, SeqCst);
        // SAFETY: interrupts were on, so the trapped code is in no critical section.
        unsafe { THREADS[turn % 3].switch_to(&THREADS[(turn + 1) % 3]) };
    });
    while SWITCHES.load(SeqCst) < 300 {
        round(0);
    }
    timer::cancel();
    assert!(ROUNDS.iter().all(|rounds| rounds.load(SeqCst) > 1), "{ROUNDS:?}");
}

pub fn recurse_for_ever() {
    start(&Context::new(), |_| panic!("{}", sum_to(usize::MAX)));
}

pub fn fill_a_large_frame() {
    #[inline(never)]
    fn fill() {
        black_box(&mut [0_u8; 1 << 20]);
    }
    start(&Context::new(), |_| {
        fill();
        panic!("the frame fitted")
    });
}

/// Under a PROM, RAM is not mapped at its physical address, so this goes past the MMU.
#[cfg(cpu = "v9")]
unsafe fn read_physical(address: u64) -> u32 {
    let word;
    // SAFETY: the caller's promise.
    unsafe { core::arch::asm!("lduwa [{}] 0x14, {}", in(reg) address, out(reg) word) };
    word
}

#[cfg(cpu = "v8")]
unsafe fn read_physical(address: u64) -> u32 {
    // SAFETY: the caller's promise, and RAM is mapped at its physical address.
    unsafe { core::ptr::with_exposed_provenance::<u32>(address as usize).read_volatile() }
}

/// The stack has a mapping of its own.
pub fn find_a_local_in_ram() {
    static MAIN: Context = Context::new();
    start(&MAIN, |_| {
        let local = black_box([0x1234_5678_u32]);
        let physical = rt::device::physical_address(black_box(&local)).unwrap();
        // SAFETY: the address is in RAM, and the read changes nothing.
        assert_eq!(unsafe { read_physical(physical) }, local[0]);
        // SAFETY: no critical section is open.
        unsafe { Context::new().switch_to(&MAIN) };
        unreachable!()
    });
}
