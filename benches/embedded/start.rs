//! Counts the instructions of hello.rs, from the start of loading until Java has returned. The text
//! goes to a counter in place of the serial port.
#![no_std]
#![no_main]

use core::fmt;

use hotcore::exec::{Console, Embedded, Limits};
use hotcore::{println, rt};

static JAVA: Embedded = hotcore::include_java!();

struct Counter(usize);

impl fmt::Write for Counter {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text.len();
        Ok(())
    }
}

hotcore::entry!(|| {
    let (mut out, mut memory) = (Counter(0), rt::take_free_memory());
    let (result, instructions) = rt::count_instructions(|| {
        let limits = Limits { heap_bytes: 1 << 20, ..Limits::default() };
        let mut machine = JAVA.load(limits, &[], &mut memory)?;
        let console = &mut Console { out: &mut out, err: &mut Counter(0) };
        machine.call(machine.entry("App.hello").expect("App has it"), &[], console)
    });
    assert!(result.is_ok() && out.0 == "Hello, world!\n".len());
    println!("start {instructions}");
    0
});
