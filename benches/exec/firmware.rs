//! Counts instructions on the target, and prints each figure as a line of `NAME VALUE`.

use hotcore::exec::image::machine_code::MachineCode;
use hotcore::exec::{Image, Limits, Machine};
use hotcore::{println, rt};

use crate::calls::{self, NATIVES};
use crate::code_size::CodeSize;
use crate::entry::call_entry;
use crate::peers;

pub fn main() -> u8 {
    let is_compiled = match rt::args().next() {
        Some("compiled") => true,
        Some("interpreted") => false,
        _ => panic!("expected compiled or interpreted, and then any entries"),
    };
    // Small enough that binary trees collects several times.
    let limits = Limits { heap_bytes: 512 << 10, ..Limits::default() };
    let bytes = rt::image().expect("an image");
    let (image, parsing) = rt::count_instructions(|| Image::parse(bytes).unwrap());
    let free = &mut rt::take_free_memory();
    let code = is_compiled.then(|| {
        let bytes = image.machine_code().expect("the image has machine code").bytes();
        // SAFETY: the bench has just built the image, and the memory is free.
        MachineCode::parse(unsafe { rt::map_code(free, bytes) }.unwrap()).unwrap()
    });
    let loader = Loader { image, code, limits };
    let (words, sizing) = rt::count_instructions(|| loader.words_needed());
    let words = rt::carve(free, words, || 0).expect("RAM");

    let (mut machine, loading) = rt::count_instructions(|| loader.load(words));
    println!("load {}", parsing + sizing + loading);
    if machine.entry("Calls.empty").is_some() {
        calls::print(&mut machine);
    }

    let is_chosen = |entry| rt::args().nth(1).is_none() || rt::args().any(|it| it == entry);
    let chosen = || peers::all().iter().filter(|peer| is_chosen(peer.entry()));
    for peer in chosen() {
        // A machine for each, so that none collects another's garbage.
        let (machine, name) = (&mut loader.load(words), peer.entry());
        if machine.entry(name).is_some() {
            let (result, ours) =
                call_entry(machine, name, peer.size, |call| rt::count_instructions(call));
            let (expected, theirs) = rt::count_instructions(|| (peer.run)(peer.size));
            println!("{name} {ours}\n{name}-c {theirs}");
            println!("{name}-result {result}\n{name}-c-result {expected}");
        }
    }

    if is_compiled {
        let mut size = CodeSize::of(image, free);
        for name in chosen().map(|peer| peer.entry()) {
            println!("{name}-bytes {}", size.reached_from([name]));
        }
        let reached = size.reached_from(chosen().map(|peer| peer.entry()));
        println!("code {}\ntables {}", reached + size.constants(), size.tables());
    }
    0
}

/// Loads machines that run the code, or without any interpret.
struct Loader {
    image: Image<'static>,
    code: Option<MachineCode<'static>>,
    limits: Limits,
}

impl Loader {
    fn words_needed(&self) -> usize {
        match self.code {
            Some(_) => Machine::compiled_words_needed(&self.image, &self.limits),
            None => Machine::words_needed(&self.image, &self.limits),
        }
    }

    fn load<'a>(&self, words: &'a mut [u64]) -> Machine<'a> {
        let Self { image, code, limits } = *self;
        let machine = match code {
            // SAFETY: the code is the image's own.
            Some(code) => unsafe { Machine::load_compiled(image, code, limits, NATIVES, words) },
            None => Machine::load(image, limits, NATIVES, words),
        };
        machine.unwrap()
    }
}
