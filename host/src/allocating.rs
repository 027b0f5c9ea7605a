//! Telling from a stopped thread's machine code that it is not halfway through making an object.
//!
//! Java code makes an object in two steps that lie close together, with no call between: it raises
//! the top of its buffer or of eden, and then writes a header. This looks for the two on either side
//! of the thread's program counter. It matches bytes and not instructions, so it often sees a header's
//! store where there is none, which only leaves a doubt.

use hotcore::config::Arch;
use hotcore::heap::Thread;
use hotcore::jvm::Attached;
use hotcore::memory::{Address, Memory, Span};
use hotcore::oops::{KlassEncoding, Vm};

use crate::registers::{Registers, words};

/// More bytes of code than lie between the two steps.
const REACH: u64 = 512;
/// Where amd64's general registers have the program counter and the stack pointer.
const RIP: usize = 16;
const RSP: usize = 19;
/// The opcodes that store a register, and a constant.
const STORE: u8 = 0x89;
const STORE_CONSTANT: u8 = 0xc7;
/// The opcode of `cmpxchg`, with which JDK 8's interpreter and stubs raise eden's top.
const EXCHANGE: [u8; 2] = [0x0f, 0xb1];
/// The numbers that instructions give the registers that point to the thread and into its stack.
const THREAD: u8 = 15;
const STACK: u8 = 4;
/// `AllocatePrefetchStyle` when it puts branches between the steps.
const WATERMARK: u64 = 2;

hotcore::declarations! {
    /// Where a VM keeps its machine code, and the settings that change how that allocates.
    struct CodeConfig {
        low = value "CodeCache::_low_bound", optional;
        high = value "CodeCache::_high_bound", optional;
        only_heap = value "CodeCache::_heap", optional;
        memory = offset "CodeHeap::_memory", optional;
        memory_low = offset "VirtualSpace::_low_boundary", optional;
        memory_high = offset "VirtualSpace::_high_boundary", optional;
        prefetch_style = flag "AllocatePrefetchStyle", optional;
        uses_graal = flag "UseJVMCICompiler", optional;
    }
}

/// The machine code of a VM on amd64.
#[derive(Clone, Copy)]
pub struct MachineCode {
    span: Span,
    /// The offset in a thread of its buffer's top.
    top: u64,
}

impl MachineCode {
    /// It is `None` unless all of the VM's code allocates in the known way.
    pub fn of(attached: &Attached<'_>, memory: &impl Memory) -> Option<Self> {
        let arch = Some(attached.binding().arch()).filter(|&it| it == Arch::Amd64)?;
        let config = CodeConfig::bind(arch, attached.tables(), memory).ok()?;
        let heap = attached.heap().config()?;
        // A compiler may lay out the two sides of a branch in any order.
        let has_branches = heap.use_tlab() == Ok(0) || config.prefetch_style() == Ok(WATERMARK);
        if has_branches || config.uses_graal() == Ok(1) {
            return None;
        }
        let bound = |own: Result<u64, _>, offset: Result<u64, _>| {
            own.map(Address::new).ok().or_else(|| {
                let space = Address::new(config.only_heap().ok()?) + config.memory().ok()?;
                attached.vm(memory).pointer(space + offset.ok()?).ok()
            })
        };
        let low = bound(config.low(), config.memory_low())?;
        let span = Span::new(low, bound(config.high(), config.memory_high())?);
        Some(Self { span, top: heap.tlab().wrapping_add(heap.tlab_top()) })
    }

    /// The threads that [are between objects](Self::is_between_objects).
    pub fn threads_between_objects(
        &self,
        attached: &Attached<'_>,
        memory: &impl Memory,
        registers: &Registers,
    ) -> Vec<Address> {
        let (vm, mut found) = (attached.vm(memory), Vec::new());
        let each = |thread: Thread<'_, _>| {
            let is_between = self.is_between_objects(&vm, &thread, registers);
            found.extend(is_between.then(|| thread.address()));
            Ok(())
        };
        // What cannot be read here is reported by the walk.
        let _ = attached.heap().config().map(|it| it.for_each_thread(&vm, each));
        found
    }

    /// Whether the thread was running Java and had written every header.
    pub fn is_between_objects<M: Memory>(
        &self,
        vm: &Vm<'_, M>,
        thread: &Thread<'_, M>,
        registers: &Registers,
    ) -> bool {
        self.around(vm, thread, registers).is_some_and(|[behind, ahead]| {
            // A claim on eden may be for a new buffer, which gets no header.
            let may_claim = thread.may_hold_claim() && behind.windows(2).any(|it| it == EXCHANGE);
            !may_claim && !lies_between_steps(vm, self.top, &behind, &ahead)
        })
    }

    /// The code before and after the thread's program counter.
    fn around<M: Memory>(
        &self,
        vm: &Vm<'_, M>,
        thread: &Thread<'_, M>,
        registers: &Registers,
    ) -> Option<[Vec<u8>; 2]> {
        let register = |set, index| words(vm, set).nth(index);
        let stack = thread.java_frames().ok().filter(|_| thread.is_in_java())?;
        let mut sets = registers.on_stack(vm, stack);
        let set = sets.find(|&it| register(it, RSP).is_some_and(|it| stack.contains(it)));
        // Elsewhere it may be in a signal handler, which can interrupt anything.
        let pc = register(set?, RIP).filter(|&it| self.span.contains(it))?;
        let bytes_from = |start: Address| {
            let span = Span::new(start.max(self.span.start), (start + REACH).min(self.span.end));
            (0..span.len())
                .map(|it| vm.memory().load::<u8>(span.start + it).ok())
                .collect::<Option<_>>()
        };
        Some([bytes_from(pc + REACH.wrapping_neg())?, bytes_from(pc)?])
    }
}

/// Whether the code `behind` raises the top, and that `ahead` writes a header before it does so again.
fn lies_between_steps(vm: &Vm<'_, impl Memory>, top: u64, behind: &[u8], ahead: &[u8]) -> bool {
    let raises_top = |it: &Store| it.is_wide && it.base == THREAD && it.offset == top;
    // The klass, and an array's length.
    let header = match vm.encoding().klass {
        KlassEncoding::Compact(_) => [0, vm.header_size()],
        _ => [vm.layout().word_size(), vm.header_size()],
    };
    let mut pending = stores(ahead).take_while(|it| !raises_top(it));
    stores(behind).any(|it| raises_top(&it))
        && pending.any(|it| header.contains(&it.offset) && it.base != STACK)
}

/// A `mov` to memory.
struct Store {
    is_wide: bool,
    base: u8,
    offset: u64,
}

/// Every store that may start somewhere in `code`.
fn stores(code: &[u8]) -> impl Iterator<Item = Store> {
    (0..code.len()).filter_map(|at| {
        let [STORE | STORE_CONSTANT, mode, ref rest @ ..] = code[at..] else { return None };
        // If there is a prefix, its low bits give the width and the base's fourth bit.
        let prefix = at.checked_sub(1).map_or(0, |it| code[it]);
        let has_index = mode & 7 == 4;
        let (base, rest) = if has_index { rest.split_first()? } else { (&mode, rest) };
        let base = (prefix & 1) << 3 | base & 7;
        let offset = match mode >> 6 {
            0 => 0,
            1 => (*rest.first()?).into(),
            2 => u32::from_le_bytes(*rest.first_chunk()?).into(),
            _ => return None,
        };
        Some(Store { is_wide: prefix & 8 != 0, base, offset })
    })
}
