//! Finding the well-known classes in a VM, and reading their fields.

use super::well_known::{GRAAL, NodeRoute};
use super::{
    Array, Backing, BasicType, BoundField, Error, Klass, KlassEncoding, Known, KnownKlass, Object,
    Symbol, Value, Vm, WellKnown, chain,
};
use crate::memory::{Address, ByteOrder, Memory};

impl WellKnown {
    /// Looks through the VM's classes once. It passes over what it cannot read.
    pub fn bind<M: Backing>(vm: &Vm<'_, M>) -> Self {
        let mut found = Self::NOTHING;
        let class = vm.roots().and_then(|roots| vm.klass(roots.class_klass));
        if let Ok(Some(object)) = class.and_then(|class| class.superclass()) {
            // Each of them extends `Object`, or a class of Graal's that does.
            for (klass, is_graals) in found_among_subclasses(object) {
                found.add(klass);
                if is_graals {
                    found_among_subclasses(klass).for_each(|(klass, _)| found.add(klass));
                }
            }
        }
        found.node_route = found.fields[Known::NodeClass as usize].and_then(|it| route(vm, it));
        found
    }

    fn add<M: Backing>(&mut self, klass: Klass<'_, M>) {
        let is_named = |&which: &KnownKlass| klass.is_named(which) == Ok(true);
        let Some(which) = KnownKlass::ALL.into_iter().find(is_named) else { return };
        self.klasses[which as usize] = klass.bind().ok();
        for (field, _) in Known::ALL.into_iter().filter(|&(_, holder)| holder == which) {
            self.fields[field as usize] =
                klass.bind_field(field.name()).ok().filter(|it| !it.is_static);
        }
    }
}

/// `String` and Graal's classes among the direct subclasses, each with whether it is Graal's. Only
/// their names are read of the others, which are thousands.
fn found_among_subclasses<'v, M: Backing>(
    parent: Klass<'v, M>,
) -> impl Iterator<Item = (Klass<'v, M>, bool)> {
    let (vm, layout) = (parent.vm(), parent.vm().layout());
    let first = parent.pointer(layout.klass_subklass()).unwrap_or_default();
    chain(vm, first, layout.klass_next_sibling()).flatten().filter_map(|at| {
        let name = Klass::unverified(vm, at).symbol().ok()?;
        let is_graals = within_graal(&name).ok()?.is_some();
        let is_wanted = is_graals || name.is(KnownKlass::String.name()).ok()?;
        Some((is_wanted.then(|| vm.klass(at))?.ok()?, is_graals))
    })
}

/// What follows Graal's root package in a class's name.
fn within_graal<'v, M: Backing>(name: &Symbol<'v, M>) -> Result<Option<Symbol<'v, M>>, Error> {
    for package in GRAAL {
        if let Some(rest) = name.after(package)? {
            return Ok(Some(rest));
        }
    }
    Ok(None)
}

fn route<M: Backing>(vm: &Vm<'_, M>, field: BoundField<Value>) -> Option<NodeRoute> {
    let (KlassEncoding::Narrow(klasses), Some(oops)) = (vm.encoding().klass, vm.encoding().oops)
    else {
        return None;
    };
    let entry = u64::from(field.holder.check_offset);
    let is_usual = field.basic_type == BasicType::Object
        && vm.memory().byte_order() == ByteOrder::NATIVE
        && entry != vm.layout().secondary_super_cache()
        && (vm.layout().word_size(), vm.layout().narrow_klass()) == (8, 8);
    is_usual.then_some(NodeRoute {
        display: klasses.base + entry,
        klass_shift: klasses.shift,
        node_klass: field.holder.address,
        field_offset: field.offset(),
        oops,
    })
}

impl<'v, M: Backing> Klass<'v, M> {
    /// Whether it is `java.lang.String`, of which a VM has only one.
    #[inline(always)]
    pub(crate) fn is_string(&self) -> Result<bool, Error> {
        match self.vm().well_known().and_then(|it| it.klasses[KnownKlass::String as usize]) {
            Some(string) => Ok(string.address == self.address()),
            None => self.symbol()?.is(KnownKlass::String.name()),
        }
    }

    /// Its ancestor that is this one of Graal's classes, which extends `Object`.
    pub(crate) fn graal_base(&self, which: KnownKlass) -> Result<Option<Self>, Error> {
        let (vm, layout) = (self.vm(), self.vm().layout());
        let Some(at) = self.pointer(layout.primary_supers() + layout.word_size())?.non_null()
        else {
            return Ok(None);
        };
        let bound = vm.well_known().and_then(|it| it.klasses[which as usize]);
        let base = Klass::unverified(vm, at);
        Ok((bound.is_some_and(|it| it.address == at) || base.is_named(which)?).then_some(base))
    }

    fn is_named(&self, which: KnownKlass) -> Result<bool, Error> {
        let name = self.symbol()?;
        let name = if which == KnownKlass::String { Some(name) } else { within_graal(&name)? };
        name.map_or(Ok(false), |name| name.is(which.name()))
    }
}

impl<'v, M: Backing> Object<'v, M> {
    /// A well-known field, if that is bound and this object has it.
    #[inline(always)]
    pub(crate) fn bound(&self, field: Known) -> Result<Option<&'v BoundField<Value>>, Error> {
        match self.vm().well_known().and_then(|it| it.fields[field as usize].as_ref()) {
            Some(field) if self.is_a(&field.holder)? => Ok(Some(field)),
            _ => Ok(None),
        }
    }

    /// As [`get`](Self::get), with no look at a name where the field is bound.
    #[inline(always)]
    pub(crate) fn known(&self, field: Known) -> Result<Value, Error> {
        match self.bound(field)? {
            Some(field) => {
                Ok(self.vm().value(self.address() + field.offset(), field.basic_type)?)
            }
            None => self.get(field.name()),
        }
    }

    /// A well-known `int` field that holds a count.
    pub(crate) fn known_count(&self, field: Known) -> Result<u32, Error> {
        let Value::Int(count) = self.known(field)? else {
            return Err(Error::BadField(field.name()));
        };
        Ok(count.cast_unsigned())
    }

    /// The address in a well-known field, which may be null.
    #[inline(always)]
    pub(crate) fn known_address(&self, field: Known) -> Result<Address, Error> {
        let Value::Object(at) = self.known(field)? else {
            return Err(Error::BadField(field.name()));
        };
        Ok(at)
    }

    /// As [`follow`](Self::follow).
    #[inline(always)]
    pub(crate) fn follow_known(&self, field: Known) -> Result<Self, Error> {
        let at = self.known_address(field)?.non_null();
        self.vm().object(at.ok_or(Error::BadField(field.name()))?)
    }

    /// As [`follow_array`](Self::follow_array).
    pub(crate) fn known_array(&self, field: Known, of: BasicType) -> Result<Array<'v, M>, Error> {
        let array = self.follow_known(field)?.as_array()?;
        array.filter(|array| array.element_type() == of).ok_or(Error::BadField(field.name()))
    }
}
