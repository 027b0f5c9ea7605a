//! Following a VM's links without going round for ever.

use core::iter::successors;

use super::{Backing, Error, Vm};
use crate::memory::Address;

/// Brent's cycle test. It notices a cycle within three times the chain's length, in two words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CycleGuard {
    /// The address seen at the last power of two of steps.
    landmark: Address,
    steps: u64,
}

impl CycleGuard {
    pub const NEW: Self = Self { landmark: Address::NULL, steps: 0 };

    /// Takes the chain's next address, which is not null, and says whether it has come round.
    pub fn repeats(&mut self, address: Address) -> bool {
        let repeats = address == self.landmark;
        self.steps += 1;
        if self.steps.is_power_of_two() {
            self.landmark = address;
        }
        repeats
    }
}

/// The links of a list, each of which points to the next at offset `next`. It ends after an error.
pub(crate) fn chain<M: Backing>(
    vm: &Vm<'_, M>,
    first: Address,
    next: u64,
) -> impl Iterator<Item = Result<Address, Error>> {
    let mut guard = CycleGuard::NEW;
    successors(first.non_null().map(Ok), move |&link| match link.ok()? {
        link if guard.repeats(link) => Some(Err(Error::Damaged(link))),
        link => vm.pointer(link + next).map(Address::non_null).map_err(Error::from).transpose(),
    })
}
