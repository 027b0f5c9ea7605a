//! `calc`, which needs no VM.

use core::fmt::Write;

use super::report::{Datum, Discard, Report};
use super::{Error, Format, UsageError};
use crate::kind::vector::{Offset, Scale};
use crate::kind::{Modes, Op, SparcKind, Value};

/// One operation with its operands.
///
/// ```
/// use hotcore::monitor::Calculation;
///
/// let mut out = String::new();
/// let words = "SINGLE div 0x3f800000 0x40400000 --round down".split(' ');
/// Calculation::parse(words).unwrap().run(&mut out).unwrap();
/// assert_eq!(out, "0x3eaaaaaa nx\n");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Calculation {
    op: Op,
    first: Value,
    second: Option<Value>,
    modes: Modes,
}

impl Calculation {
    /// How the command is written.
    pub const SYNTAX: &'static str =
        "calc KIND OP BITS [BITS] [--round MODE] [--scale N] [--offset N]";

    /// Reads the words after `calc`.
    pub fn parse<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<Self, UsageError<'a>> {
        let syntax = UsageError::Syntax(Self::SYNTAX);
        let (mut modes, mut plain) = (Modes::default(), heapless::Vec::<&str, 4>::new());
        while let Some(word) = words.next() {
            if !word.starts_with("--") {
                plain.push(word).map_err(|_| syntax)?;
                continue;
            }
            let (option, value) =
                word.split_once('=').or_else(|| Some((word, words.next()?))).ok_or(syntax)?;
            let (number, wrong) = (value.parse().ok(), |rule| UsageError::Value(value, rule));
            match option {
                "--round" => {
                    let rule = "a rounding mode is nearest, zero, up or down";
                    modes.rounding = value.parse().map_err(|_| wrong(rule))?;
                }
                "--scale" => {
                    modes.scale = number.and_then(Scale::new).ok_or(wrong("a scale is 0 to 15"))?
                }
                "--offset" => {
                    modes.offset =
                        number.and_then(Offset::new).ok_or(wrong("an offset is 0 to 7"))?;
                }
                _ => return Err(syntax),
            }
        }
        let [kind, op, first, ref rest @ ..] = *plain else { return Err(syntax) };
        let kind: SparcKind = kind.parse().map_err(|_| UsageError::Kind(kind))?;
        let op: Op = op.parse().map_err(|_| UsageError::Op(op))?;
        let second = match (op.second_operand(kind), rest) {
            (Some(kind), [second]) => Some(operand(kind, second)?),
            (None, []) => None,
            (expected, _) => {
                return Err(UsageError::Operands(op, 1 + u8::from(expected.is_some())));
            }
        };
        Ok(Self { op, first: operand(kind, first)?, second, modes })
    }

    /// Prints the result's bits in hexadecimal, then its flags.
    pub fn run(&self, out: &mut dyn Write) -> Result<(), Error<'static>> {
        self.report(&mut Report::begin(Format::Text, out, &mut Discard)?)
    }

    pub(super) fn report(&self, report: &mut Report<'_>) -> Result<(), Error<'static>> {
        let outcome =
            self.first.apply(self.op, self.second, self.modes).map_err(Error::Arithmetic)?;
        report.key(&"result")?.datum(Datum::Text(&outcome))?;
        Ok(report.say(format_args!("\n"))?)
    }
}

/// Hexadecimal after `0x`. Decimal is taken for an integer only, since `1` could mean a float's
/// value as well as its bits.
fn operand(kind: SparcKind, word: &str) -> Result<Value, UsageError<'_>> {
    let value = match word.strip_prefix("0x").or_else(|| word.strip_prefix("0X")) {
        Some(digits) => {
            let mut digits = digits.chars().filter(|&it| it != '_').map(|it| it.to_digit(16));
            let first = digits.next().flatten().map(u128::from);
            digits
                .fold(first, |bits, digit| Some(bits?.checked_mul(16)? | u128::from(digit?)))
                .and_then(|bits| Value::new(kind, bits))
        }
        None if kind.is_integer() => {
            let range = -(1 << (kind.size_in_bits() - 1))..1 << kind.size_in_bits();
            let number = word.parse::<i128>().ok().filter(|number| range.contains(number));
            let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
            let is_decimal = !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit());
            if is_decimal && number.is_none() {
                return Err(UsageError::Value(word, range_of(kind)));
            }
            number.map(|number| Value::truncating(kind, number.cast_unsigned()))
        }
        None => None,
    };
    value.ok_or(UsageError::Bits(word, kind))
}

/// The decimals that an integer kind takes: it may be read as signed or as unsigned.
fn range_of(kind: SparcKind) -> &'static str {
    match kind.size_in_bits() {
        8 => "a BYTE is -128 to 255",
        16 => "an HWORD is -32768 to 65535",
        32 => "a WORD is -2147483648 to 4294967295",
        _ => "an XWORD is -9223372036854775808 to 18446744073709551615",
    }
}
