//! `run`: calling a method of an image.

use core::fmt::Write;
use core::time::Duration;

use super::arguments::{Misfit, Parameter, fit, parameters, primitive};
use super::class_name::is_typed_as;
use super::stats::Stats;
use super::words::push;
use super::{MAX_WORDS, UsageError, Words};
use crate::exec::{Console, Entry, Error, Limits, Machine, Value};
use crate::oops::Escaped;

const FAILURE: u8 = 1;
const WRONG_CALL: u8 = 2;

/// A call of one of an image's entries, as a user words it.
///
/// ```
/// let run = hotcore::monitor::Run::parse(["App.add", "1", "-2", "--heap", "4M"]).unwrap();
/// assert_eq!(run.limits().map(|limits| limits.heap_bytes), Some(4 << 20));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Run<'a> {
    /// The method, and then its arguments.
    words: Words<'a>,
    limits: Option<Limits>,
    properties: Words<'a>,
    is_interpreted: bool,
    prints_stats: bool,
    time_limit: Option<Duration>,
    interrupt_period: Option<Duration>,
}

impl<'a> Run<'a> {
    /// The command's syntax, and what it prints.
    pub const HELP: (&'static str, &'static str) = (
        "run CLASS.METHOD [ARG...] [--heap SIZE] [--stack SIZE] [--stress-gc] [--interpret] [--stats] [--time-limit TIME] [--interrupt-every TIME] [--property KEY=VALUE]...",
        "what a public static method of an image prints, and its result",
    );

    /// Reads the words after `run`. Options may stand anywhere before a `--`.
    pub fn parse(words: impl IntoIterator<Item = &'a str>) -> Result<Self, UsageError<'a>> {
        let (mut run, mut words) = (Self::default(), words.into_iter());
        while let Some(word) = words.next().filter(|&word| word != "--") {
            if !word.starts_with("--") {
                push(&mut run.words, word)?;
                continue;
            }
            let (option, value) = word.split_once('=').unzip();
            let mut operand =
                || value.or_else(|| words.next()).ok_or(UsageError::Syntax(Self::HELP.0));
            let size = |word| {
                size(word).ok_or(UsageError::Value(word, "a size is like 65536, 64K, 64M or 1G"))
            };
            let time = |word| {
                time(word).ok_or(UsageError::Value(word, "a time is like 500us, 20ms or 3s"))
            };
            // With no limits asked for, the monitor keeps its machine.
            match (option.unwrap_or(word), value) {
                ("--stats", None) => run.prints_stats = true,
                ("--time-limit", _) => run.time_limit = Some(time(operand()?)?),
                ("--interrupt-every", _) if cfg!(bare_metal) => {
                    run.interrupt_period = Some(time(operand()?)?)
                }
                ("--interpret", None) => run.is_interpreted = true,
                ("--heap", _) => run.limits.get_or_insert_default().heap_bytes = size(operand()?)?,
                ("--stack", _) => {
                    run.limits.get_or_insert_default().stack_bytes = size(operand()?)?
                }
                ("--stress-gc", None) => run.limits.get_or_insert_default().collects_always = true,
                ("--property", _) => match operand()? {
                    word if word.contains('=') => {
                        run.limits.get_or_insert_default();
                        push(&mut run.properties, word)?;
                    }
                    word => return Err(UsageError::Value(word, "a property is like key=value")),
                },
                _ => {
                    let rule = "run has no such option; an argument like this goes after --";
                    return Err(UsageError::Value(word, rule));
                }
            }
        }
        words.try_for_each(|word| push(&mut run.words, word))?;
        Ok(run)
    }

    /// The limits that its options ask for, if it has any.
    pub const fn limits(&self) -> Option<Limits> {
        self.limits
    }

    /// Whether it asks for the interpreter even where there is machine code.
    pub const fn is_interpreted(&self) -> bool {
        self.is_interpreted
    }

    /// Whether it has a time limit or a period of interrupts, and so needs interrupts to be on.
    pub const fn needs_interrupts(&self) -> bool {
        self.time_limit.is_some() || self.interrupt_period.is_some()
    }

    /// How often it wants the firmware to take a timer's interrupt, which shows that none does harm.
    pub const fn interrupt_period(&self) -> Option<Duration> {
        self.interrupt_period
    }

    /// Whether it sets properties, which only a program that has not yet run is sure to read.
    pub fn has_properties(&self) -> bool {
        !self.properties.is_empty()
    }

    /// Calls the method and prints its result, or else says why not. Returns the exit status.
    pub fn execute(&self, machine: &mut Machine<'_>, console: &mut Console<'_>) -> u8 {
        let Some(entry) = self.choose(machine) else {
            return self.explain(machine, console.err).map_or(FAILURE, |()| WRONG_CALL);
        };
        let mut stats = None;
        let mut call = |machine: &mut _| self.call(entry, machine, console, &mut stats);
        let outcome = match self.time_limit {
            Some(limit) => machine.with_time_limit(limit, call),
            None => call(machine),
        };
        let status = Self::report(outcome, machine, console);
        match stats.filter(|_| self.prints_stats) {
            Some(stats) => write!(console.err, "{stats}").map_or(FAILURE, |()| status),
            None => status,
        }
    }

    /// Says why a call has failed, if it has. Returns the exit status.
    fn report(
        outcome: Result<(), Error>,
        machine: &mut Machine<'_>,
        console: &mut Console<'_>,
    ) -> u8 {
        let outcome = match outcome {
            Ok(()) => return 0,
            Err(Error::Exit(status)) => return status as u8,
            // Only the console's owner knows why, and a closed pipe needs no word.
            Err(Error::Output) => return FAILURE,
            Err(Error::Thrown(exception)) => {
                let printed = machine.print_uncaught(exception, console);
                machine.release(exception);
                printed
            }
            other => other,
        };
        if let Err(error) = outcome {
            // There is nowhere left to report a failure of this.
            let _ = writeln!(console.err, "error: {error}");
        }
        FAILURE
    }

    fn arguments(&self) -> &[&'a str] {
        self.words.get(1..).unwrap_or_default()
    }

    /// Each entry of the right name, and how well the arguments fit it.
    fn overloads<'m>(
        &self,
        machine: &Machine<'m>,
    ) -> impl Iterator<Item = (Entry<'m>, Result<usize, Misfit<'a>>)> {
        let named = machine.entries().filter(|it| {
            self.words
                .first()
                .is_some_and(|name| is_typed_as(it.name().units(), name.encode_utf16()))
        });
        named.map(|entry| (entry, fit(parameters(entry.descriptor().units()), self.arguments())))
    }

