//! The registers of a process's threads, and which of the JVM's threads they belong to.

use elf::abi::{NT_FPREGSET, NT_PRSTATUS};
use hotcore::memory::{Address, CoreFile, Memory, Span};
use hotcore::oops::Vm;

/// The types of a thread's integer and float registers. Compiled code keeps references in both.
pub const REGISTER_SETS: [u32; 2] = [NT_PRSTATUS as u32, NT_FPREGSET as u32];
/// What comes before the general registers in a 64-bit core's note of a thread.
const STATUS_BYTES: usize = 112;

/// For each thread, its general registers and then its float ones.
#[derive(Default)]
pub struct Registers(pub Vec<Vec<u8>>);

impl Registers {
    pub fn of_core(core: &CoreFile<'_>) -> Self {
        let [statuses, mut floats] = REGISTER_SETS.map(|set| core.notes("CORE", set));
        let start = if core.word_size() == 8 { STATUS_BYTES } else { 0 };
        let general = statuses.map(|it| it.get(start..).unwrap_or_default());
        Self(general.map(|it| [it, floats.next().unwrap_or_default()].concat()).collect())
    }

    /// Those of each thread that has a pointer into `stack`, and so may be the one that runs on it.
    /// Ids would not do: in a container the JVM knows its threads by others.
    pub fn on_stack<M: Memory>(&self, vm: &Vm<'_, M>, stack: Span) -> impl Iterator<Item = &[u8]> {
        let threads = self.0.iter().map(Vec::as_slice);
        threads.filter(move |bytes| words(vm, bytes).any(|it| stack.contains(it)))
    }
}

/// One thread's registers, in the order in which the kernel lists them.
pub fn words<M: Memory>(vm: &Vm<'_, M>, bytes: &[u8]) -> impl Iterator<Item = Address> {
    let (order, size) = (vm.memory().byte_order(), vm.layout().word_size());
    let wide = bytes.as_chunks().0.iter().filter(move |_| size == 8);
    let narrow = bytes.as_chunks().0.iter().filter(move |_| size != 8);
    let wide = wide.map(move |&it| order.convert(u64::from_ne_bytes(it)));
    let narrow = narrow.map(move |&it| order.convert(u32::from_ne_bytes(it)).into());
    wide.chain(narrow).map(Address::new)
}
