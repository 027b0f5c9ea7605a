//! Memory that a process's `coredump_filter` kept out of its core.

use anyhow::{Result, ensure};
use elf::abi::NT_AUXV;
use hotcore::config::Libjvm;
use hotcore::heap::HeapError;
use hotcore::memory::{Address, CoreFile, MemoryError, Segments};

use crate::mappings::word_of;
use crate::observer::Observer;
use crate::view::View;

/// The auxiliary vector's pointer to some bytes that Linux puts on the first stack.
const AT_RANDOM: u64 = 25;

pub const NO_PRIVATE_MEMORY: &str = "the core omits the process's private memory, and with it the \
    heap and its classes; write 0x33 to /proc/PID/coredump_filter, and take another core";

const CURE: &str = "a heap in shared memory, as ZGC's is, in large pages or in a file needs more bits \
    in /proc/PID/coredump_filter; write 0x1ff there, and take another core";

/// Whether the filter's lowest bit was clear. Any other filter keeps the first stack and libjvm's
/// variables. Either may be the only sign: gdb takes that stack for a file, and libjvm may be absent.
pub fn omits_private_memory(core: &CoreFile<'_>, memory: &Segments<'_>) -> bool {
    let vector = core.note("CORE", NT_AUXV as u32).unwrap_or_default();
    let word = |index| word_of(core, vector, index);
    let mut entries = (0..).step_by(2).map_while(|index| word(index).zip(word(index + 1)));
    let stack = entries.find(|&(key, _)| key == AT_RANDOM).map(|(_, at)| Address::new(at));
    let variable = Libjvm::find(memory).and_then(|it| it.last_variable());
    stack.into_iter().chain(variable).any(|at| is_omitted(memory, at))
}

/// Fails for a core with none of the heap, and warns of one with only a part.
pub fn ensure_heap(jvm: &View<'_>, observer: &dyn Observer) -> Result<()> {
    let (mut omitted, mut all) = (0_u64, 0_u64);
    // A heap that cannot be listed is for the command to report.
    let _ = jvm.attached.heap().areas(&jvm.vm(), |area| {
        all = all.saturating_add(area.span.len());
        if is_omitted(&jvm.memory, area.span.start) {
            omitted = omitted.saturating_add(area.span.len());
        }
        Ok::<(), HeapError>(())
    });
    if omitted > 0 {
        ensure!(omitted < all, "the core omits the heap: {CURE}");
        observer.warn(&format!("the core omits {omitted} bytes of the heap: {CURE}"));
    }
    Ok(())
}

fn is_omitted(memory: &Segments<'_>, at: Address) -> bool {
    matches!(memory.bytes_from(at), Err(MemoryError::Unmapped(_)))
}
