//! What compiled code and the runtime agree on.
//!
//! | Registers | Hold |
//! |---|---|
//! | `%g1` | Nothing for long. No trap or call keeps it |
//! | `%g2` to `%g5`, `%o0` to `%o5`, all floats | Values. A trap keeps them, and a call does not |
//! | `%l0` to `%l7`, `%i0` to `%i5` | Values that outlive calls, in a method with a window |
//! | `%g6` | The address of the [`MachineCode`](super::MachineCode), which may lie anywhere |
//! | `%g7` | The address of the heap, which starts with the [`Word`]s and then copies the image |
//!
//! The heap lies below 4 GB, and a reference is its object's address, in a register and in the heap
//! alike. Those are HotSpot's unscaled compressed pointers. Null is 0, so a use of it traps. A header's
//! klass stays as it is in the image.
//!
//! A *slot* is a value as the runtime passes it, in 64 bits: an `int` with its sign extended, a
//! `float`'s bits in the low half, and a reference as the index of its word in the heap.

/// The version of these rules. Code of another version is not run.
pub const VERSION: u32 = 1;

/// The software trap by which code asks for the [`Action`](super::Action) of a site.
pub const TRAP: u8 = 0x70;

/// How far the stack pointer is from its frame.
pub const STACK_BIAS: i32 = 2047;

/// Where a call leaves its result, as a register's number: `%o0`.
pub const RESULT: u8 = 8;

/// Where a handler finds its exception: `%o1`.
pub const EXCEPTION: u8 = 9;

/// The first words of the heap, in place of the image's header. Each has its index as its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Word {
    /// The address of the next new object. Code writes an object's header before it moves this.
    Top,
    /// No new object may end beyond this address. From `Top` up to here the heap is all zeros.
    Limit,
    /// The least `%sp` with which a method that tests it may go on to its calls.
    StackLimit,
    /// Code moves values between integer and float registers through it.
    Scratch,
    /// The routine that runs a native method. It takes the address of the arguments' slots and the
    /// method's index, and returns a slot. It is called from a site, and may collect and throw.
    Native,
    /// C's `memmove`.
    Move,
    /// C's `fmod`.
    Remainder,
    /// The runtime's own: its innermost call of the code, or 0.
    Activation,
    /// The runtime's own: not 0 once a time limit has passed.
    IsOverdue,
    /// The runtime's own: its table with a word for each method.
    Shortcuts,
}

impl Word {
    /// Its distance from `%g7`.
    pub const fn offset(self) -> i32 {
        8 * self as i32
    }
}
