//! What an image says of its methods.

use super::bytes::List;
use super::error::{Result, VerifyError, require};
use super::name::Name;
use crate::frame::FrameSlotKind;
use crate::memory::Address;

const MAX_PARAMETERS: usize = 256;
pub const MAX_NATIVE_PARAMETERS: usize = 20;

/// The kind with this ordinal, if graphs use it.
#[inline]
pub fn kind_of(ordinal: u8) -> Option<FrameSlotKind> {
    FrameSlotKind::ALL[..=FrameSlotKind::Float as usize].get(usize::from(ordinal)).copied()
}

/// The kinds that a method takes and returns. Everything narrower than `int` is `Int`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature<'a> {
    /// The ordinals of the parameters' kinds.
    pub(super) ordinals: &'a [u8],
    result: FrameSlotKind,
}

impl<'a> Signature<'a> {
    pub(super) fn new(ordinals: &'a [u8], result: u8, method: Address) -> Result<Self> {
        require(ordinals.len() <= MAX_PARAMETERS, method, "a method has at most 256 parameters")?;
        let are_kinds = ordinals.iter().all(|&it| it != 0 && kind_of(it).is_some());
        let result = kind_of(result).filter(|_| are_kinds);
        let result = result.ok_or(VerifyError::Invalid(method, "a signature is made of kinds"))?;
        Ok(Self { ordinals, result })
    }

    /// The kinds of the parameters. A receiver is the first.
    pub fn parameters(&self) -> impl ExactSizeIterator<Item = FrameSlotKind> + Clone + use<'a> {
        self.ordinals.iter().map(|&it| kind_of(it).unwrap_or(FrameSlotKind::Illegal))
    }

    /// The kind of the result, which is `Illegal` for `void`.
    pub const fn result(&self) -> FrameSlotKind {
        self.result
    }
}

/// One method of a [`Program`](super::Program).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Method<'a> {
    /// Its place in [`Program::methods`](super::Program::methods), by which calls name it.
    pub index: u16,
    /// Where its description is.
    pub address: Address,
    /// Its class and name, such as `App.fib`.
    pub name: Name<'a>,
    /// Its descriptor, such as `(I)J`.
    pub descriptor: Name<'a>,
    /// The kinds of its parameters and its result.
    pub signature: Signature<'a>,
    /// Whether it is a public static method of the program.
    pub is_entry: bool,
    /// Whether it has no graph, and is bound to a Rust function.
    pub is_native: bool,
    /// For an entry whose result is an object and no `String`: the selector of `toString`.
    pub printer: Option<u16>,
}

impl<'a> Method<'a> {
    /// Whether its first parameter is `this`, which is never null.
    pub fn has_receiver(&self) -> bool {
        self.types().count() == self.signature.ordinals.len()
    }

    /// The descriptors of its declared parameters, and then that of its result.
    pub(crate) fn types(&self) -> impl Iterator<Item = Name<'a>> + use<'a> {
        let mut rest = self.descriptor;
        core::iter::from_fn(move || {
            let is = |letter: u8, unit: u16| unit == u16::from(letter);
            let brackets = rest.units().take_while(|&it| is(b'(', it) || is(b')', it)).count();
            rest = rest.split_at(brackets)?.1;
            let last = match rest.units().enumerate().find(|&(_, it)| !is(b'[', it))? {
                (_, letter) if is(b'L', letter) => rest.units().position(|it| is(b';', it))?,
                (index, _) => index,
            };
            let first;
            (first, rest) = rest.split_at(last + 1)?;
            Some(first)
        })
    }
}

/// A virtual or interface method. [`Program::targets`](super::Program::targets) lists what it runs.
#[derive(Clone, Copy, Debug)]
pub struct Selector<'a> {
    /// Its place in [`Program::selectors`](super::Program::selectors), by which calls name it.
    pub index: u16,
    /// That of all its targets. With no targets there is none, and a receiver can only be null.
    pub signature: Option<Signature<'a>>,
    pub(super) address: Address,
    pub(super) receivers: List<'a>,
    pub(super) targets: List<'a>,
}

/// An image's checksum and the index of one of its entries, in one register.
#[derive(Clone, Copy, Debug)]
pub struct EntryKey(u64);

impl EntryKey {
    #[inline(always)]
    pub const fn new(checksum: u32, index: u16) -> Self {
        Self((checksum as u64) << 32 | index as u64)
    }

    /// Its index if it is of the same image as `first`, whose index is 0. Otherwise no method has the number.
    #[cfg(all(cpu = "v9", feature = "rt-base"))]
    #[inline(always)]
    pub const fn index_from(self, first: Self) -> u64 {
        self.0 ^ first.0
    }

    #[inline(always)]
    pub const fn index(self) -> u16 {
        self.0 as u16
    }

    #[inline(always)]
    pub const fn checksum(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// A public static method of the program. It serves every machine that runs the same image.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub(crate) key: EntryKey,
    pub(super) name: Name<'a>,
    pub(super) descriptor: Name<'a>,
}

impl<'a> Entry<'a> {
    /// Its class and name, such as `App.fib`.
    pub const fn name(&self) -> Name<'a> {
        self.name
    }

    /// Its descriptor, such as `(I)J`.
    pub const fn descriptor(&self) -> Name<'a> {
        self.descriptor
    }
}
