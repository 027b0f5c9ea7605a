//! A test firmware with each way to fail, which `setup/tests/harness.rs` runs.
//!
//! `cargo sparc64 run --example failing_tests` shows how failures are reported.
#![cfg_attr(target_os = "none", no_std, no_main, feature(asm_experimental_arch))]

#[cfg(not(target_os = "none"))]
fn main() {
    eprintln!("this is firmware; boot it with `cargo sparc64 run`");
}

#[cfg(target_os = "none")]
mod firmware {
    use core::arch::asm;
    use core::hint::{black_box, spin_loop};
    use hotcore::{println, rt};

    /// Prints where it calls the next level from, and traps at level 0.
    #[inline(never)]
    extern "C" fn descend(depth: u64) {
        let caller: usize;
        // SAFETY: the read has no effect.
        unsafe { asm!("mov %i7, {}", out(reg) caller) };
        println!("called from {caller:#x}");
        match depth {
            // SAFETY: the trap does not return.
            0 => unsafe { asm!("unimp 0") },
            _ if depth.is_multiple_of(2) => descend(black_box(depth - 1)),
            _ => black_box(descend as extern "C" fn(u64))(depth - 1),
        }
        black_box(depth);
    }

    fn recurse(depth: u64) -> u64 {
        if black_box(depth) == u64::MAX { 0 } else { black_box(recurse(depth + 1)) }
    }

    hotcore::tests! {
        fn panics() {
            assert_eq!(black_box(1), 2);
        }

        fn traps() {
            descend(black_box(20));
        }

        fn overflows() {
            recurse(0);
        }

        fn wrecks_the_stack() {
            // SAFETY: it only stores the register windows.
            #[cfg(cpu = "v9")]
            unsafe { asm!("flushw") };
            // SAFETY: the trap does not return.
            unsafe { asm!("mov 2, %fp", "mov 2, %sp", "unimp 0") };
        }

        #[should_panic]
        fn does_not_panic() {}

        #[should_panic(expected = "this")]
        fn panics_otherwise() {
            panic!("that");
        }

        #[should_trap(MISALIGNED)]
        fn traps_otherwise() {
            // SAFETY: the trap does not return.
            unsafe { asm!("unimp 0") };
        }

        fn returns_an_error() -> Result<(), core::num::ParseIntError> {
            "x".parse::<u8>().map(drop)
        }

        #[should_trap(MISALIGNED)]
        fn errs_otherwise() -> Result<Result<(), &'static str>, ()> {
            Ok(Err("inner"))
        }

        #[ignore = "on request"]
        fn errs_on_request() -> Result<(), impl core::fmt::Debug> {
            Err(core::fmt::from_fn(|_| panic!("in Debug")))
        }

        fn exits() {
            rt::exit(0);
        }

        #[timeout(1)]
        #[should_panic]
        fn hangs() {
            loop {
                spin_loop();
            }
        }

        #[cfg(cpu = "v9")]
        #[ignore = "needs input"]
        fn leaves_input_pending() {
            rt::interrupts::free(|| {
                rt::stdin().use_interrupt();
                rt::trap::set_handler(rt::trap::Kind::INTERRUPT_VECTOR, |_| panic!("on input"));
            });
            loop {
                spin_loop();
            }
        }

        fn passes() {
            assert!(rt::interrupts::are_enabled());
        }

        #[ignore = "ends the run"]
        #[timeout(1)]
        fn hangs_with_interrupts_off() {
            rt::interrupts::disable();
            loop {
                spin_loop();
            }
        }

        #[cfg(cpu = "v9")]
        #[cfg_attr(target_os = "none", ignore = "ends the run")]
        fn resets() {
            const RESET_CONTROL: u64 = 0x1fe_0000_f024;
            const SOFT_POWER_ON: u64 = 0x4000_0000;
            // SAFETY: the host bridge resets the machine.
            unsafe { asm!("stwa {}, [{}] 0x15", in(reg) SOFT_POWER_ON, in(reg) RESET_CONTROL) };
            loop {
                spin_loop();
            }
        }
    }
}
