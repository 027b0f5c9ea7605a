//! Loading `Probe.java`, and its natives.

use core::time::Duration;

use hotcore::exec::image::machine_code::MachineCode;
use hotcore::exec::{Call, Console, Error, Image, Limits, Machine, Native, Value};
use hotcore::native;
use hotcore::rt::{self, timer};

pub const LIMITS: Limits =
    Limits { heap_bytes: 512 << 10, stack_bytes: 256 << 10, handles: 256, collects_always: false };

pub const NATIVES: &[Native] = &[
    native!("Probe.same", "(I)I", same),
    native!("Probe.mix", "(ZBCSIJFD)D", mix),
    native!("Probe.narrow", "(I)B", narrow),
    native!("Probe.again", "(II)I", again),
    native!("Probe.elsewhere", "(I)I", elsewhere),
    native!("Probe.swap", "()V", swap),
    native!("Probe.sleep", "()V", sleep),
    native!("Probe.panic", "()V", panic),
];

pub struct Program {
    pub image: Image<'static>,
    pub code: MachineCode<'static>,
    pub free: &'static mut [u8],
}

impl Program {
    pub fn new() -> Self {
        let image = Image::parse(rt::image().expect("an image")).unwrap();
        let mut free = rt::take_free_memory();
        // SAFETY: the test has just built the image.
        let code = unsafe { rt::map_code(&mut free, image.machine_code().unwrap().bytes()) };
        Self { image, code: MachineCode::parse(code.unwrap()).unwrap(), free }
    }

    pub fn machine(&mut self) -> Machine<'static> {
        self.machine_with(LIMITS, NATIVES)
    }

    pub fn machine_with(&mut self, limits: Limits, natives: &'static [Native]) -> Machine<'static> {
        let words = Machine::compiled_words_needed(&self.image, &limits);
        // A machine must not count on clean memory.
        let memory = rt::carve(&mut self.free, words, || u64::MAX).unwrap();
        // SAFETY: the code is the image's.
        unsafe { Machine::load_compiled(self.image, self.code, limits, natives, memory) }.unwrap()
    }
}

pub fn call(machine: &mut Machine<'_>, name: &str, arguments: &[Value]) -> Result<Value, Error> {
    let console = &mut Console { out: &mut rt::stdout(), err: &mut rt::stderr() };
    machine.call(machine.find_entry(name)?, arguments, console)
}

#[track_caller]
pub fn assert_throws(result: Result<Value, Error>, class: &str) {
    let text: heapless::String<256> = heapless::format!("{}", result.unwrap_err()).unwrap();
    assert!(text.starts_with(class), "{text}");
}

fn int(result: Result<Value, Error>) -> Result<i32, Error> {
    result.map(|value| if let Value::Int(int) = value { int } else { panic!("{value:?}") })
}

fn same(_: &mut Call<'_, '_, '_>, value: i32) -> Result<i32, Error> {
    Ok(value)
}

#[expect(clippy::too_many_arguments, reason = "one of each type")]
fn mix(
    _: &mut Call<'_, '_, '_>,
    z: bool,
    b: i8,
    c: u16,
    s: i16,
    i: i32,
    j: i64,
    f: f32,
    d: f64,
) -> Result<f64, Error> {
    assert_eq!((z, b, c, s, i, j), (true, -2, 0xffff, -4, -5, -1 << 40));
    Ok(f64::from(f) + d)
}

fn narrow(_: &mut Call<'_, '_, '_>, value: i32) -> Result<i8, Error> {
    Ok(value as i8)
}

fn again(native: &mut Call<'_, '_, '_>, depth: i32, leaf: i32) -> Result<i32, Error> {
    int(call(native.machine, "Probe.nest", &[Value::Int(depth), Value::Int(leaf)]))
}

/// Calls the machine in the context, and collects its own meanwhile.
fn elsewhere(native: &mut Call<'_, '_, '_>, depth: i32) -> Result<i32, Error> {
    native.machine.with_context(|other: &mut Machine<'static>, own| {
        own.collect()?;
        int(call(other, "Probe.nestAndCatch", &[Value::Int(depth)]))
    })
}

/// Takes the machine out of its call, and leaves the one in the context in its place.
fn swap(native: &mut Call<'_, '_, '_>) -> Result<(), Error> {
    let other: *mut Machine<'static> = native.context()?;
    // SAFETY: both machines borrow only what is static.
    unsafe { core::ptr::swap(native.machine, other.cast()) };
    Ok(())
}

fn sleep(_: &mut Call<'_, '_, '_>) -> Result<(), Error> {
    let start = timer::now();
    while timer::now() - start < Duration::from_millis(100) {}
    Ok(())
}

fn panic(_: &mut Call<'_, '_, '_>) -> Result<(), Error> {
    panic!("in a native")
}
