//! Decoding an image into a [`Program`], and refusing one that the interpreter could not trust.

mod arithmetic;
mod assembler;
mod control;
mod method;
mod nodes;
mod objects;
mod references;

use self::assembler::Assembler;
use self::nodes::Nodes;
use super::declared::{Declared, types_in};
use super::description::{Entry, Name, Signature, index_in, item, kind_of, list};
use super::instruction::Op;
use super::managed::{ManagedHeap, REFERENCE_MAP, address, compress};
use super::program::{MAX_NATIVE_PARAMETERS, Program, halves, pair};
use super::{Error, Image, Native};
use crate::frame::FrameSlotKind;
use crate::memory::{Address, MemoryMut};
use crate::oops::{Array, BasicType, Klass, Mirrored, Object, Vm};

/// The first frame starts this many words into the stack, after its result and its link.
pub(super) const FIRST_FRAME: usize = 2;

struct Loader<'v, 'a, 'm> {
    nodes: Nodes<'v, 'a>,
    assembler: Assembler<'m>,
    methods: Array<'v, Image<'a>>,
    selectors: Array<'v, Image<'a>>,
    largest_offset: usize,
}

/// Decodes `image` into `memory`, with a heap of two halves. Returns the memory that is left too.
pub(super) fn load<'m, 'n>(
    image: &Image<'_>,
    natives: impl Iterator<Item = &'n Native> + Clone,
    half: usize,
    memory: &'m mut [u64],
) -> Result<(Program<'m>, ManagedHeap<'m>, &'m mut [u64]), Error> {
    let (vm, too_small) = (image.vm(), Error::TooSmall(memory.len()));
    let mut loader = Loader::new(&vm, memory)?;
    // The first frame is linked to this call, which never runs, and so returns to the exit.
    loader.assembler.op(Op::Call, 0, 8 * FIRST_FRAME as u16, 0)?;
    loader.assembler.wide(Op::Position, 0, 0)?;
    loader.assembler.op(Op::Exit, 0, 0, 0)?;
    let (methods, selectors) = (loader.methods(natives)?, loader.selectors()?);
    let (entries, roots, maps) = (loader.entries()?, loader.roots()?, loader.reference_maps()?);

    let heap_words = ManagedHeap::words_needed(image, half, loader.largest_offset);
    let (code, mut free, pool) = loader.assembler.finish();
    let program = Program { code, pool, methods, entries, selectors, roots };
    let words = free.split_off_mut(..heap_words).filter(|_| u32::try_from(heap_words).is_ok());
    let mut heap = ManagedHeap::new(image, half, words.ok_or(too_small)?);
    for (klass, map) in program.counted(maps).0.iter().map(|&word| halves(word)) {
        heap.store(address(klass) + REFERENCE_MAP, map)?;
    }
    Ok((program, heap, free))
}

impl<'v, 'a, 'm> Loader<'v, 'a, 'm> {
    fn new(vm: &'v Vm<'v, Image<'a>>, memory: &'m mut [u64]) -> Result<Self, Error> {
        let (methods, selectors) = (list(vm, "methods")?, list(vm, "selectors")?);
        let mut most_nodes = 0;
        for index in 0..methods.len() {
            if let Some(graph) = item(&methods, index)?.reference("graph")? {
                most_nodes = method::nodes_of(&graph)?.1.max(most_nodes);
            }
        }
        let assembler = Assembler::new(memory, 2 * most_nodes as usize)?;
        Ok(Self { nodes: Nodes::new(vm), assembler, methods, selectors, largest_offset: 0 })
    }

