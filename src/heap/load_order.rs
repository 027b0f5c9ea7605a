//! Which classes may have taken an unloaded one's address, where no marks say what is dead.
//!
//! A VM with the flight recorder numbers its klasses as it loads them. A number that no klass has any
//! more is an unloaded class's, and only a klass with a higher one can be at that class's address.

use super::{HeapConfig, Reach};
use crate::memory::{Address, Memory, Span};
use crate::oops::{Backing, Error, Klass, Shape, Vm, chain};

/// The recorder keeps flags below a klass's number.
const NUMBER_SHIFT: u32 = 16;
/// The numbers of the VM's first classes lie within this.
const EARLY: u64 = 1 << 12;
/// How many numbers one pass over the klasses ticks off.
const WINDOW: usize = 1 << 15;
/// The most klasses and loaders that are looked at.
const MAX_LISTED: usize = 1 << 21;

/// What is needed to judge a klass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LoadOrder {
    lists: Lists,
    /// The lowest number that is missing.
    first_gap: u64,
    has_gap: bool,
    /// The class-data-sharing archive, whose addresses are never used again.
    shared: Span,
    init_state: u16,
    being_initialized: u8,
    /// The answer is partial already, so it is not worth a search to clear a klass.
    pub is_in_doubt: bool,
}

/// Where the VM lists every klass, arrays too, under its loader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Lists {
    first_loader: Address,
    next_loader: u16,
    first_klass: u16,
    next_klass: u16,
    loader: u16,
    number: u16,
}

/// What a header that names some klass is, among dead objects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// An object of that class.
    Own,
    /// That, or a dead object of an unloaded class.
    Doubtful,
    /// A dead object, which may be of an unloaded class and so of any size.
    Orphan,
}

impl LoadOrder {
    /// It is `None` for a VM that does not number its klasses.
    pub fn of<M: Backing>(vm: &Vm<'_, M>, config: &HeapConfig) -> Option<Self> {
        let lists = Lists::new(vm, config).ok()?;
        let (first_gap, has_gap) = lists.first_missing(vm).ok()?;
        let bound = |at: Result<Address, _>| at.ok().and_then(|at| vm.pointer(at).ok());
        let shared = bound(config.shared_start()).zip(bound(config.shared_end()));
        Some(Self {
            lists,
            first_gap,
            has_gap,
            shared: shared.map(|(start, end)| Span::new(start, end)).unwrap_or_default(),
            init_state: config.init_state().ok()? as u16,
            being_initialized: config.being_initialized().ok()? as u8,
            is_in_doubt: false,
        })
    }

    /// Whether a class was loaded after one that is gone.
    pub const fn has_gap(&self) -> bool {
        self.has_gap
    }

    /// Whether an unloaded klass can have been at this address.
    pub const fn may_have_freed(&self, klass: Address) -> bool {
        !klass.is_null() && klass.is_aligned(8) && !self.shared.contains(klass)
    }

    /// What an object is whose header names `klass`, and which has this `reach`.
    pub fn standing<M: Backing>(&self, klass: &Klass<'_, M>, reach: Reach) -> Standing {
        let (vm, at) = (klass.vm(), klass.address());
        let judge = || {
            if reach == Reach::Surely
                || self.shared.contains(at)
                || self.lists.number(vm, at)? < self.first_gap
            {
                return Ok(Standing::Own);
            }
            if reach == Reach::Never {
                return Ok(Standing::Orphan);
            }
            // A class has no objects of its own until it is initialised.
            let can_have_objects = matches!(klass.shape()?, Shape::Array { .. })
                || vm.memory().load::<u8>(at + self.init_state.into())? >= self.being_initialized;
            let is_doubtful = can_have_objects && (self.is_in_doubt || self.lists.has(vm, at)?);
            Ok::<_, Error>(if is_doubtful { Standing::Doubtful } else { Standing::Orphan })
        };
        judge().unwrap_or(Standing::Doubtful)
    }
}

