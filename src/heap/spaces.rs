//! The collectors whose heaps are a few spaces: Serial, Parallel, CMS and Epsilon.

use super::area::{Contents, FreeChunks};
use super::{Area, Collector, HeapConfig};
use crate::memory::{Address, Memory, Span};
use crate::oops::{Backing, Error, Vm};

/// The most NUMA nodes that an eden may be spread over.
const MAX_NODES: usize = 32;

pub(super) type Spaces = heapless::Vec<Area, { MAX_NODES + 3 }>;

/// The collector's spaces, by address. Some are empty.
pub(super) fn spaces<M: Backing>(
    collector: Collector,
    config: &HeapConfig,
    vm: &Vm<'_, M>,
) -> Result<Spaces, Error> {
    let heap = Address::new(config.collected_heap());
    let between = |owner: Address, space: u64, bottom: u64, top: u64| {
        let space = vm.pointer(owner + space)?;
        let (bottom, top) = (vm.pointer(space + bottom)?, vm.pointer(space + top)?);
        (bottom <= top).then(|| Area::from(Span::new(bottom, top))).ok_or(Error::Damaged(space))
    };
    let contiguous = |owner, space| between(owner, space, config.bottom()?, config.top()?);
    let mut spaces = match collector {
        Collector::Epsilon => Spaces::from_array([contiguous(heap, config.epsilon_space()?)?]),
        Collector::Parallel => {
            let (young, old) = match (config.parallel_young_field(), config.parallel_old_field()) {
                (Ok(young), Ok(old)) => {
                    (vm.pointer(heap + young)?.get(), vm.pointer(heap + old)?.get())
                }
                _ => (config.parallel_young()?, config.parallel_old()?),
            };
            let (bottom, top) = (config.parallel_bottom()?, config.parallel_top()?);
            let mutable = |owner, space| between(Address::new(owner), space, bottom, top);
            let mut spaces = Spaces::from_array([
                mutable(young, config.parallel_from()?)?,
                mutable(young, config.parallel_to()?)?,
                mutable(old, config.parallel_tenured()?)?,
            ]);
            for_each_chunk(config, vm, Address::new(young) + config.parallel_eden()?, |chunk| {
                let area = between(chunk, 0, bottom, top)?.reused();
                spaces
                    .push(area)
                    .map_err(|_| Error::Full { of: &"NUMA nodes", capacity: MAX_NODES })
            })?;
            spaces
        }
        _ => {
            let (young, old) = match config.generations() {
                Ok(array) => (vm.pointer_in(heap + array, 0)?, vm.pointer_in(heap + array, 1)?),
                Err(_) => (vm.pointer(heap + config.young()?)?, vm.pointer(heap + config.old()?)?),
            };
            let old = if collector == Collector::Cms {
                let whole = between(old, config.cms_space()?, config.bottom()?, config.end()?)?;
                Area { contents: Contents::FreeList(free_chunks(config, vm)?), ..whole }
            } else {
                contiguous(old, config.tenured()?)?
            };
            let young = |space| contiguous(young, space);
            let eden = young(config.eden()?)?.reused();
            Spaces::from_array([eden, young(config.from()?)?, young(config.to()?)?, old])
        }
    };
    spaces.sort_unstable_by_key(|area| area.span);
    match spaces.windows(2).any(|pair| pair[1].span.start < pair[0].span.end) {
        true => Err(Error::Damaged(heap)),
        false => Ok(spaces),
    }
}

/// Calls `each` with where the pointer is to each part of Parallel's eden, given that to the whole.
///
/// With NUMA each node fills a part of its own. The tables leave those out: their list is the first
/// field after a space's own, and each item is a node's number and then its part. So they are trusted
/// only if they tile eden exactly.
fn for_each_chunk<M: Backing>(
    config: &HeapConfig,
    vm: &Vm<'_, M>,
    whole: Address,
    mut each: impl FnMut(Address) -> Result<(), Error>,
) -> Result<(), Error> {
    if config.use_numa() != Ok(1) {
        return each(whole);
    }
    let (bottom, end) = (config.parallel_bottom()?, config.parallel_end()?);
    let eden = vm.pointer(whole)?;
    let list = vm.pointer(eden + config.parallel_space_bytes()?)?;
    let (items, mut reached) =
        (vm.pointer(list + config.list_items()?)?, vm.pointer(eden + bottom)?);
    for index in 0..vm.memory().load::<u32>(list + config.list_length()?)? {
        let pointer = vm.pointer_in(items, index.into())? + vm.layout().word_size();
        let chunk = vm.pointer(pointer)?;
        if vm.pointer(chunk + bottom)? != reached {
            return Err(Error::Damaged(eden));
        }
        reached = vm.pointer(chunk + end)?;
        each(pointer)?;
    }
    if reached == vm.pointer(eden + end)? { Ok(()) } else { Err(Error::Damaged(eden)) }
}

fn free_chunks<M: Backing>(config: &HeapConfig, vm: &Vm<'_, M>) -> Result<FreeChunks, Error> {
    // Only a 64-bit VM has these constants, and only one with compressed oops uses them.
    let shift = |constant: Result<u64, _>| match vm.encoding().oops {
        Some(_) => constant.map(|shift| shift as u32),
        None => Ok(0),
    };
    Ok(FreeChunks {
        free_shift: shift(config.cms_free_shift())?,
        size_shift: shift(config.cms_size_shift())?,
        previous: config.chunk_previous()?,
        size: config.chunk_size()?,
        smallest: vm.encoding().align(config.chunk_bytes()?),
    })
}
