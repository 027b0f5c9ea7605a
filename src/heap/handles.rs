//! The references that a VM holds outside its heap and its Java frames.
//!
//! The tables name these structures and not their fields, so each is checked as it is read.

use super::{HeapConfig, Thread};
use crate::memory::{Address, Memory, MemoryError};
use crate::oops::{Backing, Error, Vm, chain};

/// The references in a block of a loader's or a thread's handles. Their count follows them.
const HANDLE_BLOCK: u64 = 32;
/// More storages than any release has.
const MAX_STORAGES: u64 = 32;
const MAX_BLOCKS: u64 = 1 << 24;
/// How far the list of storages may lie from the variable that names JNI's.
const DATA_BYTES: u64 = 1 << 20;

impl HeapConfig {
    /// Calls `each` with every object that a handle holds, in a VM of JDK 17 or later.
    ///
    /// Weak handles are among them, since a collection clears those whose objects it found dead.
    pub fn for_each_handle<M: Backing>(
        &self,
        vm: &Vm<'_, M>,
        mut each: impl FnMut(Address),
    ) -> Result<(), Error> {
        for storage in self.storages(vm)? {
            stored(vm, storage, &mut each)?;
        }
        for loader in chain(vm, vm.pointer(self.first_loader()?)?, self.next_loader()?) {
            self.for_each_loader_handle(vm, loader?, &mut each)?;
        }
        Ok(())
    }

    /// The same without weak handles and loaders'. It also says whether a handle is JNI's.
    pub(crate) fn for_each_strong_handle<M: Backing>(
        &self,
        vm: &Vm<'_, M>,
        mut each: impl FnMut(Address, bool),
    ) -> Result<(), Error> {
        let jni = vm.pointer(self.global_handles()?)?;
        for storage in self.storages(vm)? {
            if !is_weak(vm, storage).ok_or(Error::Damaged(storage))? {
                stored(vm, storage, &mut |object| each(object, storage == jni))?;
            }
        }
        Ok(())
    }

    /// Calls `each` with JNI's global references, which JDK 8 keeps in blocks and not in a storage.
    pub(crate) fn for_each_jni_global<M: Backing>(
        &self,
        vm: &Vm<'_, M>,
        is_in_storage: bool,
        mut each: impl FnMut(Address),
    ) -> Result<(), Error> {
        let handles = vm.pointer(self.global_handles()?)?;
        if is_in_storage {
            stored(vm, handles, &mut each)
        } else {
            self.for_each_in_blocks(vm, handles, |slot| vm.pointer(slot), each)
        }
    }

    /// Calls `each` with what one `ClassLoaderData` holds, in a VM of JDK 11 or later.
    pub(crate) fn for_each_loader_handle<M: Backing>(
        &self,
        vm: &Vm<'_, M>,
        loader: Address,
        mut each: impl FnMut(Address),
    ) -> Result<(), Error> {
        let word = vm.layout().word_size();
        // Its first block is the field before its first klass.
        let first = vm.pointer(loader + self.first_klass()?.wrapping_sub(word))?;
        for block in chain(vm, first, (HANDLE_BLOCK + 1) * word) {
            slots(vm, block?, used_slots(vm, block?)?, |slot| vm.handle(slot), &mut each)?;
        }
        Ok(())
    }

