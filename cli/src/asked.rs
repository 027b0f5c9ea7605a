//! What every reading command is asked of, and in which format.

use std::cell::OnceCell;
use std::fmt::Write;

use anyhow::Result;
use hotcore::monitor::{Answer, Command, Format};
use hotcore_host::{Jvm, Source};

use crate::source::SourceArgs;

#[derive(clap::Args)]
pub struct Asked {
    #[command(flatten)]
    pub source: SourceArgs,
    /// Print each answer as one line of JSON
    #[arg(long, overrides_with = "json")]
    json: bool,
}

impl Asked {
    pub const fn format(&self) -> Format {
        if self.json { Format::Json } else { Format::Text }
    }
}

/// A source that is opened at most once.
pub struct Subject {
    source: Source,
    jvm: OnceCell<Jvm>,
}

impl Subject {
    pub const fn new(source: Source) -> Self {
        Self { source, jvm: OnceCell::new() }
    }

    /// The whole JVM. The first call opens it, and copies a live one.
    pub fn jvm(&self) -> Result<&Jvm> {
        if let Some(jvm) = self.jvm.get() {
            return Ok(jvm);
        }
        let jvm = self.source.open()?;
        Ok(self.jvm.get_or_init(|| jvm))
    }

    /// Runs a command of the monitor. Unless the JVM is open, it reads no more than it needs.
    pub fn run(
        &self,
        command: &Command<'_>,
        format: Format,
        out: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<Answer> {
        Ok(match self.jvm.get() {
            Some(jvm) => jvm.run(command, format, out, notes),
            None => self.source.run_as(command, format, out, notes),
        }?)
    }
}
