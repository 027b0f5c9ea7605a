//! Printing the fields of an object, or the static fields of a class.

use core::fmt::{self, Display};

use super::cursor::Walked;
use super::printer::Printer;
use crate::oops::{Backing, Klass, Object};

impl<'v, M: Backing> Printer<'_, '_, 'v, M> {
    /// Prints the static fields of a class.
    pub fn statics(&mut self, klass: Klass<'v, M>) -> Walked {
        let mirror = klass.mirror()?;
        self.report.say(format_args!("class {}\n", klass.name()?))?;
        self.open(mirror)?;
        self.fields(mirror, klass, true)?;
        Ok(self.report.close()?)
    }

    /// An object by its class and address. The outermost one has its fields too.
    pub(super) fn plain(&mut self, object: Object<'v, M>) -> Walked {
        self.introduce(object)?;
        if self.outer.is_empty() {
            self.end_value()?;
            self.fields(object, object.klass(), false)?;
        }
        Ok(self.report.close()?)
    }

    /// The instance fields of `klass` and its superclasses, or its own static ones.
    fn fields(&mut self, object: Object<'v, M>, klass: Klass<'v, M>, statics: bool) -> fmt::Result {
        self.report.key(&"fields")?.open_object()?;
        self.inside(object, &mut |printer| {
            klass.supers().try_for_each(|it| it.map(drop))?;
            for holder in klass.supers().take(if statics { 1 } else { usize::MAX }) {
                for field in holder?.fields()? {
                    let field = field?;
                    if field.is_static() != statics || field.is_injected() {
                        continue;
                    }
                    let (name, value) = (field.name()?.text()?, object.value_of(&field)?);
                    let owner = field.is_hidden_in(klass)?.then(|| holder?.name()).transpose()?;
                    let name = fmt::from_fn(|f| {
                        owner.iter().try_for_each(|owner| write!(f, "{owner}."))?;
                        name.fmt(f)
                    });
                    printer.report.key(&name)?.say(format_args!("{name} = "))?;
                    printer.value(value)?;
                    printer.report.say(format_args!("\n"))?;
                }
            }
            Ok(())
        })?;
        self.report.close()
    }
}
