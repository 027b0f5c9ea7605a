//! Finding what a node means, and where its edges are, through its node class.

use core::cell::{Cell, OnceCell};

use super::window::{Window, Windows};
use crate::exec::image::bytes::{Bytes, KLASS, address};
use crate::exec::image::error::{Result, VerifyError, require};
use crate::exec::image::file::Image;
use crate::exec::image::method::kind_of;
use crate::exec::image::program::Program;
use crate::frame::FrameSlotKind;
use crate::memory::{Address, Scalar};
use crate::node::{EdgeKind, NodeClass};
use crate::oops::{self, Vm, WellKnown};

macro_rules! named {
    ($(#[$doc:meta])* $enum:ident { $($name:ident $(= $text:literal)?)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $enum { $($name),* }

        impl $enum {
            const NAMES: &[&str] = &[$(named!(@text $name $($text)?)),*];

            fn named(name: &[u8]) -> Option<Self> {
                $(if name == named!(@text $name $($text)?).as_bytes() { return Some(Self::$name) })*
                None
            }
        }
    };
    (@text $name:ident) => { concat!(stringify!($name), "Node") };
    (@text $name:ident $text:literal) => { $text };
}

named! {
    /// The classes of nodes, by their simple names less `Node`.
    Role {
        Start Begin KillingBegin Merge LoopBegin LoopExit End LoopEnd ValuePhi If IntegerSwitch
        Return Unwind Invoke InvokeWithException MethodCallTarget ExceptionObject BytecodeException
        Parameter Constant Add Sub Mul And Or Xor LeftShift RightShift UnsignedRightShift FloatDiv Rem
        SignedDiv SignedRem Negate Not Abs Sqrt FloatConvert Reinterpret Narrow SignExtend ZeroExtend
        Conditional IntegerEquals IntegerLessThan IntegerBelow IntegerTest ObjectEquals FloatEquals
        FloatLessThan IsNull LogicNegation LogicConstant InstanceOf LoadField StoreField LoadIndexed
        StoreIndexed ArrayLength NewInstance NewArray
    }
}

named! {
    /// The edges and data that any of them has.
    Part {
        Kind = "kind" Slot = "slot" Position = "position" Live = "live" Next = "next" Merge = "merge"
        Index = "index" Values = "values" Condition = "condition" TrueSuccessor = "trueSuccessor"
        FalseSuccessor = "falseSuccessor" Value = "value" Successors = "successors" Keys = "keys"
        KeySuccessors = "keySuccessors" Result = "result" Exception = "exception"
        CallTarget = "callTarget" ExceptionEdge = "exceptionEdge" Arguments = "arguments"
        Target = "target" Selector = "selector" ChecksReceiver = "checksReceiver" Bits = "bits"
        Object = "object" X = "x" Y = "y" InputBits = "inputBits" ResultBits = "resultBits"
        TrueValue = "trueValue" FalseValue = "falseValue" UnorderedIsTrue = "unorderedIsTrue"
        Holds = "holds" Type = "type" AllowsNull = "allowsNull" IsExact = "isExact" Holder = "holder"
        Field = "field" Array = "array" Element = "element" Length = "length"
        AlwaysFits = "alwaysFits"
    }
}

impl Role {
    pub const fn begins_block(self) -> bool {
        use Role::*;
        matches!(
            self,
            Start | Begin | KillingBegin | Merge | LoopBegin | LoopExit | ExceptionObject
        )
    }

    /// Whether such a node can be an operand.
    pub const fn has_value(self) -> bool {
        use Role::*;
        match self {
            ExceptionObject => true,
            End | LoopEnd | If | IntegerSwitch | Return | Unwind => false,
            StoreField | StoreIndexed | MethodCallTarget => false,
            _ => !self.begins_block() && !self.is_condition(),
        }
    }

    const fn is_condition(self) -> bool {
        use Role::*;
        matches!(
            self,
            IntegerEquals
                | IntegerLessThan
                | IntegerBelow
                | IntegerTest
                | ObjectEquals
                | FloatEquals
                | FloatLessThan
                | IsNull
                | LogicNegation
                | LogicConstant
                | InstanceOf
        )
    }
}

/// What one node class says.
#[derive(Clone, Copy)]
struct BoundClass {
    /// The compressed klass of its nodes.
    klass: u32,
    role: Role,
    /// 0 for a part that it lacks.
    offsets: [u8; Part::NAMES.len()],
}

/// The node classes that have been met. Each is decoded when its first node is read.
pub struct NodeClasses<'p> {
    image: &'p Image<'p>,
    windows: Windows<'p>,
    id_offset: u8,
    /// A hash table of indices in `classes`, by klass. It never fills, so a search ends.
    places: [Cell<u8>; 256],
    classes: [OnceCell<BoundClass>; Role::NAMES.len()],
    well_known: WellKnown,
}

impl<'p> NodeClasses<'p> {
    pub fn new(program: &'p Program<'p>) -> Result<Self> {
        const { assert!(Role::NAMES.len() < u8::MAX as usize) };
        let image = program.image();
        let too_far = VerifyError::Invalid(image.contents().program, SMALL);
        Ok(Self {
            image,
            windows: Windows::new(image.bytes()),
            id_offset: program.classes.node_id.try_into().map_err(|_| too_far)?,
            places: [const { Cell::new(u8::MAX) }; _],
            classes: [const { OnceCell::new() }; _],
            well_known: WellKnown::bind(&image.vm()),
        })
    }

