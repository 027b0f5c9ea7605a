//! Checks of the runtime of compiled code. `cli/tests/compiled` boots it with its image and a check's name.
#![no_std]
#![no_main]

#[cfg(cpu = "v9")]
mod bounds;
mod calls;
mod program;
mod time_limits;

use core::ptr;

use hotcore::{println, rt};
use program::{Program, call};

/// Where RAM is mapped a second time.
#[cfg(cpu = "v9")]
const MIRROR: usize = 30 << 30;

hotcore::entry!(main);

fn main() -> u8 {
    let program = &mut Program::new();
    let code = program.code.bytes().as_ptr().expose_provenance();
    // SAFETY: it traps before it changes anything.
    let write = |at| unsafe { ptr::with_exposed_provenance_mut::<u32>(at).write_volatile(0) };
    match rt::args().next().expect("a check's name") {
        "calls" => calls::check(program),
        #[cfg(cpu = "v9")]
        "bounds" => bounds::check(program),
        "time-limits" => time_limits::check(program),
        "panic" => _ = call(&mut program.machine(), "Probe.outer", &[]),
        "write-code" => write(code),
        #[cfg(cpu = "v9")]
        "write-mirrored-code" => write(MIRROR + code),
        "run-data" => {
            // `retl` and `nop`, in the page below the code.
            let last = program.free.len() - 8;
            program.free[last..].copy_from_slice(&0x81c3_e008_0100_0000_u64.to_be_bytes());
            let address = &raw const program.free[last];
            // SAFETY: it traps, and would otherwise return.
            unsafe { core::mem::transmute::<*const u8, extern "C" fn()>(address)() };
        }
        other => panic!("there is no check {other}"),
    }
    println!("passed");
    0
}
