//! The registers of trapped code, as a handler sees them.

use super::fpu::settle_fpu;
use super::trapped::{FLOATS_IN_FRAME, FRAME_POINTER, Trapped, Window, flush_windows};
use crate::arch::fpu::Fsr;
use crate::rt::cpu::code::is_code;
use crate::rt::trap::Trap;
use core::ptr;

/// The registers of the code that trapped. It finds any change to them when it resumes.
///
/// Integer registers have the numbers that instructions give them: `%g0` is 0, `%o0` 8, `%l0` 16 and
/// `%i0` 24. Only a number's low five bits count.
///
/// ```no_run
/// use hotcore::rt::trap::{self, Action, Kind};
///
/// // A system call: `ta 1` doubles %o0.
/// trap::set_handler(Kind::software(1), |trap| {
///     let mut registers = trap.registers();
///     // SAFETY: the assembly that makes the call expects this.
///     unsafe {
///         registers.set_integer(8, 2 * registers.integer(8));
///         Action::skip()
///     }
/// });
/// ```
pub struct Registers<'a> {
    pub(super) trap: &'a mut Trap,
    frame: Trapped,
    has_saved_floats: bool,
}

/// What `dispatch.s` saves of the FPU.
#[repr(C)]
pub(super) struct Floats {
    pub words: [u32; 64],
    pub fsr: u64,
    gsr: u64,
}

impl Trap {
    /// The trapped code's registers.
    pub fn registers(&mut self) -> Registers<'_> {
        Registers { frame: Trapped::of(self), trap: self, has_saved_floats: false }
    }
}

impl Registers<'_> {
    /// The instruction at [`Trap::pc`], unless there is no code there.
    pub fn instruction(&self) -> Option<u32> {
        let pc = self.trap.pc;
        // SAFETY: code can be read.
        is_code(pc).then(|| unsafe { ptr::with_exposed_provenance::<u32>(pc).read() })
    }

    /// Makes [`Action::RETRY`](crate::rt::trap::Action::RETRY) go on at `pc`.
    ///
    /// # Safety
    ///
    /// The code there must be sound with the trapped code's registers and stack.
    pub unsafe fn set_pc(&mut self, pc: usize) {
        self.trap.pc = pc;
        flush_windows();
        // SAFETY: the window is spilled, and the caller answers for the address.
        unsafe { self.frame.resume_at(pc) };
    }

    /// An integer register.
    pub fn integer(&self, number: u8) -> u64 {
        // SAFETY: the register is spilled there.
        self.place_of(number).map_or(0, |place| unsafe { place.read() })
    }

    /// Sets an integer register.
    ///
    /// # Safety
    ///
    /// The trapped code must be sound with the value. Its locals and ins are loaded from `%sp`.
    pub unsafe fn set_integer(&mut self, number: u8, value: u64) {
        if let Some(place) = self.place_of(number) {
            // SAFETY: the register is spilled there, and the caller answers for the value.
            unsafe { place.write(value) };
        }
    }

    /// The condition codes, `%ccr`.
    pub fn ccr(&self) -> u8 {
        (self.local(Trapped::STATE) >> 32) as u8
    }

    /// The `%asi` register.
    pub fn asi(&self) -> u8 {
        (self.local(Trapped::STATE) >> 24) as u8
    }

    /// `%f0` to `%f63`. A double takes two of them and a quad four, with its sign in the first.
    pub fn floats(&mut self) -> &[u32; 64] {
        &self.fpu().words
    }

    /// The same, to change them.
    ///
    /// # Safety
    ///
    /// The trapped code must be sound with the values.
    pub unsafe fn floats_mut(&mut self) -> &mut [u32; 64] {
        const BOTH_HALVES_DIRTY: u64 = 3;
        self.trap.fprs |= BOTH_HALVES_DIRTY;
        &mut self.fpu().words
    }

    /// The floating-point state register.
    pub fn fsr(&mut self) -> Fsr {
        Fsr(self.fpu().fsr)
    }

    /// Sets the floating-point state register.
    ///
    /// # Safety
    ///
    /// As for [`Fsr::write`], in the trapped code.
    pub unsafe fn set_fsr(&mut self, fsr: Fsr) {
        self.fpu().fsr = fsr.0;
    }

    /// Moves past an instruction that has been carried out, which may be in a delay slot.
    pub(super) fn advance(&mut self) {
        let next = self.local(Trapped::NEXT_PC);
        // SAFETY: the CPU would have gone on there.
        unsafe { self.set_pc(next as usize) };
    }

    /// Whether the trapped code may use the FPU.
    pub(super) fn has_fpu(&mut self) -> bool {
        const ENABLED: u64 = 4;
        self.fpu();
        self.trap.fprs & ENABLED != 0
    }

    pub(super) fn fpu(&mut self) -> &mut Floats {
        if !self.has_saved_floats {
            self.save_floats();
        }
        // SAFETY: they are saved there, and nothing else uses them until the handler returns.
        unsafe { &mut *self.place_of_floats() }
    }

    #[inline(never)]
    fn save_floats(&mut self) {
        const SAVED_FPU_ENABLE: u64 = 1 << 12;
        settle_fpu();
        self.has_saved_floats = true;
        // The trapped code may be a handler that has used no floats yet. From now on it has some.
        let window = self.frame.0;
        if self.local(Trapped::FLOATS_OWNER) != window.0 as u64 {
            // SAFETY: the window has just been spilled, and the frame has that room.
            unsafe {
                self.place_of_floats().write_bytes(0, 1);
                window.register(Trapped::FLOATS_OWNER).write(window.0 as u64);
                *window.register(Trapped::STATE) |= SAVED_FPU_ENABLE;
            }
            self.trap.enable_fpu();
        }
    }

    fn place_of_floats(&self) -> *mut Floats {
        ptr::with_exposed_provenance_mut(self.frame.0.start() + FLOATS_IN_FRAME)
    }

    /// Spills the windows each time, since a tail call from the handler loads that of `dispatch.s`.
    fn local(&self, number: u8) -> u64 {
        flush_windows();
        // SAFETY: only `dispatch.s` lends a `Trap` mutably, so this is its window.
        unsafe { self.frame.0.register(number).read() }
    }

    #[inline(never)]
    fn place_of(&self, number: u8) -> Option<*mut u64> {
        let window = Window(self.local(FRAME_POINTER) as usize);
        match number % 32 {
            0 => None,
            number @ 1..15 => Some(self.frame.register(number)),
            15 => Some(self.frame.0.register(Trapped::LAST_CALL)),
            number => Some(window.register(number)),
        }
    }
}
