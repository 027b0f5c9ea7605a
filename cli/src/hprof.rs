//! `hotcore hprof`.

use std::path::PathBuf;

use anyhow::Result;
use hotcore::monitor::{Format, Json};

use crate::capture::private_output;
use crate::output::{note, with_answer};
use crate::source::SourceArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Where to write the dump. Only its owner can read it, since a heap holds secrets
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Print what was written, as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<u8> {
    with_answer(if args.json { Format::Json } else { Format::Text }, |out| {
        let file = private_output(&args.output, &args.source, "heap dump")?;
        let jvm = args.source.source().open()?;
        let dump = file.fill(|out| jvm.write_hprof(out))?;
        dump.lacks.iter().for_each(|lack| note(format_args!("warning: {lack}\n")));
        if args.json {
            Json::line(out, |json| {
                json.key("objects")?.bare(dump.objects)?;
                json.key("classes")?.bare(dump.classes)?;
                json.key("threads")?.bare(dump.threads)?;
                json.key("warnings")?
                    .array(|json| dump.lacks.iter().try_for_each(|it| json.text(it)))?;
                json.key("partial")?.bare(!dump.lacks.is_empty())
            })?;
        }
        Ok(dump.answer().status())
    })
}
