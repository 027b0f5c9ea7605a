//! What keeps a JVM's objects alive from outside its heap.

use hotcore::memory::Address;

use crate::reach::scan;
use crate::view::View;

/// One reference from outside the heap. It leads to what decodes as an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    pub object: Address,
    pub kind: RootKind,
}

/// Who holds a root. `thread` is an index into [`Roots::threads`], and `frame` into that one's frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub file: Option<hotcore::memory::Span>,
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
}

impl Roots {
    pub fn of(jvm: &View<'_>) -> Self {
        let (vm, mut found) = (jvm.vm(), Self::default());
        let mut add = |object, kind| {
            found.roots.extend(vm.object(object).is_ok().then_some(Root { object, kind }))
        };
        for mirror in vm.klasses().flatten().filter_map(|it| it.mirror().ok()) {
            add(mirror.address(), RootKind::Class);
        }
        if let Some(config) = jvm.attached.heap().config() {
            let _ = config.for_each_handle(&vm, |object| add(object, RootKind::Vm));
            let _ = config.for_each_thread(&vm, |thread| {
                let (object, index) = (thread.object()?.address(), found.threads.len());
                found.threads.push(ThreadTrace { object, name: String::new(), frames: vec![] });
                add(object, RootKind::Thread { thread: index });
                Ok(())
            });
        }
        scan::threads(jvm, |object| add(object, RootKind::Stack { thread: 0 }));
        found
    }

    /// Calls `each` with the objects that a virtual thread's frames hold in the stack chunk at `chunk`.
    pub fn in_stack_chunk(&self, jvm: &View<'_>, chunk: Address, mut each: impl FnMut(Address)) {
        let vm = jvm.vm();
        let size = vm.object(chunk).and_then(|it| it.size()).unwrap_or(0);
        scan::words(&vm, hotcore::memory::Span::sized(chunk, size), |target| {
            vm.object(target).is_ok().then(|| each(target));
        });
    }
}
