//! One thread's registers, as far as they say where it was.

use super::{StackError, Threads};
use crate::memory::{Address, Memory, Span};
use crate::oops::Backing;

#[derive(Clone, Copy)]
pub(super) struct Stopped {
    pub pc: Address,
    pub sp: Address,
    pub fp: Address,
    /// The interpreter's pointer to the current bytecode.
    pub bytecode: Address,
    /// The return address, where a call leaves it in a register.
    pub link: Option<Address>,
}

impl<M: Backing> Threads<'_, M> {
    /// The registers of the thread that runs on `stack`, and its place among the source's threads.
    /// Ids would not find it: in a container the JVM knows its threads by others.
    pub(super) fn stopped_on(&self, stack: Span) -> Result<(Stopped, u32), StackError> {
        let (port, bias) = (self.frames()?.1, self.stack_bias()?);
        let (mut found, mut index) = (None, 0);
        self.registers.for_each_set(&mut |set| {
            let register = |number: u64| self.word_in(set, number);
            let stopped = || {
                let sp = Some(register(port.note_sp())? + bias).filter(|&it| stack.contains(it))?;
                let (pc, fp) = (register(port.note_pc())?, register(port.note_fp())?);
                let link = port.note_link().ok().and_then(register);
                Some(Stopped { pc, sp, fp, bytecode: register(port.note_bytecode())?, link })
            };
            found = found.or_else(|| Some((stopped()?, index)));
            index += 1;
        });
        found.ok_or(StackError::NoRegisters)
    }

    /// The registers that the kernel has saved for a signal's handler.
    pub(super) fn stopped_by(&self, context: Address) -> Result<Stopped, StackError> {
        let port = self.frames()?.1;
        let register = |number: u64| self.vm.pointer_in(context, number);
        Ok(Stopped {
            pc: register(port.context_pc()?)?,
            sp: register(port.context_sp()?)?,
            fp: register(port.context_fp()?)?,
            bytecode: register(port.context_bytecode()?)?,
            link: port.context_link().ok().map(register).transpose()?,
        })
    }

    pub(super) fn word_in(&self, set: &[u8], index: u64) -> Option<Address> {
        let bytes = set.as_chunks().0.get(usize::try_from(index).ok()?)?;
        Some(Address::new(self.vm.memory().byte_order().convert(u64::from_ne_bytes(*bytes))))
    }
}
