//! VM-anonymous classes, which held lambdas before there were hidden classes. Their symbols are
//! not unique, so the VM adds a suffix whenever it prints one.

use super::suffix::Suffix;
use super::{Backing, Error, Klass};
use crate::memory::Memory;

impl<M: Backing> Klass<'_, M> {
    /// The suffix of its name. From JDK 11 that is its address. Earlier it is its mirror's identity
    /// hash, so there is none until something has asked for that.
    pub(super) fn suffix(&self) -> Suffix {
        let layout = self.vm().layout();
        // A name is still of use where the rest of its klass is gone.
        if self.is_anonymous() != Some(true) {
            Suffix::NONE
        } else if layout.old_flag_size().is_ok() {
            let hash = self.mirror().and_then(|mirror| Ok::<_, Error>(mirror.mark()?.hash));
            hash.ok().flatten().map_or(Suffix::NONE, Suffix::decimal)
        } else {
            Suffix::hexadecimal(self.address().get(), layout.word_size())
        }
    }

    /// Whether its VM is too old to have hidden classes.
    #[inline(always)]
    pub(super) fn predates_hidden_classes(&self) -> bool {
        let layout = self.vm().layout();
        layout.anonymous_flag().is_ok() || layout.old_flag_size().is_ok()
    }

    pub(crate) fn is_anonymous(&self) -> Option<bool> {
        let (memory, layout) = (self.vm().memory(), self.vm().layout());
        let (flags, bit) = match layout.misc_flags() {
            Ok(flags) => (flags, layout.anonymous_flag().or(layout.unsafe_anonymous_flag()).ok()?),
            // JDK 8 exports neither. Its flags lie just before the class file's version.
            Err(_) => (layout.minor_version().ok()?.wrapping_sub(2), 1 << 3),
        };
        let is_array = self.layout_helper().ok()?.is_array();
        Some(!is_array && u64::from(memory.load::<u16>(self.address() + flags).ok()?) & bit != 0)
    }
}