impl Lists {
    fn new<M: Backing>(vm: &Vm<'_, M>, config: &HeapConfig) -> Result<Self, Error> {
        let mut lists = Self {
            first_loader: vm.pointer(config.first_loader()?)?,
            next_loader: config.next_loader()? as u16,
            first_klass: config.first_klass()? as u16,
            next_klass: config.next_klass()? as u16,
            loader: config.klass_loader()? as u16,
            number: 0,
        };
        let class = vm.klass(vm.roots()?.class_klass)?;
        let object = class.superclass()?.ok_or(Error::Damaged(class.address()))?;
        let arrays = lists.primitive_arrays(vm, class.address())?;
        // The tables leave the number out. It is the field that has `Object` shortly before `Class`,
        // and that tells the arrays apart. A low pointer does the first, but they lie side by side.
        let is_number = |&number: &u16| {
            let of = |klass| Self { number, ..lists }.number(vm, klass).unwrap_or(0);
            let (first, later) = (of(object.address()), of(class.address()));
            let is_unique = |&one| arrays.iter().filter(|&&it| of(it) == of(one)).count() == 1;
            0 < first && first < later && later < EARLY && arrays.iter().all(is_unique)
        };
        let number = (0..config.klass_bytes()?.min(1024) as u16).step_by(8).find(is_number);
        lists.number = number.ok_or(Error::Damaged(class.address()))?;
        Ok(lists)
    }

    /// Eight klasses of arrays of primitives, from the loader of a class of the VM's own.
    fn primitive_arrays<M: Backing>(
        &self,
        vm: &Vm<'_, M>,
        own: Address,
    ) -> Result<[Address; 8], Error> {
        let mut found = heapless::Vec::<_, 8>::new();
        for klass in self.klasses(vm, vm.pointer(own + self.loader.into())?)?.take(MAX_LISTED) {
            if vm.klass(klass?)?.holds_primitives() && found.push(klass?).is_err() {
                break;
            }
        }
        found.into_array().map_err(|_| Error::Damaged(own))
    }

    fn number<M: Backing>(&self, vm: &Vm<'_, M>, klass: Address) -> Result<u64, Error> {
        Ok(vm.memory().load::<u64>(klass + self.number.into())? >> NUMBER_SHIFT)
    }

    /// The lowest number that no klass has, and whether some klass's is above it.
    fn first_missing<M: Backing>(&self, vm: &Vm<'_, M>) -> Result<(u64, bool), Error> {
        let (mut lowest, mut highest) = (u64::MAX, 0);
        self.for_each_number(vm, |number| {
            (lowest, highest) = (lowest.min(number), highest.max(number));
        })?;
        for from in (lowest..=highest).step_by(WINDOW) {
            let mut seen = [0u64; WINDOW / 64];
            self.for_each_number(vm, |number| {
                let index = usize::try_from(number.wrapping_sub(from) / 64).ok();
                if let Some(word) = index.and_then(|index| seen.get_mut(index)) {
                    *word |= 1 << (number.wrapping_sub(from) % 64);
                }
            })?;
            if let Some((word, index)) = seen.iter().zip(0..).find(|(word, _)| **word != u64::MAX) {
                let gap = from + 64 * index + u64::from(word.trailing_ones());
                return Ok((gap, gap < highest));
            }
        }
        Ok((highest + 1, false))
    }

    fn for_each_number<M: Backing>(
        &self,
        vm: &Vm<'_, M>,
        mut each: impl FnMut(u64),
    ) -> Result<(), Error> {
        let mut listed = 0;
        for loader in self.loaders(vm) {
            for klass in self.klasses(vm, loader?)? {
                listed += 1;
                if listed > MAX_LISTED {
                    return Err(Error::Damaged(self.first_loader));
                }
                let number = self.number(vm, klass?)?;
                each(number);
                // An array of primitives keeps the next number for its elements' type.
                if vm.klass(klass?)?.holds_primitives() {
                    each(number + 1);
                }
            }
        }
        Ok(())
    }

    /// Whether the klass is still listed.
    fn has<M: Backing>(&self, vm: &Vm<'_, M>, klass: Address) -> Result<bool, Error> {
        let loader = vm.pointer(klass + self.loader.into())?;
        Ok(contains(self.loaders(vm), loader)? && contains(self.klasses(vm, loader)?, klass)?)
    }

    fn loaders<M: Backing>(&self, vm: &Vm<'_, M>) -> impl Iterator<Item = Result<Address, Error>> {
        chain(vm, self.first_loader, self.next_loader.into())
    }

    fn klasses<M: Backing>(
        &self,
        vm: &Vm<'_, M>,
        loader: Address,
    ) -> Result<impl Iterator<Item = Result<Address, Error>>, Error> {
        Ok(chain(vm, vm.pointer(loader + self.first_klass.into())?, self.next_klass.into()))
    }
}

fn contains(
    mut links: impl Iterator<Item = Result<Address, Error>>,
    wanted: Address,
) -> Result<bool, Error> {
    Ok(links.find(|&link| link.is_err() || link == Ok(wanted)).transpose()?.is_some())
}