    /// Calls `each` with the JNI references in a chain of blocks, and in those that it has set aside.
    fn for_each_in_blocks<M: Backing>(
        &self,
        vm: &Vm<'_, M>,
        newest: Address,
        read: impl Fn(Address) -> Result<Address, MemoryError>,
        mut each: impl FnMut(Address),
    ) -> Result<(), Error> {
        let next = self.next_handles()?;
        // `PushLocalFrame` links to the earlier block two words after that.
        for first in chain(vm, newest, next.wrapping_add(2 * vm.layout().word_size())) {
            for block in chain(vm, first?, next) {
                let count = used_slots(vm, block?)?;
                slots(vm, block?, count, &read, &mut each)?;
                // The blocks after one that is not full are stale.
                if count < HANDLE_BLOCK {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The storages that have blocks.
    fn storages<M: Backing>(&self, vm: &Vm<'_, M>) -> Result<impl Iterator<Item = Address>, Error> {
        let list = self.storage_list(vm)?;
        let near = (0..2 * MAX_STORAGES)
            .map(move |index| vm.pointer_in(list, index.wrapping_sub(MAX_STORAGES)));
        Ok(near.flatten().filter(|&storage| blocks_of(vm, storage).is_some()))
    }

    /// Where JNI's storage is in the VM's list of all of them.
    fn storage_list<M: Backing>(&self, vm: &Vm<'_, M>) -> Result<Address, Error> {
        let (variable, word) = (self.global_handles()?, vm.layout().word_size());
        let jni = Ok(vm.pointer(variable)?);
        let is_storage = |at| vm.pointer(at).is_ok_and(|it| blocks_of(vm, it).is_some());
        let around = (1..DATA_BYTES / word).flat_map(|words| [words, words.wrapping_neg()]);
        let mut places = around.map(|words| variable + words.wrapping_mul(word));
        places
            .find(|&at| {
                vm.pointer(at) == jni && (1..=4).filter(|it| is_storage(at + it * word)).count() > 1
            })
            .ok_or(Error::Damaged(variable))
    }
}

impl<M: Backing> Thread<'_, M> {
    /// Calls `each` with every object that its native code holds through JNI.
    pub fn for_each_local_handle(&self, each: impl FnMut(Address)) -> Result<(), Error> {
        self.for_each_handle_from(self.pointer(self.config.local_handles()?)?, each)
    }

    /// The same for the handles that start in this block.
    pub(crate) fn for_each_handle_from(
        &self,
        block: Address,
        each: impl FnMut(Address),
    ) -> Result<(), Error> {
        let held = self.held_references()?;
        let read = |slot| held.relocated(self.vm.pointer(slot)?, None);
        self.config.for_each_in_blocks(self.vm, block, read, each)
    }
}

fn used_slots<M: Backing>(vm: &Vm<'_, M>, block: Address) -> Result<u64, Error> {
    let count = vm.memory().load::<u32>(block + HANDLE_BLOCK * vm.layout().word_size())?.into();
    if count > HANDLE_BLOCK { Err(Error::Damaged(block)) } else { Ok(count) }
}

/// The references in a block of a storage. A word with a bit for each follows them, then the storage's
/// address.
fn storage_block<M: Backing>(vm: &Vm<'_, M>) -> u64 {
    vm.layout().word_size().min(8) * 8
}

/// Calls `each` with a storage's objects.
fn stored<M: Backing>(
    vm: &Vm<'_, M>,
    storage: Address,
    each: &mut impl FnMut(Address),
) -> Result<(), Error> {
    let (blocks, count) = blocks_of(vm, storage).ok_or(Error::Damaged(storage))?;
    (0..count).try_for_each(|index| {
        slots(vm, vm.pointer_in(blocks, index)?, storage_block(vm), |slot| vm.handle(slot), each)
    })
}

fn slots<M: Backing>(
    vm: &Vm<'_, M>,
    block: Address,
    count: u64,
    read: impl Fn(Address) -> Result<Address, MemoryError>,
    each: &mut impl FnMut(Address),
) -> Result<(), Error> {
    for index in 0..count {
        // A free slot is null, or has a link with its low bit set.
        let object = read(block + index * vm.layout().word_size())?.non_null();
        object.into_iter().filter(|it| it.is_aligned(8)).for_each(&mut *each);
    }
    Ok(())
}

/// Only its name says so. That is the first of its fields that points to a name.
fn is_weak<M: Backing>(vm: &Vm<'_, M>, storage: Address) -> Option<bool> {
    (0..4).find_map(|field| {
        let (start, mut name) =
            (vm.pointer_in(storage, field).ok()?, heapless::Vec::<u8, 64>::new());
        while let byte @ 1.. = vm.memory().load::<u8>(start + name.len() as u64).ok()? {
            name.push(byte).ok().filter(|()| byte.is_ascii_alphanumeric() || byte == b' ')?;
        }
        name.contains(&b' ').then(|| name.windows(4).any(|it| it.eq_ignore_ascii_case(b"weak")))
    })
}

/// The array of a storage's blocks and its length, if this is a storage that has some.
fn blocks_of<M: Backing>(vm: &Vm<'_, M>, storage: Address) -> Option<(Address, u64)> {
    (0..4).find_map(|field| {
        // The array has its capacity, its length and a count of its users before its elements.
        let array = vm.pointer_in(storage.non_null()?, field).ok()?;
        let (count, blocks) =
            (vm.pointer_in(array, 1).ok()?.get(), array + 3 * vm.layout().word_size());
        let owner = vm.pointer_in(vm.pointer(blocks).ok()?, storage_block(vm) + 1).ok()?;
        (owner == storage && (1..MAX_BLOCKS).contains(&count)).then_some((blocks, count))
    })
}
