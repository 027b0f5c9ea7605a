//! An open JVM.

use std::fmt;
use std::io::Write;
use std::sync::{Arc, OnceLock};

use anyhow::Context;
use hotcore::heap::{Findings, Heap, Reached};
use hotcore::memory::{Address, Segments};
use hotcore::monitor::Answer;
use hotcore::oops::Vm;

use crate::allocating::MachineCode;
use crate::attach::OwnedView;
use crate::const_table::{self, TableOptions};
use crate::contents::Contents;
use crate::error::{Error, Result};
use crate::graph::{Graph, Referrers, Retention};
use crate::histogram::{self, ClassHistogram};
use crate::hprof::{self, HeapDump};
use crate::observer::Observer;
use crate::view::View;
use crate::{filter, reach, snapshot};

/// A JVM as it was at one instant: a core, a snapshot, or a copy of a live process.
///
/// It owns all that it reads, and can be moved to or shared with other threads.
pub struct Jvm {
    owned: OwnedView,
    /// The source's, for errors.
    name: String,
    observer: Arc<dyn Observer>,
    reached: Option<Reached<Vec<u8>>>,
    /// The running threads that are known to have written every header.
    between_objects: Vec<Address>,
    histogram: OnceLock<ClassHistogram>,
    pub(crate) traces: Traces,
}

/// What questions about the object graph have found out so far.
#[derive(Default)]
pub(crate) struct Traces {
    pub graph: OnceLock<Graph>,
    pub retention: OnceLock<Retention>,
    pub referrers: OnceLock<Referrers>,
}

impl Jvm {
    pub(crate) fn new(owned: OwnedView, name: String, observer: Arc<dyn Observer>) -> Self {
        let (reached, between_objects, histogram, traces) = Default::default();
        Self { owned, name, observer, reached, between_objects, histogram, traces }
    }

    /// Finds out what a walk of the heap needs to know of threads and of dead objects.
    pub(crate) fn examine_heap(&mut self) -> anyhow::Result<()> {
        let view = self.owned.view();
        self.between_objects = match self.owned.contents() {
            Contents::Core { .. } => {
                let has_heap = filter::ensure_heap(view, &*self.observer);
                self.owned.contents().ensure_unchanged(&self.name)?;
                has_heap.with_context(|| self.name.clone())?;
                let View { attached, memory, registers, .. } = view;
                let code = MachineCode::of(attached, memory);
                code.map_or(Vec::new(), |it| {
                    it.threads_between_objects(attached, memory, registers)
                })
            }
            Contents::Snapshot { .. } => Vec::new(),
            Contents::Process(copy) => copy.between_objects.clone(),
        };
        self.reached = reach::trace(view);
        Ok(())
    }

    pub(crate) const fn is_traced(&self) -> bool {
        self.reached.is_some()
    }

    pub(crate) fn observer(&self) -> &dyn Observer {
        &*self.observer
    }

    pub(crate) fn warn_of_missing_files(&self) {
        let missing = self.owned.contents().missing_files();
        missing.iter().for_each(|it| self.observer.warn(&format!("{it:#}")));
    }

    /// The decoder of its objects and klasses.
    pub fn vm(&self) -> Vm<'_, Segments<'_>> {
        self.owned.view().vm()
    }

