//! From what the user names to a bound JVM.

mod allocating;
mod file;
mod filter;
mod live;
mod mappings;
mod omitted;

use std::fs;
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use hotcore::config::{Tables, snapshot};
use hotcore::exec::Image;
use hotcore::heap::{Findings, Reached};
use hotcore::memory::{Address, CoreFile, Segment, Segments};
use hotcore::monitor::{Attached, find_tables};
use hotcore::oops::{Escaped, Vm};
use memmap2::Mmap;

use self::allocating::Code;
use self::live::Patience;
use self::omitted::Omitted;
use crate::output::note;
use crate::{histo, reach};
use hotcore_host::paths::{folder_of, name};

/// The types of a thread's integer and float registers. Compiled code keeps references in both.
const REGISTER_SETS: [u32; 2] = [elf::abi::NT_PRSTATUS as u32, elf::abi::NT_FPREGSET as u32];
/// What comes before the general registers in a 64-bit core's note of a thread.
const STATUS_BYTES: usize = 112;
const NO_JVM: &str = "this command needs a JVM, and that is an image of a Java program";

#[derive(clap::Args)]
pub struct Source {
    /// A core or snapshot, plain or compressed (- for standard input), or the id of a process
    #[arg(value_name = "SOURCE")]
    pub path: PathBuf,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Clone, clap::Args)]
pub struct Options {
    /// Tables saved by `fields`, for memory that lacks its own
    #[arg(long, value_name = "FILE")]
    vmstructs: Option<PathBuf>,
    /// Where a moved core's libjvm and class archive are: a copy of its JDK, or of its machine's /
    #[arg(long, value_name = "DIR")]
    sysroot: Option<PathBuf>,
}

/// How much of a JVM a command reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// Its tables and settings, for which a live one need not pause.
    Tables,
    Heap,
}

/// An open source.
pub struct Jvm<'a> {
    /// The whole core, decompressed. For a process it is only a header.
    pub bytes: &'a [u8],
    pub core: CoreFile<'a>,
    pub memory: Segments<'a>,
    pub attached: Attached<'a>,
    /// For each thread, its general registers and then its float ones.
    pub registers: &'a [Vec<u8>],
}

impl Jvm<'_> {
    pub fn vm(&self) -> Vm<'_, Segments<'_>> {
        self.attached.vm(&self.memory)
    }

    /// Lends itself to `work`, with what is known of its threads and with its heap traced if that needs
    /// it. It tells `work` whether it did.
    fn lend<T>(
        self,
        need: Need,
        between_objects: &[Address],
        work: impl FnOnce(&Jvm<'_>, bool) -> T,
    ) -> T {
        let reached = (need == Need::Heap).then(|| reach::trace(&self)).flatten();
        let findings = Findings { reached: reached.as_ref().map(Reached::borrow), between_objects };
        work(&Jvm { attached: self.attached.examined(findings), ..self }, reached.is_some())
    }

    /// Whether a walk of its heap leaves something out or in doubt.
    fn is_partial(&self) -> bool {
        histo::tallies(&self.vm()).is_ok_and(|mut tallies| {
            histo::count(self, &mut tallies).is_ok_and(|(_, skipped)| !skipped.is_nothing())
        })
    }
}

