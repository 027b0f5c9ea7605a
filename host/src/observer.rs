//! Telling the caller of progress and warnings.

use std::io::{self, BufRead, Read, Write};

/// What the library tells of its work. Each method does nothing by default.
///
/// ```
/// # let snapshot = "../tests/vms/sparcv9-jdk8/snapshot.xz";
/// use hotcore_host::{Observer, Source, Task};
///
/// struct Log;
///
/// impl Observer for Log {
///     fn begin(&self, task: Task, bytes: u64) {
///         eprintln!("{task:?} {bytes} bytes");
///     }
/// }
///
/// let jvm = Source::new(snapshot).observer(Log).open()?;
/// # Ok::<(), hotcore_host::Error>(())
/// ```
pub trait Observer: Send + Sync {
    /// A task starts, and will work through this many bytes. There is one at a time.
    fn begin(&self, _task: Task, _bytes: u64) {}

    /// This many more of its bytes are done. Any thread may call this, but none while a JVM is paused.
    fn advance(&self, _bytes: u64) {}

    /// The task is over, whether or not it succeeded.
    fn end(&self) {}

    /// The source lacks something, and can still be read. The message is one line.
    fn warn(&self, _message: &str) {}
}

/// The observer of a caller that has set none.
pub struct Silent;

impl Observer for Silent {}

/// Work that takes long on a large source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Decompressing a file.
    Unpacking,
    /// Setting memory aside for a copy of a live JVM.
    PreparingCopy,
    /// Pausing a live JVM and copying it.
    Copying,
    /// Counting a heap's objects.
    Counting,
    /// Following references from the roots.
    Tracing,
    /// Finding what each object retains.
    Measuring,
    /// Writing a snapshot or a heap dump.
    Writing,
}

/// A task under way. Dropping this ends it.
pub struct Progress<'a>(&'a dyn Observer);

impl<'a> Progress<'a> {
    pub fn begin(observer: &'a dyn Observer, task: Task, bytes: u64) -> Self {
        observer.begin(task, bytes);
        Self(observer)
    }

    pub fn advance(&self, bytes: u64) {
        self.0.advance(bytes);
    }

    /// A stream whose bytes count as done.
    pub fn meter<S>(&self, stream: S) -> Metered<'a, S> {
        Metered { stream, observer: self.0 }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.0.end();
    }
}

pub struct Metered<'a, S> {
    stream: S,
    observer: &'a dyn Observer,
}

impl<S: Read> Read for Metered<'_, S> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.stream.read(into).inspect(|&bytes| self.observer.advance(bytes as u64))
    }
}

impl<S: BufRead> BufRead for Metered<'_, S> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.stream.fill_buf()
    }

    fn consume(&mut self, bytes: usize) {
        self.stream.consume(bytes);
        self.observer.advance(bytes as u64);
    }
}

impl<S: Write> Write for Metered<'_, S> {
    fn write(&mut self, from: &[u8]) -> io::Result<usize> {
        self.stream.write(from).inspect(|&bytes| self.observer.advance(bytes as u64))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