    /// Where its objects are.
    ///
    /// ```
    /// # let jvm = hotcore_host::open("../tests/vms/sparcv9-jdk8/snapshot.xz")?;
    /// use hotcore_host::hotcore::{heap::HeapError, oops::Object};
    ///
    /// let mut largest = 0;
    /// let mut visit = |_: Object<'_, _>, size: u64| Ok::<_, HeapError>(largest = size.max(largest));
    /// let skipped = jvm.heap().walk::<_, _, HeapError>(&jvm.vm(), &mut visit)?;
    /// assert!(skipped.is_nothing() && largest > 8192);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn heap(&self) -> Heap<'_> {
        match self.owned.view().attached.heap() {
            Heap::Collected(config) => Heap::Examined(config, self.findings()),
            other => other,
        }
    }

    /// Counts its objects by class, on all cores. A later call returns the same count.
    ///
    /// ```
    /// # let jvm = hotcore_host::open("../tests/vms/sparcv9-jdk8/snapshot.xz")?;
    /// let largest = jvm.histogram()?.classes[0];
    /// assert_eq!(jvm.vm().klass(largest.klass())?.name()?.to_string(), "[C");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn histogram(&self) -> Result<&ClassHistogram> {
        if let Some(counted) = self.histogram.get() {
            return Ok(counted);
        }
        let counted = self.read(|view| histogram::count(view, &*self.observer))?;
        Ok(self.histogram.get_or_init(|| counted))
    }

    /// Writes a snapshot: a core with the heap, its classes and the VM's tables. If that is partial,
    /// the observer is warned of why.
    ///
    /// A heap holds secrets. A [`WholeFile`](crate::whole_file::WholeFile) can keep them to their owner:
    ///
    /// ```
    /// # let jvm = hotcore_host::open("../tests/vms/sparcv9-jdk8/snapshot.xz")?;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("app.snapshot");
    /// use hotcore_host::whole_file::{Readers, WholeFile};
    ///
    /// let file = WholeFile::create(&path, Readers::Owner)?;
    /// jvm.write_snapshot(&file)?;
    /// file.finish()?;
    /// assert!(hotcore_host::open(&path)?.as_snapshot().is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn write_snapshot(&self, out: impl Write) -> Result<Answer> {
        let (counted, mut out) = (self.histogram()?, out);
        self.read(|view| snapshot::write(view, counted, &mut out, &*self.observer))
    }

    /// Writes a heap dump in the HPROF format, with its roots and stack traces, for other tools.
    ///
    /// ```
    /// # let jvm = hotcore_host::open("../tests/vms/sparcv9-jdk8-threads/snapshot.xz")?;
    /// let mut file = Vec::new();
    /// let dump = jvm.write_hprof(&mut file)?;
    /// assert!(file.starts_with(b"JAVA PROFILE 1.0.2") && dump.objects > 10_000);
    /// # Ok::<(), hotcore_host::Error>(())
    /// ```
    pub fn write_hprof(&self, out: impl Write + Send) -> Result<HeapDump> {
        self.read(|view| hprof::write(view, out, &*self.observer))
    }

    /// The whole file, unpacked, if the source is a snapshot already.
    pub fn as_snapshot(&self) -> Option<&[u8]> {
        match self.owned.contents() {
            Contents::Snapshot { file, .. } => Some(file),
            _ => None,
        }
    }

    /// The const table of its build, as text.
    ///
    /// ```
    /// # let jvm = hotcore_host::open("../tests/vms/sparcv9-jdk8/snapshot.xz")?;
    /// let options = hotcore_host::TableOptions { build: Some("8u402"), own: false };
    /// assert!(jvm.const_table(options)?.starts_with("#\tsparc\t8\t8u402\n"));
    /// # Ok::<(), hotcore_host::Error>(())
    /// ```
    pub fn const_table(&self, options: TableOptions<'_>) -> Result<String> {
        self.read(|view| const_table::generate(view, options))
    }

    /// Fails if one of its files has changed since it was opened. Files are mapped, not loaded, so call
    /// this after reading through [`vm`](Self::vm). The methods that return a `Result` do.
    pub fn ensure_unchanged(&self) -> Result<()> {
        self.owned.contents().ensure_unchanged(&self.name).map_err(Error)
    }

    /// Does `work`, whose outcome counts only if no file has changed meanwhile.
    pub(crate) fn read<T>(&self, work: impl FnOnce(&View<'_>) -> anyhow::Result<T>) -> Result<T> {
        let view = self.owned.view();
        let outcome = work(&View { attached: view.attached.examined(self.findings()), ..*view });
        self.ensure_unchanged().and(outcome.map_err(Error))
    }

    fn findings(&self) -> Findings<'_> {
        let reached = self.reached.as_ref().map(Reached::borrow);
        Findings { reached, between_objects: &self.between_objects, object_start: None }
    }
}

impl fmt::Debug for Jvm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Jvm").field(&self.name).finish()
    }
}
