//! Start-up and exit, and calls that an interrupt may cut in two, chosen by the first argument.
//!
//! `setup/tests/lifecycle.rs` drives it.
#![cfg_attr(target_os = "none", no_std, no_main, feature(asm_experimental_arch))]

#[cfg(not(target_os = "none"))]
fn main() {
    eprintln!("this is firmware; boot it with `cargo sparc64 run`");
}

#[cfg(target_os = "none")]
mod firmware {
    use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use core::time::Duration;
    use hotcore::rt::{interrupts, timer};
    use hotcore::{println, rt};

    hotcore::entry!(main);

    fn main() -> u8 {
        // SAFETY: this is not inside a critical section.
        unsafe { interrupts::enable() };
        match rt::command_line() {
            "exit" => rt::exit(4),
            "panic" => panic!("as asked"),
            #[cfg(cpu = "v9")]
            "restart" => take_memory_in_each_life(),
            "share-input" => share_input(),
            _ => {}
        }
        0
    }

    #[used]
    #[unsafe(link_section = ".fini_array.00200")]
    static DESTRUCTORS: [extern "C" fn(); 2] = [third, second];
    #[used]
    #[unsafe(link_section = ".fini_array")]
    static DESTRUCTOR: extern "C" fn() = first;

    extern "C" fn first() {
        hotcore::eprintln!("first");
    }

    extern "C" fn second() {
        hotcore::eprintln!("second");
        if rt::command_line() == "exit-late" {
            rt::exit(5);
        }
    }

    extern "C" fn third() {
        hotcore::eprintln!("third");
    }

    #[cfg(cpu = "v9")]
    core::arch::global_asm!(
        r#".pushsection .counter, "aw", @nobits
        .balign 8
        .global COUNTER
    COUNTER: .skip 8
        .section .blank, "a", @nobits
        .global BLANK
    BLANK: .skip 4096
        .popsection"#
    );

    #[cfg(cpu = "v9")]
    unsafe extern "C" {
        safe static COUNTER: AtomicUsize;
        safe static BLANK: [u8; 4096];
    }

    /// Starts again and again with dirty memory, and has the interrupt come later each time.
    #[cfg(cpu = "v9")]
    fn take_memory_in_each_life() {
        use core::hint::black_box;

        // Start-up leaves `.data` as it finds it.
        static LIFE: AtomicUsize = AtomicUsize::new(1);
        let life = LIFE.fetch_add(1, Relaxed);
        timer::once(Duration::from_micros(life as u64), || _ = black_box(rt::args().next()));
        let free = rt::take_free_memory().as_ptr_range();
        let dirt = COUNTER.swap(life, Relaxed) + usize::from(black_box(&BLANK)[4095]);
        println!("{:p} {dirt}", free.end);
        if life < 400 {
            interrupts::disable();
            // SAFETY: this turns the MMU off, as `_start` expects, and nothing outlives it.
            unsafe { core::arch::asm!("call _start", " stxa %g0, [%g0] 0x45", options(noreturn)) }
        }
    }

    /// Reads the input while a handler takes what it can, and prints how much both have read.
    fn share_input() {
        static TAKEN: AtomicUsize = AtomicUsize::new(0);
        // Under `--icount` this is a prime number of instructions, so no loop keeps in step.
        timer::periodic(Duration::from_nanos(1999 * 1024), || {
            while rt::stdin().buffered() > 0 {
                TAKEN.fetch_add(rt::read_byte().map_or(0, |_| 1), Relaxed);
            }
        });
        let count = core::iter::from_fn(rt::read_byte).count();
        timer::cancel();
        println!("{}", count + TAKEN.load(Relaxed));
    }
}
