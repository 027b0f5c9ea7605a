//! The commands that read a source.

use std::fmt::Write;

use anyhow::Result;
use hotcore::memory::Address;
use hotcore::monitor::{Answer, Command, Details, Excerpt, ValuePath};
use hotcore_host::GraphQuestion;

use crate::asked::{Asked, Subject};
use crate::output::{note, with_answer};

/// The commands that read a source. `batch` takes each as a line.
#[derive(clap::Subcommand)]
pub enum Question {
    /// Print a VM's architecture, release, collector and encodings, and which table is in use
    #[command(
        after_help = "Examples:\n  hotcore info 4711\n  hotcore info core --sysroot jdk\n  hotcore info core --command-line --flags --properties"
    )]
    Info {
        #[command(flatten)]
        asked: Asked,
        /// Add the JVM's arguments and main class, which may hold secrets
        #[arg(long)]
        command_line: bool,
        /// Add the flags that were set, or that the JVM chose
        #[arg(long)]
        flags: bool,
        /// Add the system properties, which may hold secrets
        #[arg(long)]
        properties: bool,
    },
    /// Print a VM's tables of fields, types, constants and flags
    #[command(
        after_help = "Examples:\n  hotcore fields 4711 Klass::\n  hotcore fields core > tables.tsv"
    )]
    Fields {
        #[command(flatten)]
        asked: Asked,
        /// Only the rows whose name contains this, in either case
        pattern: Option<String>,
    },
    /// Print one object's header and fields
    #[command(
        after_help = "Examples:\n  hotcore object core 0x7bf592d78\n  hotcore object core 0x7bf600000 --from 5000 --count 20"
    )]
    Object {
        #[command(flatten)]
        asked: Asked,
        /// The object's address, in hexadecimal
        address: Address,
        #[command(flatten)]
        part: Part,
    },
    /// Print a value by name, with strings, boxes and collections as their contents
    #[command(
        after_help = "Examples:\n  hotcore value core com.acme.Cache.INSTANCE.entries\n  hotcore value 4711 'java.lang.System.props[java.home]'\n  hotcore value core '0x7bf592d78.hours[2]'\n  hotcore value core com.acme.Cache"
    )]
    Value {
        #[command(flatten)]
        asked: Asked,
        /// A class or an object's address with 0x, then any of .FIELD, [INDEX] and [KEY]
        #[arg(id = "value_path", value_name = "CLASS.FIELD", value_parser = checked_path)]
        path: String,
        #[command(flatten)]
        part: Part,
    },
    /// Print each thread's stack and locks, and any deadlocks, as `jstack -l` does
    #[command(after_help = "Examples:\n  hotcore threads core\n  hotcore threads 4711 --json")]
    Threads(Asked),
    /// Print the class histogram, as `jcmd GC.class_histogram` does
    #[command(
        after_help = "Examples:\n  hotcore histo 4711\n  hotcore histo core.zst | head -20\n  hotcore histo app.img"
    )]
    Histo {
        #[command(flatten)]
        asked: Asked,
        /// Count only what a full collection would leave
        #[arg(long)]
        live: bool,
    },
    /// Print chains of references from static fields, threads and frames to an object
    #[command(
        after_help = "Examples:\n  hotcore path core 0x7bf592d78\n  hotcore path 4711 0x7bf592d78 --json"
    )]
    Path {
        #[command(flatten)]
        asked: Asked,
        /// The object's address, in hexadecimal
        address: Address,
    },
    /// Print what one object alone keeps alive, or the largest holders and a path to each
    #[command(
        after_help = "Examples:\n  hotcore retained core\n  hotcore retained core 0x7bf592d78"
    )]
    Retained {
        #[command(flatten)]
        asked: Asked,
        /// The object's address, in hexadecimal
        address: Option<Address>,
        /// List at most this many holders
        #[arg(long, value_name = "N", default_value_t = 10, conflicts_with = "address")]
        count: usize,
    },
    /// Print the address of each object of a class, or of the subtypes of an interface or abstract class
    #[command(
        after_help = "Examples:\n  hotcore instances core java.io.File\n  hotcore instances 4711 '[B'"
    )]
    Instances {
        #[command(flatten)]
        asked: Asked,
        /// The class, as `histo` or Java spells it: java.util.HashMap.Node, 'int[]', '[B'
        class: String,
    },
    /// List the Graal graphs in the heap, or print the nodes of one
    #[command(
        after_help = "Examples:\n  hotcore graph core\n  hotcore graph core 0x7bf800aa0 --dot\n  hotcore graph app.img"
    )]
    Graph {
        #[command(flatten)]
        asked: Asked,
        /// The graph's address, in hexadecimal
        address: Option<Address>,
        /// Write Graphviz
        #[arg(long, requires = "address", conflicts_with = "json")]
        dot: bool,
    },
    /// Print the slots of a Truffle frame
    #[command(after_help = "Examples:\n  hotcore frame core 0x7bf7c6bc8")]
    Frame {
        #[command(flatten)]
        asked: Asked,
        /// The frame's address, in hexadecimal
        address: Address,
    },
}

