//! What the embedder has lent to a machine.

use core::fmt;
use core::panic::RefUnwindSafe;

/// A borrow that can only be reached through `&mut`, so that a machine is `Sync` whatever it holds.
pub struct Lent<'a, T: ?Sized>(Option<&'a mut T>);

// SAFETY: a shared reference gives no access to the contents.
unsafe impl<T: ?Sized> Sync for Lent<'_, T> {}
impl<T: ?Sized> RefUnwindSafe for Lent<'_, T> {}

impl<'a, T: ?Sized> Lent<'a, T> {
    pub const fn get(&mut self) -> &mut Option<&'a mut T> {
        &mut self.0
    }
}

impl<T: ?Sized> Default for Lent<'_, T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: ?Sized> fmt::Debug for Lent<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lent").finish_non_exhaustive()
    }
}
