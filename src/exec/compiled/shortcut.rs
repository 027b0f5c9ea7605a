//! What the commonest calls between Rust and compiled code need to know of a method, in one word.

use core::mem::{self, MaybeUninit};
use core::ptr;

use super::needs::Needs;
use crate::exec::image::machine_code::MachineCode;
use crate::exec::runtime::{Caller, Machine, SlotFunction, Value};
use crate::frame::FrameSlotKind;

const TAG_BITS: usize = 3;
/// The most parameters of an entry with a shortcut.
pub(super) const PARAMETERS: usize = u16::BITS as usize / TAG_BITS;

/// The tag of a [`Value`] that is no reference. A `match` would cost SPARC ten instructions more.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tag(u8);

/// A [`Value`] with either width of primitive.
#[repr(C)]
struct Fields {
    tag: u32,
    narrow: u32,
    wide: u64,
}

impl Tag {
    fn of(kind: FrameSlotKind) -> Option<Self> {
        (kind != FrameSlotKind::Object).then(|| Self(tag_of(&Value::primitive(0, kind)) as u8))
    }

    /// The value in a slot.
    #[inline(always)]
    pub const fn value(self, slot: u64) -> Value {
        let fields = Fields { tag: self.0 as u32, narrow: slot as u32, wide: slot };
        // SAFETY: by `repr(u32)` a variant's field follows the tag, aligned. Any bits are a number.
        unsafe { mem::transmute::<Fields, Value>(fields) }
    }
}

#[inline(always)]
const fn tag_of(value: &Value) -> u32 {
    // SAFETY: by `repr(u32)` it starts with its tag.
    unsafe { ptr::from_ref(value).cast::<u32>().read() }
}

/// The shortcut of a native method, or of an entry that takes only `int`s, `long`s, `float`s and
/// `double`s and returns no object.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Shortcut {
    /// The address of a native's [`SlotFunction`], or the offset of an entry's code.
    pub target: u32,
    /// The [`Tag`] of each of an entry's parameters, from the lowest bits.
    tags: u16,
    /// How many there are. No call has as many if this is no such entry.
    count: i8,
    pub result: Tag,
}

static_assertions::assert_eq_size!(Shortcut, u64);

impl Shortcut {
    const NONE: Self = Self { target: 0, tags: 0, count: -1, result: Tag(0) };

    #[inline(always)]
    pub fn of(
        machine: &mut Machine<'_>,
        code: &MachineCode<'_>,
        method: u16,
        needs: Needs,
    ) -> Self {
        Self::of_entry(machine, code, method).unwrap_or_else(|| {
            let direct = needs.typed_natives.then(|| machine.direct_function(method));
            let function = direct.flatten().unwrap_or(any_native);
            // All of the firmware's code lies below 2 GB.
            Self { target: (function as *const ()).expose_provenance() as u32, ..Self::NONE }
        })
    }

    fn of_entry(machine: &Machine<'_>, code: &MachineCode<'_>, method: u16) -> Option<Self> {
        let types = machine.types(method)?;
        let (count, result, mut tags) = (types.parameter_count(), Tag::of(types.result.kind())?, 0);
        // Only a native declares the letter of its result.
        if count > PARAMETERS || types.result.letter() != 0 {
            return None;
        }
        for (index, declared) in types.parameters().enumerate() {
            matches!(declared.letter(), b'I' | b'J' | b'F' | b'D').then_some(())?;
            tags |= u16::from(Tag::of(declared.kind())?.0) << (TAG_BITS * index);
        }
        Some(Self { target: code.entry(method)?, tags, count: count as i8, result })
    }

    /// Writes the slots of an entry's arguments, if they are what it takes.
    #[inline(always)]
    pub fn pass(
        &self,
        arguments: &[Value],
        slots: &mut [MaybeUninit<u64>; PARAMETERS],
    ) -> Option<()> {
        (arguments.len() == self.count as usize).then_some(())?;
        let (mut tags, mut slot) = (usize::from(self.tags), slots.as_mut_ptr());
        for value in arguments {
            (tag_of(value) as usize == tags % (1 << TAG_BITS)).then_some(())?;
            // SAFETY: the count is at most that of the slots.
            unsafe { (*slot).write(value.primitive_slot()) };
            (tags, slot) = (tags >> TAG_BITS, slot.wrapping_add(1));
        }
        Some(())
    }

    /// # Safety
    ///
    /// It is a native method's.
    #[inline(always)]
    pub unsafe fn function(&self) -> SlotFunction {
        let address = ptr::with_exposed_provenance::<()>(self.target as usize);
        // SAFETY: the caller's promise.
        unsafe { mem::transmute::<*const (), SlotFunction>(address) }
    }
}

/// # Safety
///
/// As for [`Caller::call`].
unsafe fn any_native(
    caller: &mut Caller<'_, '_, '_>,
    method: usize,
    slots: *const u64,
) -> Option<u64> {
    // SAFETY: the caller's promise.
    unsafe { caller.call(method as u16, slots) }
}
