//! ZGC's heap, which is a table of pages.

mod areas;
mod cycle;
mod page;
mod watermark;

pub(super) use areas::PageAreas;
pub use watermark::HeldReferences;
