//! The natives through which Java reaches its host: streams, clocks, seeds, properties and exit.

use core::fmt::Write;
use core::ops::Range;
use core::time::Duration;

use super::error::Error;
use super::host::{Host, Stream};
use super::machine::{Call, Machine, Native};
use super::value::Value;
use crate::exec::image::{ARRAY_DATA, Exception, Name};
use crate::oops::{BasicType, Coder};

type Outcome = Result<Value, Error>;

macro_rules! table {
    ($($name:literal $descriptor:literal => $function:expr,)*) => {
        &[$(Native { name: $name, descriptor: $descriptor, function: $function },)*]
    };
}

pub(super) const SERVICES: &[Native] = table! {
    "hotcore.Machine.print" "(ZLjava/lang/String;)V" => print_string,
    "hotcore.Machine.print" "(ZJ)V" => print_long,
    "hotcore.Machine.print" "(ZC)V" => print_char,
    "hotcore.Machine.write" "(Z[BII)V" => write_bytes,
    "hotcore.Machine.write" "(ZI)V" => write_byte,
    // At most one stream has anything to flush.
    "hotcore.Machine.flush" "(Z)V" => |call| call.machine.streams.flush().map(void),
    "hotcore.Machine.read" "([BII)I" => read,
    "hotcore.Machine.available" "()I" => available,
    "hotcore.Machine.exit" "(I)V" => |call| Err(Error::Exit(call.int(0)?)),
    "hotcore.Machine.sleep" "(J)V" => sleep,
    "hotcore.Machine.seed" "()J" => |call| Ok(Value::Long(host(call).seed()?.cast_signed())),
    "hotcore.Machine.secret" "()J" => |call| Ok(Value::Long(host(call).secret()?.cast_signed())),
    "hotcore.Machine.property" "(I)Ljava/lang/String;" => property,
    "java.lang.System.nanoTime" "()J" => |call| Ok(Value::Long(host(call).uptime()?.as_nanos() as i64)),
    "java.lang.System.currentTimeMillis" "()J" => |call| Ok(Value::Long(host(call).unix_time()?.as_millis() as i64)),
};

impl<'a> Machine<'a> {
    /// Gives Java its input, clocks and seeds, and an output that takes any bytes.
    pub fn set_host(&mut self, host: &'a mut (dyn Host + 'static)) {
        self.streams.set_host(host);
    }

    /// Sets the system properties, each as `key=value`. They take one handle.
    ///
    /// Java reads them once, so set them before the first call.
    pub fn set_properties<'t>(
        &mut self,
        properties: impl IntoIterator<Item = &'t str, IntoIter: Clone>,
    ) -> Result<(), Error> {
        let properties = properties.into_iter();
        if let Some(index) = properties.clone().position(|it| !it.contains('=')) {
            return Err(Error::WrongProperty(index));
        }
        if let Some(old) = self.properties.take() {
            self.release(old);
        }
        let made = self.new_string_array(properties)?;
        let array = self.handles.get(made)?;
        self.release(made);
        self.properties = Some(self.handles.make(array, false)?);
        Ok(())
    }
}

const fn void((): ()) -> Value {
    Value::Void
}

fn host<'c>(call: &'c mut Call<'_, '_, '_>) -> &'c mut dyn Host {
    call.machine.streams.host()
}

/// The stream that the first argument chooses.
fn stream(call: &Call<'_, '_, '_>) -> Result<Stream, Error> {
    Ok(if call.int(0)? == 0 { Stream::Out } else { Stream::Err })
}

fn print_string(call: &mut Call<'_, '_, '_>) -> Outcome {
    let (stream, string) = (stream(call)?, call.object(1)?);
    let Machine { program, heap, handles, streams, .. } = &mut *call.machine;
    let text = heap.text(&program.classes.string, handles.get(string)?)?;
    streams.print(stream, text.units(), call.console).map(void)
}

fn print_long(call: &mut Call<'_, '_, '_>) -> Outcome {
    let (stream, mut digits) = (stream(call)?, heapless::String::<20>::new());
    write!(digits, "{}", call.long(1)?)?;
    print(call, stream, Name::new(digits.as_bytes(), Coder::Latin1))
}

fn print_char(call: &mut Call<'_, '_, '_>) -> Outcome {
    let (stream, unit) = (stream(call)?, call.int(1)? as u16);
    print(call, stream, Name::new(&unit.to_be_bytes(), Coder::Utf16))
}

/// With all text in a string's form, a firmware holds one copy of the code that prints.
fn print(call: &mut Call<'_, '_, '_>, stream: Stream, text: Name<'_>) -> Outcome {
    call.machine.streams.print(stream, text.units(), call.console).map(void)
}

/// Where in the heap lie the bytes that an array, a start and a count name, from argument `first` on.
fn bytes_at(call: &mut Call<'_, '_, '_>, first: usize) -> Result<Range<usize>, Error> {
    let (array, start, count) = (call.object(first)?, call.int(first + 1)?, call.int(first + 2)?);
    let at = call.machine.address_of(array)?;
    let length = call.machine.heap.bytes().elements::<1>(at, BasicType::Byte)?.len();
    if start < 0 || count < 0 || start as usize + count as usize > length {
        return Err(call.machine.throw(Exception::IndexOutOfBounds, None));
    }
    let start = at.get() as usize + ARRAY_DATA + start as usize;
    Ok(start..start + count as usize)
}

fn write_bytes(call: &mut Call<'_, '_, '_>) -> Outcome {
    let (stream, range) = (stream(call)?, bytes_at(call, 1)?);
    let bytes = &call.machine.heap.bytes().0[range];
    call.machine.streams.write(stream, bytes, call.console).map(void)
}

fn write_byte(call: &mut Call<'_, '_, '_>) -> Outcome {
    let (stream, byte) = (stream(call)?, call.int(1)? as u8);
    call.machine.streams.write(stream, &[byte], call.console).map(void)
}

fn read(call: &mut Call<'_, '_, '_>) -> Outcome {
    let range = bytes_at(call, 0)?;
    if range.is_empty() {
        return Ok(Value::Int(0));
    }
    let Machine { heap, streams, .. } = &mut *call.machine;
    streams.flush()?;
    let buffer = &mut bytemuck::cast_slice_mut(heap.words)[range];
    match streams.host().read(buffer)? {
        0 => Ok(Value::Int(-1)),
        count if count <= buffer.len() => Ok(Value::Int(count as i32)),
        _ => Err(Error::Input),
    }
}

fn available(call: &mut Call<'_, '_, '_>) -> Outcome {
    // A program that polls for an answer has printed its question.
    call.machine.streams.flush()?;
    Ok(Value::Int(host(call).available()?.try_into().unwrap_or(i32::MAX)))
}

fn sleep(call: &mut Call<'_, '_, '_>) -> Outcome {
    let time = Duration::from_nanos(call.long(0)?.try_into().unwrap_or(0));
    call.machine.streams.flush()?;
    host(call).sleep(time).map(void)
}

fn property(call: &mut Call<'_, '_, '_>) -> Outcome {
    let Some(all) = call.machine.properties else { return Ok(Value::Object(None)) };
    match usize::try_from(call.int(0)?) {
        Ok(index) if index < call.machine.array_length(all)? => {
            call.machine.object_element(all, index).map(Value::Object)
        }
        _ => Ok(Value::Object(None)),
    }
}
