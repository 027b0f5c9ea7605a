//! Memory that a thread has claimed and not yet written.
//!
//! It still holds the objects of an earlier cycle, and those can line up exactly with the newer ones
//! around them. No look at the heap would then show the claim, so it is inferred from the threads.

use core::ops::RangeInclusive;

use super::threads::{Activity, Thread};
use super::{Collector, HeapConfig};
use crate::memory::{Address, Memory};
use crate::oops::{Backing, Error, Vm};

/// The status of a Java thread that is not asleep, parked or waiting for a monitor.
const RUNNABLE: i32 = 5;
/// How far beneath a thread's Java frames the VM's own are searched.
const DEPTH: u64 = 24 << 10;
/// SIGILL, SIGBUS, SIGFPE, SIGBUS on SPARC, and SIGSEGV.
const FATAL_SIGNALS: [u32; 5] = [4, 7, 8, 10, 11];
/// The kinds of a failed check, and of running out of native memory.
const OWN_ERRORS: RangeInclusive<u32> = 0xe000_0000..=0xe000_0002;
/// The most collections that one request may set off.
const COLLECTIONS_A_REQUEST: u32 = 8;
/// No release has this many causes of a collection.
const MAX_CAUSE: u32 = 64;

/// What the threads may have claimed outside their allocation buffers.
#[derive(Clone, Copy, Default)]
pub(super) struct Claims {
    /// A thread is in code that can claim memory, so a search for its traces is worth the time.
    pub are_possible: bool,
    /// And a search that finds none would prove nothing.
    pub may_hide: bool,
}

impl Claims {
    pub fn of<M: Backing>(
        vm: &Vm<'_, M>,
        config: &HeapConfig,
        between_objects: &[Address],
    ) -> Self {
        let mut claims = Self::default();
        let is_used = is_used(vm, config);
        // A snapshot holds only what its writer read, so it may lack the threads.
        let _ = config.for_each_thread(vm, |thread| {
            // One is enough, and asking may search a thread's stack.
            let may_claim = !claims.may_hide
                && !between_objects.contains(&thread.address)
                && thread.may_hold_claim();
            claims.may_hide |= is_used && may_claim;
            claims.are_possible |= may_claim || thread.activity()? == Activity::InVm;
            Ok(())
        });
        claims
    }
}

/// Whether the heap has had an earlier cycle. Until then a claim holds zeros, which a walk notices.
fn is_used<M: Backing>(vm: &Vm<'_, M>, config: &HeapConfig) -> bool {
    // Shenandoah does not count all of its cycles.
    config.use_shenandoah() == Ok(1) || config.collection_count(vm) != Ok(0)
}

impl HeapConfig {
    /// How many collections the VM has begun.
    pub fn collection_count<M: Backing>(&self, vm: &Vm<'_, M>) -> Result<u32, Error> {
        Ok(vm.memory().load(Address::new(self.collected_heap()) + self.collections()?)?)
    }
}

impl<M: Backing> Thread<'_, M> {
    /// Whether it may have claimed memory outside its allocation buffer, and not yet written it.
    pub fn may_hold_claim(&self) -> bool {
        match self.activity() {
            Ok(Activity::InVm) => !self.has_crashed(),
            Ok(Activity::InJava) => {
                // On JDK 8, Java code takes from eden whatever does not fit in its buffer.
                (self.config.use_tlab() == Ok(0) || self.config.fast_tlab_refill().is_ok())
                    && !matches!(
                        Collector::of(self.config),
                        Collector::G1 | Collector::Shenandoah | Collector::Z
                    )
            }
            Ok(Activity::Blocked) => self.was_granted_memory() == Ok(true),
            Ok(Activity::Outside) | Err(_) => false,
        }
    }

    /// Whether it is the one that reports a fatal error, such as `CrashOnOutOfMemoryError` raises.
    fn has_crashed(&self) -> bool {
        match self.config.crashed_thread() {
            Ok(at) => self.vm.pointer(at) == Ok(self.address),
            Err(_) => self.has_beneath_frames(|at| self.is_error_report(at)),
        }
    }

    /// JDK 8 keeps the report of a fatal error on the stack: a kind, two messages and the thread.
    pub(crate) fn is_error_report(&self, at: Address) -> bool {
        let is_null = |index| self.vm.pointer_in(at, index) == Ok(Address::NULL);
        self.vm.pointer_in(at, 3) == Ok(self.address)
            && match self.vm.memory().load::<u32>(at) {
                Ok(kind) if FATAL_SIGNALS.contains(&kind) => is_null(1) && is_null(2),
                kind => kind.is_ok_and(|it| OWN_ERRORS.contains(&it)),
            }
    }

    /// Whether something starts in the VM's own frames, beneath its Java ones.
    fn has_beneath_frames(&self, starts_at: impl Fn(Address) -> bool) -> bool {
        let word = self.vm.layout().word_size();
        self.java_frames().is_ok_and(|frames| {
            (1..=DEPTH / word).any(|index| starts_at(frames.start + (index * word).wrapping_neg()))
        })
    }

    /// Whether a collection has allocated for it, and it has not yet woken to write there.
    ///
    /// Its request then lies on its stack.
    fn was_granted_memory(&self) -> Result<bool, Error> {
        let (vm, word) = (self.vm, self.vm.layout().word_size());
        // The collection took its buffer.
        if !self.pointer(self.config.tlab().wrapping_add(self.config.tlab_start()))?.is_null() {
            return Ok(false);
        }
        // A thread that has since gone to sleep may still have the old request beneath its frames.
        let object = self.object()?;
        let holder = object.reference("holder").ok().flatten().unwrap_or(object);
        if holder.int("threadStatus")? != RUNNABLE {
            return Ok(false);
        }
        let (heap, now) = (self.config.reserved_span(vm)?, self.config.collection_count(vm)?);
        let is_request = |at: Address| {
            let load = |offset| vm.memory().load::<u32>(at + offset).unwrap_or(0);
            // The collections before it, the full ones, two flags and a cause. The second flag says
            // that it was carried out.
            let has_run = (1..=COLLECTIONS_A_REQUEST).contains(&now.wrapping_sub(load(0)))
                && vm.memory().load::<u8>(at + 9) == Ok(1)
                && (1..MAX_CAUSE).contains(&load(12));
            // Perhaps another flag, then the words that it asked for and their address.
            let grants = |words| {
                let [words, granted] = [words, words + word].map(|it| vm.pointer(at + it));
                words.is_ok_and(|it| (1..=heap.len() / word).contains(&it.get()))
                    && granted.is_ok_and(|it| heap.contains(it))
            };
            has_run && (grants(16) || grants(16 + word))
        };
        Ok(self.has_beneath_frames(is_request))
    }
}
