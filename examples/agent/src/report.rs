//! One line about one object. Nothing here allocates or locks.

use std::fmt::{self, Write};

use hotcore::memory::{Address, RawMemory};
use hotcore::oops::{self, LockState, Object, Value, write_escaped};
use hotcore::threads::StackError;

use crate::bind::Jvm;
use crate::stack;

/// How much of a string is shown, in UTF-16 units.
const STRING_LIMIT: usize = 80;

/// Why a line ends early.
enum Stop {
    Full,
    Decode(oops::Error),
    /// The next tick will find the thread at a better instruction.
    BetweenFrames,
}

impl From<fmt::Error> for Stop {
    fn from(_: fmt::Error) -> Self {
        Self::Full
    }
}

impl From<oops::Error> for Stop {
    fn from(error: oops::Error) -> Self {
        Self::Decode(error)
    }
}

/// Describes the object that a JNI global reference leads to. It must not move meanwhile.
/// `thread` is the current `JavaThread`, and `context` has its registers. It is `None` if the request
/// is to wait.
pub fn line(
    jvm: &Jvm,
    global: Address,
    thread: Address,
    context: Address,
) -> Option<heapless::String<1024>> {
    const CUT: &str = "...\n";
    let mut line = heapless::String::new();
    let written = match describe(jvm, global, thread, context, &mut line) {
        Ok(()) => writeln!(line),
        Err(Stop::Decode(error)) => writeln!(line, " error: {error}"),
        Err(Stop::Full) => Err(fmt::Error),
        Err(Stop::BetweenFrames) => return None,
    };
    if written.is_err() {
        while line.push_str(CUT).is_err() {
            line.pop();
        }
    }
    Some(line)
}

fn describe(
    jvm: &Jvm,
    global: Address,
    thread: Address,
    context: Address,
    out: &mut dyn Write,
) -> Result<(), Stop> {
    let vm = jvm.decoder()?;
    // A reference is the address of a full-width oop, with a tag in its low two bits.
    let at = vm.pointer(Address::new(global.get() & !3)).map_err(oops::Error::from)?;
    let object = vm.object(at)?;
    if object.get("eetop") == Ok(Value::Long(thread.get().cast_signed())) {
        write!(out, "{at} thread")?;
        return match stack::write(&jvm.attached, at, context, out) {
            Err(StackError::BetweenFrames) => Err(Stop::BetweenFrames),
            written => Ok(written.or_else(|error| write!(out, " error: {error}"))?),
        };
    }
    write!(out, "{at} {} size={}", object.klass().name()?, object.size()?)?;
    let mark = object.mark()?;
    match (mark.lock, mark.hash) {
        (LockState::Locked, _) => write!(out, " hash=unknown"),
        (_, Some(hash)) => write!(out, " hash={hash}"),
        (_, None) => write!(out, " hash=none"),
    }?;
    if let Some(array) = object.as_array()? {
        return Ok(write!(out, " length={}", array.len())?);
    }
    for klass in object.klass().supers() {
        for field in klass?.fields()? {
            let field = field?;
            if !field.is_static() && !field.is_injected() {
                write!(out, " {}=", field.name()?.text()?)?;
                match object.value_of(&field)? {
                    Value::Object(at) if !at.is_null() => referent(&vm.object(at)?, out)?,
                    value => write!(out, "{value}")?,
                }
            }
        }
    }
    Ok(())
}

fn referent(object: &Object<'_, RawMemory>, out: &mut dyn Write) -> Result<(), Stop> {
    let Some(string) = object.as_string()? else {
        return Ok(write!(out, "{}", object.klass().name()?)?);
    };
    out.write_char('"')?;
    write_escaped(out, string.units().take(STRING_LIMIT))?;
    Ok(out.write_str(if string.len() as usize > STRING_LIMIT { "\"..." } else { "\"" })?)
}