    #[inline(always)]
    fn class_in(&self, place: u8) -> Option<&BoundClass> {
        self.classes.get(usize::from(self.places[usize::from(place)].get()))?.get()
    }

    /// The class of the node at `at`, when that is not in its first `place`.
    #[cold]
    fn find(&self, at: Address, klass: u32, mut place: u8) -> Result<&BoundClass> {
        while let Some(class) = self.class_in(place) {
            if class.klass == klass {
                return Ok(class);
            }
            place = place.wrapping_add(1);
        }
        let free = self.classes.iter().position(|it| it.get().is_none());
        let free = free.ok_or(VerifyError::Invalid(at, "each class of node is there once"))?;
        let class = BoundClass::of(&self.image.vm().with_well_known(&self.well_known), at, klass)?;
        self.places[usize::from(place)].set(free as u8);
        Ok(self.classes[free].get_or_init(|| class))
    }

    /// The node at `at`. `check` verifies its id.
    #[inline(always)]
    pub fn node(&self, at: Address, check: impl FnOnce(usize) -> Result<()>) -> Result<Node<'_>> {
        let window = self.windows.at(at)?;
        let id = window.get::<u32>(self.id_offset);
        check(id as usize)?;
        let klass = window.get::<u32>(KLASS as u8);
        let place = (klass.wrapping_mul(0x9e37_79b1) >> 24) as u8;
        let class = match self.class_in(place) {
            Some(class) if class.klass == klass => class,
            _ => self.find(at, klass, place)?,
        };
        let kind = kind_of(window.get(class.offsets[Part::Kind as usize]));
        let kind = kind.ok_or(VerifyError::Invalid(at, "a kind is 0 to 5"))?;
        Ok(Node { at, id: id as u16, kind, class, window })
    }
}

const SMALL: &str = "a node is smaller than 256 bytes";

impl BoundClass {
    fn of(vm: &Vm<'_, Image<'_>>, node: Address, klass: u32) -> Result<Self> {
        let class = NodeClass::of(&vm.object(node)?)?;
        let name = class.klass()?.symbol()?.body();
        let name = Bytes(vm.memory().bytes()).slice(name.start, name.len())?;
        let simple = name.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        let role = Role::named(simple)
            .ok_or(VerifyError::Invalid(node, "its class of node is one that runs"))?;
        let mut offsets = [0; Part::NAMES.len()];
        let edges = class.edges(EdgeKind::Input)?.chain(class.edges(EdgeKind::Successor)?);
        for member in edges.chain(class.data()?) {
            let member = member?;
            let mut name = heapless::Vec::<u8, 16>::new();
            let fits = member.name.units().all(|unit| name.push(unit.min(0xff) as u8).is_ok());
            if let Some(part) = Part::named(&name).filter(|_| fits) {
                let too_far = VerifyError::Invalid(node, SMALL);
                offsets[part as usize] = member.offset.try_into().map_err(|_| too_far)?;
            }
        }
        let has = |part: Part| offsets[part as usize] != 0;
        require(has(Part::Kind) && has(Part::Slot), node, "a node has a kind and a slot")?;
        Ok(Self { klass, role, offsets })
    }
}

/// One node.
#[derive(Clone, Copy)]
pub struct Node<'g> {
    at: Address,
    pub id: u16,
    pub kind: FrameSlotKind,
    class: &'g BoundClass,
    window: Window<'g>,
}

impl Node<'_> {
    /// Not yet verified.
    #[inline(always)]
    pub fn slot(&self) -> Option<u32> {
        let slot = self.window.get::<u32>(self.class.offsets[Part::Slot as usize]);
        (slot.cast_signed() >= 0).then_some(slot)
    }

    pub const fn role(&self) -> Role {
        self.class.role
    }

    /// Whether it is read where it is used, and is no statement of its own.
    #[inline(always)]
    pub fn is_part_of_its_users(&self) -> bool {
        match self.role() {
            Role::Constant | Role::Parameter => self.slot().is_none(),
            Role::ValuePhi | Role::MethodCallTarget => true,
            role => role.is_condition(),
        }
    }

    pub const fn breaks(&self, rule: &'static str) -> VerifyError {
        VerifyError::Invalid(self.at, rule)
    }

    pub const fn require(&self, holds: bool, rule: &'static str) -> Result<()> {
        require(holds, self.at, rule)
    }

    #[inline(always)]
    pub fn data<T: Scalar>(&self, part: Part) -> Result<T> {
        match self.class.offsets[part as usize] {
            0 => Err(oops::Error::NoField(Part::NAMES[part as usize]).into()),
            offset => Ok(self.window.get(offset)),
        }
    }

    /// Whether its class has a part that older images lack.
    pub const fn has(&self, part: Part) -> bool {
        self.class.offsets[part as usize] != 0
    }

    pub fn flag(&self, part: Part) -> Result<bool> {
        Ok(self.data::<u8>(part)? != 0)
    }

    /// A reference, which may be null.
    #[inline]
    pub fn reference(&self, part: Part) -> Result<Address> {
        self.data(part).map(address)
    }

    /// A reference that is not null.
    #[inline]
    pub fn required(&self, part: Part) -> Result<Address> {
        match self.reference(part)? {
            Address::NULL => Err(oops::Error::BadField(Part::NAMES[part as usize]).into()),
            at => Ok(at),
        }
    }
}
