//! Typed frames: the caller's own, and Truffle's in a heap.

use crate::arguments::{items, member, room};
use crate::by_value::ByValue;
use crate::opaque::{Opaque, opaque};
use crate::status::{Result, answer, fail, hotcore_error, hotcore_status, report};
use crate::vm::{decoder, hotcore_vm};
use core::mem::MaybeUninit;
use heapless::{Vec, VecView};
use hotcore::frame::{
    Cell, Descriptor, FrameError, FrameSlotKind, Slot, SlotValue, Stack, TruffleFrame, TruffleSlot,
};
use hotcore::memory::Address;
use hotcore::oops::Error;

/// The most slots in a descriptor.
pub const HOTCORE_MAX_SLOTS: usize = 256;
/// The most arguments in a frame.
pub const HOTCORE_MAX_ARGUMENTS: usize = 64;

/// Truffle's slot kinds.
#[repr(C)]
#[expect(dead_code, reason = "C passes these as numbers")]
pub enum hotcore_slot_kind {
    Illegal,
    Object,
    Long,
    Int,
    Double,
    Float,
    Boolean,
    Byte,
}

/// A value of some `hotcore_slot_kind`, with bits as in `hotcore_value`.
#[repr(C)]
pub struct hotcore_tagged {
    pub kind: u32,
    pub bits: u64,
}

/// The slots of a function's frames.
#[repr(C)]
pub struct hotcore_descriptor {
    opaque: [u64; 520],
}
opaque!(hotcore_descriptor, Descriptor<u64, HOTCORE_MAX_SLOTS>, "descriptor", b"hcDescri");

/// A stack of frames. It must not be copied.
#[repr(C)]
pub struct hotcore_stack {
    opaque: [u64; 4],
}
opaque!(hotcore_stack, Stack<'static>, "stack", b"hcFrames");

/// Room for an argument or a slot. A frame takes one more.
#[repr(C)]
pub struct hotcore_cell {
    opaque: [u64; 2],
}

/// A slot of a Truffle frame in a heap.
#[repr(C)]
pub struct hotcore_truffle_slot {
    pub index: u32,
    /// The `hotcore_slot_kind` in the descriptor.
    pub kind: u32,
    /// The object that names it.
    pub identifier: u64,
    pub value: hotcore_tagged,
}

fn slot_kind(number: u32) -> Result<FrameSlotKind> {
    member(&FrameSlotKind::ALL, number, "hotcore_slot_kind")
}

/// cbindgen:ignore
type TaggedByValue = ByValue<hotcore_tagged>;

impl hotcore_tagged {
    fn value(&self) -> Result<SlotValue> {
        let kind = slot_kind(self.kind)?;
        // To C, every number but 0 is true.
        let bits = if kind == FrameSlotKind::Boolean { self.bits.min(1) } else { self.bits };
        Ok(SlotValue::from_bits(kind, bits))
    }
}

impl From<SlotValue> for hotcore_tagged {
    fn from(value: SlotValue) -> Self {
        Self { kind: value.kind() as u32, bits: value.to_bits() }
    }
}

impl From<TruffleSlot> for hotcore_truffle_slot {
    fn from(TruffleSlot { index, identifier, kind, value }: TruffleSlot) -> Self {
        Self { index, kind: kind as u32, identifier: identifier.get(), value: value.into() }
    }
}

/// Makes a descriptor with no slots.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_descriptor_init(
    descriptor: Option<&mut MaybeUninit<hotcore_descriptor>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    report(error, || hotcore_descriptor::init(descriptor, || Ok(Descriptor::new())))
}

/// The slot with this identifier. If there is none, it is added with this `hotcore_slot_kind`.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_descriptor_slot(
    descriptor: Option<&mut hotcore_descriptor>,
    identifier: u64,
    kind: u32,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    answer(out, error, || {
        let descriptor = hotcore_descriptor::get_mut(descriptor)?;
        Ok(descriptor.find_or_add(identifier, slot_kind(kind)?)?.index())
    })
}

/// An empty vector of `N` cells in `room`, which has one more for its length.
fn vector<const N: usize>(room: &mut [MaybeUninit<hotcore_cell>]) -> &mut VecView<Cell> {
    const { assert!(size_of::<Vec<Cell, N>>() <= (N + 1) * size_of::<hotcore_cell>()) };
    const { assert!(align_of::<Vec<Cell, N>>() <= align_of::<hotcore_cell>()) };
    let place = room[..=N].as_mut_ptr().cast::<MaybeUninit<Vec<Cell, N>>>();
    // SAFETY: the assertions show that it fits and is aligned.
    unsafe { &mut *place }.write(Vec::new())
}