    fn methods<'n>(
        &mut self,
        natives: impl Iterator<Item = &'n Native> + Clone,
    ) -> Result<u32, Error> {
        let table = self.assembler.reserve(self.methods.len() as usize)?;
        for index in 0..self.methods.len() {
            let (method, entry) = (item(&self.methods, index)?, self.assembler.here());
            let bytes = match method.reference("graph")? {
                Some(graph) => self.decode(&method, &graph)?,
                None => self.native(&method, natives.clone())?,
            };
            self.assembler.record(table)[index as usize] = pair(entry as u32, bytes);
        }
        Ok(table)
    }

    /// Looks up the types that each entry declares.
    fn entries(&mut self) -> Result<u32, Error> {
        let (vm, count) = (self.nodes.vm, self.methods.len());
        let table = self.assembler.reserve(count as usize + 1)?;
        self.assembler.record(table)[0] = pair(count, 0);
        for index in 0..count {
            let Some(entry) = Entry::at(vm.memory(), index)? else { continue };
            let method = item(&self.methods, index)?;
            let Signature { parameters, result } = Signature::of(&method)?;
            if types_in(entry.descriptor()).count() != parameters.len() + 1 {
                return Err(Error::Invalid(method.address(), "a descriptor has each parameter"));
            }
            let types = self.assembler.counted(result as u32, |pool| {
                parameters.iter().zip(types_in(entry.descriptor())).try_for_each(|(&kind, name)| {
                    pool.push(kind.into())?;
                    pool.push(Declared::find(vm, name)?.to_word()).map(drop)
                })
            })?;
            self.assembler.record(table)[1 + index as usize] = types.into();
        }
        Ok(table)
    }

    /// Writes the body of a native method, and returns the size of its frame.
    fn native<'n>(
        &mut self,
        method: &Object<'v, Image<'a>>,
        mut natives: impl Iterator<Item = &'n Native>,
    ) -> Result<u32, Error> {
        let (name, descriptor) = (Name::of(method, "name")?, Name::of(method, "descriptor")?);
        let Signature { parameters, result } = Signature::of(method)?;
        let mut kinds = 0;
        for &parameter in parameters.iter().rev() {
            let kind = kind_of(parameter, method.address())?;
            if parameters.len() > MAX_NATIVE_PARAMETERS || kind == FrameSlotKind::Illegal {
                return Err(Error::Invalid(
                    method.address(),
                    "a native method has at most 20 parameters",
                ));
            }
            kinds = kinds << 3 | kind as u64;
        }
        let function = natives.position(|it| name.is(it.name) && descriptor.is(it.descriptor));
        let function = function.and_then(|index| u16::try_from(index + 1).ok()).unwrap_or(0);
        let declared = types_in(descriptor).last();
        let declared =
            declared.ok_or(Error::Invalid(method.address(), "a descriptor has a result"))?;
        self.assembler.push(Declared::find(self.nodes.vm, declared)?.to_word())?;
        self.assembler.push(kinds << 3 | result as u64)?;
        let record = self.assembler.push(method.address().get())?;
        self.assembler.wide(Op::Native, function, record)?;
        self.assembler.op(Op::Return, 0, 0, 0)?;
        Ok(8 * parameters.len().max(1) as u32)
    }

    fn selectors(&mut self) -> Result<u32, Error> {
        let table = self.assembler.reserve(self.selectors.len() as usize)?;
        for index in 0..self.selectors.len() {
            let selector = item(&self.selectors, index)?;
            let receivers = selector.follow_array("receivers", BasicType::Object)?;
            let targets = selector.follow_array("targets", BasicType::Object)?;
            let record = self.assembler.reserve(targets.len() as usize + 1)?;
            self.assembler.record(record)[0] = pair(targets.len(), 0);
            for case in 0..targets.len() {
                let target = item(&targets, case)?;
                if Signature::of(&target)? != Signature::of(&item(&targets, 0)?)? {
                    return Err(Error::Invalid(
                        selector.address(),
                        "a selector's targets have one signature",
                    ));
                }
                let (_, klass) = self.klass_of(&item(&receivers, case)?)?;
                let word = pair(klass, index_in(&self.methods, &target)?.into());
                self.assembler.record(record)[1 + case as usize] = word;
            }
            self.assembler.record(table)[index as usize] = record.into();
        }
        Ok(table)
    }

    /// The compressed address of one of the objects that the machine copies.
    fn program_object(&self, at: Address) -> Result<u32, Error> {
        let vm = self.nodes.vm;
        match vm.memory().contents().objects.contains(vm.object(at)?.address()) {
            true => Ok(compress(at)),
            false => Err(Error::Invalid(at, "code refers only to the program's objects")),
        }
    }

    /// The klass that a `Class` mirrors, and its compressed address.
    fn klass_of(
        &self,
        mirror: &Object<'v, Image<'a>>,
    ) -> Result<(Klass<'v, Image<'a>>, u32), Error> {
        match mirror.mirrored()? {
            Some(Mirrored::Klass(klass))
                if klass.address() < self.nodes.vm.memory().contents().objects.start =>
            {
                Ok((klass, compress(klass.address())))
            }
            _ => Err(Error::Invalid(
                mirror.address(),
                "a type is a class, and its klass lies before the objects",
            )),
        }
    }
}
