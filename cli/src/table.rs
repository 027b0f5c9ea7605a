//! `hotcore table`.

use anyhow::Result;
use hotcore_host::TableOptions;

use crate::output::with_stdout;
use crate::source::SourceArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// What to record as the build [default: the VM's own version string]
    #[arg(long, value_name = "TEXT")]
    build: Option<String>,
    /// Print hotcore's own table instead: this VM's object model, with the node class slot added
    #[arg(long)]
    own: bool,
}

pub fn run(args: &Args) -> Result<u8> {
    let options = TableOptions { build: args.build.as_deref(), own: args.own };
    let table = args.source.source().open_tables()?.const_table(options)?;
    with_stdout(|out| Ok(out.write_str(&table).map(|()| 0)?))
}
