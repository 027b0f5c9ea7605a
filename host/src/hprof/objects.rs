//! A dump's objects, which each core turns into segments of its own.

use std::io::Write;

use foldhash::{HashMap, HashSet};
use hotcore::memory::{Address, Memory, Span};
use hotcore::oops::{BasicType, Error, Mirrored};

use super::arrays::Array;
use super::output::Output;
use super::plan::{Body, Plan};
use super::records::{Buffer, Item, NO_TRACE, RECORD_HEADER, Record, SEGMENT};
use crate::cached_segments::CachedSegments;
use crate::klass_table::KlassTable;
use crate::roots::Roots;
use crate::sweep::Sweeper;
use crate::view::View;

/// What all threads share.
pub struct Context<'a, W> {
    pub jvm: &'a View<'a>,
    pub roots: &'a Roots,
    /// The mirrors of the classes that the dump has.
    pub classes: &'a HashMap<Address, u32>,
    /// The arrays whose elements a snapshot has left out.
    pub withheld: HashSet<Address>,
    pub output: Output<W>,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub written: u64,
    pub unreadable: u64,
    /// Arrays with more bytes than a record can have.
    pub shortened: u64,
    /// Objects and mirrors of classes that are no longer loaded.
    pub orphans: u64,
}

pub struct ObjectWriter<'a, W> {
    memory: CachedSegments<'a>,
    plans: KlassTable<Option<Plan>>,
    segment: OpenSegment<'a, W>,
}

struct OpenSegment<'a, W> {
    context: &'a Context<'a, W>,
    buffer: Buffer,
    counts: Counts,
}

impl<'a, W: Write> ObjectWriter<'a, W> {
    pub fn new(context: &'a Context<'a, W>) -> Self {
        let mut buffer = Buffer::new(context.jvm.vm().layout().word_size());
        buffer.header(Record::Segment, 0);
        let segment = OpenSegment { context, buffer, counts: Counts::default() };
        Self { memory: CachedSegments::new(context.jvm.memory), plans: KlassTable::new(), segment }
    }
}

impl<W: Write> Sweeper for ObjectWriter<'_, W> {
    type Found = Counts;

    #[inline]
    fn take(&mut self, klass: Address, object: Span) {
        let (context, segment) = (self.segment.context, &mut self.segment);
        let Some(plan) = self.plans.get(klass, || {
            let plan = context.jvm.vm().klass(klass).and_then(Plan::of);
            plan.ok().filter(|it| context.classes.contains_key(&it.class))
        }) else {
            return segment.counts.orphans += 1;
        };
        let start = segment.buffer.bytes.len();
        match segment.write(&self.memory, plan, object.start) {
            Ok(is_written) => segment.counts.written += u64::from(is_written),
            Err(_) => {
                segment.buffer.bytes.truncate(start);
                segment.counts.unreadable += 1;
            }
        }
        if segment.buffer.bytes.len() >= SEGMENT {
            segment.flush();
        }
    }

    fn finish(mut self) -> Counts {
        self.segment.flush();
        self.segment.counts
    }
}

impl<'a, W: Write> OpenSegment<'a, W> {
    fn flush(&mut self) {
        if self.buffer.bytes.len() > RECORD_HEADER {
            self.buffer.close_record(0);
            self.context.output.with(|file| file.write_all(&self.buffer.bytes));
            self.buffer.bytes.truncate(RECORD_HEADER);
        }
    }

    /// Says whether the object has got an item.
    #[inline]
    fn write(
        &mut self,
        memory: &CachedSegments<'a>,
        plan: &Plan,
        at: Address,
    ) -> Result<bool, Error> {
        let Context { jvm, roots, withheld, output, .. } = self.context;
        let vm = jvm.attached.vm(memory);
        match plan.body {
            Body::Array { element: BasicType::Int, .. } if withheld.contains(&at) => {
                return Ok(false);
            }
            Body::Array { first, element } => {
                let length = memory.load::<u32>(at + vm.header_size())?.into();
                let array =
                    Array { at, class: plan.class, element, first: at + first.into(), length };
                if length * self.buffer.size_of(element) < SEGMENT as u64 {
                    array.write(&vm, &mut self.buffer)?;
                } else {
                    let array = array.fitted(&self.buffer);
                    array.check(&vm)?;
                    self.counts.shortened += u64::from(array.length < length);
                    output.with(|file| array.stream(&vm, file));
                }
            }
            Body::Fields { is_mirror: true, .. } if self.stands_for_klass(at) => return Ok(false),
            Body::Fields { ref fields, bytes, has_frames, .. } => {
                let out = &mut self.buffer;
                out.item(Item::Instance, at).u32(NO_TRACE).id(plan.class.get()).u32(bytes);
                fields.iter().try_for_each(|it| out.value(&vm, at + it.0.into(), it.1))?;
                if has_frames {
                    // The format has no place for these references, so they become roots.
                    roots.in_stack_chunk(jvm, at, |it| _ = out.item(Item::OtherRoot, it));
                }
            }
        }
        Ok(true)
    }

    /// A class has an item of its own, and only a primitive type's mirror is an ordinary object.
    #[cold]
    fn stands_for_klass(&mut self, mirror: Address) -> bool {
        match self.context.jvm.vm().object(mirror).and_then(|it| it.mirrored()) {
            Ok(Some(Mirrored::Primitive(_) | Mirrored::Void)) => return false,
            // An archived mirror waits for its class to be loaded.
            Ok(Some(Mirrored::Klass(klass))) if klass.mirror().is_err() => {}
            _ => self.counts.orphans += u64::from(!self.context.classes.contains_key(&mirror)),
        }
        true
    }
}
