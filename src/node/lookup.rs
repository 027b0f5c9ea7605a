//! From a node's header to its `NodeClass` object.

use crate::memory::{Address, Memory, MemoryError};
use crate::oops::{Backing, Error, KlassEncoding, Known, KnownKlass, LayoutHelper, Object, Vm};

const fn not_a_node(at: Address) -> Error {
    Error::Expected(at, &"a Graal node")
}

impl<M: Backing> Vm<'_, M> {
    /// The address of the `NodeClass` object of the node at `node`.
    ///
    /// Where the VM's klasses have the slot `InstanceKlass::_graal_node_class`, that is the hub's
    /// slot, and an empty slot is an error. Elsewhere it is the node's own `nodeClass` field,
    /// which a [`Binding`](crate::oops::Binding) has found beforehand.
    ///
    /// The slot route follows the hub, even a null one, and trusts it if it has an instance's
    /// layout helper. For an address that may be no object at all, ask [`Vm::object`] first.
    #[inline(always)]
    pub fn node_class(&self, node: Address) -> Result<Address, Error> {
        if let Some(class) = self.bound_node_class(node) {
            return Ok(class);
        }
        let Ok(slot) = self.layout().graal_node_class() else { return self.node_class_field(node) };
        if node.is_null() {
            return Err(not_a_node(node));
        }
        let hub = self.hub(node)?;
        match self.memory().load::<u32>(hub + self.layout().layout_helper()) {
            Ok(helper) if LayoutHelper(helper).is_instance() => {}
            // An array's klass ends before the slot.
            Ok(_) => return Err(not_a_node(node)),
            Err(cut_off @ MemoryError::CutOff(_)) => return Err(cut_off.into()),
            Err(_) => return Err(Error::NotAnObject(node)),
        }
        self.pointer(hub + slot)?.non_null().ok_or(not_a_node(node))
    }

    /// Loads the hub, then its slot, and nothing else. With a const layout and a zero base that is
    /// two loads and a shift.
    ///
    /// # Safety
    ///
    /// The layout has the slot, and `node` is an instance, not an array, in readable memory.
    #[inline(always)]
    pub unsafe fn node_class_unchecked(&self, node: Address) -> Address {
        let (memory, layout) = (self.memory(), self.layout());
        // SAFETY: the caller vouches for the header, and so for the klass that it names.
        unsafe {
            let pointer = |at| match layout.word_size() {
                4 => Address::new(memory.load_unchecked::<u32>(at).into()),
                _ => Address::new(memory.load_unchecked(at)),
            };
            let hub = match self.encoding().klass {
                KlassEncoding::Wide => pointer(node + layout.wide_klass()),
                KlassEncoding::Narrow(klass) => {
                    klass.decode_non_null(memory.load_unchecked(node + layout.narrow_klass()))
                }
                KlassEncoding::Compact(_) => self.hub(node).unwrap_or_default(),
            };
            pointer(hub + layout.graal_node_class().unwrap_or(0))
        }
    }

    /// The three loads of a JVM with compressed pointers. `None` leaves all else to the other routes.
    /// The masks change no sound address; they spare the memory its checks of alignment.
    #[inline(always)]
    fn bound_node_class(&self, node: Address) -> Option<Address> {
        let (route, memory) = (self.node_route()?, self.memory());
        let node = node.non_null().filter(|it| it.is_aligned(8))?;
        let hub = Some(memory.probe::<u32>(node + 8)).filter(|&it| it != 0)?;
        // After a failed probe the address is wild, and so the next one fails to find the klass.
        let entry = route.display.get().wrapping_add(hub.wrapping_shl(route.klass_shift));
        (memory.probe::<u64>(Address::new(entry & !7)) == route.node_klass.get()).then_some(())?;
        let class = memory.probe::<u32>(node + (route.field_offset & !3));
        (class.cast_signed() > 0).then(|| route.oops.base + class.wrapping_shl(route.oops.shift))
    }

    #[inline(never)]
    fn node_class_field(&self, node: Address) -> Result<Address, Error> {
        let at = self.object(node)?.node_field(Known::NodeClass)?;
        self.reference(at)?.non_null().ok_or(Error::BadField(Known::NodeClass.name()))
    }
}

impl<M: Backing> Object<'_, M> {
    /// Where it has a field that `Node` itself declares. A subclass may have another of that name.
    #[inline(always)]
    pub(super) fn node_field(&self, field: Known) -> Result<Address, Error> {
        if let Some(bound) = self.bound(field)? {
            return Ok(self.address() + bound.offset());
        }
        let base = self.klass().graal_base(KnownKlass::Node)?.ok_or(not_a_node(self.address()))?;
        Ok(self.address() + base.field(field.name())?.ok_or(Error::NoField(field.name()))?.offset())
    }
}
