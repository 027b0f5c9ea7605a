//! Shows each service of the runtime and each way to fail, chosen by the first argument.
//!
//! The runner's tests in `setup/tests` drive it.
#![no_std]
#![no_main]
#![cfg_attr(cpu = "v9", feature(asm_experimental_arch))]

use core::hint::black_box;
use hotcore::rt::board::{Board, BuiltIn};
use hotcore::rt::trap::{self, Action, Kind};
use hotcore::rt::{device, interrupts};
use hotcore::{eprintln, println, rt};

hotcore::entry!(main);

fn main() -> u8 {
    let mut args = rt::args();
    match args.next().unwrap_or_default() {
        "args" => {
            args.for_each(|word| println!("[{word}]"));
            eprintln!("{}", rt::command_line());
        }
        "exit" => return args.next().and_then(|status| status.parse().ok()).unwrap_or(2),
        "image" => describe_image(),
        "input" => {
            let sum: u64 = core::iter::from_fn(rt::read_byte).map(u64::from).sum();
            println!("{sum} {:?}", rt::read_byte());
        }
        "terminal" => println!("{}", rt::is_terminal()),
        "stack" => println!("{:#x}", (&raw const args).addr() >> 20),
        "free" => println!("{}", rt::take_free_memory().as_ptr().addr() >> 20),
        "free-length" => println!("{}", rt::take_free_memory().len() >> 20),
        "machine" => describe_machine(),
        "panic" => panic!("as asked"),
        "panic-twice" => panic!("outer {}", core::fmt::from_fn(|_| panic!("inner"))),
        "log" => log_while_interrupted(),
        "prompt" => print_in_each_way(),
        "chatter" => loop {
            eprintln!("more");
        },
        "overflow" => return recurse(0),
        "hang" => loop {
            core::hint::spin_loop();
        },
        #[cfg(cpu = "v9")]
        name => return run_instructions(name),
        #[cfg(not(cpu = "v9"))]
        _ => return 2,
    }
    0
}

/// A bar goes straight to the board, so it would overtake any text that still waited.
fn print_in_each_way() {
    let ways: [fn(); 4] = [
        || hotcore::print!("{:3}", 1),
        || rt::stdout().write_bytes(b"2"),
        || core::fmt::Write::write_fmt(&mut rt::stdout(), format_args!("{:3}", 3)).unwrap(),
        || println!("{:3}", 4),
    ];
    for print in ways {
        print();
        BuiltIn.send(b"|");
    }
}

fn describe_image() {
    match rt::image() {
        None => println!("no image"),
        Some(image) => {
            let (free, taken) = (rt::take_free_memory().as_ptr_range(), image.as_ptr_range());
            let is_apart = free.end <= taken.start || taken.end <= free.start;
            assert!(is_apart && image.as_ptr().addr() % 8192 == 0);
            let sum: u64 = image.iter().copied().map(u64::from).sum();
            println!("{} {:?} {:?} {sum}", image.len(), image.first(), image.last());
        }
    }
}

/// Prints the rate of the clock, and the physical megabyte behind each free one.
fn describe_machine() {
    println!("{}", BuiltIn.ticks_per_second());
    for megabyte in rt::take_free_memory().chunks_mut(1 << 20) {
        megabyte[..8].fill(0xff);
        println!("{}", device::physical_address(&megabyte[0]).expect("it is RAM") >> 20);
    }
}

/// Asks for an interrupt that logs, from the middle of a record.
fn log_while_interrupted() {
    rt::init_log(log::LevelFilter::Info).expect("no other logger");
    trap::set_handler(Kind::interrupt(1), |_| {
        interrupts::withdraw(1);
        log::info!("handler");
        Action::RETRY
    });
    // SAFETY: this is not inside a critical section.
    unsafe { interrupts::enable() };
    let interrupted = core::fmt::from_fn(|f| {
        interrupts::request(1);
        f.write_str("main")
    });
    log::info!("{interrupted}");
}

fn recurse(depth: u64) -> u8 {
    if black_box(depth) == u64::MAX { 0 } else { black_box(recurse(depth + 1)) }
}

#[cfg(cpu = "v9")]
core::arch::global_asm!(
    ".text",
    "probe_null: ldx [%g0], %g0",
    "probe_wild: mov -8, %g1; ldx [%g1], %g0",
    "probe_low: sethi %hi(0x100000), %g1; ldx [%g1], %g0",
    "probe_misaligned: ldx [%sp], %g0",
    "probe_divide: udivx %g0, %g0, %g0",
    "probe_store: retl; stb %g0, [%o0]",
    "probe_jump: jmp %o0; nop",
    "probe_windows: rdpr %ver, %o0; and %o0, 31, %o0; retl; inc %o0",
    // Sends a byte straight to the UART.
    ".global probe_send",
    "probe_send: mov 0x1fe, %g1; sllx %g1, 32, %g1; set 0x20003f8, %g4",
    "retl; stba %o0, [%g1 + %g4] 0x15",
    "probe_nops: .rept 100; nop; .endr",
    "probe_return: retl; nop",
    // Asks the host bridge's reset control register for a power-on reset.
    "probe_reset: mov 0x1fe, %g1; sllx %g1, 32, %g1; set 0xf020, %g4; or %g1, %g4, %g1",
    "add %g1, 4, %g1; sethi %hi(0x40000000), %g4; stwa %g4, [%g1] 0x15",
    "1: ba 1b; nop",
);

#[cfg(cpu = "v9")]
fn run_instructions(name: &str) -> u8 {
    unsafe extern "C" {
        safe fn probe_null();
        safe fn probe_wild();
        safe fn probe_low();
        safe fn probe_misaligned();
        safe fn probe_divide();
        safe fn probe_store(address: usize);
        safe fn probe_jump(address: usize);
        safe fn probe_windows() -> u64;
        safe fn probe_send(byte: u8);
        safe fn probe_nops();
        safe fn probe_return();
        safe fn probe_reset();
    }
    let count = |function: extern "C" fn()| rt::count_instructions(|| function()).1;
    match name {
        "null" => probe_null(),
        "wild" => probe_wild(),
        "low" => probe_low(),
        "misaligned" => probe_misaligned(),
        "divide" => probe_divide(),
        "write-code" => probe_store(probe_nops as *const () as usize),
        "write-constant" => probe_store("constant".as_ptr().addr()),
        "run-null" => probe_jump(0),
        "run-data" => probe_jump(rt::take_free_memory().as_ptr().addr()),
        "run-stack" => probe_jump((&raw const name).addr()),
        "windows" => println!("{}", probe_windows()),
        // Sends the control word that the next argument spells, and waits for the input to end.
        "control" => {
            let word = rt::args().nth(1).unwrap_or_default();
            [0xff].into_iter().chain(word.bytes()).for_each(|byte| probe_send(byte));
            println!("sent");
            // On a raw terminal Ctrl-D is a byte like any other.
            while rt::read_byte().is_some_and(|byte| byte != 0x04) {}
        }
        "reset" => probe_reset(),
        "count" => {
            let (nops, nothing) = (count(probe_nops), rt::count_instructions(|| ()).1);
            println!("{} {nothing}", nops - count(probe_return));
        }
        _ => {
            eprintln!("error: unknown probe {name:?}");
            return 2;
        }
    }
    0
}
