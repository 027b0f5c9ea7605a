//! Calling a typed native with no [`Value`]s in memory, where its types are all primitive.
//!
//! A [`Native`](super::Native) has room for one function, and users write its fields. So the function
//! that [`native!`](crate::native) makes is linked into a section that marks it, and it answers a
//! call with more arguments than any native has by giving its [`Direct`] form.

use core::marker::PhantomData;
use core::ptr;

use super::declared::Declared;
use super::error::Error;
use super::machine::{Call, Function, Machine};
use super::natives::Caller;
use super::typed::TypedFunction;
use super::value::{Console, Value};
use crate::exec::image::MAX_NATIVE_PARAMETERS;

/// As [`Caller::call`].
pub type SlotFunction = unsafe fn(&mut Caller<'_, '_, '_>, usize, *const u64) -> Option<u64>;

static QUESTION: [Value; MAX_NATIVE_PARAMETERS + 1] = [Value::Void; _];

unsafe extern "C" {
    static __typed_natives_start: u8;
    static __typed_natives_end: u8;
}

/// A function, and the letters of the types that it is for.
struct Direct {
    function: SlotFunction,
    parameters: &'static [u8],
    result: u8,
}

/// The forms of the closure `Body`, which calls a `Typed`.
pub struct Forms<Types, Typed, Body>(PhantomData<(Types, Typed, Body)>);

impl<Types, Typed: TypedFunction<Types>, Body> Forms<Types, Typed, Body>
where
    Body: Fn(&mut Call<'_, '_, '_>) -> Result<Value, Error> + Copy,
{
    const DIRECT: Option<Direct> = {
        let (parameters, result) = (Typed::PARAMETERS, Typed::RESULT);
        let mut index = 0;
        while index < parameters.len() && parameters[index] != b'L' {
            index += 1;
        }
        let is_primitive = index == parameters.len() && result != b'L';
        if is_primitive {
            Some(Direct { function: Self::direct, parameters, result })
        } else {
            None
        }
    };

    /// The function of the native.
    pub const fn of(_: Body) -> Function {
        const { assert!(size_of::<Body>() == 0, "a native's function captures nothing") };
        Self::marked
    }

    #[inline(always)]
    fn body(call: &mut Call<'_, '_, '_>) -> Result<Value, Error> {
        // SAFETY: it has no bytes, and `of` was given one, which may be copied.
        (unsafe { ptr::dangling::<Body>().read() })(call)
    }

    #[unsafe(link_section = ".text.hotcore_typed_natives")]
    #[inline(never)]
    fn marked(call: &mut Call<'_, '_, '_>) -> Result<Value, Error> {
        if call.arguments.len() == Typed::PARAMETERS.len() {
            return Self::body(call);
        }
        match const { &Self::DIRECT } {
            Some(direct) if ptr::eq(call.arguments, &QUESTION) => {
                Ok(Value::Long(ptr::from_ref(direct).expose_provenance() as i64))
            }
            _ => Err(Error::WrongValues),
        }
    }

    /// # Safety
    ///
    /// As for [`Caller::call`], and the method has these types.
    unsafe fn direct(
        caller: &mut Caller<'_, '_, '_>,
        method: usize,
        slots: *const u64,
    ) -> Option<u64> {
        let mut values = [Value::Void; MAX_NATIVE_PARAMETERS];
        for (index, (value, &letter)) in values.iter_mut().zip(Typed::PARAMETERS).enumerate() {
            // SAFETY: the caller's promise.
            *value =
                Value::primitive(unsafe { *slots.add(index) }, Declared::primitive(letter).kind());
        }
        let arguments = values.get(..Typed::PARAMETERS.len())?;
        // Comparing these costs nothing if the native leaves the machine alone.
        let state =
            |machine: &Machine<'_>| (machine.stack.words.as_ptr(), machine.handles.local_count());
        let before = state(caller.machine);
        let outcome =
            Self::body(&mut Call { machine: caller.machine, console: caller.console, arguments });
        let result = Declared::primitive(Typed::RESULT);
        match outcome {
            Ok(value)
                if state(caller.machine) == before
                    && result.is_kind_of(value)
                    && result.is_in_range(value) =>
            {
                Some(value.primitive_slot())
            }
            // Moved here, a value need not be in memory on the other path.
            Ok(value) => caller.finish_shortcut(method as u16, &Ok(value)),
            Err(error) => caller.finish_shortcut(method as u16, &Err(error)),
        }
    }
}

impl Machine<'_> {
    /// The direct form of a native method's function, if it has one that fits the method.
    pub(crate) fn direct_function(&mut self, method: u16) -> Option<SlotFunction> {
        let marked =
            (&raw const __typed_natives_start).addr()..(&raw const __typed_natives_end).addr();
        let function = self.bindings.function(method);
        let function = function.filter(|&it| marked.contains(&(it as *const ()).addr()))?;
        let console = &mut Console { out: &mut crate::rt::stdout(), err: &mut crate::rt::stderr() };
        let Ok(Value::Long(address)) =
            function(&mut Call { machine: self, console, arguments: &QUESTION })
        else {
            return None;
        };
        // SAFETY: the section holds only `marked`, and this is how that answers.
        let direct = unsafe { &*ptr::with_exposed_provenance::<Direct>(address as usize) };
        // Anyone may have changed the native's descriptor since the macro checked it.
        let (types, kinds) = (
            self.types(method)?,
            direct.parameters.iter().map(|&it| Declared::primitive(it).kind()),
        );
        let fits = types.parameters().map(|it| it.kind()).eq(kinds)
            && types.result.letter() == direct.result;
        fits.then_some(direct.function)
    }
}
