//! The statistics of one stretch of a machine's work.

use super::heap::Statistics;
use super::machine::Machine;

impl Machine<'_> {
    /// Calls `work`, and returns its result with the statistics of that time alone.
    pub(crate) fn measure<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Statistics) {
        let before = self.statistics();
        self.heap.statistics.longest_pause = None;
        let result = work(self);
        let after = self.statistics();
        self.heap.statistics.longest_pause = before.longest_pause.max(after.longest_pause);
        let statistics = Statistics {
            allocated_bytes: after.allocated_bytes - before.allocated_bytes,
            collections: after.collections - before.collections,
            longest_pause: after.longest_pause,
        };
        (result, statistics)
    }
}
