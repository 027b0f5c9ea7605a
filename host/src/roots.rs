//! What keeps a JVM's objects alive from outside its heap.

use foldhash::{HashMap, HashSet};
use hotcore::config::snapshot;
use hotcore::memory::{Address, Memory, Span};
use hotcore::oops::Vm;
use hotcore::threads::{Holder, JavaFrame, JavaThread, StackError, Threads};

use crate::cached_segments::CachedSegments;
use crate::observer::Silent;
use crate::reach::{in_chunk, scan};
use crate::threads::stack_chunks;
use crate::view::View;

/// One reference from outside the heap. It leads to what decodes as an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Root {
    pub object: Address,
    pub kind: RootKind,
}

/// Who holds a root. `thread` is an index into [`Roots::threads`], and `frame` into that one's frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RootKind {
    /// The mirror of a class that is never unloaded.
    Class,
    /// A live thread's `java.lang.Thread`.
    Thread {
        thread: usize,
    },
    /// A local variable, an operand or a lock of a Java frame.
    Frame {
        thread: usize,
        frame: usize,
    },
    /// A word of a stack or a register that no map describes, so it may be stale.
    Stack {
        thread: usize,
    },
    /// A reference that a thread's native code, or the VM on its behalf, holds.
    JniLocal {
        thread: usize,
    },
    JniGlobal,
    /// An object whose monitor is owned or waited on.
    Monitor,
    /// Any other of the VM's own handles.
    Vm,
}

/// A platform thread and its Java frames, the innermost first.
#[derive(Clone, Debug)]
pub struct ThreadTrace {
    /// Its `java.lang.Thread`, or null.
    pub object: Address,
    /// Escaped, as all text from a heap is printed.
    pub name: String,
    pub frames: Vec<FrameTrace>,
}

#[derive(Clone, Debug)]
pub struct FrameTrace {
    /// For `Vm::method`.
    pub method: Address,
    /// Where the bytes of the source file's name are, in modified UTF-8.
    pub file: Option<Span>,
    pub line: Option<u32>,
    pub is_native: bool,
    /// As a thread dump prints it, escaped: `Stuck.hold(Stuck.java:67)`.
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Roots {
    pub roots: Vec<Root>,
    /// Holders and what they keep alive through the VM's own structures: a loader its classes'
    /// mirrors, and a mirror its class's resolved constants.
    pub links: Vec<(Address, Address)>,
    pub threads: Vec<ThreadTrace>,
    /// A sentence for each kind of root that could not be found. With any, what is not reached may
    /// still be alive.
    pub lacks: Vec<String>,
    in_chunks: HashMap<Address, Vec<Address>>,
}

impl Roots {
    pub fn of(jvm: &View<'_>) -> Self {
        let memory = CachedSegments::new(jvm.memory);
        let vm = jvm.attached.vm(&memory);
        let mut found = match Threads::new(&jvm.attached, &vm, jvm.registers) {
            Ok(threads) => Self::through(jvm, &threads),
            Err(error) => {
                Self { lacks: vec![format!("no roots can be found: {error}")], ..Self::default() }
            }
        };
        if jvm.attached.snapshot_format().is_some_and(|it| it < snapshot::FIRST_WITH_THREADS) {
            found.lacks = vec![snapshot::LACKS_THREADS.into()];
        }
        found
    }

    /// The same through any memory, so that a snapshot can keep what is read.
    pub fn through<M: Memory>(jvm: &View<'_>, threads: &Threads<'_, M>) -> Self {
        let mut found = Self::default();
        let classes = threads.for_each_class_root(&mut |object, holder| found.add(object, holder));
        let globals = threads.for_each_global_root(&mut |object, holder| found.add(object, holder));
        let listed = threads.for_each_platform_thread(|thread| {
            found.add_thread(&thread);
            Ok(())
        });
        for (sort, outcome) in
            [("classes", classes), ("the VM's handles", globals), ("threads", listed)]
        {
            found.lacks.extend(
                outcome.err().map(|it| format!("the roots in {sort} cannot all be read: {it}")),
            );
        }
        if threads.has_virtual_threads() {
            let chunks = stack_chunks(jvm, &Silent).into_iter();
            found.in_chunks =
                chunks.filter_map(|at| Some((at, in_chunk(threads, at).ok()?))).collect();
        }
        found.tidy(&jvm.vm());
        found
    }

