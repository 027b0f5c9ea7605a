//! `instances`.

use super::class_name::ClassName;
use super::report::Report;
use super::{Error, Monitor};
use crate::heap::{HeapConfig, Skipped};
use crate::memory::Memory;
use crate::oops::{self, Backing, Klass};

/// Interfaces have this access flag too.
const ACC_ABSTRACT: u32 = 0x400;

impl<M: Backing> Monitor<'_, M> {
    pub(super) fn instances<'c>(
        &mut self,
        class: &'c str,
        report: &mut Report<'_>,
    ) -> Result<Skipped, Error<'c>> {
        let (name, config) = (ClassName::parse(class), self.heap.config());
        // An array type exists on demand, so only its element's class can be unknown.
        let (mut is_loaded, mut has_subtypes) = (name.element_class().is_none(), false);
        for klass in self.vm.klasses().take_while(|_| name.element_class().is_some()) {
            // In a damaged hierarchy the class may be among those that cannot be reached.
            let Ok(klass) = klass else {
                is_loaded = true;
                break;
            };
            if name.element_class().is_some_and(|it| it.names(&klass) == Ok(true)) {
                is_loaded = true;
                has_subtypes |= name.names(&klass)? && is_abstract(config, &klass)? != Some(false);
            }
        }
        if !is_loaded {
            return Err(Error::NoSuchClass(class));
        }
        // An image does not say which classes are abstract. One with no objects is taken to be.
        if has_subtypes && config.is_none() {
            let found = |_| {
                has_subtypes = false;
                Ok(())
            };
            let _told_below = self.search_addresses(|it| name.names(it), found)?;
        }
        let is_wanted = |klass: &Klass<'_, M>| {
            for supertype in klass.supertypes().take_while(|_| has_subtypes) {
                let supertype = supertype?;
                if name.names(&supertype)? && is_abstract(config, &supertype)? != Some(false) {
                    return Ok(true);
                }
            }
            name.names(klass)
        };
        report.open_list("instances")?;
        self.search_addresses(is_wanted, |at| Ok(report.address_row(at)?))
    }
}

/// Whether a class that is no array can have no objects of its own, if its VM says.
fn is_abstract<M: Backing>(
    config: Option<&HeapConfig>,
    klass: &Klass<'_, M>,
) -> Result<Option<bool>, oops::Error> {
    let Some(config) = config else { return Ok(klass.superclass()?.is_none().then_some(false)) };
    let (memory, at) = (klass.vm().memory(), klass.address() + config.access_flags()?);
    let flags = match config.access_flags_bytes()? {
        2 => memory.load::<u16>(at)?.into(),
        _ => memory.load::<u32>(at)?,
    };
    Ok(Some(flags & ACC_ABSTRACT != 0 && klass.element_klass()?.is_none()))
}
