//! The commands, and how a console's words become one.

use super::{Calculation, Excerpt, UsageError, ValuePath};
use crate::memory::Address;

/// What `info` adds on request. Each may hold secrets.
///
/// ```
/// use hotcore::monitor::{Command, Details};
///
/// let details = Details { flags: true, ..Details::default() };
/// assert_eq!(Command::parse(["info", "--flags"]), Ok(Command::Details(details)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Details {
    /// The JVM's arguments, and the main class with its own.
    pub command_line: bool,
    /// The flags that were set, or that the JVM chose for its machine.
    pub flags: bool,
    /// The system properties.
    pub properties: bool,
}

impl Details {
    const SYNTAX: &str = "info [--command-line] [--flags] [--properties]";

    /// `info` with these details, if there are any.
    pub fn command(self) -> Command<'static> {
        if self == Self::default() { Command::Info } else { Command::Details(self) }
    }

    fn parse<'a>(words: impl Iterator<Item = &'a str>) -> Result<Self, UsageError<'a>> {
        let mut details = Self::default();
        for word in words {
            match word {
                "--command-line" => details.command_line = true,
                "--flags" => details.flags = true,
                "--properties" => details.properties = true,
                _ => return Err(UsageError::Syntax(Self::SYNTAX)),
            }
        }
        Ok(details)
    }
}

const OBJECT: &str = "object ADDRESS [--from INDEX] [--count N | --all]";
const VALUE: &str = "value CLASS.FIELD[.FIELD...] [--from INDEX] [--count N | --all]";

/// One thing to ask of a VM.
///
/// ```
/// use hotcore::monitor::Command;
///
/// let command = Command::parse("instances java.lang.String".split_whitespace());
/// assert_eq!(command, Ok(Command::Instances("java.lang.String")));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command<'a> {
    /// Architecture, release, collector, encodings, and which table is in use.
    Info,
    /// The same, and how the JVM was started.
    Details(Details),
    /// The rows of the VM's tables whose names contain a pattern, in either case.
    Fields(Option<&'a str>),
    /// One object, with the [start](Excerpt::START) of a long array or string.
    Object(Address),
    /// One object, with a chosen part of an array or string.
    Excerpt(Address, Excerpt),
    /// The value at the end of a path, with a chosen part of a collection or string.
    Value(ValuePath<'a>, Excerpt),
    /// A thread dump, with locks and deadlocks.
    Threads,
    /// The class histogram.
    Histo,
    /// The address of each object of exactly one class.
    Instances(&'a str),
    /// The Graal graphs in the heap.
    Graphs,
    /// One graph's nodes and edges.
    Graph {
        /// The graph.
        at: Address,
        /// Whether to write Graphviz instead of a line a node.
        dot: bool,
    },
    /// A Truffle frame's slots.
    Frame(Address),
    /// One operation on a kind.
    Calc(Calculation),
}

impl<'a> Command<'a> {
    /// Each command's syntax, and what it prints.
    pub const HELP: &'static [(&'static str, &'static str)] = &[
        ("info", "architecture, release, collector, encodings and the table in use"),
        (Details::SYNTAX, "the same, and how the JVM was started"),
        ("fields [PATTERN]", "the VM's tables"),
        (OBJECT, "one object's header and fields, or by default 1000 of its elements"),
        (VALUE, "a value by name, with strings, boxes and collections as their contents"),
        ("threads", "each thread's stack and locks, and any deadlocks"),
        ("histo", "the class histogram"),
        ("instances CLASS", "the address of each object of a class"),
        ("graph [ADDRESS] [--dot]", "the Graal graphs in the heap, or the nodes of one"),
        ("frame ADDRESS", "the slots of a Truffle frame"),
        (Calculation::SYNTAX, "the bits and flags of one operation"),
    ];

    /// Reads a command from its words.
    pub fn parse(words: impl IntoIterator<Item = &'a str>) -> Result<Self, UsageError<'a>> {
        let mut words = words.into_iter();
        let name = words.next().unwrap_or_default();
        if name == "calc" {
            return Calculation::parse(words).map(Self::Calc);
        }
        if name == "info" {
            return Details::parse(words).map(Details::command);
        }
        if name == "value" {
            let (path, excerpt) = Excerpt::parse(words, VALUE)?;
            return Ok(Self::Value(ValuePath::parse(path)?, excerpt));
        }
        let address = |word: &'a str| word.parse().map_err(|_| UsageError::Address(word));
        if name == "object" {
            return match Excerpt::parse(words, OBJECT)? {
                (at, Excerpt::START) => address(at).map(Self::Object),
                (at, excerpt) => Ok(Self::Excerpt(address(at)?, excerpt)),
            };
        }
        Ok(match (name, [(); 3].map(|()| words.next())) {
            ("fields", [pattern, None, _]) => Self::Fields(pattern),
            ("frame", [Some(at), None, _]) => Self::Frame(address(at)?),
            ("threads", [None, ..]) => Self::Threads,
            ("histo", [None, ..]) => Self::Histo,
            ("instances", [Some(class), None, _]) => Self::Instances(class),
            ("graph", [None, ..]) => Self::Graphs,
            ("graph", [Some("--dot"), Some(at), None] | [Some(at), Some("--dot"), None]) => {
                Self::Graph { at: address(at)?, dot: true }
            }
            ("graph", [Some(at), None, _]) => Self::Graph { at: address(at)?, dot: false },
            _ => {
                let mut syntaxes = Self::HELP.iter().map(|&(syntax, _)| syntax);
                let syntax = syntaxes.find(|syntax| syntax.split(' ').next() == Some(name));
                return Err(syntax.map_or(UsageError::Unknown(name), UsageError::Syntax));
            }
        })
    }
}
