//! Finding the VM's record of the machine code at an address.

use super::config::CodeConfig;
use super::{StackError, Threads};
use crate::memory::{Address, Span};
use crate::oops::{Backing, Error, Method};

/// The most code heaps that a VM has is four.
const MAX_HEAPS: u32 = 8;
/// In a code heap's map, a segment that no block has.
const FREE_SEGMENT: u8 = 0xff;

/// One piece of machine code, and its record: a compiled method, or a stub.
pub(super) struct Blob<'a, M> {
    pub threads: &'a Threads<'a, M>,
    pub config: &'a CodeConfig,
    pub address: Address,
}

crate::oops::handle!(Blob, |blob| blob.address);

/// What sort of code an address is in.
pub(super) enum Code<'a, M> {
    Interpreter,
    /// Where a call from the VM into Java returns to.
    CallStub,
    Compiled(Blob<'a, M>),
    Stub(Blob<'a, M>),
    /// None that the VM has made.
    Native,
}

crate::oops::handle!(Code, |code| core::mem::discriminant(code));

impl<'a, M: Backing> Threads<'a, M> {
    pub(super) fn code_at(&'a self, pc: Address) -> Result<Code<'a, M>, StackError> {
        let (config, _) = self.frames()?;
        let queue = Address::new(config.interpreter());
        let limit = self.load::<u32>(queue + config.stub_limit())?;
        if Span::sized(self.vm.pointer(queue + config.stub_buffer())?, limit.into()).contains(pc) {
            return Ok(Code::Interpreter);
        } else if config.call_stub_return() == Ok(pc.get()) {
            return Ok(Code::CallStub);
        }
        let blob = self.blob_at(config, pc)?.map(|address| Blob { threads: self, config, address });
        Ok(match blob {
            None => Code::Native,
            Some(blob)
                if !Span::sized(blob.address, blob.int(config.blob_size())?).contains(pc) =>
            {
                Code::Native
            }
            Some(blob) if blob.header_size()? == config.nmethod_size() => Code::Compiled(blob),
            Some(blob) => Code::Stub(blob),
        })
    }

    fn blob_at(&self, config: &CodeConfig, pc: Address) -> Result<Option<Address>, Error> {
        if let Ok(heap) = config.only_heap() {
            return self.blob_in(config, Address::new(heap), pc);
        }
        let list = Address::new(config.heaps()?);
        let heaps = self.vm.pointer(list + self.heap.list_items()?)?;
        for index in 0..self.load::<u32>(list + self.heap.list_length()?)?.min(MAX_HEAPS) {
            if let Some(blob) =
                self.blob_in(config, self.vm.pointer_in(heaps, index.into())?, pc)?
            {
                return Ok(Some(blob));
            }
        }
        Ok(None)
    }

    /// A heap has a byte for each segment, which says how far to go back towards its block's start.
    fn blob_in(
        &self,
        config: &CodeConfig,
        heap: Address,
        pc: Address,
    ) -> Result<Option<Address>, Error> {
        let pointer = |space: u64, field: u64| self.vm.pointer(heap + space + field);
        let low = pointer(config.heap_memory(), config.space_low())?;
        if !Span::new(low, pointer(config.heap_memory(), config.space_high())?).contains(pc) {
            return Ok(None);
        }
        let map = pointer(config.heap_segment_map(), config.space_low())?;
        let shift = self.load::<u32>(heap + config.heap_segment_shift())?;
        let mut segment = Span::new(low, pc).len().wrapping_shr(shift);
        loop {
            segment = match self.load::<u8>(map + segment)? {
                0 => break,
                FREE_SEGMENT => return Ok(None),
                back => segment.checked_sub(back.into()).ok_or(Error::Damaged(map))?,
            };
        }
        let block = low + segment.wrapping_shl(shift);
        let is_used = self.load::<u8>(block + config.block_is_used())? != 0;
        Ok(is_used.then(|| block + config.block_size()))
    }
}

impl<'a, M: Backing> Blob<'a, M> {
    /// An `int` in its record, with its sign extended.
    pub fn int(&self, offset: u64) -> Result<u64, Error> {
        let int = self.threads.load::<u32>(self.address + offset)?;
        Ok(i64::from(int.cast_signed()).cast_unsigned())
    }

    pub fn pointer(&self, offset: u64) -> Result<Address, Error> {
        Ok(self.threads.vm.pointer(self.address + offset)?)
    }

    /// A part of it that some releases point to, and others give by its distance from the record.
    pub fn part<E>(
        &self,
        pointer: Result<u64, E>,
        distance: Result<u64, E>,
    ) -> Result<Address, Error>
    where
        Error: From<E>,
    {
        match pointer {
            Ok(offset) => self.pointer(offset),
            Err(_) => Ok(self.address + self.int(distance?)?),
        }
    }

    pub fn code(&self) -> Result<Address, Error> {
        self.part(self.config.blob_code_begin(), self.config.blob_code_offset())
    }

    /// The size of its frame with the return address, or 0 if that is not fixed.
    pub fn frame_bytes(&self) -> Result<u64, Error> {
        let words = self.int(self.config.blob_frame_words())?.cast_signed().max(0);
        Ok(words.cast_unsigned() * 8)
    }

    /// Whether `pc` is past the instructions that build its frame.
    pub fn has_frame_at(&self, pc: Address) -> Result<bool, Error> {
        let complete = self.small(self.config.blob_frame_complete())?;
        Ok(complete.cast_signed() >= 0 && pc >= self.code()? + complete)
    }

    /// The method that it is the code of.
    pub fn method(&self) -> Result<Method<'a, M>, Error> {
        self.threads.vm.method(self.pointer(self.config.nmethod_method())?)
    }

    /// Where a frame of it was before it was deoptimised, which changed its return address to `pc`.
    pub fn original_pc(&self, pc: Address, frame: Address) -> Result<Address, Error> {
        let config = self.config;
        let handlers = [
            self.part(config.deopt_begin(), config.deopt_offset()),
            self.part(config.deopt_handle_begin(), config.deopt_handle_offset()),
        ];
        if !handlers.contains(&Ok(pc)) {
            return Ok(pc);
        }
        Ok(self.threads.vm.pointer(frame + self.int(config.original_pc_offset())?)?)
    }

    /// Where its frame keeps the anchor of the Java frames beneath, if native code calls Java through it.
    pub fn upcall_anchor(&self) -> Result<Option<u64>, Error> {
        let Ok(plain_size) = self.config.runtime_blob_size() else { return Ok(None) };
        if self.header_size()? <= plain_size {
            return Ok(None);
        }
        let name = self.pointer(self.config.blob_name())?;
        for (index, letter) in (0..).zip(*b"upcall") {
            if self.threads.load::<u8>(name + index)? != letter {
                return Ok(None);
            }
        }
        // It follows the receiver.
        self.int(self.config.upcall_anchor_offset().unwrap_or(plain_size.wrapping_add(8))).map(Some)
    }

    fn header_size(&self) -> Result<u64, Error> {
        self.small(self.config.blob_header_size())
    }

    /// A number that later releases keep in 16 bits.
    fn small(&self, offset: u64) -> Result<u64, Error> {
        if self.config.blob_kind().is_err() {
            return self.int(offset);
        }
        let short = self.threads.load::<u16>(self.address + offset)?;
        Ok(i64::from(short.cast_signed()).cast_unsigned())
    }
}