    /// Calls `each` with the objects that a virtual thread's frames hold in the stack chunk at `chunk`.
    pub fn in_stack_chunk(&self, jvm: &View<'_>, chunk: Address, mut each: impl FnMut(Address)) {
        if let Some(objects) = self.in_chunks.get(&chunk) {
            return objects.iter().copied().for_each(each);
        }
        // Its frames cannot be read, so whatever looks like a reference counts.
        let vm = jvm.vm();
        let size = vm.object(chunk).and_then(|it| it.size()).unwrap_or(0);
        scan::words(&vm, Span::sized(chunk, size), |word| {
            [word]
                .into_iter()
                .chain(vm.relocated(word))
                .filter(|&it| vm.object(it).is_ok())
                .for_each(&mut each);
        });
    }

    fn add(&mut self, object: Address, holder: Holder) {
        let thread = self.threads.len();
        let kind = match holder {
            Holder::Object(holder) => return self.links.push((holder, object)),
            Holder::Class => RootKind::Class,
            Holder::JniGlobal => RootKind::JniGlobal,
            Holder::Vm => RootKind::Vm,
            Holder::Thread => RootKind::Thread { thread },
            Holder::JniLocal => RootKind::JniLocal { thread },
            Holder::Monitor => RootKind::Monitor,
            Holder::Unmapped => RootKind::Stack { thread },
        };
        self.roots.push(Root { object, kind });
    }

    fn add_thread<M: Memory>(&mut self, thread: &JavaThread<'_, M>) {
        let (index, mut frames, mut in_frames) = (self.threads.len(), Vec::new(), Vec::new());
        let mut add_frame = |frame: JavaFrame<'_, M>| {
            let kind = RootKind::Frame { thread: index, frame: frames.len() };
            frames.push(FrameTrace::of(&frame)?);
            frame.for_each_reference(&mut |it| {
                in_frames.push(Root { object: it.address(), kind });
            })
        };
        let walked =
            thread.for_each_root(&mut add_frame, &mut |object, holder| self.add(object, holder));
        self.roots.extend(in_frames);
        let name = thread.name().ok().flatten().map(|it| it.to_string()).unwrap_or_default();
        match walked {
            // Its whole stack has been searched instead, which can only keep too much alive.
            Ok(()) | Err(StackError::BetweenFrames) => {}
            Err(error) => {
                self.lacks.push(format!("the roots of the thread \"{name}\" are inexact: {error}"))
            }
        }
        let object = thread.object().map_or(Address::NULL, |it| it.address());
        self.threads.push(ThreadTrace { object, name, frames });
    }

    /// Drops what is no object, repeats, and the VM's handles to what has a better explanation.
    fn tidy(&mut self, vm: &Vm<'_, impl Memory>) {
        let is_explained =
            |root: &&Root| matches!(root.kind, RootKind::Class | RootKind::Thread { .. });
        let rooted: HashSet<_> =
            self.roots.iter().filter(is_explained).map(|it| it.object).collect();
        // What any other holder keeps needs its handle, since that holder may be dead.
        let linked = self.links.iter().filter(|link| rooted.contains(&link.0)).map(|link| link.1);
        let explained: HashSet<_> = linked.chain(rooted.iter().copied()).collect();
        let (mut seen, mut seen_links) = (HashSet::default(), HashSet::default());
        self.roots.retain(|root| {
            let is_needless = root.kind == RootKind::Vm && explained.contains(&root.object);
            !is_needless && seen.insert(*root) && vm.object(root.object).is_ok()
        });
        // A loader's handles also have its classes' constants. Those come first, as the classes' own.
        let mut constants = HashSet::default();
        self.links.retain(|&(holder, held)| {
            let (Ok(owner), Ok(object)) = (vm.object(holder), vm.object(held)) else {
                return false;
            };
            let is_new =
                holder != held && !constants.contains(&held) && seen_links.insert((holder, held));
            if matches!((owner.mirrored(), object.as_array()), (Ok(Some(_)), Ok(Some(_)))) {
                constants.insert(held);
            }
            is_new
        });
    }
}

impl FrameTrace {
    fn of<M: Memory>(frame: &JavaFrame<'_, M>) -> Result<Self, StackError> {
        let location = frame.location()?;
        Ok(Self {
            method: frame.method().address(),
            file: frame.source_file()?.map(|it| it.body()),
            line: location.line,
            is_native: location.is_native,
            text: location.to_string(),
        })
    }
}
