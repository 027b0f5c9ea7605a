//! The classes whose initialisers have been cut short. `ClassState.java` keeps a list of those under way.

use super::error::Error;
use super::machine::Machine;
use crate::exec::image::address;
use crate::memory::MemoryMut;

impl Machine<'_> {
    /// Marks each class that is being initialised as failed. No Java code is on the stack.
    pub(crate) fn fail_initialisers(&mut self) -> Result<(), Error> {
        let vm = self.program.image().vm();
        let Some(class) = vm.find_klass("hotcore.ClassState")? else { return Ok(()) };
        let fields = ["innermost", "outer", "isUsable", "hasFailed"]
            .map(|name| Some(class.declared_field(name).ok()??.offset()));
        // An image has only the fields that its code uses.
        let [Some(innermost), Some(outer), Some(is_usable), Some(has_failed)] = fields else {
            return Ok(());
        };
        let mut link = class.mirror()?.address() + innermost;
        while let Some(state) = address(self.heap.load_reference(link)?).non_null() {
            self.heap.store_reference(link, 0)?;
            self.heap.store(state + is_usable, 0u8)?;
            self.heap.store(state + has_failed, 1u8)?;
            link = state + outer;
        }
        Ok(())
    }
}
