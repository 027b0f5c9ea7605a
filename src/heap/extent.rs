//! Where a VM's objects are, whatever sort of heap it has.

use core::fmt;

use super::listing::list_areas;
use super::{
    Area, Collector, HeapConfig, HeapError, Inventory, Reached, Skipped, Visitor, walk_noting,
};
use crate::memory::{Address, Span};
use crate::oops::{Backing, Vm};

/// What settles a walk's doubts, and takes storage or the threads' registers to find.
#[derive(Clone, Copy, Debug, Default)]
pub struct Findings<'a> {
    /// What can be reached, if the heap has been traced.
    pub reached: Option<Reached<&'a [u8]>>,
    /// The [addresses](super::Thread::address) of running threads that have written every header.
    pub between_objects: &'a [Address],
    /// An address in a [settled](Area::is_settled) area at which an earlier walk found an object, with
    /// no collection since. A walk to that object can start there.
    pub object_start: Option<Address>,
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
    pub fn areas<M: Backing, E: From<HeapError>>(
        &self,
        vm: &Vm<'_, M>,
        mut each: impl FnMut(Area) -> Result<(), E>,
    ) -> Result<(), E> {
        match *self {
            Self::Contiguous(span) => each(span.into()),
            Self::Managed { image, new } => each(image.into()).and_then(|()| each(new.into())),
            Self::Captured(_, inventory) => inventory.areas().try_for_each(each),
            Self::Collected(config) | Self::Examined(config, _) => {
                list_areas(vm, config, self.findings().between_objects, each)
            }
        }
    }

    /// Shows `visitor` every object, and returns what could not be read.
    pub fn walk<'v, M: Backing, V: Visitor<'v, M>, E: From<HeapError> + From<V::Error>>(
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
    pub fn walk_area<'v, M: Backing, V: Visitor<'v, M>>(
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

impl Skipped {
    /// The line that it displays as, with what `vm` and its `heap` can add to that.
    pub fn explain<M: Backing>(&self, vm: &Vm<'_, M>, heap: &Heap<'_>) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let name = self.doubted_klass().and_then(|at| vm.klass(at).ok()?.name().ok());
            let lack =
                if let Heap::Captured(_, inventory) = heap { inventory.lack() } else { None };
            match (lack, name) {
                (Some(lack), _) if self.is_only_inherited() => f.write_str(lack),
                (_, Some(name)) => write!(f, "{self}, such as {name}"),
                _ => write!(f, "{self}"),
            }
        })
    }
}