#[derive(clap::Args)]
pub struct Part {
    /// Start the elements, or a string's text, at this index
    #[arg(long, value_name = "INDEX", default_value_t = Excerpt::START.from)]
    from: u32,
    /// Print at most this many elements or characters
    #[arg(long, value_name = "N", default_value_t = Excerpt::START.count)]
    count: u32,
    /// Print elements or characters to the end
    #[arg(long, conflicts_with = "count")]
    all: bool,
}

impl Part {
    const fn excerpt(&self) -> Excerpt {
        Excerpt { from: self.from, count: if self.all { Excerpt::ALL.count } else { self.count } }
    }
}

fn checked_path(text: &str) -> Result<String, String> {
    ValuePath::parse(text).map(|_| text.into()).map_err(|error| error.to_string())
}

impl Question {
    pub const fn asked(&self) -> &Asked {
        match self {
            Self::Info { asked, .. }
            | Self::Fields { asked, .. }
            | Self::Object { asked, .. }
            | Self::Value { asked, .. }
            | Self::Threads(asked)
            | Self::Histo { asked, .. }
            | Self::Path { asked, .. }
            | Self::Retained { asked, .. }
            | Self::Instances { asked, .. }
            | Self::Graph { asked, .. }
            | Self::Frame { asked, .. } => asked,
        }
    }

    pub fn answer(
        &self,
        of: &Subject,
        out: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<Answer> {
        let format = self.asked().format();
        let mut explain = |question| Ok(of.jvm()?.explain(question, format, out, notes)?);
        let command = match *self {
            Self::Info { command_line, flags, properties, .. } => {
                Details { command_line, flags, properties }.command()
            }
            Self::Fields { ref pattern, .. } => Command::Fields(pattern.as_deref()),
            Self::Object { address, ref part, .. } => Command::Excerpt(address, part.excerpt()),
            Self::Value { ref path, ref part, .. } => {
                let path = ValuePath::parse(path).expect("the grammar has checked it");
                Command::Value(path, part.excerpt())
            }
            Self::Frame { address, .. } => Command::Frame(address),
            Self::Threads(_) => Command::Threads,
            Self::Histo { live: false, .. } => Command::Histo,
            Self::Histo { live: true, .. } => return explain(GraphQuestion::LiveHistogram),
            Self::Path { address, .. } => return explain(GraphQuestion::Path(address)),
            Self::Retained { address: Some(at), .. } => {
                return explain(GraphQuestion::Retained(at));
            }
            Self::Retained { count, .. } => return explain(GraphQuestion::TopHolders(count)),
            Self::Instances { ref class, .. } => Command::Instances(class),
            Self::Graph { address: None, .. } => Command::Graphs,
            Self::Graph { address: Some(at), dot, .. } => Command::Graph { at, dot },
        };
        of.run(&command, format, out, notes)
    }
}

/// Answers a question on standard output and error. In JSON a failure is an answer too.
pub fn print(question: &Question, subject: &Subject) -> Result<u8> {
    let mut notes = String::new();
    let answer =
        with_answer(question.asked().format(), |out| question.answer(subject, out, &mut notes));
    note(notes);
    Ok(answer?.status())
}

pub fn run(question: &Question) -> Result<u8> {
    print(question, &Subject::new(question.asked().source.source()))
}
