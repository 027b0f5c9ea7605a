//! Which collector a VM runs, and where it keeps objects.

use core::fmt;

use super::claims::Claims;
use super::garbage::Garbage;
use super::marks::ShenandoahMarks;
use super::regions::Regions;
use super::spaces::{Spaces, spaces};
use super::tlabs::Tlabs;
use super::{Area, HeapConfig, Inventory, Reached, Skipped, Visitor, walk_noting};
use crate::memory::{Address, Memory, MemoryError, Span};
use crate::oops::{Error, Vm};

/// One of HotSpot's garbage collectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the collector of that name")]
pub enum Collector {
    Serial,
    Parallel,
    Cms,
    G1,
    Shenandoah,
    Epsilon,
    Z,
    /// No flag that hotcore knows is set.
    Unknown,
}

impl Collector {
    pub(super) fn of(config: &HeapConfig) -> Self {
        let flags = [
            (config.use_serial(), Self::Serial),
            (config.use_parallel(), Self::Parallel),
            (config.use_cms(), Self::Cms),
            (config.use_g1(), Self::G1),
            (config.use_shenandoah(), Self::Shenandoah),
            (config.use_epsilon(), Self::Epsilon),
            (config.use_z(), Self::Z),
            // Without CMS, ParNew only copies the young generation on several threads.
            (config.use_par_new(), Self::Serial),
        ];
        let chosen = flags.into_iter().find(|(flag, _)| *flag == Ok(1));
        chosen.map_or(Self::Unknown, |(_, collector)| collector)
    }
}

impl fmt::Display for Collector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cms => f.write_str("CMS"),
            Self::Z => f.write_str("ZGC"),
            other => write!(f, "{other:?}"),
        }
    }
}

/// What settles a walk's doubts, and takes storage or the threads' registers to find.
#[derive(Clone, Copy, Debug, Default)]
pub struct Findings<'a> {
    /// What can be reached, if the heap has been traced.
    pub reached: Option<Reached<&'a [u8]>>,
    /// The [addresses](super::Thread::address) of running threads that have written every header.
    pub between_objects: &'a [Address],
}

/// Where a VM's objects are.
#[derive(Clone, Copy, Debug)]
pub enum Heap<'a> {
    /// In the spaces of a JVM's collector.
    Collected(&'a HeapConfig),
    /// The same, with what a host has found out.
    Examined(&'a HeapConfig, Findings<'a>),
    /// The same, as a snapshot lists them.
    Captured(&'a HeapConfig, Inventory<'a>),
    /// Back to back in one span, as hotcore lays out its own.
    Contiguous(Span),
    /// In a [`Machine`](crate::exec::Machine).
    Managed {
        /// The objects that came with its image.
        image: Span,
        /// Those that it has made.
        new: Span,
    },
}

impl<'a> Heap<'a> {
    /// The declarations of its VM, if that is a JVM.
    pub const fn config(&self) -> Option<&'a HeapConfig> {
        match *self {
            Self::Collected(config) | Self::Examined(config, _) | Self::Captured(config, _) => {
                Some(config)
            }
            Self::Contiguous(_) | Self::Managed { .. } => None,
        }
    }

    /// The collector that the VM's flags choose, if the heap is a JVM's.
    pub fn collector(&self) -> Option<Collector> {
        self.config().map(Collector::of)
    }

    /// Calls `each` with every area, by address.
    pub fn areas<M: Memory, E: From<HeapError>>(
        &self,
        vm: &Vm<'_, M>,
        mut each: impl FnMut(Area) -> Result<(), E>,
    ) -> Result<(), E> {
        match *self {
            Self::Contiguous(span) => each(span.into()),
            Self::Managed { image, new } => each(image.into()).and_then(|()| each(new.into())),
            Self::Captured(_, inventory) => inventory.areas().try_for_each(each),
            Self::Collected(config) | Self::Examined(config, _) => {
                let mut source = Source::new(config, vm)?;
                if let Parts::Regions(regions) = &mut source.parts {
                    regions.garbage = Garbage::of(regions);
                }
                let Findings { between_objects, .. } = self.findings();
                let tlabs = Tlabs::new(vm, config, between_objects);
                source.areas(tlabs, Claims::of(vm, config, between_objects), each)
            }
        }
    }

    /// Shows `visitor` every object, and returns what could not be read.
    pub fn walk<'v, M: Memory, V: Visitor<'v, M>, E: From<HeapError> + From<V::Error>>(
        &self,
        vm: &'v Vm<'v, M>,
        visitor: &mut V,
    ) -> Result<Skipped, E> {
        let mut skipped = Skipped::default();
        self.areas(vm, |area| {
            self.walk_area(vm, area, visitor).map(|more| skipped += more).map_err(E::from)
        })?;
        Ok(skipped)
    }

    /// As [`walk`](super::walk) for one of its areas, with what the heap knows of dead objects.
    pub fn walk_area<'v, M: Memory, V: Visitor<'v, M>>(
        &self,
        vm: &'v Vm<'v, M>,
        area: Area,
        visitor: &mut V,
    ) -> Result<Skipped, V::Error> {
        let mut skipped = Skipped::default();
        walk_noting(vm, area, self.findings().reached, visitor, &mut skipped).map(|()| skipped)
    }

    pub(crate) fn findings(&self) -> Findings<'a> {
        if let Self::Examined(_, findings) = *self { findings } else { Findings::default() }
    }
}

