//! The monitor's commands, on the host.

use anyhow::Result;
use hotcore::memory::Address;
use hotcore::monitor::{Command, Excerpt};

use crate::output::{note, with_stdout};
use crate::source::SourceArgs;

#[derive(clap::Subcommand)]
pub enum Inspect {
    /// Print a VM's architecture, release, collector and encodings, and which table is in use
    #[command(after_help = "Examples:\n  hotcore info 4711\n  hotcore info core --sysroot jdk")]
    Info(SourceArgs),
    /// Print a VM's tables of fields, types, constants and flags
    #[command(
        after_help = "Examples:\n  hotcore fields 4711 Klass::\n  hotcore fields core > tables.tsv"
    )]
    Fields {
        #[command(flatten)]
        source: SourceArgs,
        /// Only the rows whose name contains this, in either case
        pattern: Option<String>,
    },
    /// Print one object's header and fields
    #[command(
        after_help = "Examples:\n  hotcore object core 0x7bf592d78\n  hotcore object core 0x7bf600000 --from 5000 --count 20"
    )]
    Object {
        #[command(flatten)]
        source: SourceArgs,
        /// The object's address, in hexadecimal
        address: Address,
        /// Start an array's elements, or a string's text, at this index
        #[arg(long, value_name = "INDEX", default_value_t = Excerpt::START.from)]
        from: u32,
        /// Print at most this many elements or characters
        #[arg(long, value_name = "N", default_value_t = Excerpt::START.count)]
        count: u32,
        /// Print elements or characters to the end
        #[arg(long, conflicts_with = "count")]
        all: bool,
    },
    /// Print the class histogram, as `jcmd GC.class_histogram` does
    #[command(
        after_help = "Examples:\n  hotcore histo 4711\n  hotcore histo core.zst | head -20\n  hotcore histo app.img"
    )]
    Histo(SourceArgs),
    /// Print the address of each object of a class, or of the subtypes of an interface or abstract class
    #[command(
        after_help = "Examples:\n  hotcore instances core java.io.File\n  hotcore instances 4711 '[B'"
    )]
    Instances {
        #[command(flatten)]
        source: SourceArgs,
        /// The class, as `histo` or Java spells it: java.util.HashMap.Node, 'int[]', '[B'
        class: String,
    },
    /// List the Graal graphs in the heap, or print the nodes of one
    #[command(
        after_help = "Examples:\n  hotcore graph core\n  hotcore graph core 0x7bf800aa0 --dot\n  hotcore graph app.img"
    )]
    Graph {
        #[command(flatten)]
        source: SourceArgs,
        /// The graph's address, in hexadecimal
        address: Option<Address>,
        /// Write Graphviz
        #[arg(long, requires = "address")]
        dot: bool,
    },
    /// Print the slots of a Truffle frame
    #[command(after_help = "Examples:\n  hotcore frame core 0x7bf7c6bc8")]
    Frame {
        #[command(flatten)]
        source: SourceArgs,
        /// The frame's address, in hexadecimal
        address: Address,
    },
}

impl Inspect {
    fn parts(&self) -> (&SourceArgs, Command<'_>) {
        match self {
            Self::Info(source) => (source, Command::Info),
            Self::Fields { source, pattern } => (source, Command::Fields(pattern.as_deref())),
            Self::Object { source, address, from, count, all } => {
                let count = if *all { Excerpt::ALL.count } else { *count };
                (source, Command::Excerpt(*address, Excerpt { from: *from, count }))
            }
            Self::Frame { source, address } => (source, Command::Frame(*address)),
            Self::Histo(source) => (source, Command::Histo),
            Self::Instances { source, class } => (source, Command::Instances(class)),
            Self::Graph { source, address: None, .. } => (source, Command::Graphs),
            Self::Graph { source, address: Some(at), dot } => {
                (source, Command::Graph { at: *at, dot: *dot })
            }
        }
    }
}

pub fn run(inspect: &Inspect) -> Result<u8> {
    let (source, command) = inspect.parts();
    let mut notes = String::new();
    let answer = with_stdout(|out| Ok(source.source().run(&command, out, &mut notes)?))?;
    note(notes);
    Ok(answer.status())
}
