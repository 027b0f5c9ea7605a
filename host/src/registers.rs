//! The registers of a process's threads, and which of the JVM's threads they belong to.

use elf::abi::{NT_FPREGSET, NT_PRSTATUS};
use hotcore::memory::{Address, CoreFile, Memory, Span};
use hotcore::oops::Vm;
use hotcore::threads::{self, Registers as _};

/// The types of a thread's integer and float registers. Compiled code keeps references in both.
pub const REGISTER_SETS: [u32; 2] = [NT_PRSTATUS as u32, NT_FPREGSET as u32];

#[derive(Default)]
pub struct Registers {
    /// For each thread, its general registers and then its float ones.
    pub sets: Vec<Vec<u8>>,
    /// The signal that ended the process.
    pub signal: Option<u16>,
}

impl threads::Registers for Registers {
    fn for_each_set(&self, each: &mut dyn FnMut(&[u8])) {
        self.sets.iter().for_each(|set| each(set));
    }

    fn signal(&self) -> Option<u16> {
        self.signal
    }
}

impl Registers {
    pub const fn of_process(sets: Vec<Vec<u8>>) -> Self {
        Self { sets, signal: None }
    }

    pub fn of_core(core: &CoreFile<'_>) -> Self {
        let (mut sets, mut floats) = (Vec::new(), core.notes("CORE", NT_FPREGSET as u32));
        core.for_each_set(&mut |set| sets.push([set, floats.next().unwrap_or_default()].concat()));
        Self { sets, signal: core.signal() }
    }

    /// Those of each thread that has a pointer into `stack`, and so may be the one that runs on it.
    /// Ids would not do: in a container the JVM knows its threads by others.
    pub fn on_stack<M: Memory>(
        &self,
        vm: &Vm<'_, M>,
        stack: Span,
    ) -> impl Iterator<Item = &Vec<u8>> {
        let threads = self.sets.iter();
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
