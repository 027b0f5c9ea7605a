//! The monitor firmware: `cargo xtask demo -- histo`, or with no command an interactive console.
#![no_std]
#![no_main]
#![cfg_attr(cpu = "v9", feature(asm_experimental_arch))]

use core::fmt::Display;

use hotcore::exec::image::machine_code::MachineCode;
use hotcore::exec::{BareMetal, Console, Error, Image, Limits, Machine};
use hotcore::heap::Tally;
use hotcore::jvm::{Jvm, OpenError, Storage};
use hotcore::memory::{Memory, Segments};
use hotcore::monitor::{Answer, Command, Format, Monitor, Run, UsageError, Words, split_words};
use hotcore::rt::{self, LineEditor, LineError, interrupts, timer};
use hotcore::{eprintln, println};

const TALLIES: usize = 1 << 17;
const LINE: usize = 512;

const WRONG_CALL: u8 = 2;

hotcore::entry!(main);

// Compiled Java runs on this stack. With the default limits it takes up to 4 MB.
#[cfg(cpu = "v9")]
core::arch::global_asm!(".weak __stack_size", ".set __stack_size, 7 << 20");

fn main() -> u8 {
    #[cfg(target_os = "none")]
    rt::paint_stack();
    match rt::image() {
        Some(bytes) if Image::is_image(bytes) => {
            Image::parse(bytes).map_or_else(|error| fail(error, rt::FAILURE), serve_program)
        }
        Some(image) => serve(image).unwrap_or_else(|error| fail(error, rt::FAILURE)),
        None => session(None::<Monitor<Segments>>),
    }
}

fn serve(image: &'static [u8]) -> Result<u8, OpenError> {
    let free = &mut rt::take_free_memory();
    let jvm = Jvm::open(image, place(free, Storage::for_core))?;
    let (attached, segments) = (*jvm.attached(), *jvm.memory());
    let tallies = rt::carve(free, TALLIES, || Tally::EMPTY).expect("the machine has 16 MB free");

    // Raw pointers are the default. The segment reader serves a heap that the CPU cannot map.
    #[cfg(cpu = "v9")]
    if let Ok(mapped) = jvm.mapped() {
        let mut is_mapped = true;
        let _ = attached.heap().areas(&attached.vm(&segments), |area| {
            is_mapped &= mapped.memory().covers(area.span);
            Ok::<_, hotcore::heap::HeapError>(())
        });
        if is_mapped {
            return Ok(session(Some(Monitor::attached(&attached, mapped.memory(), tallies))));
        }
    }
    Ok(session(Some(Monitor::attached(&attached, &segments, tallies))))
}

/// Serves a Java program. Its machine lasts until a `run` has options that ask for another.
fn serve_program(image: Image<'static>) -> u8 {
    let mut free = rt::take_free_memory();
    let tallies =
        rt::carve(&mut free, TALLIES, || Tally::EMPTY).expect("the machine has 16 MB free");
    // The code is V9's, so any other CPU interprets.
    let code = image.machine_code().filter(|_| cfg!(cpu = "v9"));
    // SAFETY: whoever boots the monitor chooses its image as they choose the firmware.
    let code = code.map(|it| unsafe { rt::map_code(&mut free, it.bytes()) });
    let code = match code.transpose() {
        Ok(bytes) => bytes.and_then(MachineCode::parse),
        Err(error) => return fail(error, rt::FAILURE),
    };
    // SAFETY: any bytes are a valid `u64`.
    let (_, storage, _) = unsafe { free.align_to_mut::<u64>() };
    let (mut input, mut limits) = (Input::new(), None);
    let wants_interpreter = |run: &Run| run.is_interpreted() || code.is_none();
    let mut is_interpreted = false;
    'load: loop {
        let code = code.filter(|_| !is_interpreted);
        let (mut host, mut has_run) = (BareMetal, false);
        let loaded = limits.map(|it| load(image, code, it, storage)).transpose();
        let mut machine = loaded.unwrap_or_else(|error| {
            limits = None;
            input.finish(fail(error, rt::FAILURE));
            None
        });
        if let Some(machine) = &mut machine {
            machine.set_host(&mut host);
        }
        loop {
            let Some(words) = input.command() else { break };
            let status = match (words.as_slice(), &mut machine) {
                (["run", rest @ ..], machine) => {
                    match (Run::parse(rest.iter().copied()), machine) {
                        (Err(error), _) => fail(error, WRONG_CALL),
                        (Ok(run), Some(machine))
                            if run.limits().or(limits) == limits
                                && wants_interpreter(&run) == is_interpreted
                                && !(has_run && run.has_properties()) =>
                        {
                            has_run = true;
                            execute(&run, machine)
                        }
                        (Ok(run), _) => {
                            limits = Some(run.limits().unwrap_or_default());
                            is_interpreted = wants_interpreter(&run);
                            continue 'load;
                        }
                    }
                }
                // Only the image has graphs.
                (["graph", ..], _) | (_, None) => {
                    answer(&mut Some(Monitor::new(image.vm(), image.heap(), tallies)), &words)
                }
                (_, Some(machine)) => {
                    answer(&mut Some(Monitor::new(machine.vm(), machine.heap(), tallies)), &words)
                }
            };
            drop(words);
            input.finish(status);
        }
        return input.status;
    }
}