/// Makes an empty stack in `count` cells, which must outlive it.
///
/// `count` is one more than the capacity, which is 16, 64, 256, 1024, 4096, 16384 or 65536.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotcore_stack_init(
    stack: Option<&mut MaybeUninit<hotcore_stack>>,
    cells: *mut hotcore_cell,
    count: usize,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    const RULE: &str = "count is not one more than a power of 4 from 16 to 65536";
    report(error, || {
        hotcore_stack::init(stack, || {
            // SAFETY: the header's contract.
            let room = unsafe { room(cells, count, "cells") }?;
            Ok(Stack::new(match count.saturating_sub(1) {
                16 => vector::<16>(room),
                64 => vector::<64>(room),
                256 => vector::<256>(room),
                1024 => vector::<1024>(room),
                4096 => vector::<4096>(room),
                16384 => vector::<16384>(room),
                65536 => vector::<65536>(room),
                _ => return Err(fail(hotcore_status::Argument, RULE)),
            }))
        })
    })
}

/// Pushes a frame whose slots hold null. `arguments` may be null if `count` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotcore_frame_push(
    stack: Option<&mut hotcore_stack>,
    descriptor: Option<&hotcore_descriptor>,
    arguments: *const hotcore_tagged,
    count: usize,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    report(error, || {
        let arguments = match count {
            0 => &[],
            // SAFETY: the header's contract.
            _ => unsafe { items(arguments, count, "arguments") }?,
        };
        let mut values = Vec::<_, HOTCORE_MAX_ARGUMENTS>::new();
        let full = format_args!("a frame holds at most {HOTCORE_MAX_ARGUMENTS} arguments");
        for argument in arguments {
            values.push(argument.value()?).map_err(|_| fail(hotcore_status::Full, full))?;
        }
        hotcore_stack::get_mut(stack)?.push(hotcore_descriptor::get(descriptor)?, &values)?;
        Ok(())
    })
}

/// Pops the top frame.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_frame_pop(
    stack: Option<&mut hotcore_stack>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    report(error, || Ok(hotcore_stack::get_mut(stack)?.pop()?))
}

/// An argument of the top frame.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_frame_argument(
    stack: Option<&mut hotcore_stack>,
    index: usize,
    out: Option<&mut MaybeUninit<hotcore_tagged>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    answer(out, error, || Ok(hotcore_stack::get_mut(stack)?.top()?.argument(index)?.into()))
}

/// Sets and tags a slot of the top frame. The Illegal kind clears it.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_frame_set(
    stack: Option<&mut hotcore_stack>,
    slot: usize,
    value: TaggedByValue,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    report(error, || {
        Ok(hotcore_stack::get_mut(stack)?.top()?.set_value(Slot::new(slot), value.value()?)?)
    })
}

/// A slot of the top frame, whatever its tag.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_frame_value(
    stack: Option<&mut hotcore_stack>,
    slot: usize,
    out: Option<&mut MaybeUninit<hotcore_tagged>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    answer(out, error, || Ok(hotcore_stack::get_mut(stack)?.top()?.value(Slot::new(slot))?.into()))
}

/// The bits in a slot of the top frame, which must be tagged with this `hotcore_slot_kind`.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_frame_get(
    stack: Option<&mut hotcore_stack>,
    slot: usize,
    kind: u32,
    out: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    answer(out, error, || {
        let (slot, expected) = (Slot::new(slot), slot_kind(kind)?);
        let value = hotcore_stack::get_mut(stack)?.top()?.value(slot)?;
        match value.kind() {
            found if found == expected => Ok(value.to_bits()),
            found => Err(FrameError::WrongKind { slot, expected, found }.into()),
        }
    })
}

/// The slot at a position of a Truffle frame in a heap. Past the last, it is not found.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_truffle_frame_slot(
    vm: Option<&hotcore_vm>,
    frame: u64,
    position: usize,
    out: Option<&mut MaybeUninit<hotcore_truffle_slot>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    answer(out, error, || {
        let vm = decoder(vm)?;
        let frame = TruffleFrame::of(&vm.object(Address::new(frame))?)?;
        let slot = frame.slot(position.try_into().unwrap_or(u32::MAX))?;
        Ok(slot.ok_or(FrameError::UnknownSlot(Slot::new(position)))?.into())
    })
}

/// Stores every slot of a Truffle frame in `slots`, and their number in `out`.
///
/// It looks the frame's classes up once, where `hotcore_truffle_frame_slot` does so for each slot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotcore_truffle_frame_slots(
    vm: Option<&hotcore_vm>,
    frame: u64,
    slots: *mut hotcore_truffle_slot,
    capacity: usize,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    answer(out, error, || {
        // SAFETY: the header's contract.
        let (vm, room) = (decoder(vm)?, unsafe { room(slots, capacity, "slots") }?);
        let frame = TruffleFrame::of(&vm.object(Address::new(frame))?)?;
        let slots = frame.slots();
        let room = room.get_mut(..slots.len()).ok_or(Error::Full { of: &"slots", capacity })?;
        for (place, slot) in room.iter_mut().zip(slots) {
            place.write(slot?.into());
        }
        Ok(room.len())
    })
}
