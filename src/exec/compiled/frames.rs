//! The Java frames on the stack: their roots, their positions and their handlers.
//!
//! A frame's registers are read and changed in its spilled window. The CPU loads them from there when
//! the frame goes on, so whoever walks frames must be at least one call above the runtime's first frame.

use core::ptr;

use super::activation::{Activation, Words, hotcore_resume_java};
use crate::exec::image::machine_code::{Action, MachineCode, Site, abi};
use crate::exec::runtime::{Collection, Error};
use crate::rt::cpu::{Trapped, Window, flush_windows};

/// A method that stands at a site.
pub(super) struct Frame<Positions> {
    pub pc: usize,
    pub site: Site<&'static [[u8; 4]]>,
    pub positions: Positions,
    /// Its own, or a leaf's caller's.
    window: Window,
    /// The runtime's first frame. It has the other registers of a method that has trapped.
    exit: Trapped,
}

impl<Positions> Frame<Positions> {
    /// Where an integer register is kept.
    pub fn register(&self, number: u8) -> *mut u64 {
        if number < 16 { self.exit.register(number) } else { self.window.register(number) }
    }

    /// # Safety
    ///
    /// The frame is still on the stack, and its window spilled.
    unsafe fn forward_roots(&self, collection: &mut Collection<'_, '_>) -> Option<()> {
        let mut registers = self.site.root_registers;
        let mut slots = self.site.root_slots.iter();
        loop {
            let root = if registers != 0 {
                let number = registers.trailing_zeros() as u8;
                registers &= registers - 1;
                self.register(number)
            } else if let Some(&slot) = slots.next() {
                ptr::with_exposed_provenance_mut(
                    self.window.start() + u32::from_be_bytes(slot) as usize,
                )
            } else {
                return Some(());
            };
            // SAFETY: the compiler says that a reference is there.
            unsafe { root.write(collection.forward_address(root.read() as u32)?.into()) };
        }
    }
}

/// The frames above the call of the runtime whose frame has the `%sp` of `exit`, from the top down to
/// the nearest entry from Rust. There are none if it came from no site.
///
/// # Safety
///
/// That frame is one of the caller's callers. The walk ends before the caller returns.
#[inline(always)]
pub(super) unsafe fn frames(
    code: &MachineCode<'static>,
    exit: usize,
) -> impl Iterator<Item = Frame<impl Iterator<Item = u32> + use<>>> {
    flush_windows();
    let (exit, start) = (Window(exit), code.bytes().as_ptr().addr());
    // SAFETY: the window has been spilled. A trap's has the trapped instruction as its caller.
    let (mut pc, mut window) = unsafe { exit.caller() };
    let exit = Trapped(exit);
    core::iter::from_fn(move || {
        let (site, positions) = code.site_at(pc.wrapping_sub(start).try_into().ok()?)?;
        let frame = Frame { pc, site, positions, window, exit };
        // SAFETY: only a trap stops a leaf. Any other method has a window, which has been spilled.
        (pc, window) =
            unsafe { if site.is_leaf { (exit.last_call(), window) } else { window.caller() } };
        Some(frame)
    })
}

type AnyFrame<'p> = Frame<&'p mut dyn Iterator<Item = u32>>;

/// Visits each frame of a machine from the top, until `visit` gives `None`.
///
/// # Safety
///
/// The machine's memory is still lent to it, and it is not in the middle of an entry.
#[inline(never)]
unsafe fn visit_all(words: Words, visit: &mut dyn FnMut(AnyFrame<'_>) -> Option<()>) -> Option<()> {
    // SAFETY: Rust has the machine, so each call under way has entered the runtime, at its `exit`.
    unsafe {
        let mut next = words.activation().cast_const();
        while !next.is_null() {
            for Frame { pc, site, mut positions, window, exit } in
                frames((*next).code, (*next).exit.assume_init())
            {
                visit(Frame { pc, site, positions: &mut positions, window, exit })?;
            }
            next = (*next).outer;
        }
    }
    Some(())
}

/// # Safety
///
/// As for [`visit_all`].
pub(super) unsafe fn forward_roots(
    words: Words,
    collection: &mut Collection<'_, '_>,
) -> Option<()> {
    // SAFETY: the caller's promise, and each frame is visited while it is spilled.
    unsafe { visit_all(words, &mut |frame| frame.forward_roots(collection)) }
}

/// # Safety
///
/// As for [`visit_all`].
pub(super) unsafe fn trace(words: Words, mut limit: usize, each: &mut dyn FnMut(u32)) {
    let mut give = |position| {
        limit = limit.checked_sub(1)?;
        each(position);
        Some(())
    };
    // SAFETY: the caller's promise.
    unsafe { visit_all(words, &mut |mut frame| (&mut frame.positions).try_for_each(&mut give)) };
}

/// Goes on at the nearest handler if the error is an exception, and else ends the call from Rust.
///
/// # Safety
///
/// The activation's code has entered the runtime, and no frame since has anything to drop.
#[inline(never)]
pub(super) unsafe fn unwind(activation: *mut Activation<'_, '_, '_>, error: Error) -> ! {
    // SAFETY: the caller's promise. The compiler has made each handler for the frame of its call.
    unsafe {
        let (activation, words) = (&mut *activation, Words::current());
        if words.is_overdue() && matches!(error, Error::Thrown(_)) {
            activation.abandon(Error::TimedOut);
        }
        if let Error::Thrown(handle) = error
            && let Ok(exception) = activation.caller.machine.handles.get(handle)
            && let Some(frame) = frames(activation.code, activation.exit.assume_init())
                .find(|it| it.site.action == Action::Call && it.site.distance != 0)
        {
            activation.caller.machine.handles.release_locals();
            let handler = frame.pc.wrapping_add_signed(frame.site.distance as isize);
            hotcore_resume_java(frame.window.0, handler, words.address(exception));
        }
        activation.abandon(error)
    }
}

static_assertions::const_assert_eq!(abi::EXCEPTION, 9);