/// Has interrupts on, and the timer running, only for a run that asks.
fn execute(run: &Run, machine: &mut Machine) -> u8 {
    if let Some(period) = run.interrupt_period() {
        timer::periodic(period, || ());
    }
    if run.needs_interrupts() {
        // SAFETY: this is not inside a critical section.
        unsafe { interrupts::enable() };
    }
    let status =
        run.execute(machine, &mut Console { out: &mut rt::stdout(), err: &mut rt::stderr() });
    interrupts::disable();
    timer::cancel();
    status
}

/// A machine that runs `code`, or else interprets.
fn load<'a>(
    image: Image<'a>,
    code: Option<MachineCode<'static>>,
    limits: Limits,
    storage: &'a mut [u64],
) -> Result<Machine<'a>, Error> {
    let needed = Machine::words_needed(&image, &limits).min(storage.len());
    match code {
        // SAFETY: the code is the image's own, and trusted as above.
        Some(code) => unsafe {
            Machine::load_compiled(image, code, limits, &[], &mut storage[..needed])
        },
        None => Machine::load(image, limits, &[], &mut storage[..needed]),
    }
}

/// A value in free memory, since these are too large for a stack.
fn place<T>(free: &mut &'static mut [u8], make: fn() -> T) -> &'static mut T {
    &mut rt::carve(free, 1, make).expect("the machine has 16 MB free")[0]
}

/// Answers each command. Without a VM only `calc` and `help` have an answer.
fn session(mut monitor: Option<Monitor<impl Memory>>) -> u8 {
    let mut input = Input::new();
    while let Some(status) = input.command().map(|words| answer(&mut monitor, &words)) {
        input.finish(status);
    }
    input.status
}

/// The commands: the firmware's command line, or else a line at a time from the console.
struct Input {
    editor: LineEditor<LINE>,
    line: heapless::String<LINE>,
    is_console: bool,
    /// Whether a command has been read, and not yet finished.
    is_pending: bool,
    /// That of the last command that failed.
    status: u8,
}

impl Input {
    fn new() -> Self {
        let is_console = rt::args().next().is_none();
        if is_console && rt::is_terminal() {
            eprintln!("hotcore monitor. `help` lists the commands, and `quit` or Ctrl-D leaves.");
        }
        let (editor, line) = (LineEditor::new(), heapless::String::new());
        Self { editor, line, is_console, is_pending: !is_console, status: 0 }
    }

    /// The same command until it is finished, and then the next.
    fn command(&mut self) -> Option<Words<'_>> {
        if !self.is_console {
            let mut words = Words::new();
            if let Err(word) = rt::args().try_for_each(|word| words.push(word)) {
                self.finish(fail(UsageError::too_many_words(word), WRONG_CALL));
            }
            return self.is_pending.then_some(words);
        }
        while !self.is_pending {
            match self.editor.read_line("hotcore> ").map(str::trim) {
                Err(LineError::End) | Ok("quit" | "exit") => return None,
                Err(error) => self.status = fail(error, WRONG_CALL),
                Ok(comment) if comment.starts_with('#') => {}
                Ok(line) => match split_words(line) {
                    Err(error) => self.status = fail(error, WRONG_CALL),
                    Ok(words) => {
                        self.line = line.try_into().expect("the editor's line is as long");
                        self.is_pending = !words.is_empty();
                    }
                },
            }
        }
        split_words(&self.line).ok()
    }

    fn finish(&mut self, status: u8) {
        self.is_pending = false;
        self.status = if status == 0 { self.status } else { status };
    }
}

fn answer(monitor: &mut Option<Monitor<impl Memory>>, words: &[&str]) -> u8 {
    match words {
        ["help", ..] => {
            let commands = Command::HELP.iter().chain([&Run::HELP]);
            commands.for_each(|(syntax, prints)| println!("{syntax}\n    {prints}"));
            println!(
                "COMMAND --json\n    the answer of a command that reads the heap, as one line of JSON"
            );
            println!("stack\n    the deepest use of the firmware's stack so far");
            return 0;
        }
        #[cfg(target_os = "none")]
        ["stack"] => {
            println!("{} bytes", rt::deepest_stack_use());
            return 0;
        }
        ["run", ..] => {
            return fail(
                "there is nothing to run; give --image what `hotcore build` wrote",
                WRONG_CALL,
            );
        }
        _ => {}
    }
    let format = if words.contains(&"--json") { Format::Json } else { Format::Text };
    let refuse = |error: &dyn Display| {
        // The console takes all that it is given.
        let _ = format.write_failure(&mut rt::stdout(), error);
        fail(error, WRONG_CALL)
    };
    let (out, notes) = (&mut rt::stdout(), &mut rt::stderr());
    let result = match (Command::parse(words.iter().copied().filter(|&it| it != "--json")), monitor)
    {
        (Err(error), _) => return refuse(&error),
        (Ok(Command::Graph { dot: true, .. }), _) if format == Format::Json => {
            return refuse(&"--dot cannot be used with --json");
        }
        (Ok(command), Some(monitor)) => monitor.run_as(&command, format, out, notes),
        (Ok(Command::Calc(it)), None) if format == Format::Text => {
            it.run(out).map(|()| Answer::Whole)
        }
        (Ok(_), None) => {
            return refuse(&"there is nothing to read; give --image a core or a snapshot");
        }
    };
    result.map_or_else(|error| fail(error, rt::FAILURE), Answer::status)
}

fn fail(error: impl Display, status: u8) -> u8 {
    eprintln!("error: {error}");
    status
}
