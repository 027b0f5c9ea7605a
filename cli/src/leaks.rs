//! `hotcore path` and `hotcore retained`.

use anyhow::Result;
use hotcore::memory::Address;
use hotcore::monitor::Format;
use hotcore_host::GraphQuestion;

use crate::output::{note, with_stdout};
use crate::source::SourceArgs;

#[derive(clap::Subcommand)]
pub enum Leaks {
    /// Print chains of references from static fields, threads and frames to an object
    #[command(
        after_help = "Examples:\n  hotcore path core 0x7bf592d78\n  hotcore path 4711 0x7bf592d78 --json"
    )]
    Path {
        #[command(flatten)]
        common: Common,
        /// The object's address, in hexadecimal
        address: Address,
    },
    /// Print what one object alone keeps alive, or the largest holders and a path to each
    #[command(
        after_help = "Examples:\n  hotcore retained core\n  hotcore retained core 0x7bf592d78"
    )]
    Retained {
        #[command(flatten)]
        common: Common,
        /// The object's address, in hexadecimal
        address: Option<Address>,
        /// List at most this many holders
        #[arg(long, value_name = "N", default_value_t = 10, conflicts_with = "address")]
        count: usize,
    },
}

#[derive(clap::Args)]
pub struct Common {
    #[command(flatten)]
    source: SourceArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(command: &Leaks) -> Result<u8> {
    let (common, question) = match *command {
        Leaks::Path { ref common, address } => (common, GraphQuestion::Path(address)),
        Leaks::Retained { ref common, address, count } => {
            (common, address.map_or(GraphQuestion::TopHolders(count), GraphQuestion::Retained))
        }
    };
    let format = if common.json { Format::Json } else { Format::Text };
    let (jvm, mut notes) = (common.source.source().open()?, String::new());
    let answer = with_stdout(|out| Ok(jvm.explain(question, format, out, &mut notes)?))?;
    note(notes);
    Ok(answer.status())
}
