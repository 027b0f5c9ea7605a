//! Running one command on damage, within bounds.

use core::cell::RefCell;
use core::fmt::{self, Write};

use hotcore::config::{Arch, Row, RowKind, Tables};
use hotcore::heap::Tally;
use hotcore::memory::{Address, Segments};
use hotcore::monitor::{Attached, Command, Format, Monitor};
use hotcore::threads::{JavaFrame, Threads};
use hotcore_fixtures::{Seeded, Vm};

use super::damaged::{Damaged, Patch};

/// Each command that reads memory, on objects of each sort that the snapshot has.
pub fn commands(jvm: &Vm) -> heapless::Vec<Command<'static>, 32> {
    if has_threads(jvm) {
        let lines = ["threads", "info --command-line --flags", "value Stuck.CACHE"];
        return lines.iter().map(|line| Command::parse(line.split(' ')).unwrap()).collect();
    }
    let whole_heap = [Command::Histo, Command::Instances("Zoo$Owl"), Command::Graphs];
    let mut commands = heapless::Vec::from_iter([Command::Info].into_iter().chain(whole_heap));
    commands.extend(jvm.account().specimens().filter_map(|it| match it.label {
        "owl" | "utf16" | "mirror" | "birds" | "bytes" | "inflated" | "graph.fib.2" => {
            Some(Command::Object(it.at))
        }
        "graph.gcd" => Some(Command::Graph { at: it.at, dot: false }),
        "graph.poly" => Some(Command::Graph { at: it.at, dot: true }),
        "frame" => Some(Command::Frame(it.at)),
        _ => None,
    }));
    let lines =
        ["info --properties", "value Zoo.SPECIMENS", "value java.lang.System.props[os.arch]"];
    commands.extend(lines.map(|line| Command::parse(line.split(' ')).unwrap()));
    commands
}

fn has_threads(jvm: &Vm) -> bool {
    jvm.texts.iter().any(|text| text.0 == "threads.txt")
}

/// A hash of all that was printed. It panics on too much text, or on a control character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    hash: u64,
    room: u64,
    lines: u64,
}

impl Outcome {
    pub const fn new(room: u64) -> Self {
        Self { hash: 0, room, lines: 0 }
    }

    /// Adds an error, which must be one line.
    pub fn of_error(mut self, error: impl fmt::Display) -> Self {
        struct OneLine<'a>(&'a mut Outcome);
        impl Write for OneLine<'_> {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                assert!(!text.contains('\n'), "an error of several lines");
                self.0.write_str(text)
            }
        }
        write!(OneLine(&mut self), "{error}").unwrap();
        self
    }
}

impl Write for Outcome {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.room = self.room.checked_sub(text.len() as u64).expect("runaway output");
        for character in text.chars() {
            assert!(!character.is_control() || matches!(character, '\n' | '\t'), "{text:?}");
            self.lines += u64::from(character == '\n');
            self.hash = (self.hash ^ u64::from(character)).wrapping_mul(0x100_0000_01b3);
        }
        Ok(())
    }
}

/// Runs a command on a VM that was bound before the damage. `info` binds it again.
pub fn run(attached: &Attached<'_>, memory: &Damaged<'_>, command: &Command<'_>) -> Outcome {
    match command {
        Command::Info => bind(attached.binding().arch(), *attached.tables(), memory, command),
        // Damaged tables and files try these two as text.
        Command::Value(..) | Command::Details(_) => run_as(attached, memory, command, Format::Json),
        Command::Threads => {
            let mut outcome = run_as(attached, memory, command, Format::Json);
            outcome.hash ^= roots(attached, memory).hash;
            outcome
        }
        _ => run_bound(attached, memory, command),
    }
}

/// Every root, since no command of the monitor's reads those.
fn roots(attached: &Attached<'_>, memory: &Damaged<'_>) -> Outcome {
    let (vm, out) = (attached.vm(memory), RefCell::new(Outcome::new(memory.budget)));
    let Ok(threads) = Threads::new(attached, &vm, attached.registers()) else {
        return out.into_inner();
    };
    let mut root = |at: Address, _| out.borrow_mut().hash ^= at.get();
    let mut frame = |frame: JavaFrame<'_, _>| {
        frame.for_each_reference(&mut |object| {
            out.borrow_mut().hash ^= object.address().get() << 1;
        })
    };
    let _ = (threads.for_each_class_root(&mut root), threads.for_each_global_root(&mut root));
    let _ = threads.for_each_platform_thread::<hotcore::oops::Error>(|thread| {
        let _ = thread.for_each_root(&mut frame, &mut root);
        Ok(())
    });
    out.into_inner()
}

