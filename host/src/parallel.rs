//! Sharing jobs among the machine's cores.

use std::sync::{Mutex, PoisonError};
use std::{iter, panic, thread};

/// Memory's bandwidth is used up well before this, and each thread has tables of its own.
const MAX_THREADS: usize = 8;

/// Runs `work` on each core. Each takes the next of `jobs` whenever it is free.
pub fn share<J: Send, T: Send>(
    jobs: Vec<J>,
    work: impl Fn(&mut dyn Iterator<Item = J>) -> T + Sync,
) -> Vec<T> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.min(MAX_THREADS).min(jobs.len());
    let jobs = Mutex::new(jobs.into_iter());
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let run = || work(&mut iter::from_fn(next));
    thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(run)).collect();
        let own = run();
        let others =
            others.into_iter().map(|it| it.join().unwrap_or_else(|it| panic::resume_unwind(it)));
        iter::once(own).chain(others).collect()
    })
}
