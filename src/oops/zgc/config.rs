//! Finding ZGC's state from a VM's tables.

use super::collector::{Colouring, Generation, PageLayout, Zgc};
use super::forwarding::ForwardingLayout;
use crate::config::{Arch, Missing, Tables};
use crate::memory::{Address, Memory};
use crate::oops::Error;

/// Enough for the 16 TB that a heap may have.
const MAX_GRANULES: u64 = 1 << 23;
/// The most bytes that the heap's structure may have.
const LARGEST_HEAP_RECORD: u64 = 64 << 10;
/// How many words after its relocator a generation's phase may lie.
const SEARCHED_WORDS: u64 = 32;
/// How far from a forwarding record's end it counts its users, which JDK 27 does not export.
const USERS_FROM_END: u64 = 48;

crate::declarations! {
    /// JDK 21 has two ZGCs. There the one without generations has the names with an X.
    struct ZgcConfig {
        collected_heap = value "Universe::_collectedHeap" as "CollectedHeap*";
        has_generations = flag "ZGenerational", optional;

        globals = value "ZGlobalsForVMStructs::_instance_p", optional;
        x_globals = value "XGlobalsForVMStructs::_instance_p", optional;
        offset_mask = offset "ZGlobalsForVMStructs::_ZAddressOffsetMask", optional;
        x_offset_mask = offset "XGlobalsForVMStructs::_XAddressOffsetMask", optional;
        heap = offset "ZCollectedHeap::_heap", optional;
        x_heap = offset "XCollectedHeap::_heap", optional;
        allocator = offset "ZHeap::_page_allocator", optional;
        x_allocator = offset "XHeap::_page_allocator", optional;
        used = offset "ZPageAllocator::_used", optional;
        x_used = offset "XPageAllocator::_used", optional;
        page_table = offset "ZHeap::_page_table", optional;
        x_page_table = offset "XHeap::_page_table", optional;
        page_type = offset "ZPage::_type", optional;
        x_page_type = offset "XPage::_type", optional;
        page_cycle = offset "ZPage::_seqnum", optional;
        x_page_cycle = offset "XPage::_seqnum", optional;
        page_range = offset "ZPage::_virtual", optional;
        x_page_range = offset "XPage::_virtual", optional;
        page_top = offset "ZPage::_top", optional;
        x_page_top = offset "XPage::_top", optional;
        forwarding_bytes = size "ZForwarding", optional;
        x_forwarding_bytes = size "XForwarding", optional;
        forwarding_users = offset "ZForwarding::_ref_count", optional;
        x_forwarding_users = offset "XForwarding::_ref_count", optional;

        // These are the same in both.
        table_entries = offset "ZGranuleMapForPageTable::_map", optional;
        range_start = offset "ZVirtualMemory::_start", optional;
        range_end = offset "ZVirtualMemory::_end", optional;
        range_size = offset "ZVirtualMemory::_size", optional;
        forwarding_range = offset "ZForwarding::_virtual", optional;
        forwarding_shift = offset "ZForwarding::_object_alignment_shift", optional;
        forwarding_length = offset "ZForwarding::_entries", optional;

        // Without generations.
        good_view = offset "ZGlobalsForVMStructs::_ZAddressGoodMask" | "XGlobalsForVMStructs::_XAddressGoodMask", optional;
        phase = offset "ZGlobalsForVMStructs::_ZGlobalPhase" | "XGlobalsForVMStructs::_XGlobalPhase", optional;
        cycle = offset "ZGlobalsForVMStructs::_ZGlobalSeqNum" | "XGlobalsForVMStructs::_XGlobalSeqNum", optional;
        forwarding_table = offset "ZHeap::_forwarding_table" | "XHeap::_forwarding_table", optional;

        // With generations.
        good_colour = offset "ZGlobalsForVMStructs::_ZPointerLoadGoodMask", optional;
        heap_bytes = size "ZHeap", optional;
        relocator_bytes = size "ZRelocate", optional;
    }
}

