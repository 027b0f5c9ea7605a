//! Counts instructions on the target, and prints each figure as a line of `NAME VALUE`.

use hotcore::exec::{Image, Limits, Machine};
use hotcore::{println, rt};

use crate::code_size::CodeSize;
use crate::entry::call_entry;
use crate::{calls, peers};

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
    let (words, sizing) = rt::count_instructions(|| Machine::words_needed(&image, &limits));
    let free = &mut rt::take_free_memory();
    let words = rt::carve(free, words, || 0).expect("RAM");
    let loader = Loader { image, limits, is_compiled };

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

struct Loader {
    image: Image<'static>,
    limits: Limits,
    is_compiled: bool,
}

impl Loader {
    fn load<'a>(&self, words: &'a mut [u64]) -> Machine<'a> {
        assert!(!self.is_compiled, "the image has no machine code to run");
        Machine::load(self.image, self.limits, calls::NATIVES, words).unwrap()
    }
}