impl HeapConfig {
    /// Calls `each` with every span that holds objects, dead ones too. It reads little of the VM.
    pub fn for_each_used<M: Memory>(
        &self,
        vm: &Vm<'_, M>,
        mut each: impl FnMut(Span),
    ) -> Result<(), HeapError> {
        Source::new(self, vm)?.areas(Tlabs::new(vm, self, &[]), Claims::default(), |area| {
            each(area.span);
            Ok(())
        })
    }

    /// Whether the collector is moving objects, or has wiped the marks that say which are dead.
    pub fn is_at_work<M: Memory>(&self, vm: &Vm<'_, M>) -> Result<bool, HeapError> {
        let is_marking = || ShenandoahMarks::find(vm, self).is_some_and(|marks| marks.is_marking);
        Ok(Source::new(self, vm)?.collecting || (self.use_shenandoah() == Ok(1) && is_marking()))
    }
}

/// A collector's areas, before allocation buffers are cut out.
struct Source<'a, M> {
    parts: Parts<'a, M>,
    collecting: bool,
}

#[expect(clippy::large_enum_variant, reason = "there is one, and nothing to box it in")]
enum Parts<'a, M> {
    Spaces(<Spaces as IntoIterator>::IntoIter),
    Regions(Regions<'a, M>),
}

impl<'a, M: Memory> Source<'a, M> {
    fn new(config: &'a HeapConfig, vm: &'a Vm<'a, M>) -> Result<Self, HeapError> {
        let flag = Address::new(config.collected_heap()) + config.is_collecting();
        let (parts, is_evacuating) = match Collector::of(config) {
            collector @ (Collector::Z | Collector::Unknown) => {
                return Err(HeapError::Unsupported(collector));
            }
            collector @ (Collector::G1 | Collector::Shenandoah) => {
                let regions = Regions::new(collector, config, vm)?;
                let is_evacuating = regions.is_evacuating()?;
                (Parts::Regions(regions), is_evacuating)
            }
            collector => (Parts::Spaces(spaces(collector, config, vm)?.into_iter()), false),
        };
        Ok(Self { parts, collecting: is_evacuating || vm.memory().load::<u8>(flag)? != 0 })
    }

    fn areas<E: From<HeapError>>(
        &mut self,
        mut tlabs: Tlabs<'_, M>,
        claims: Claims,
        mut each: impl FnMut(Area) -> Result<(), E>,
    ) -> Result<(), E> {
        while let Some(mut rest) = self.next().map_err(HeapError::Decode)? {
            rest.collecting = self.collecting;
            rest.may_hold_claim = rest.is_reused && claims.are_possible;
            // What does not fit in eden is allocated in the old space.
            let takes_claims = rest.is_reused || matches!(self.parts, Parts::Spaces(_));
            rest.may_hide_claim = takes_claims && claims.may_hide;
            while !rest.span.is_empty() {
                let piece = tlabs.split(&mut rest).map_err(HeapError::Decode)?;
                if !piece.span.is_empty() {
                    each(piece)?;
                }
            }
        }
        Ok(())
    }

    fn next(&mut self) -> Result<Option<Area>, Error> {
        match &mut self.parts {
            Parts::Spaces(spaces) => Ok(spaces.next()),
            Parts::Regions(regions) => regions.next_area(),
        }
    }
}

/// Why a heap cannot be walked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapError {
    /// hotcore cannot walk this collector's heap.
    Unsupported(Collector),
    /// The collector's structures or an object do not decode.
    Decode(Error),
}

impl From<Error> for HeapError {
    fn from(error: Error) -> Self {
        Self::Decode(error)
    }
}

impl From<MemoryError> for HeapError {
    fn from(error: MemoryError) -> Self {
        Self::Decode(error.into())
    }
}

impl fmt::Display for HeapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsupported(collector) => {
                write!(f, "the heap of the {collector} collector cannot be walked")
            }
            Self::Decode(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for HeapError {}
