//! The Rust side of the substitutions: what the JDK's native methods do here.

use super::error::Error;
use super::machine::{Call, Native};
use super::value::Value;
use crate::exec::image::{Exception, address, compress};
use crate::exec::strict_math;
use crate::memory::{Address, Memory};
use crate::oops::{BasicType, Klass, Mirrored, Shape};

type Outcome = Result<Value, Error>;

macro_rules! table {
    ($($name:literal $descriptor:literal => $function:expr,)* ; $($math:literal => $real:ident,)*) => {
        &[
            $(Native { name: $name, descriptor: $descriptor, function: $function },)*
            $(Native {
                name: concat!("java.lang.StrictMath.", $math),
                descriptor: "(D)D",
                function: |call| Ok(Value::Double(strict_math::$real(call.double(0)?))),
            },)*
        ]
    };
}

/// Graphs take the class of what these return on trust, though their descriptors say `Object`.
pub(super) const ALLOCATORS: [&str; 3] =
    ["hotcore.Machine.newInstance", "java.lang.reflect.Array.newArray", "java.lang.Object.clone"];

pub(super) const SUBSTITUTIONS: &[Native] = table! {
    "java.lang.System.arraycopy" "(Ljava/lang/Object;ILjava/lang/Object;II)V" => array_copy,
    "java.lang.Object.getClass" "()Ljava/lang/Class;" => get_class,
    "java.lang.Object.hashCode" "()I" => identity_hash,
    "java.lang.Object.clone" "()Ljava/lang/Object;" => clone,
    "java.lang.System.identityHashCode" "(Ljava/lang/Object;)I" => identity_hash,
    "java.lang.System.gc" "()V" => |call| call.machine.collect().map(|()| Value::Void),
    "java.lang.Class.getName" "()Ljava/lang/String;" => class_name,
    "java.lang.Class.getComponentType" "()Ljava/lang/Class;" => component_type,
    "java.lang.Class.getSuperclass" "()Ljava/lang/Class;" => superclass,
    "java.lang.Class.isArray" "()Z" => |call| Ok(element_of(call)?.is_some().into()),
    "java.lang.Class.isInstance" "(Ljava/lang/Object;)Z" => is_instance,
    "java.lang.Class.isAssignableFrom" "(Ljava/lang/Class;)Z" => is_assignable,
    "java.lang.reflect.Array.newArray" "(Ljava/lang/Class;I)Ljava/lang/Object;" => new_array,
    "java.lang.Throwable.fillInStackTrace" "(I)Ljava/lang/Throwable;" => fill_in_stack_trace,
    "hotcore.Machine.newInstance" "(Ljava/lang/Class;)Ljava/lang/Object;" => new_instance,
    "hotcore.Machine.frames" "(Ljava/lang/Throwable;)[Ljava/lang/String;" => frames,
    "hotcore.Machine.takeCleared" "()Ljava/lang/ref/Reference;" => take_cleared,
    "java.lang.Runtime.freeMemory" "()J" => free_memory,
    "java.lang.Runtime.totalMemory" "()J" => total_memory,
    "java.lang.Runtime.maxMemory" "()J" => total_memory,
    "java.lang.StrictMath.atan2" "(DD)D" => |call| Ok(Value::Double(strict_math::atan2(call.double(0)?, call.double(1)?))),
    "java.lang.StrictMath.IEEEremainder" "(DD)D" => |call| Ok(Value::Double(strict_math::remainder(call.double(0)?, call.double(1)?))),
    "java.lang.Math.fma" "(DDD)D" => |call| Ok(Value::Double(libm::fma(call.double(0)?, call.double(1)?, call.double(2)?))),
    "java.lang.Math.fma" "(FFF)F" => |call| Ok(Value::Float(libm::fmaf(call.float(0)?, call.float(1)?, call.float(2)?))),
    ;
    "sin" => sin, "cos" => cos, "tan" => tan, "asin" => asin, "acos" => acos, "atan" => atan,
    "log" => log, "log10" => log10, "log1p" => log1p, "expm1" => expm1,
    "sinh" => sinh, "cosh" => cosh, "tanh" => tanh,
};

fn identity_hash(call: &mut Call<'_, '_, '_>) -> Outcome {
    let hash = call.reference(0)?.map(|object| call.machine.identity_hash(object)).transpose()?;
    Ok(Value::Int(hash.unwrap_or(0).cast_signed()))
}

fn fill_in_stack_trace(call: &mut Call<'_, '_, '_>) -> Outcome {
    let exception = call.object(0)?;
    call.machine.fill_in_stack_trace(exception).map(|()| exception.into())
}

fn clone(call: &mut Call<'_, '_, '_>) -> Outcome {
    let object = call.object(0)?;
    let klass = call.machine.klass_of(object)?;
    let is_array = call.machine.heap.layout_helper(klass).is_some_and(|it| it.is_array());
    if is_array || call.machine.heap.is_subtype(klass, call.machine.program.classes.cloneable) {
        return call.machine.duplicate(object).map(Value::from);
    }
    let image = *call.machine.image();
    Err(call.machine.throw(
        Exception::CloneNotSupported,
        Some(format_args!("{}", image.vm().klass(address(klass))?.name()?)),
    ))
}

/// The klass that the `Class` in argument `index` mirrors, unless it is a primitive type.
fn mirrored(call: &mut Call<'_, '_, '_>, index: usize) -> Result<Option<u32>, Error> {
    let mirror = call.object(index)?;
    call.machine.mirrored(call.machine.handles.get(mirror)?)
}