/// Binds a VM, and runs a command if that works.
pub fn bind(arch: Arch, tables: Tables<'_>, memory: &Damaged<'_>, command: &Command) -> Outcome {
    match Attached::to(arch, tables, memory) {
        Ok(attached) => run_bound(&attached, memory, command),
        Err(error) => Outcome::new(memory.budget).of_error(error),
    }
}

pub fn run_bound(attached: &Attached<'_>, memory: &Damaged<'_>, command: &Command<'_>) -> Outcome {
    run_as(attached, memory, command, Format::Text)
}

pub fn run_as(
    attached: &Attached<'_>,
    memory: &Damaged<'_>,
    command: &Command<'_>,
    format: Format,
) -> Outcome {
    let (mut out, mut notes) = (Outcome::new(memory.budget), Outcome::new(memory.budget));
    let mut tallies = [Tally::EMPTY; 2048];
    let result = Monitor::attached(attached, memory, &mut tallies)
        .run_as(command, format, &mut out, &mut notes);
    assert!(format == Format::Text || out.lines == 1, "a document is one whole line");
    out.hash ^= notes.hash;
    result.map_or_else(|error| out.of_error(error), |_| out)
}

/// A load that a command makes of the undamaged snapshot.
#[derive(Clone, Copy, Default)]
pub struct Target {
    pub load: Patch,
    /// The pointer that probably led here. Storing it here closes a cycle.
    pub parent: u64,
}

/// Samples a command's loads. It favours the first, which find the heap, and the last, which are
/// the command's own; the walk between them would drown both.
pub fn targets<const N: usize>(
    attached: &Attached<'_>,
    memory: &Segments<'_>,
    jvm: &Vm,
    command: &Command<'_>,
) -> [Target; N] {
    let observe = |observer: &dyn Fn(u64, Patch)| {
        let mut memory = Damaged::new(*memory, &[], jvm.snapshot);
        memory.observer = Some(observer);
        run(attached, &memory, command);
        memory.loads.get()
    };
    let (total, mut random) = (observe(&|_, _| {}), Seeded(1));
    let mut numbers = [(); N].map(|()| {
        let scale = 4 << random.below(total.ilog2().into());
        let near = random.below(total.min(scale));
        let anywhere = random.below(total);
        random.pick(&[near, total - 1 - near, total - 1 - near, anywhere])
    });
    numbers.sort_unstable();
    let state = RefCell::new((heapless::Vec::<Target, N>::new(), [0; 16]));
    observe(&|number, load| {
        let (targets, recent) = &mut *state.borrow_mut();
        while numbers.get(targets.len()).is_some_and(|&wanted| wanted <= number) {
            let below = recent.iter().copied().filter(|&it| Address::new(it) <= load.at);
            targets.extend([Target { load, parent: below.max().unwrap_or(0) }]);
        }
        if load.size == 8 {
            recent[number as usize % recent.len()] = load.value;
        }
    });
    let targets = state.into_inner().0;
    core::array::from_fn(|index| targets[index % targets.len()])
}

/// The rows that say how to read objects and where the heap is.
pub fn telling_rows<'t>(tables: &Tables<'t>) -> heapless::Vec<Row<'t>, 1024> {
    const WORDS: &str = "Klass oopDesc Symbol markWord markOop Space Generation Heap ThreadLocalAlloc \
        Region G1 Threads ConstantPool:: Array< narrow Compressed java_lang_Class ObjectAlignment \
        CodeBlob nmethod PcDesc OopMap ConstMethod Anchor Monitor BasicObjectLock HeapBlock Location";
    let is_telling = |row: &Row<'_>| match row.kind {
        RowKind::Flag if row.name.starts_with("Use") && row.name.ends_with("GC") => true,
        _ => WORDS.split(' ').any(|word| row.name.contains(word)),
    };
    tables.rows().filter(is_telling).take(1024).collect()
}

/// Puts `changed` ahead of the other rows, and leaves out the rows that they replace.
pub fn write_tables(tables: &Tables<'_>, changed: &[Row<'_>], out: &mut dyn Write) {
    let is_kept = |row: &Row<'_>| changed.iter().all(|it| it.name != row.name);
    for row in changed.iter().copied().chain(tables.rows().filter(is_kept)) {
        writeln!(out, "{row}").unwrap();
    }
}