impl Source {
    /// Opens the source, and lends its JVM to `work`.
    pub fn open<T>(&self, work: impl FnOnce(&Jvm<'_>) -> Result<T>) -> Result<T> {
        self.open_for(Need::Heap, work)
    }

    /// The same, for `work` that may need less than the heap.
    pub fn open_for<T>(&self, need: Need, work: impl FnOnce(&Jvm<'_>) -> Result<T>) -> Result<T> {
        let context = || name(&self.path);
        let saved = self.options.vmstructs.as_ref().map(fs::read_to_string).transpose();
        let saved = saved.with_context(|| self.saved_name())?;
        let supplied = saved.as_deref().map(Tables::parse).transpose();
        let supplied = supplied.with_context(|| self.saved_name())?;

        if let Some(id) = self.process_id() {
            return self.open_process(id, supplied, need, work);
        }
        let file = file::read(&self.path).with_context(context)?;
        let result = self.open_core(&file, supplied, need, work);
        file.ensure_unchanged().with_context(context).and(result)
    }

    fn open_process<T>(
        &self,
        id: i32,
        supplied: Option<Tables<'_>>,
        need: Need,
        mut work: impl FnOnce(&Jvm<'_>) -> Result<T>,
    ) -> Result<T> {
        let (context, mut patience) = (|| name(&self.path), Patience::with(id));
        loop {
            let copy = live::Copy::of(id, need, &mut patience).with_context(context)?;
            let core = CoreFile::parse(&copy.header).with_context(context)?;
            let segments = sorted(copy.segments());
            let memory = Segments::new(core.byte_order(), &segments);
            let mut text = String::new();
            let attached = self.attach(&core, &memory, supplied, &mut text)?;
            let registers = &copy.registers;
            let jvm = Jvm { bytes: &copy.header, core, memory, attached, registers };
            // Only tracing shows whether a frame holds a stale pointer, which may soon be gone.
            let attempt = jvm.lend(need, &copy.between_objects, |jvm, is_traced| {
                let is_bad = is_traced && patience.allows_copy() && jvm.is_partial();
                if is_bad { Continue(work) } else { Break(work(jvm)) }
            });
            match attempt {
                Break(result) => return result,
                Continue(undone) => work = undone,
            }
        }
    }

    fn open_core<T>(
        &self,
        bytes: &[u8],
        supplied: Option<Tables<'_>>,
        need: Need,
        work: impl FnOnce(&Jvm<'_>) -> Result<T>,
    ) -> Result<T> {
        let context = || name(&self.path);
        ensure!(!Image::is_image(bytes), "{}: {NO_JVM}", context());
        let core = CoreFile::parse(bytes).with_context(context)?;
        let mut segments = sorted(core.segments());
        let is_snapshot = !matches!(snapshot::read_note(&core), Ok(None));
        let omitted = if is_snapshot {
            Omitted::default()
        } else {
            let memory = Segments::new(core.byte_order(), &segments);
            Omitted::find(&core, memory, self.options.sysroot.as_deref(), supplied.is_some())
        };
        omitted.fill(&mut segments);

        let (memory, mut text) = (Segments::new(core.byte_order(), &segments), String::new());
        // A file cannot be checked against a core that is cut off, and is not what that lacks.
        let mut lacks = omitted.lacks.iter().filter(|_| core.missing_bytes() == 0);
        let attached = self.attach(&core, &memory, supplied, &mut text).map_err(|error| {
            if filter::omits_private_memory(&core, &memory) {
                return anyhow!("{}: {}", context(), filter::NO_PRIVATE_MEMORY);
            }
            lacks.next().map_or(error, |lack| anyhow!("{}: {lack:#}", context()))
        });
        let result = attached.and_then(|attached| {
            let (registers, mut code) = (&registers(&core), None);
            let jvm = Jvm { bytes, core, memory, attached, registers };
            if need == Need::Heap && !is_snapshot {
                filter::ensure_heap(&jvm).with_context(context)?;
                code = Code::of(&attached, &memory);
            }
            lacks.for_each(|lack| note(format_args!("warning: {lack:#}\n")));
            let threads = code.map(|it| it.threads_between_objects(&attached, &memory, registers));
            jvm.lend(need, &threads.unwrap_or_default(), |jvm, _| work(jvm))
        });
        omitted.ensure_unchanged().and(result)
    }

    fn attach<'a>(
        &self,
        core: &CoreFile<'a>,
        memory: &Segments<'_>,
        supplied: Option<Tables<'a>>,
        text: &'a mut String,
    ) -> Result<Attached<'a>> {
        let tables = find_tables(core, memory, supplied, text);
        let uses_supplied = tables.is_ok_and(|tables| Some(tables) == supplied);
        tables.and_then(|tables| Attached::new(core, tables, memory)).map_err(|error| {
            let source = name(&self.path);
            if uses_supplied && core.missing_bytes() == 0 {
                let advice = "tables must be saved from the same run of the JVM";
                return anyhow!("{} does not fit {source}: {error}; {advice}", self.saved_name());
            }
            anyhow!("{source}: {error}")
        })
    }

    fn saved_name(&self) -> String {
        self.options.vmstructs.as_deref().map(name).unwrap_or_default()
    }

    /// The file's bytes, if it is an image of a Java program.
    pub fn image(&self) -> Result<Option<Mmap>> {
        let bytes = file::read_image(&self.path).with_context(|| name(&self.path))?;
        bytes.as_deref().map(Image::parse).transpose().with_context(|| name(&self.path))?;
        Ok(bytes)
    }

    /// A number names a process, unless a file has that name.
    fn process_id(&self) -> Option<i32> {
        self.path.to_str()?.parse().ok().filter(|&id| id > 0 && !self.path.exists())
    }
}

fn sorted<'a>(segments: impl Iterator<Item = Segment<'a>>) -> Vec<Segment<'a>> {
    let mut segments = Vec::from_iter(segments);
    segments.sort_unstable_by_key(|segment| segment.span().start);
    segments
}

fn registers(core: &CoreFile<'_>) -> Vec<Vec<u8>> {
    let [statuses, mut floats] = REGISTER_SETS.map(|set| core.notes("CORE", set));
    let start = if core.word_size() == 8 { STATUS_BYTES } else { 0 };
    let general = statuses.map(|it| it.get(start..).unwrap_or_default());
    general.map(|it| [it, floats.next().unwrap_or_default()].concat()).collect()
}
