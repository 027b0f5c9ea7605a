//! Which part of a region may hold dead objects, and how they are told from the rest.

use super::area::Contents;
use super::load_order::LoadOrder;
use super::marks::{Bitmap, G1Marks, LARGEST_STRUCTURE, ShenandoahMarks};
use super::regions::{Region, Regions, Role};
use crate::memory::{Address, Span};
use crate::oops::{Backing, Error, Vm};

/// How many threads the marks are checked against.
const WITNESSES: usize = 32;

/// What a collector's last marking left behind.
#[derive(Clone, Copy)]
pub(super) struct Garbage {
    limits: Limits,
    bitmap: Option<Bitmap>,
    /// What the garbage is taken for where there are no marks.
    unmarked: Contents,
}

/// Where each region's limit is kept. What lies above it came after the marking.
#[derive(Clone, Copy)]
enum Limits {
    /// At this offset in the region's record.
    Field(u64),
    /// In this array.
    Array(Address),
    Unknown,
}

impl Garbage {
    /// Says nothing of any region, and costs nothing to find.
    pub const UNKNOWN: Self =
        Self { limits: Limits::Unknown, bitmap: None, unmarked: Contents::Garbage };

    pub fn of<M: Backing>(regions: &Regions<'_, M>) -> Self {
        let (vm, config) = (regions.vm, regions.config);
        let (limits, bitmap) = match regions.is_g1 {
            true => G1Marks::find(vm, config)
                .and_then(|marks| Some((g1_limits(regions, marks.has_twin)?, Some(marks.bitmap)))),
            false => {
                ShenandoahMarks::find(vm, config).map(|it| (Limits::Array(it.limits), it.bitmap))
            }
        }
        .unwrap_or((Limits::Unknown, None));
        let found = Self { limits, bitmap, ..Self::UNKNOWN };
        if bitmap.is_some() && found.spares_the_threads(regions) != Ok(false) {
            return found;
        }
        // Unless a class is known to be gone, a header that does not decode is damage. But
        // Shenandoah's last classes may be gone, which leaves no gap among the numbers.
        let order = LoadOrder::of(vm, config).filter(|order| order.has_gap() || !regions.is_g1);
        Self { limits, bitmap: None, unmarked: order.map_or(Contents::Garbage, Contents::Orphans) }
    }

    pub const fn has_limits(&self) -> bool {
        !matches!(self.limits, Limits::Unknown)
    }

    /// Where the garbage ends in a region that has some, and what lies before that.
    pub fn within<M: Backing>(
        &self,
        vm: &Vm<'_, M>,
        region: &Region,
    ) -> Result<(Address, Contents), Error> {
        let limit = match self.limits {
            Limits::Field(offset) => vm.pointer(region.record + offset)?,
            Limits::Array(array) => vm.pointer_in(array, region.index)?,
            Limits::Unknown => return Ok((region.span.end, self.unmarked)),
        };
        if !is_limit(region, limit) {
            return Ok((region.span.end, self.unmarked));
        }
        let below = Span::new(region.span.start, limit);
        let bitmap = self.bitmap.filter(|it| below.is_empty() || it.covers(vm, below));
        Ok((limit, bitmap.map_or(self.unmarked, Contents::Marked)))
    }

    /// Checks the marks against objects that are known to be alive.
    fn spares_the_threads<M: Backing>(&self, regions: &Regions<'_, M>) -> Result<bool, Error> {
        let (vm, mut alive) = (regions.vm, heapless::Vec::<_, WITNESSES>::new());
        regions.config.for_each_thread(vm, |thread| {
            let _enough = thread.object().map(|object| alive.push(object.address()));
            Ok(())
        })?;
        for region in regions.all() {
            let region = region?;
            for &at in
                alive.iter().filter(|&&at| region.role == Role::Old && region.span.contains(at))
            {
                if let (limit, Contents::Marked(bitmap)) = self.within(vm, &region)?
                    && at < limit
                    && bitmap.cursor(vm).next_live(Span::new(at, limit))? != at
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

/// The tables leave G1's limit out. It is the last field that points into every region, or with
/// twin bitmaps the one before that.
fn g1_limits<M: Backing>(regions: &Regions<'_, M>, has_twin: bool) -> Option<Limits> {
    let (vm, word) = (regions.vm, regions.vm.layout().word_size());
    let holds_limits = |&offset: &u64| {
        regions.all().all(|region| {
            region.is_ok_and(|it| {
                it.record.is_null()
                    || vm.pointer(it.record + offset).is_ok_and(|at| is_limit(&it, at))
            })
        })
    };
    let bytes = regions.config.g1_record_bytes().ok()?.min(LARGEST_STRUCTURE);
    let after_top = regions.config.g1_top().ok()? / word + 1..bytes / word;
    let last = after_top.map(|index| index * word).rfind(holds_limits)?;
    let limit = last.checked_sub(u64::from(has_twin) * word).filter(holds_limits)?;
    Some(Limits::Field(limit))
}

fn is_limit(region: &Region, at: Address) -> bool {
    region.span.start <= at && at <= region.span.end
}