/// Finds the ZGC that a VM runs.
pub(in crate::oops) fn bind(
    arch: Arch,
    tables: &Tables<'_>,
    memory: &impl Memory,
) -> Result<Zgc, Error> {
    let config = ZgcConfig::bind(arch, tables, memory).map_err(|error| Missing(error.name))?;
    let is_x = config.has_generations() == Ok(0) && config.x_heap().is_ok();
    let either = |z, x| if is_x { x } else { z };
    let short = |offset: Result<u64, Missing>| offset.map(|it| it as u16);
    let pointer = |at| memory.load(at).map(Address::new);

    let (range, range_start) =
        (either(config.page_range(), config.x_page_range())?, config.range_start()?);
    let page = PageLayout {
        top: short(either(config.page_top(), config.x_page_top()))?,
        kind: short(either(config.page_type(), config.x_page_type()))?,
        cycle: short(either(config.page_cycle(), config.x_page_cycle()))?,
        start: range.wrapping_add(range_start) as u16,
        extent: range.wrapping_add(config.range_end().or(config.range_size())?) as u16,
        has_size: config.range_end().is_err(),
    };
    let bytes = either(config.forwarding_bytes(), config.x_forwarding_bytes())?;
    let users = either(config.forwarding_users(), config.x_forwarding_users());
    let forwarding = ForwardingLayout {
        start: config.forwarding_range()?.wrapping_add(range_start) as u16,
        alignment_shift: short(config.forwarding_shift())?,
        length: short(config.forwarding_length())?,
        users: users.unwrap_or(bytes.wrapping_sub(USERS_FROM_END)) as u16,
        bytes: bytes as u16,
    };

    let globals = Address::new(either(config.globals(), config.x_globals())?);
    let heap = Address::new(config.collected_heap()) + either(config.heap(), config.x_heap())?;
    let allocator = heap + either(config.allocator(), config.x_allocator())?;
    let table = heap + either(config.page_table(), config.x_page_table())?;
    let offset_mask = either(config.offset_mask(), config.x_offset_mask())?;
    let offset_mask = memory.load::<u64>(pointer(globals + offset_mask)?)?;
    // A table's length comes before its entries.
    let (granules, entries) = (memory.load::<u64>(table)?, config.table_entries()?);
    if granules > MAX_GRANULES || offset_mask >> 45 != 0 || !(offset_mask + 1).is_power_of_two() {
        return Err(Error::Damaged(heap));
    }
    let (colouring, good, base, generations) = if is_x || config.good_colour().is_err() {
        let only = Generation {
            forwardings: pointer(heap + config.forwarding_table()? + entries)?,
            granules,
            phase: pointer(globals + config.phase()?)?,
            cycle: pointer(globals + config.cycle()?)?,
        };
        (Colouring::Views, config.good_view()?, (offset_mask + 1) << 2, [only; 2])
    } else {
        let colouring =
            if arch == Arch::Amd64 { Colouring::Overlapping } else { Colouring::Beneath };
        let generations = generations(&config, memory, heap, [allocator, table])?;
        (colouring, config.good_colour()?, offset_mask + 1, generations)
    };
    let zgc = Zgc {
        colouring,
        good_at: pointer(globals + good)?,
        good: 0,
        base: Address::new(base),
        offset_mask,
        generations,
        pages: pointer(table + entries)?,
        granules,
        used: either(config.used(), config.x_used()).map_or(Address::NULL, |it| allocator + it),
        page,
        forwarding,
    };
    Ok(zgc.refreshed(memory)?)
}

/// The tables leave the generations out. They lie within the heap's structure, and each starts with
/// its methods, its number, the addresses of the heap's `parts` and its forwarding table.
fn generations(
    config: &ZgcConfig,
    memory: &impl Memory,
    heap: Address,
    parts: [Address; 2],
) -> Result<[Generation; 2], Error> {
    let (bytes, relocator_bytes) =
        (config.heap_bytes()?.min(LARGEST_HEAP_RECORD), config.relocator_bytes()?);
    let words = || (0..bytes).step_by(8);
    let holds = |at, target: Address| memory.load(at) == Ok(target.get());
    let numbered = |number: u8| {
        let is_it = |&at: &Address| {
            holds(at + 16, parts[0])
                && holds(at + 24, parts[1])
                && memory.load(at + 8) == Ok(number)
        };
        words().map(|offset| heap + offset).find(is_it).ok_or(Error::Damaged(heap))
    };
    let (young, old) = (numbered(0)?, numbered(1)?);
    // The relocator and the set of pages after it both start with their generation's address.
    let set = words()
        .map(|offset| offset.wrapping_add(relocator_bytes))
        .find(|&set| holds(old + set.wrapping_sub(relocator_bytes), old) && holds(old + set, old));
    // Next come lists and counters. Then a phase and a count from 1 share a word.
    let is_phase = |at: Address| {
        memory.load::<u32>(at).is_ok_and(|phase| phase <= 2)
            && memory.load::<u32>(at + 4).is_ok_and(|cycle| cycle > 0)
    };
    let phase = set.and_then(|set| {
        let mut offsets = (0..SEARCHED_WORDS).map(|index| set.wrapping_add(8 * index));
        offsets.find(|&offset| is_phase(old + offset) && is_phase(young + offset))
    });
    let phase = phase.ok_or(Error::Damaged(old))?;
    let generation = |at: Address| {
        let forwardings = Address::new(memory.load(at + 32 + config.table_entries()?)?);
        let granules = memory.load::<u64>(at + 32)?.min(MAX_GRANULES);
        Ok::<_, Error>(Generation {
            forwardings,
            granules,
            phase: at + phase,
            cycle: at + phase + 4,
        })
    };
    Ok([generation(young)?, generation(old)?])
}
