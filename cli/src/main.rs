//! The `hotcore` host tool.

mod asked;
mod batch;
mod build;
mod calc;
mod capture;
mod code;
mod embed;
mod host;
mod hprof;
mod inspect;
mod new;
mod output;
mod pack;
mod progress;
mod qemu;
mod run;
mod rustc;
mod source;
mod table;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

const EXAMPLES: &str = "\
Examples:
  hotcore histo core.4711                   the class histogram of a core
  hotcore histo 4711                        the same of a live JVM
  hotcore instances core.4711 java.io.File  the address of each File
  hotcore object core.4711 0x7bf592d78      one of them
  hotcore threads core.4711                 each thread's stack and locks, and any deadlocks
  hotcore retained core.4711                who holds the memory, and through which fields
  hotcore capture 4711 -o app.snapshot      a small core with only the heap and its classes
  hotcore build App.java -o app.img         a Java program as an image
  hotcore run app.img App.fib 30            one of its methods, with no JVM
  hotcore new fw                            a firmware crate

The exit status is 0 for a whole answer, 3 for a partial one, 1 for a failure and 2 for a wrong call.";

/// Reads HotSpot heaps, builds and runs Java images, and runs hotcore firmware under QEMU.
#[derive(Parser)]
#[command(name = "hotcore", version, after_help = EXAMPLES)]
enum Command {
    #[command(flatten)]
    Inspect(inspect::Question),
    /// Answer the commands on standard input, a line each, from one opening of a source
    Batch(batch::Args),
    /// Write a heap dump that VisualVM, Eclipse MAT and other tools open
    #[command(
        after_help = "Examples:\n  hotcore hprof core -o app.hprof\n  hotcore hprof 4711 -o app.hprof"
    )]
    Hprof(hprof::Args),
    /// Turn a Java program into an image, which runs with no JVM
    #[command(
        after_help = "Examples:\n  hotcore build App.java -o app.img\n  hotcore build src/*.java -o app.img --jdk jdk-11"
    )]
    Build(build::Args),
    /// Compile a Java program for a firmware to link, from its build.rs
    #[command(
        after_help = "Examples:\n  hotcore embed java\n  hotcore embed --class-path app.jar --entry App.tick --name app"
    )]
    Embed(embed::Args),
    /// Run a method of an image, and print its result
    #[command(
        after_help = "Examples:\n  hotcore run app.img App.fib 30\n  hotcore run app.img App.main 'two words' --heap 1M"
    )]
    Run(run::Args),
    /// Print the SPARC code of an image's methods, beside their Java lines
    #[command(after_help = "Examples:\n  hotcore code app.img App.fib\n  hotcore code app.img")]
    Code(code::Args),
    /// Print the bits and flags that SPARC gives for one operation
    Calc(calc::Args),
    /// Write a snapshot: a core with the heap, its classes and the VM's tables
    #[command(
        after_help = "Examples:\n  hotcore capture 4711 -o app.snapshot\n  hotcore capture core.gz -o app.snapshot"
    )]
    Capture(capture::Args),
    /// Print the const table of a VM's build
    #[command(
        after_help = "Examples:\n  hotcore table 4711 > jdk.tsv\n  hotcore table core --build 11.0.30+7"
    )]
    Table(table::Args),
    /// Make a firmware crate that builds, boots and tests with plain Cargo
    #[command(
        after_help = "Examples:\n  hotcore new fw\n  hotcore new fw --board leon3 --path ../hotcore"
    )]
    New(new::Args),
    /// Boot a firmware under QEMU
    #[command(
        after_help = "Examples:\n  hotcore qemu fw.elf\n  hotcore qemu monitor --image core -- histo"
    )]
    Qemu(qemu::Args),
    /// Write a firmware as a PROM image, a kernel for OpenBIOS or a boot disk
    #[command(
        after_help = "Examples:\n  hotcore pack fw.elf --boot prom -o fw.rom\n  hotcore pack fw.elf --boot disk -o fw.img"
    )]
    Pack(pack::Args),
}

/// The command line, if this is Cargo's runner.
fn runners_call() -> Option<Command> {
    let grammar = Command::command().mut_subcommand("qemu", qemu::Args::as_runner);
    let command = Command::from_arg_matches(&grammar.try_get_matches().ok()?).ok();
    command.filter(|command| matches!(command, Command::Qemu(args) if args.is_from_cargo()))
}

fn run_command() -> anyhow::Result<u8> {
    match runners_call().unwrap_or_else(Command::parse) {
        Command::Inspect(command) => inspect::run(&command),
        Command::Batch(args) => batch::run(&args),
        Command::Hprof(args) => hprof::run(&args),
        Command::Build(args) => build::run(&args),
        Command::Embed(args) => embed::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Code(args) => code::run(&args),
        Command::Calc(args) => calc::run(&args),
        Command::Capture(args) => capture::run(&args),
        Command::Table(args) => table::run(&args),
        Command::New(args) => new::run(&args),
        Command::Qemu(args) => qemu::run(args),
        Command::Pack(args) => pack::run(&args),
    }
}

fn main() -> ExitCode {
    match rustc::Call::from_cargo().map_or_else(run_command, rustc::Call::run) {
        Ok(status) => ExitCode::from(status),
        Err(error) if error.is::<output::Closed>() => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error:#}\n"));
            ExitCode::FAILURE
        }
    }
}
