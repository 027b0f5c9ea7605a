//! Addresses in a VM's address space, and runs of them.

use core::{fmt, ops, str::FromStr};

/// An address in the VM's address space, which need not be the reader's.
///
/// Arithmetic wraps: a wild value gives a failed read, not a panic.
///
/// ```
/// use hotcore::memory::Address;
///
/// let owl: Address = "0x7bf592d78".parse()?;
/// assert_eq!((owl + 8).to_string(), "0x7bf592d80");
/// # Ok::<(), hotcore::memory::ParseAddressError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Address(u64);

static_assertions::assert_eq_size!(Address, u64);

impl Address {
    /// Address zero.
    pub const NULL: Self = Self(0);

    /// The address with these bits.
    pub const fn new(bits: u64) -> Self {
        Self(bits)
    }

    /// The address's bits.
    pub const fn get(self) -> u64 {
        self.0
    }

    /// Whether this is address zero.
    pub const fn is_null(self) -> bool {
        self.0 == 0
    }

    /// `None` for address zero.
    pub const fn non_null(self) -> Option<Self> {
        if self.is_null() { None } else { Some(self) }
    }

    /// Whether this is a multiple of `alignment`, a power of two.
    pub const fn is_aligned(self, alignment: u64) -> bool {
        self.0 & alignment.wrapping_sub(1) == 0
    }
}

impl ops::Add<u64> for Address {
    type Output = Self;

    #[inline(always)]
    fn add(self, bytes: u64) -> Self {
        Self(self.0.wrapping_add(bytes))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Address {
    type Err = ParseAddressError;

    /// Reads hexadecimal, with or without `0x`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim_ascii();
        let digits = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")).unwrap_or(text);
        u64::from_str_radix(digits, 16).map(Self).map_err(|_| ParseAddressError)
    }
}

/// The text is no address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseAddressError;

impl fmt::Display for ParseAddressError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an address is up to 16 hexadecimal digits, such as 0x7bf592d78")
    }
}

impl core::error::Error for ParseAddressError {}

/// The addresses from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    /// The first address.
    pub start: Address,
    /// The first address after the span.
    pub end: Address,
}

impl Span {
    /// The span between two addresses. It is empty unless `start < end`.
    pub const fn new(start: Address, end: Address) -> Self {
        Self { start, end }
    }

    /// The span of `bytes` from `start`, stopping at the top of the address space.
    pub const fn sized(start: Address, bytes: u64) -> Self {
        Self { start, end: Address(start.0.saturating_add(bytes)) }
    }

    /// The length in bytes.
    pub const fn len(self) -> u64 {
        self.end.0.saturating_sub(self.start.0)
    }

    /// Whether the span holds no address.
    pub const fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether the span holds `at`.
    pub const fn contains(self, at: Address) -> bool {
        self.start.0 <= at.0 && at.0 < self.end.0
    }
}
