//! Traffic lights whose logic is Java, run on timer ticks: `cargo sparc64 run --example ticks`.
//!
//! The image is `hotcore build examples/java/Lights.java -o examples/java/lights.img`.
#![no_std]
#![no_main]

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use core::time::Duration;

use hotcore::exec::{Call, Console, Error, Handle, Image, Limits, Machine, Native};
use hotcore::rt::{self, interrupts, timer};
use hotcore::{eprintln, native, println};

const IMAGE: &[u8] = hotcore::include_image!("java/lights.img");
const LAST_TICK: u32 = 10;
/// QEMU's machine has no lamps, so the UART's scratch register stands in for their latch.
#[cfg(board = "sun4u")]
const LAMPS: *mut u8 = core::ptr::with_exposed_provenance_mut(0x1fe_0200_03ff);
/// Other boards have no such register, and use a byte of RAM.
#[cfg(not(board = "sun4u"))]
const LAMPS: *mut u8 = {
    static mut LATCH: u8 = 0;
    &raw mut LATCH
};

const NATIVES: &[Native] = &[
    native!("Lights.log", "(Ljava/lang/String;I)V", log),
    native!("Lights.setLamps", "(I)V", set_lamps),
    native!("Lights.lamps", "()I", lamps),
    native!("Lights.keep", "(Ljava/lang/Object;)V", keep),
    native!("Lights.kept", "()Ljava/lang/Object;", kept),
];

/// What the natives keep between calls.
struct Crossing {
    history: Option<Handle>,
}

/// The timer's interrupt counts here.
static TICKS: AtomicU32 = AtomicU32::new(0);

hotcore::entry!(main);

fn main() -> u8 {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(rt::FAILURE, |()| 0)
}

fn run() -> Result<(), Error> {
    let image = Image::parse(IMAGE).expect("this release built the image");
    // Every allocation collects, to show that the kept object moves and the handle follows it.
    let limits =
        Limits { heap_bytes: 4 << 10, stack_bytes: 4 << 10, handles: 8, collects_always: true };
    let words = Machine::words_needed(&image, &limits);
    let memory = rt::carve(&mut rt::take_free_memory(), words, || 0).expect("there is room");
    let mut crossing = Crossing { history: None };
    let mut machine = Machine::load(image, limits, NATIVES, memory)?;
    machine.set_context(&mut crossing);
    let (tick, report) = (machine.find_entry("Lights.tick")?, machine.find_entry("Lights.report")?);
    let console = &mut Console { out: &mut rt::stdout(), err: &mut rt::stderr() };

    // The interrupt only counts. Java runs outside it, and catches up if it falls behind.
    timer::periodic(Duration::from_millis(20), || _ = TICKS.fetch_add(1, Relaxed));
    // SAFETY: this is not inside a critical section.
    unsafe { interrupts::enable() };
    for done in 0..LAST_TICK {
        while TICKS.load(Relaxed) <= done {
            core::hint::spin_loop();
        }
        machine.call(tick, &[], console)?;
    }
    timer::cancel();
    println!("collections: {}", machine.statistics().collections);
    machine.call(report, &[], console).map(drop)
}

fn log(call: &mut Call<'_, '_, '_>, text: Handle, number: i32) -> Result<(), Error> {
    call.machine.inspect(text, |it| it.expect_string().map(|it| println!("{it}: {number}")))??;
    Ok(())
}

fn set_lamps(_: &mut Call<'_, '_, '_>, lamps: i32) -> Result<(), Error> {
    // SAFETY: start-up maps the latch, and nothing else uses it.
    unsafe { LAMPS.write_volatile(lamps as u8) };
    Ok(())
}

fn lamps(_: &mut Call<'_, '_, '_>) -> Result<i32, Error> {
    // SAFETY: as in `set_lamps`.
    Ok(unsafe { LAMPS.read_volatile() }.into())
}

fn keep(call: &mut Call<'_, '_, '_>, history: Handle) -> Result<(), Error> {
    // An argument's own handle ends with this call.
    let lasting = call.machine.keep(history)?;
    if let Some(old) = call.context::<Crossing>()?.history.replace(lasting) {
        call.machine.release(old);
    }
    Ok(())
}

fn kept(call: &mut Call<'_, '_, '_>) -> Result<Option<Handle>, Error> {
    Ok(call.context::<Crossing>()?.history)
}
