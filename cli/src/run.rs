//! `hotcore run`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::error::ErrorKind;
use hotcore::exec::{Console, Image, Limits, Machine};
use hotcore::monitor::Run;
use memmap2::MmapMut;

use crate::host::Process;
use crate::output::{unless_unwritten, with_console};
use hotcore_host::paths::name;

#[derive(clap::Args)]
#[command(override_usage = "hotcore run IMAGE CLASS.METHOD [ARG]... [OPTIONS]")]
pub struct Args {
    /// The size of the managed heap [default: 64M]
    #[arg(long, value_name = "SIZE")]
    heap: Option<String>,
    /// The size of the Java stack [default: 1M]
    #[arg(long, value_name = "SIZE")]
    stack: Option<String>,
    /// Collect at every allocation
    #[arg(long)]
    stress_gc: bool,
    /// Add the bytes allocated, the collections and the longest pause on standard error
    #[arg(long)]
    stats: bool,
    /// Set a system property
    #[arg(long, value_name = "KEY=VALUE")]
    property: Vec<String>,
    /// What `hotcore build` wrote, a public static method in it, and its arguments: primitives,
    /// Strings and a last String[]. An argument that starts with -- goes after a --
    // Unparsed, so that they mean what they do at the monitor's console.
    #[arg(
        required = true,
        value_name = "IMAGE",
        trailing_var_arg = true,
        allow_hyphen_values = true
    )]
    words: Vec<String>,
}

pub fn run(args: &Args) -> Result<u8> {
    let sizes = [("--heap", &args.heap), ("--stack", &args.stack)];
    let options = sizes.into_iter().filter_map(|(option, size)| Some([option, size.as_deref()?]));
    let properties = args.property.iter().map(|it| ["--property", it]);
    let flags = [args.stress_gc.then_some("--stress-gc"), args.stats.then_some("--stats")];
    let options = options.chain(properties).flatten().chain(flags.into_iter().flatten());
    let run = Run::parse(options.chain(args.words[1..].iter().map(String::as_str))).unwrap_or_else(
        |error| clap::Error::raw(ErrorKind::InvalidValue, format!("{error}\n")).exit(),
    );

    let path = PathBuf::from(&args.words[0]);
    let bytes = std::fs::read(&path).with_context(|| name(&path))?;
    let image = Image::parse(&bytes).with_context(|| name(&path))?;
    let limits = run.limits().unwrap_or_default();
    let mut host = Process::new();
    let mut storage = storage_for(&image, &limits)?;
    let machine = Machine::load(image, limits, &[], words_of(&mut storage));
    let mut machine = machine.map_err(|error| anyhow!("{}: {error}", name(&path)))?;
    machine.set_host(&mut host);
    let status = with_console(|out, err| run.execute(&mut machine, &mut Console { out, err }));
    unless_unwritten(host.written, status)
}

/// A machine's memory, of which only the pages that it uses are real.
fn storage_for(image: &Image<'_>, limits: &Limits) -> Result<MmapMut> {
    let bytes = Machine::words_needed(image, limits).saturating_mul(size_of::<u64>());
    MmapMut::map_anon(bytes).with_context(|| format!("cannot get {bytes} bytes of memory"))
}

fn words_of(storage: &mut MmapMut) -> &mut [u64] {
    // SAFETY: any bytes are a valid `u64`.
    unsafe { storage.align_to_mut() }.1
}
