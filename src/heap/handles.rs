//! The references that a VM holds outside its heap and its Java frames.
//!
//! The tables name these structures and not their fields, so each is checked as it is read.

use super::{HeapConfig, Thread};
use crate::memory::{Address, Memory};
use crate::oops::{Backing, Error, Vm, chain};

/// The references in a block of a storage. A word of flags follows them, then the storage's address.
const STORAGE_BLOCK: u64 = 64;
/// Those in a block of a loader's or a thread's handles. Their count follows them.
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
        let word = vm.layout().word_size();
        let list = self.storage_list(vm)?;
        for index in 0..2 * MAX_STORAGES {
            let storage = vm.pointer(list + index.wrapping_sub(MAX_STORAGES).wrapping_mul(word));
            let Some((blocks, count)) = storage.ok().and_then(|it| blocks_of(vm, it)) else {
                continue;
            };
            for index in 0..count {
                slots(vm, vm.pointer_in(blocks, index)?, STORAGE_BLOCK, &mut each)?;
            }
        }
        for loader in chain(vm, vm.pointer(self.first_loader()?)?, self.next_loader()?) {
            // Its first block is the field before its first klass.
            let first = vm.pointer(loader? + self.first_klass()?.wrapping_sub(word))?;
            for block in chain(vm, first, (HANDLE_BLOCK + 1) * word) {
                handle_block(vm, block?, &mut each)?;
            }
        }
        Ok(())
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
    pub fn for_each_local_handle(&self, mut each: impl FnMut(Address)) -> Result<(), Error> {
        let first = self.pointer(self.config.local_handles()?)?;
        for block in chain(self.vm, first, self.config.next_handles()?) {
            // The blocks after one that is not full are stale.
            if handle_block(self.vm, block?, &mut each)? < HANDLE_BLOCK {
                break;
            }
        }
        Ok(())
    }
}

/// Calls `each` with a block's objects, and returns how many slots are in use.
fn handle_block<M: Backing>(
    vm: &Vm<'_, M>,
    block: Address,
    each: &mut impl FnMut(Address),
) -> Result<u64, Error> {
    let count = vm.memory().load::<u32>(block + HANDLE_BLOCK * vm.layout().word_size())?.into();
    if count > HANDLE_BLOCK {
        return Err(Error::Damaged(block));
    }
    slots(vm, block, count, each).map(|()| count)
}

fn slots<M: Backing>(
    vm: &Vm<'_, M>,
    block: Address,
    count: u64,
    each: &mut impl FnMut(Address),
) -> Result<(), Error> {
    for index in 0..count {
        // A free slot is null, or has a link with its low bit set.
        let object = vm.handle(block + index * vm.layout().word_size())?.non_null();
        object.into_iter().filter(|it| it.is_aligned(8)).for_each(&mut *each);
    }
    Ok(())
}

/// The array of a storage's blocks and its length, if this is a storage that has some.
fn blocks_of<M: Backing>(vm: &Vm<'_, M>, storage: Address) -> Option<(Address, u64)> {
    (0..4).find_map(|field| {
        // The array has its capacity, its length and a count of its users before its elements.
        let array = vm.pointer_in(storage.non_null()?, field).ok()?;
        let (count, blocks) =
            (vm.pointer_in(array, 1).ok()?.get(), array + 3 * vm.layout().word_size());
        let owner = vm.pointer_in(vm.pointer(blocks).ok()?, STORAGE_BLOCK + 1).ok()?;
        (owner == storage && (1..MAX_BLOCKS).contains(&count)).then_some((blocks, count))
    })
}
