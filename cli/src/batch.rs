//! `batch`: many questions of one opening of a source.

use std::io::{self, BufRead};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser};
use hotcore::monitor::{Format, split_words};
use hotcore::oops::Escaped;

use crate::asked::{Asked, Subject};
use crate::inspect::{self, Question};
use crate::output::{Closed, Unwritten, note, with_answer};

const FAILURE: u8 = 1;
const WRONG_CALL: u8 = 2;
/// The exit statuses, from the best to the worst.
const STATUSES: [u8; 4] = [0, 3, WRONG_CALL, FAILURE];

#[derive(clap::Args)]
#[command(after_help = "Each line is a reading command, less `hotcore` and SOURCE.

Examples:
  hotcore batch core.gz < questions.txt
  printf 'histo\\nvalue App.cache\\n' | hotcore batch 4711 --json")]
pub struct Args {
    #[command(flatten)]
    asked: Asked,
}

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_subcommand = true)]
enum Line {
    #[command(flatten)]
    Question(Question),
}

pub fn run(Args { asked }: &Args) -> Result<u8> {
    let subject = with_answer(asked.format(), |_| open(asked))?;
    let (mut grammar, mut worst) = (Line::command(), 0);
    for (line, number) in lines(io::stdin().lock()).zip(1..) {
        let line = line.context("cannot read standard input")?;
        let (outcome, status_of_error) = match parse(&mut grammar, &line, asked.format()) {
            Ok(None) => continue,
            Ok(Some(question)) => (inspect::print(&question, &subject), FAILURE),
            Err(error) => (with_answer(asked.format(), |_| Err(error)), WRONG_CALL),
        };
        let status = match outcome {
            Ok(status) => status,
            Err(error) if error.is::<Unwritten>() || error.is::<Closed>() => return Err(error),
            Err(error) => {
                note(format_args!("error: line {number}: {error:#}\n"));
                status_of_error
            }
        };
        worst = worst.max(STATUSES.iter().position(|&it| it == status).unwrap_or_default());
    }
    Ok(STATUSES[worst])
}

/// Lines that end in LF, CRLF or CR. Bytes that are no UTF-8 spoil only their own line.
fn lines(input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    input.split(b'\n').flat_map(|bytes| match bytes {
        Ok(bytes) => {
            let text = String::from_utf8_lossy(&bytes);
            text.trim_end_matches('\r').split('\r').map(|line| Ok(line.into())).collect()
        }
        Err(error) => vec![Err(error)],
    })
}

fn open(asked: &Asked) -> Result<Subject> {
    ensure!(asked.source.path != Path::new("-"), "standard input has the commands; name a file");
    let source = asked.source.source();
    let is_image = source.read_image()?.is_some();
    let subject = Subject::new(source);
    if !is_image {
        subject.jvm()?;
    }
    Ok(subject)
}

/// Reads a line with the command line's own grammar. A blank line or a comment asks nothing.
fn parse(grammar: &mut clap::Command, line: &str, format: Format) -> Result<Option<Question>> {
    let line = line.trim_start_matches('\u{feff}').trim();
    if line.is_empty() || line.starts_with('#') {
        return Ok(None);
    }
    let words = split_words(line).map_err(|error| anyhow!("{error}"))?;
    let mut words: Vec<_> = words.into_iter().take_while(|&word| word != "#").collect();
    let name = words.first().copied().unwrap_or_default();
    if grammar.find_subcommand(name).is_none() {
        let names: Vec<_> = grammar.get_subcommands().map(clap::Command::get_name).collect();
        return Err(anyhow!("{} is none of {}", Escaped(name), names.join(", ")));
    }
    let json = (format == Format::Json).then_some("--json");
    words.splice(1..1, ["SOURCE"].into_iter().chain(json));
    let matches = grammar.try_get_matches_from_mut(words);
    let Line::Question(question) =
        matches.and_then(|it| Line::from_arg_matches(&it)).map_err(|it| one_line(&it, name))?;
    let has_options = question.asked().source.has_options();
    ensure!(!has_options, "the source is open already; give its options to `batch`");
    Ok(Some(question))
}

/// An error's first paragraph. The rest is a usage that has SOURCE in it.
fn one_line(error: &clap::Error, command: &str) -> anyhow::Error {
    if error.kind() == ErrorKind::DisplayHelp {
        return anyhow!("`hotcore {command} --help` prints the help");
    }
    let text = error.to_string();
    let lines: Vec<_> = text.lines().map(str::trim).take_while(|it| !it.is_empty()).collect();
    anyhow!("{}", Escaped(lines.join(" ").trim_start_matches("error: ")))
}
