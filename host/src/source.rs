//! From what the user names to an open JVM.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use hotcore::exec::Image;

use crate::attach::{OwnedView, SavedTables};
use crate::contents::Contents;
use crate::error::{Error, Result};
use crate::file;
use crate::jvm::Jvm;
use crate::live::{Need, PauseBudget, ProcessCopy};
use crate::observer::{Observer, Silent};
use crate::paths::name;

/// Opens the JVM in a core, a snapshot or a live process. It is short for `Source::new(path).open()`.
pub fn open(path: impl AsRef<Path>) -> Result<Jvm> {
    Source::new(path).open()
}

/// Where a JVM is, and how to open it.
///
/// ```
/// # let (core, copy_of_jdk) = ("../tests/vms/sparcv9-jdk8/snapshot.xz", ".");
/// let jvm = hotcore_host::Source::new(core).sysroot(copy_of_jdk).open()?;
/// # Ok::<(), hotcore_host::Error>(())
/// ```
#[derive(Clone)]
pub struct Source {
    path: PathBuf,
    vmstructs: Option<PathBuf>,
    sysroot: Option<PathBuf>,
    observer: Arc<dyn Observer>,
}

impl Source {
    /// A core or a snapshot, which may be compressed or in a crash report; `-` for standard input; or
    /// the id of a process, unless a file has that name.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref().into();
        Self { path, vmstructs: None, sysroot: None, observer: Arc::new(Silent) }
    }

    /// Names a file of tables that `hotcore fields` saved, for memory that lacks its own.
    #[must_use]
    pub fn vmstructs(self, file: impl AsRef<Path>) -> Self {
        Self { vmstructs: Some(file.as_ref().into()), ..self }
    }

    /// Says where a moved core's libjvm and class archive are: in a copy of its JDK, or of its
    /// machine's `/`.
    #[must_use]
    pub fn sysroot(self, folder: impl AsRef<Path>) -> Self {
        Self { sysroot: Some(folder.as_ref().into()), ..self }
    }

    /// Sets who is told of progress and warnings, by this and by each JVM that it opens.
    #[must_use]
    pub fn observer(self, observer: impl Observer + 'static) -> Self {
        Self { observer: Arc::new(observer), ..self }
    }

    /// Opens the JVM. A live one is paused while its heap is copied, and then runs on.
    pub fn open(&self) -> Result<Jvm> {
        self.open_for(Need::Heap).map_err(Error)
    }

    /// Opens the JVM for its tables and settings alone. A live one is not paused, and its heap is absent.
    pub fn open_tables(&self) -> Result<Jvm> {
        self.open_for(Need::Tables).map_err(Error)
    }

    /// The file's bytes, if it is an image of a Java program and no JVM.
    pub fn read_image(&self) -> Result<Option<impl Deref<Target = [u8]> + use<>>> {
        let read = file::read_image(&self.path).and_then(|bytes| {
            bytes.as_deref().map(Image::parse).transpose()?;
            Ok(bytes)
        });
        read.with_context(|| self.name()).map_err(Error)
    }

    fn open_for(&self, need: Need) -> anyhow::Result<Jvm> {
        let saved = self.saved_tables()?;
        let Some(id) = self.process_id() else {
            let contents = file::read(&self.path, &*self.observer)
                .and_then(|it| Contents::of_file(it, self.sysroot.as_deref(), saved.is_some()));
            return self.attach(contents, saved, need);
        };
        let mut budget = PauseBudget::of_process(id);
        loop {
            let copy = ProcessCopy::of(id, need, &mut budget, &*self.observer);
            let jvm = self.attach(copy.map(Contents::Process), saved.clone(), need)?;
            // Only tracing shows whether a frame holds a stale pointer, which may soon be gone.
            let is_partial = || jvm.histogram().is_ok_and(|it| !it.skipped.is_nothing());
            if !(jvm.is_traced() && budget.allows_copy() && is_partial()) {
                return Ok(jvm);
            }
        }
    }

    fn attach(
        &self,
        contents: anyhow::Result<Contents>,
        saved: Option<SavedTables>,
        need: Need,
    ) -> anyhow::Result<Jvm> {
        let owned = OwnedView::new(contents.with_context(|| self.name())?, saved, &self.name())?;
        let mut jvm = Jvm::new(owned, self.name(), self.observer.clone());
        if need == Need::Heap {
            jvm.examine_heap()?;
        }
        jvm.warn_of_missing_files();
        Ok(jvm)
    }

    pub(crate) fn saved_tables(&self) -> anyhow::Result<Option<SavedTables>> {
        self.vmstructs.as_deref().map(SavedTables::read).transpose()
    }

    pub(crate) fn process_id(&self) -> Option<i32> {
        self.path.to_str()?.parse().ok().filter(|&id| id > 0 && !self.path.exists())
    }

    pub(crate) fn name(&self) -> String {
        name(&self.path)
    }
}
