//! Counts the instructions of collections, on an image of `xtask/src/bench/Collecting.java`.
#![cfg_attr(target_os = "none", no_std)]
#![no_main]

use hotcore::exec::image::machine_code::MachineCode;
use hotcore::exec::{Console, Image, Limits, Machine, Value};
use hotcore::{println, rt};

const LIMITS: Limits =
    Limits { heap_bytes: 512 << 10, stack_bytes: 64 << 10, handles: 256, collects_always: false };

hotcore::entry!(main);

fn main() -> u8 {
    let image = Image::parse(rt::image().expect("an image")).unwrap();
    let free = &mut rt::take_free_memory();
    let words = rt::carve(free, Machine::words_needed(&image, &LIMITS), || 0).expect("RAM");
    measure("interpreted", &mut Machine::load(image, LIMITS, &[], words).unwrap());

    let words = Machine::compiled_words_needed(&image, &LIMITS);
    let words = rt::carve(free, words, || 0).expect("RAM");
    // SAFETY: the image is as `hotcore build` made it, and the code is its own.
    let machine = unsafe {
        let code = rt::map_code(free, image.machine_code().expect("machine code").bytes()).unwrap();
        Machine::load_compiled(image, MachineCode::parse(code).unwrap(), LIMITS, &[], words)
    };
    measure("compiled", &mut machine.unwrap());
    0
}

fn measure(back_end: &str, machine: &mut Machine<'_>) {
    let collect =
        |machine: &mut Machine<'_>| rt::count_instructions(|| machine.collect().unwrap()).1;
    let empty = collect(machine);
    println!("{back_end} empty {empty}");
    for (keep, drop, size) in [
        ("Collecting.keepTree", "Collecting.dropTree", 12),
        ("Collecting.keepArrays", "Collecting.dropArrays", 4000),
    ] {
        call(machine, keep, &[Value::Int(size)]);
        let full = collect(machine);
        let Value::Int(objects) = call(machine, drop, &[]) else { panic!("{drop} gives a count") };
        println!("{back_end} {keep} {}", (full - empty) as f64 / f64::from(objects));
    }
    // Enough for the heap to be collected.
    const TIMES: i32 = 20_000;
    for name in ["Collecting.clones", "Collecting.newArrays"] {
        let (_, total) = rt::count_instructions(|| call(machine, name, &[Value::Int(TIMES)]));
        println!("{back_end} {name} {}", total as f64 / f64::from(TIMES));
    }
}

fn call(machine: &mut Machine<'_>, name: &str, arguments: &[Value]) -> Value {
    let console = &mut Console { out: &mut rt::stdout(), err: &mut rt::stderr() };
    machine.call(machine.find_entry(name).unwrap(), arguments, console).unwrap()
}
