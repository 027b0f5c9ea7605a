//! Finding the native memory of a JVM's direct buffers, which no command reads.
//!
//! Each buffer has a `Deallocator`, which knows its memory. The class library keeps those in a list,
//! and takes one out before it frees the memory. So what is listed is not the VM's own.

use foldhash::{HashMap, HashSet};
use hotcore::memory::{Address, Memory, Span};
use hotcore::oops::{BoundField, Error, Klass, References, Vm};

/// The class whose static fields hold the list: in JDK 8, up to JDK 25, and later.
const LIST_HOLDERS: [&str; 3] =
    ["sun/misc/Cleaner", "jdk/internal/ref/Cleaner", "java/nio/BufferCleaner"];
const DEALLOCATOR: &str = "java/nio/DirectByteBuffer$Deallocator";
const PAGE: u64 = 4096;
/// Buffers that lie closer than this have only `malloc`'s own header between them.
const MALLOC_HEADER: u64 = 32;
/// A smaller buffer could have something as small as that header for its neighbour.
const SMALLEST: u64 = 256;

/// The classes that lead to the buffers.
pub struct DirectBuffers {
    holders: Vec<Address>,
    deallocator: Address,
    address: BoundField<i64>,
    size: BoundField<i64>,
}

/// How an object of one klass leads on through the list.
struct Link {
    references: References,
    /// The offsets that it has as a `Reference`. The collector may link freed buffers there.
    inherited: Vec<u64>,
}

impl DirectBuffers {
    /// It is `None` if the JVM has never made one.
    pub fn bind<M: Memory>(vm: &Vm<'_, M>) -> Option<Self> {
        let (mut holders, mut deallocator) = (Vec::new(), None);
        for klass in vm.klasses().map_while(Result::ok) {
            let is_named = |name: &str| klass.symbol().and_then(|it| it.is(name)) == Ok(true);
            if is_named(DEALLOCATOR) {
                deallocator = Some(klass);
            } else if LIST_HOLDERS.into_iter().any(is_named) {
                holders.push(klass.address());
            }
        }
        let deallocator = deallocator?;
        let [address, size] = ["address", "size"].map(|name| deallocator.bind_field(name).ok());
        let (address, size) = (address?, size?);
        Some(Self { holders, deallocator: deallocator.address(), address, size })
    }

    /// The pages that hold nothing but buffers, merged. What cannot be read is passed over.
    pub fn pages<M: Memory>(&self, vm: &Vm<'_, M>) -> Vec<Span> {
        let mut buffers = self.buffers(vm);
        buffers.retain(|it| it.len() >= SMALLEST && !it.start.is_null());
        buffers.sort_unstable();
        buffers.dedup_by(|next, last| {
            let joins = Span::new(last.end, next.start).len() < MALLOC_HEADER;
            if joins {
                last.end = last.end.max(next.end);
            }
            joins
        });
        let pages = buffers.into_iter().filter_map(|it| {
            let start = it.start.get().checked_next_multiple_of(PAGE)?;
            Some(Span::new(Address::new(start), Address::new(it.end.get() / PAGE * PAGE)))
        });
        pages.filter(|it| !it.is_empty()).collect()
    }

    fn buffers<M: Memory>(&self, vm: &Vm<'_, M>) -> Vec<Span> {
        let (mut pending, mut buffers) = (Vec::new(), Vec::new());
        for &holder in &self.holders {
            let _ = vm.klass(holder).and_then(|it| it.mirror()).and_then(|mirror| {
                let references = mirror.klass().references()?;
                references.for_each(vm, mirror.address(), |it| pending.push(it.target))
            });
        }
        let (mut links, mut seen) = (HashMap::default(), HashSet::default());
        while let Some(at) = pending.pop() {
            let (true, Ok(klass)) = (seen.insert(at), vm.hub(at)) else { continue };
            if klass == self.deallocator {
                buffers.extend(self.memory_of(vm, at));
            } else if let Ok(Some(link)) =
                links.entry(klass).or_insert_with(|| Link::of(&vm.klass(klass)?))
            {
                let _ = link.references.for_each(vm, at, |it| {
                    pending.extend((!link.inherited.contains(&it.offset)).then_some(it.target));
                });
            }
        }
        buffers
    }

    fn memory_of<M: Memory>(&self, vm: &Vm<'_, M>, deallocator: Address) -> Result<Span, Error> {
        let object = vm.object(deallocator)?;
        let (start, size) = (object.read(&self.address)?, object.read(&self.size)?);
        Ok(Span::sized(Address::new(start.cast_unsigned()), size.try_into().unwrap_or(0)))
    }
}

impl Link {
    /// It is `None` unless the klass is a holder, a class nested in one, or an array of those.
    fn of<M: Memory>(klass: &Klass<'_, M>) -> Result<Option<Self>, Error> {
        let name = klass.element_klass()?.unwrap_or(*klass).symbol()?.text()?.to_string();
        if !LIST_HOLDERS.contains(&name.split('$').next().unwrap_or_default()) {
            return Ok(None);
        }
        let mut inherited = Vec::new();
        if let Some(reference) = klass.ancestor(&["java/lang/ref/Reference"])? {
            for field in reference.fields()? {
                inherited.extend(Some(field?).filter(|it| !it.is_static()).map(|it| it.offset()));
            }
        }
        Ok(Some(Self { references: klass.references()?, inherited }))
    }
}