    fn choose<'m>(&self, machine: &Machine<'m>) -> Option<Entry<'m>> {
        let fitting = self.overloads(machine).filter_map(|(entry, fit)| Some((entry, fit.ok()?)));
        fitting.min_by_key(|&(_, rank)| rank).map(|(entry, _)| entry)
    }

    fn explain(&self, machine: &Machine<'_>, err: &mut dyn Write) -> core::fmt::Result {
        match self.words.first().map(|name| Escaped(name)) {
            Some(name) if self.overloads(machine).next().is_some() => {
                writeln!(err, "error: the arguments do not fit {name}")?;
                return self.overloads(machine).try_for_each(|(entry, fit)| match fit {
                    Err(misfit) => writeln!(err, "    {name}{}: {misfit}", entry.descriptor()),
                    Ok(_) => Ok(()),
                });
            }
            Some(name) => writeln!(err, "error: the image has no entry {name}; it has"),
            None => writeln!(err, "error: name a method to run; the image has"),
        }?;
        machine.entries().try_for_each(|it| writeln!(err, "    {}{}", it.name(), it.descriptor()))
    }

    fn call<'m>(
        &self,
        entry: Entry<'m>,
        machine: &mut Machine<'m>,
        console: &mut Console<'_>,
        stats: &mut Option<Stats>,
    ) -> Result<(), Error> {
        if self.has_properties() {
            machine.set_properties(self.properties.iter().copied())?;
        }
        let (mut values, words) = ([Value::Void; MAX_WORDS], self.arguments());
        let count = parameters(entry.descriptor().units()).count();
        let result = parameters(entry.descriptor().units())
            .enumerate()
            .try_for_each(|(index, parameter)| {
                values[index] = match parameter {
                    Parameter::Primitive(it) => primitive(it, words[index]).unwrap_or(Value::Void),
                    Parameter::Text => Value::Object(Some(machine.new_string(words[index])?)),
                    _ => Value::Object(Some(
                        machine.new_string_array(words[index..].iter().copied())?,
                    )),
                };
                Ok(())
            })
            .and_then(|()| {
                let (result, cost) =
                    Stats::of(machine, |it| it.call(entry, &values[..count], console));
                *stats = Some(cost);
                result
            });
        let printed = result.and_then(|value| machine.print(entry, value, console));
        for value in values.into_iter().chain(result.ok()) {
            if let Value::Object(Some(handle)) = value {
                machine.release(handle);
            }
        }
        printed
    }
}

fn size(word: &str) -> Option<usize> {
    let units = [(['k', 'K'], 10), (['m', 'M'], 20), (['g', 'G'], 30)];
    let scaled = units.iter().find_map(|&(unit, shift)| Some((word.strip_suffix(unit)?, shift)));
    let (digits, shift) = scaled.unwrap_or((word, 0));
    digits.parse::<usize>().ok()?.checked_mul(1 << shift)
}

fn time(word: &str) -> Option<Duration> {
    let (digits, unit) = word.split_at(word.find(|it: char| !it.is_ascii_digit())?);
    let count = digits.parse().ok().filter(|&count| count != 0)?;
    match unit {
        "us" => Some(Duration::from_micros(count)),
        "ms" => Some(Duration::from_millis(count)),
        "s" => Some(Duration::from_secs(count)),
        _ => None,
    }
}
