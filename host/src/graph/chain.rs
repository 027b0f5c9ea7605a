//! The answers to questions about a heap's graph. All text in them is escaped.

use hotcore::memory::Address;

use super::node::Strength;

/// An object, and what it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named {
    /// Where it starts.
    pub address: Address,
    /// The name of its class.
    pub class: String,
    /// The name of the class that it stands for, if it is a `java.lang.Class`.
    pub mirrored: Option<String>,
}

/// What holds the first object of a [`Chain`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "a `thread` is a name, and a `frame` a line of a thread dump")]
pub enum Origin {
    /// It is a class that is never unloaded.
    Class,
    /// It is a thread that has not ended.
    Thread { thread: String },
    /// A local variable, an operand or a lock of a Java frame.
    Frame { thread: String, frame: String },
    /// A word of a stack or a register that no map describes, so it may be stale.
    Stack { thread: String },
    /// A thread's native code, or the VM on its behalf.
    JniLocal { thread: String },
    /// A global reference of native code.
    JniGlobal,
    /// Its monitor is owned or waited on.
    Monitor,
    /// One of the VM's own handles.
    Vm,
}

/// How one object holds the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Via {
    /// In the instance field of this name.
    Field(String),
    /// In a static field, named as `CLASS.FIELD`.
    Static(String),
    /// At this index of an array.
    Element(u32),
    /// As the referent of a `java.lang.ref.Reference`.
    Referent(Strength),
    /// As its class.
    Class,
    /// As a class's superclass.
    Superclass,
    /// As the class of an array type's elements.
    ElementClass,
    /// As the type of a class's arrays.
    ArrayClass,
    /// As a class that a loader has loaded.
    LoadedClass,
    /// As a class's resolved constants, or through another of the VM's structures.
    Constants,
    /// In a frame of a virtual thread.
    VirtualFrame,
}

/// One reference of a [`Chain`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// How many references are left out just before this one, as most of a long list's are.
    pub folded: u64,
    /// How the object before holds this one.
    pub via: Via,
    /// What it leads to.
    pub object: Named,
}

/// References that lead from a root to an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chain {
    /// The root.
    pub origin: Origin,
    /// The object that the root holds.
    pub start: Named,
    /// The references from there on.
    pub steps: Vec<Step>,
}

/// Why an object is alive.
#[derive(Clone, Debug)]
pub struct Paths {
    /// The object.
    pub object: Named,
    /// How firmly it is held, if a known root leads to it.
    pub strength: Option<Strength>,
    /// A shortest chain through each of the nearest static fields and roots, the static fields first.
    pub chains: Vec<Chain>,
    /// How many more static fields and roots lead to it.
    pub omitted: usize,
    /// What makes the answer partial, a line each. With any, more may hold the object.
    pub lacks: Vec<String>,
}

/// Some objects, counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// How many they are.
    pub objects: u64,
    /// Their size in the heap.
    pub bytes: u64,
}

/// What one object alone keeps alive.
#[derive(Clone, Debug)]
pub struct Retained {
    /// The object.
    pub object: Named,
    /// How firmly it is held, if a known root leads to it.
    pub strength: Option<Strength>,
    /// What would go with it, itself included. That is nothing if no root leads to it.
    pub size: Size,
    /// What makes the answer partial, a line each.
    pub lacks: Vec<String>,
}

/// An object in which much memory gathers.
#[derive(Clone, Debug)]
pub struct Holder {
    /// The object.
    pub object: Named,
    /// What it retains.
    pub size: Size,
    /// A shortest chain to it, from a root that outlasts a frame if there is one.
    pub chain: Chain,
}

/// Who holds a heap's memory.
#[derive(Clone, Debug)]
pub struct TopHolders {
    /// All that is strongly reachable.
    pub reachable: Size,
    /// What only soft references and finalizers keep alive.
    pub lingering: Size,
    /// The largest first.
    pub holders: Vec<Holder>,
    /// What makes the answer partial, a line each.
    pub lacks: Vec<String>,
}
