//! Truffle's own frames, in a JVM's heap.

use super::{FrameSlotKind, SlotValue};
use crate::memory::Address;
use crate::oops::{Array, Backing, BasicType, BoundField, Error, Klass, Object, Value};

const VIRTUAL_FRAME: &str = "com/oracle/truffle/api/impl/DefaultVirtualFrame";
const MATERIALIZED_FRAME: &str = "com/oracle/truffle/api/impl/DefaultMaterializedFrame";

/// A frame of Truffle 0.6's default runtime, virtual or materialized.
///
/// ```
/// use hotcore::frame::{SlotValue, TruffleFrame};
///
/// # let jvm = &hotcore_fixtures::SPARCV9_JDK11;
/// # let address = jvm.address_of("frame");
/// # jvm.open(|vm, _| {
/// let frame = TruffleFrame::of(&vm.object(address)?)?;
/// assert_eq!(frame.slot(3)?.unwrap().value, SlotValue::Int(1234567));
/// assert_eq!(frame.slots().len(), 8);
/// # Ok::<(), hotcore::oops::Error>(())
/// # }).unwrap();
/// ```
pub struct TruffleFrame<'v, M> {
    object: Object<'v, M>,
    descriptor: Object<'v, M>,
    /// The array of the descriptor's list, of which `size` elements are in use.
    slots: Array<'v, M>,
    size: u32,
    locals: Array<'v, M>,
    tags: Array<'v, M>,
}

crate::oops::handle!(TruffleFrame, |frame| frame.object);

/// One slot of a [`TruffleFrame`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TruffleSlot {
    /// Its index in the frame.
    pub index: u32,
    /// The object that identifies it, most often a string.
    pub identifier: Address,
    /// The kind that the descriptor gives it.
    pub kind: FrameSlotKind,
    /// Its value, unboxed. The value's kind is the frame's own tag.
    pub value: SlotValue,
}

impl<'v, M: Backing> TruffleFrame<'v, M> {
    /// The object as a frame. Anything else is an error.
    pub fn of(object: &Object<'v, M>) -> Result<Self, Error> {
        let is_wrapper = object.klass().symbol()?.is(MATERIALIZED_FRAME)?;
        let object = if is_wrapper { object.follow("wrapped")? } else { *object };
        expect(&object, VIRTUAL_FRAME, &"a Truffle frame")?;
        let descriptor = object.follow("descriptor")?;
        expect(&descriptor, "com/oracle/truffle/api/frame/FrameDescriptor", &"a frame descriptor")?;
        let list = descriptor.follow("slots")?;
        let slots = list.follow_array("elementData", BasicType::Object)?;
        let size = list.int("size")?.cast_unsigned();
        let locals = object.follow_array("locals", BasicType::Object)?;
        let tags = object.follow_array("tags", BasicType::Byte)?;
        // `locals` is the longer one while the frame grows.
        if size > slots.len() || tags.len() > locals.len() {
            return Err(Error::Damaged(object.address()));
        }
        Ok(Self { object, descriptor, slots, size, locals, tags })
    }

    /// The arguments of its call, if it was given an array of them.
    pub fn arguments(&self) -> Result<Option<Array<'v, M>>, Error> {
        let arguments = self.object.reference("arguments")?;
        arguments.map(|_| self.object.follow_array("arguments", BasicType::Object)).transpose()
    }

    /// The slots, in the descriptor's order. What they share is looked up once.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = Result<TruffleSlot, Error>> {
        let mut known = None;
        (0..self.size).map(move |position| self.read_slot(position, &mut known))
    }

    /// The slot at one position in the descriptor, if there are that many.
    pub fn slot(&self, position: u32) -> Result<Option<TruffleSlot>, Error> {
        (position < self.size).then(|| self.read_slot(position, &mut None)).transpose()
    }

    fn read_slot(
        &self,
        position: u32,
        known: &mut Option<SlotClass<'v, M>>,
    ) -> Result<TruffleSlot, Error> {
        let damaged = Error::Damaged(self.object.address());
        let slot = self.slots.reference(position)?.ok_or(damaged)?;
        let class = match known {
            Some(class) if class.klass == slot.klass() => class,
            _ => known.insert(SlotClass::of(&slot)?),
        };
        let index = u32::try_from(slot.read(&class.index)?).map_err(|_| damaged)?;
        let kind = class.kinds.decode(&follow(&slot, &class.kind, "kind")?)?;
        // A frame grows only when a slot that was added after it is first used.
        let (tag, local) = if index < self.tags.len() {
            (self.tags.get(index)?, self.locals.reference(index)?)
        } else {
            (Value::Byte(0), self.descriptor.reference("defaultValue")?)
        };
        let tag = match tag {
            Value::Byte(tag @ 0..) if (tag as u32) < class.kinds.constants.len() => tag as u32,
            _ => return Err(damaged),
        };
        let constant = class.kinds.constants.reference(tag)?.ok_or(damaged)?;
        let value = match class.kinds.decode(&constant)? {
            FrameSlotKind::Illegal => SlotValue::Illegal,
            FrameSlotKind::Object => SlotValue::Object(address(local)),
            tag => match local.ok_or(damaged)?.unboxed()? {
                Some(value) if Some(value.basic_type()) == tag.basic_type() => value.into(),
                _ => return Err(damaged),
            },
        };
        let identifier = address(slot.vm().object_or_null(slot.read(&class.identifier)?)?);
        Ok(TruffleSlot { index, identifier, kind, value })
    }
}