/// The `Class` of a klass.
fn mirror(call: &mut Call<'_, '_, '_>, klass: Option<Address>) -> Outcome {
    let Some(klass) = klass else { return Ok(Value::Object(None)) };
    let mirror = Klass::unverified(&call.machine.vm(), klass).mirror()?.address();
    call.machine.handle(compress(mirror)).map(Value::from)
}

fn get_class(call: &mut Call<'_, '_, '_>) -> Outcome {
    let object = call.object(0)?;
    mirror(call, Some(address(call.machine.klass_of(object)?)))
}

fn class_name(call: &mut Call<'_, '_, '_>) -> Outcome {
    let (mirror, image) = (call.object(0)?, *call.machine.image());
    // Mirrors never move, and the image's copy can be read while the heap allocates.
    let vm = image.vm();
    match vm.object(call.machine.address_of(mirror)?)?.mirrored()?.ok_or(Error::Corrupt)? {
        Mirrored::Klass(klass) => call.machine.string_of(klass.name()?.units()),
        Mirrored::Primitive(primitive) => call.machine.new_string(primitive.name()),
        Mirrored::Void => call.machine.new_string("void"),
    }
    .map(Value::from)
}

/// The klass of the first argument, a `Class`, and its elements' type, if it is an array's.
fn element_of(call: &mut Call<'_, '_, '_>) -> Result<Option<(Address, BasicType)>, Error> {
    let Some(klass) = mirrored(call, 0)?.map(address) else { return Ok(None) };
    Ok(match call.machine.vm().klass(klass)?.shape()? {
        Shape::Array { element, .. } => Some((klass, element)),
        Shape::Instance { .. } => None,
    })
}

fn component_type(call: &mut Call<'_, '_, '_>) -> Outcome {
    match element_of(call)? {
        None => Ok(Value::Object(None)),
        Some((klass, BasicType::Object)) => {
            let element = call.machine.vm().klass(klass)?.element_klass()?.map(|it| it.address());
            mirror(call, element)
        }
        Some((_, primitive)) => {
            let mirror = call.machine.primitive_mirrors[primitive as usize];
            let mirror = (mirror != 0).then_some(mirror).ok_or(Error::NoArrayClass)?;
            call.machine.handle(mirror).map(Value::from)
        }
    }
}

fn superclass(call: &mut Call<'_, '_, '_>) -> Outcome {
    const ACCESS_FLAGS: u64 = crate::config::tables::SPARC_11.offset("Klass::_access_flags");
    const ACC_INTERFACE: u32 = 0x200;
    let (Some(klass), vm) = (mirrored(call, 0)?.map(address), call.machine.vm()) else {
        return Ok(Value::Object(None));
    };
    let klass = vm.klass(klass)?;
    let parent = match klass.shape()? {
        // To Java every array extends `Object`, and no interface does.
        Shape::Array { .. } => klass.supers().last().transpose()?,
        _ if vm.memory().load::<u32>(klass.address() + ACCESS_FLAGS)? & ACC_INTERFACE != 0 => None,
        _ => klass.superclass()?,
    };
    let parent = parent.map(|it| it.address());
    mirror(call, parent)
}

fn is_instance(call: &mut Call<'_, '_, '_>) -> Outcome {
    let Some((wanted, object)) = mirrored(call, 0)?.zip(call.reference(1)?) else {
        return Ok(false.into());
    };
    Ok(call.machine.heap.is_subtype(call.machine.klass_of(object)?, wanted).into())
}

fn is_assignable(call: &mut Call<'_, '_, '_>) -> Outcome {
    let (this, other) = (call.object(0)?, call.object(1)?);
    Ok(match mirrored(call, 0)?.zip(mirrored(call, 1)?) {
        Some((wanted, klass)) => call.machine.heap.is_subtype(klass, wanted),
        None => call.machine.address_of(this)? == call.machine.address_of(other)?,
    }
    .into())
}

fn new_instance(call: &mut Call<'_, '_, '_>) -> Outcome {
    let klass = mirrored(call, 0)?.ok_or(Error::Corrupt)?;
    let object = call.machine.allocate_instance(klass)?;
    call.machine.handle(object).map(Value::from)
}

fn new_array(call: &mut Call<'_, '_, '_>) -> Outcome {
    let element = call.object(0)?;
    let klass = call.machine.array_klass_of(call.machine.address_of(element)?)?;
    let array = call.machine.new_array(klass, call.int(1)?)?;
    call.machine.handle(array).map(Value::from)
}

fn array_copy(call: &mut Call<'_, '_, '_>) -> Outcome {
    let (source, target) = (call.object(0)?, call.object(2)?);
    let (source, target) = (call.machine.handles.get(source)?, call.machine.handles.get(target)?);
    let (from, to, count) = (call.int(1)?, call.int(3)?, call.int(4)?);
    call.machine.copy_array((source, from), (target, to), count).map(|()| Value::Void)
}

fn frames(call: &mut Call<'_, '_, '_>) -> Outcome {
    let exception = call.object(0)?;
    call.machine.frame_strings(exception).map(Value::from)
}

fn take_cleared(call: &mut Call<'_, '_, '_>) -> Outcome {
    let cleared = call.machine.take_cleared()?;
    Ok(Value::Object(cleared.map(|it| call.machine.handle(it)).transpose()?))
}

fn total_memory(call: &mut Call<'_, '_, '_>) -> Outcome {
    Ok(Value::Long(call.machine.heap.capacity().cast_signed()))
}

fn free_memory(call: &mut Call<'_, '_, '_>) -> Outcome {
    Ok(Value::Long(call.machine.heap.free_bytes().cast_signed()))
}
