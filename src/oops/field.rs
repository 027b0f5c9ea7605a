//! A klass's Java fields, from either of HotSpot's two encodings of them.

use super::{Backing, BasicType, Error, Klass, Shape, Symbol};
use crate::memory::{Address, Memory};

const ACC_STATIC: u32 = 0x8;
/// HotSpot injects fewer than a dozen fields into any one class.
const MAX_INJECTED: u32 = 255;

/// One field that a class declares.
pub struct Field<'v, M> {
    holder: Klass<'v, M>,
    name: u32,
    signature: u32,
    offset: u32,
    access: u32,
    injected: bool,
}

super::handle!(Field, |field| (field.holder, field.offset));

impl<'v, M: Backing> Field<'v, M> {
    /// The class that declares it.
    pub const fn holder(&self) -> Klass<'v, M> {
        self.holder
    }

    /// Its name.
    pub fn name(&self) -> Result<Symbol<'v, M>, Error> {
        self.symbol(self.name)
    }

    /// Its descriptor, such as `I` or `Ljava/lang/String;`.
    pub fn signature(&self) -> Result<Symbol<'v, M>, Error> {
        self.symbol(self.signature)
    }

    /// Its type.
    pub fn basic_type(&self) -> Result<BasicType, Error> {
        let first = self.signature()?.byte(0)?;
        first.and_then(BasicType::from_descriptor).ok_or(Error::Damaged(self.holder.address()))
    }

    /// Its offset in an instance or, if it is static, in its holder's mirror.
    pub const fn offset(&self) -> u64 {
        self.offset as u64
    }

    /// Whether it is static.
    pub const fn is_static(&self) -> bool {
        self.access & ACC_STATIC != 0
    }

    /// Whether the VM added it. Reflection does not show such fields.
    pub const fn is_injected(&self) -> bool {
        self.injected
    }

    /// Whether `klass`, or a class between that and the holder, has a field of the same name.
    #[cfg(feature = "monitor")]
    pub(crate) fn is_hidden_in(&self, klass: Klass<'v, M>) -> Result<bool, Error> {
        let name = self.name()?.text()?;
        for below in klass.supers().take_while(|it| *it != Ok(self.holder)) {
            for field in below?.fields()? {
                if field?.name()?.text()?.units().eq(name.units()) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn symbol(&self, index: u32) -> Result<Symbol<'v, M>, Error> {
        let vm = self.holder.vm();
        if self.injected {
            vm.vm_symbol(index)
        } else {
            vm.pool_symbol(self.holder.pointer(vm.layout().constants())?, index)
        }
    }
}

impl<'v, M: Backing> Klass<'v, M> {
    /// The fields that this class itself declares, static ones too. An array has none.
    pub fn fields(&self) -> Result<Fields<'v, M>, Error> {
        let (vm, layout) = (self.vm(), self.vm().layout());
        let mut fields = Fields { holder: *self, next: Address::NULL, left: 0, java: 0 };
        if matches!(self.shape()?, Shape::Array { .. }) {
            return Ok(fields);
        }
        let list = self.pointer(layout.field_stream().or(layout.fields())?)?;
        let Some(list) = list.non_null() else { return Ok(fields) };
        fields.left = vm.metadata_length(list)?;
        let is_possible = if fields.is_stream() {
            fields.next = list + layout.u1_array_data();
            let (java, injected) = (fields.number()?, fields.number()?);
            // The two counts become one: in the stream each field says whether it is injected.
            fields.java = java.saturating_add(injected);
            java <= u16::MAX.into() && injected <= MAX_INJECTED
        } else {
            fields.next = list + layout.u2_array_data();
            let count = self.address() + layout.java_fields_count()?;
            fields.java = vm.memory().load::<u16>(count)?.into();
            fields.left <= (fields.java + MAX_INJECTED) * (Fields::<M>::SLOTS + 1)
        };
        if is_possible { Ok(fields) } else { Err(Error::Damaged(list)) }
    }

    /// The field of this name, static or not, that this class itself declares.
    pub fn declared_field(&self, name: &str) -> Result<Option<Field<'v, M>>, Error> {
        for field in self.fields()? {
            let field = field?;
            if !field.injected && field.name()?.is(name)? {
                return Ok(Some(field));
            }
        }
        Ok(None)
    }

    /// The field of this name in this class or the nearest superclass.
    pub fn field(&self, name: &str) -> Result<Option<Field<'v, M>>, Error> {
        let mut found = self.supers().map(|klass| klass?.declared_field(name));
        found.find_map(Result::transpose).transpose()
    }
}

/// The iterator of [`Klass::fields`]. It ends after an error.
pub struct Fields<'v, M> {
    holder: Klass<'v, M>,
    next: Address,
    /// Elements of the VM's array that are still unread.
    left: u32,
    /// Fields still to come: the Java ones in an array, and all of them in a stream.
    java: u32,
}

impl<'v, M: Backing> Fields<'v, M> {
    /// Up to JDK 17 or so a field is six `u2`.
    const SLOTS: u32 = 6;
    /// Each field with this access bit also has a `u2` at the array's end.
    const HAS_GENERIC_SIGNATURE: u32 = 0x800;

    #[inline(always)]
    fn is_stream(&self) -> bool {
        self.holder.vm().layout().field_stream().is_ok()
    }

    fn next_in_array(&mut self) -> Result<Field<'v, M>, Error> {
        let mut slots = [0; 6];
        for slot in &mut slots {
            *slot = self.holder.vm().memory().load::<u16>(self.next)?.into();
            self.next = self.next + 2;
        }
        let [access, name, signature, _initial_value, low, high]: [u32; 6] = slots;
        let trailing = u32::from(access & Self::HAS_GENERIC_SIGNATURE != 0);
        self.left = self.left.saturating_sub(Self::SLOTS + trailing);
        let injected = self.java == 0;
        self.java = self.java.saturating_sub(1);
        let offset = (high << 16 | low) >> 2;
        Ok(Field { holder: self.holder, name, signature, offset, access, injected })
    }

    fn next_in_stream(&mut self) -> Result<Field<'v, M>, Error> {
        self.java -= 1;
        let mut numbers = [0; 5];
        for number in &mut numbers {
            *number = self.number()?;
        }
        let [name, signature, offset, access, flags] = numbers;
        let layout = self.holder.vm().layout();
        let has = |bit: u64| flags.wrapping_shr(bit as u32) & 1 != 0;
        // Each of these adds a number: an initial value, a generic signature, a contention group.
        for bit in [
            layout.field_initialized_bit(),
            layout.field_generic_bit(),
            layout.field_contended_bit(),
        ] {
            if has(bit?) {
                self.number()?;
            }
        }
        let injected = has(layout.field_injected_bit()?);
        Ok(Field { holder: self.holder, name, signature, offset, access, injected })
    }

    fn number(&mut self) -> Result<u32, Error> {
        super::unsigned5(1, || {
            self.left = self.left.checked_sub(1).ok_or(Error::Damaged(self.next))?;
            let byte = self.holder.vm().memory().load(self.next)?;
            self.next = self.next + 1;
            Ok(byte)
        })
    }
}

impl<'v, M: Backing> Iterator for Fields<'v, M> {
    type Item = Result<Field<'v, M>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let field = match self.is_stream() {
            true if self.java > 0 => self.next_in_stream(),
            false if self.left >= Self::SLOTS => self.next_in_array(),
            _ => return None,
        };
        if field.is_err() {
            (self.java, self.left) = (0, 0);
        }
        Some(field)
    }
}