/// Truffle's class `FrameSlot`, with its fields bound.
struct SlotClass<'v, M> {
    klass: Klass<'v, M>,
    index: BoundField<i32>,
    kind: BoundField<Address>,
    identifier: BoundField<Address>,
    kinds: KindEnum<'v, M>,
}

impl<'v, M: Backing> SlotClass<'v, M> {
    fn of(slot: &Object<'v, M>) -> Result<Self, Error> {
        expect(slot, "com/oracle/truffle/api/frame/FrameSlot", &"a frame slot")?;
        let klass = slot.klass();
        let (index, kind) = (klass.bind_field("index")?, klass.bind_field("kind")?);
        let kinds = KindEnum::of(&follow(slot, &kind, "kind")?)?;
        Ok(Self { klass, index, kind, identifier: klass.bind_field("identifier")?, kinds })
    }
}

/// Truffle's enum `FrameSlotKind`. Its order differs between releases, so it is read by name.
struct KindEnum<'v, M> {
    klass: Klass<'v, M>,
    name: BoundField<Address>,
    /// A frame's tags are indices into this.
    constants: Array<'v, M>,
    /// The constant of each kind, once it has been met.
    met: [Address; FrameSlotKind::ALL.len()],
}

impl<'v, M: Backing> KindEnum<'v, M> {
    const WHAT: &'static &'static str = &"a known slot kind";

    fn of(constant: &Object<'v, M>) -> Result<Self, Error> {
        expect(constant, "com/oracle/truffle/api/frame/FrameSlotKind", Self::WHAT)?;
        let (klass, met) = (constant.klass(), [Address::NULL; _]);
        let constants = constant.follow_array("$VALUES", BasicType::Object)?;
        Ok(Self { klass, name: klass.bind_field("name")?, constants, met })
    }

    fn decode(&mut self, constant: &Object<'v, M>) -> Result<FrameSlotKind, Error> {
        let unknown = Error::Expected(constant.address(), Self::WHAT);
        if let Some(place) = self.met.iter().position(|&met| met == constant.address()) {
            return Ok(FrameSlotKind::ALL[place]);
        } else if constant.klass() != self.klass {
            return Err(unknown);
        }
        let name = follow(constant, &self.name, "name")?.expect_name()?;
        let kind =
            FrameSlotKind::ALL.into_iter().find(|kind| name.is(kind.name())).ok_or(unknown)?;
        self.met[kind as usize] = constant.address();
        Ok(kind)
    }
}

impl<M: Backing> Object<'_, M> {
    /// The primitive in the object, if it is a box such as `java.lang.Integer`.
    pub fn unboxed(&self) -> Result<Option<Value>, Error> {
        const BOXES: [&str; 8] = [
            "java/lang/Boolean",
            "java/lang/Character",
            "java/lang/Float",
            "java/lang/Double",
            "java/lang/Byte",
            "java/lang/Short",
            "java/lang/Integer",
            "java/lang/Long",
        ];
        // A box's class is final, so its own name decides.
        let name = self.klass().symbol()?;
        for class in BOXES {
            if name.is(class)? {
                return self.get("value").map(Some);
            }
        }
        Ok(None)
    }
}

fn follow<'v, M: Backing>(
    object: &Object<'v, M>,
    field: &BoundField<Address>,
    name: &'static str,
) -> Result<Object<'v, M>, Error> {
    object.vm().object_or_null(object.read(field)?)?.ok_or(Error::BadField(name))
}

fn address<M: Backing>(object: Option<Object<'_, M>>) -> Address {
    object.map_or(Address::NULL, |object| object.address())
}

fn expect<M: Backing>(
    object: &Object<'_, M>,
    class: &str,
    what: &'static &'static str,
) -> Result<(), Error> {
    let is_expected = object.klass().symbol()?.is(class)?;
    is_expected.then_some(()).ok_or(Error::Expected(object.address(), what))
}
