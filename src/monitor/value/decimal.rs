//! The digits of a `BigInteger` or a `BigDecimal`.

use core::fmt::{self, Write};

use super::reader::Reader;
use crate::oops::{Backing, Error, Object, Value};

/// A longer magnitude is shown as an object. This is 4,096 bits.
const MAX_WORDS: usize = 128;
/// A word has fewer than ten digits.
const MAX_DIGITS: usize = MAX_WORDS * 10;

/// It displays as Java prints it.
pub struct Decimal {
    is_negative: bool,
    /// The most significant word first.
    magnitude: heapless::Vec<u32, MAX_WORDS>,
    scale: i64,
}

impl<'v, M: Backing> Reader<'v, M> {
    /// It is `None` for a number that is too long.
    pub fn big_integer(&self, number: Object<'v, M>) -> Result<Option<Decimal>, Error> {
        let (words, mut magnitude) = (self.array(number, "mag")?, heapless::Vec::new());
        for index in 0..words.len() {
            let Value::Int(word) = words.get(index)? else { return Err(Error::BadField("mag")) };
            if magnitude.push(word.cast_unsigned()).is_err() {
                return Ok(None);
            }
        }
        Ok(Some(Decimal { is_negative: self.number(number, "signum")? < 0, magnitude, scale: 0 }))
    }

    pub fn big_decimal(&self, number: Object<'v, M>) -> Result<Option<Decimal>, Error> {
        let scale = (self.number(number, "scale")? as i32).into();
        let compact = self.number(number, "intCompact")?;
        if compact == i64::MIN {
            let unscaled = self.big_integer(self.follow(number, "intVal")?)?;
            return Ok(unscaled.map(|it| Decimal { scale, ..it }));
        }
        let magnitude =
            [32, 0].iter().map(|bits| (compact.unsigned_abs() >> bits) as u32).collect();
        Ok(Some(Decimal { is_negative: compact < 0, magnitude, scale }))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut rest, mut room, mut start) = (self.magnitude.clone(), [0; MAX_DIGITS], MAX_DIGITS);
        while start == MAX_DIGITS || rest.iter().any(|&word| word != 0) {
            let digit = rest.iter_mut().fold(0, |carry, word| {
                let dividend = carry << 32 | u64::from(*word);
                *word = (dividend / 10) as u32;
                dividend % 10
            });
            start -= 1;
            room[start] = b'0' + digit as u8;
        }
        let digits = str::from_utf8(&room[start..]).map_err(|_| fmt::Error)?;
        if self.is_negative {
            f.write_char('-')?;
        }
        let before_point = digits.len() as i64 - self.scale;
        let is_scientific = self.scale < 0 || before_point < -5;
        if !is_scientific && before_point <= 0 {
            return write!(f, "0.{digits:0>width$}", width = self.scale as usize);
        }
        let (whole, fraction) =
            digits.split_at(if is_scientific { 1 } else { before_point as usize });
        write!(f, "{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." })?;
        if is_scientific { write!(f, "E{:+}", before_point - 1) } else { Ok(()) }
    }
}
