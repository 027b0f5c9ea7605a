//! Finding what a node means, and where its edges are, through its node class.

use crate::exec::image::bytes::Bytes;
use crate::exec::image::error::{Result, VerifyError, require};
use crate::exec::image::file::Image;
use crate::exec::image::method::kind_of;
use crate::exec::image::program::Program;
use crate::frame::FrameSlotKind;
use crate::memory::{Address, Memory, Scalar};
use crate::node::{EdgeKind, NodeClass};
use crate::oops::{self, BasicType, Vm};

macro_rules! named {
    ($(#[$doc:meta])* $enum:ident { $($name:ident $(= $text:literal)?)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $enum { $($name),* }

        impl $enum {
            const ALL: &[(Self, &str)] = &[$((Self::$name, named!(@text $name $($text)?))),*];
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
    offsets: [u8; Part::ALL.len()],
}

/// A hash table by klass. It is larger than the number of roles, so a search ends.
pub struct NodeClasses {
    table: [Option<BoundClass>; Self::SIZE],
    count: usize,
}

impl NodeClasses {
    /// A prime, since klasses lie at even distances.
    const SIZE: usize = 83;

    pub const fn new() -> Self {
        const { assert!(Role::ALL.len() < Self::SIZE) };
        Self { table: [None; Self::SIZE], count: 0 }
    }

    /// Where a klass is in the table, or would be.
    #[inline]
    fn place(&self, klass: u32) -> usize {
        let mut place = (klass % Self::SIZE as u32) as usize;
        while self.table[place].as_ref().is_some_and(|it| it.klass != klass) {
            place = (place + 1) % Self::SIZE;
        }
        place
    }

    /// Decodes the node class of the node at `at`, unless that has been done.
    #[inline]
    pub fn learn(&mut self, vm: &Vm<'_, Image<'_>>, at: Address) -> Result<()> {
        let klass = Bytes(vm.memory().bytes()).klass(at)?;
        let place = self.place(klass);
        if self.table[place].is_none() {
            require(self.count < Role::ALL.len(), at, "each class of node is there once")?;
            self.table[place] = Some(BoundClass::of(vm, at, klass)?);
            self.count += 1;
        }
        Ok(())
    }

    /// Reads a node whose class has been learnt.
    #[inline]
    pub fn node<'g>(&'g self, program: &Program<'g>, at: Address, id: u16) -> Result<Node<'g>> {
        let bytes = program.bytes();
        let class = self.table[self.place(bytes.klass(at)?)].as_ref();
        let class = class.ok_or(VerifyError::Invalid(at, RUNS))?;
        let node = Node { at, id, kind: FrameSlotKind::Illegal, slot: None, class, bytes };
        let slot = Some(node.data::<u32>(Part::Slot)?).filter(|it| it.cast_signed() >= 0);
        let kind = kind_of(node.data(Part::Kind)?).ok_or(node.breaks("a kind is 0 to 5"))?;
        Ok(Node { kind, slot, ..node })
    }
}

const RUNS: &str = "its class of node is one that runs";

impl BoundClass {
    fn of(vm: &Vm<'_, Image<'_>>, node: Address, klass: u32) -> Result<Self> {
        let class = NodeClass::of(&vm.object(node)?)?;
        let name = class.klass()?.symbol()?.body();
        let name = Bytes(vm.memory().bytes()).slice(name.start, name.len())?;
        let simple = name.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        let role = Role::ALL.iter().find(|(_, name)| name.as_bytes() == simple);
        let &(role, _) = role.ok_or(VerifyError::Invalid(node, RUNS))?;
        let mut offsets = [0; Part::ALL.len()];
        let edges = class.edges(EdgeKind::Input)?.chain(class.edges(EdgeKind::Successor)?);
        for member in edges.chain(class.data()?) {
            let member = member?;
            let is_named =
                |name: &str| name.len() == member.name.len() as usize && member.name.is(name);
            if let Some(&(part, _)) = Part::ALL.iter().find(|(_, name)| is_named(name)) {
                let too_far = VerifyError::Invalid(node, "a node is smaller than 256 bytes");
                offsets[part as usize] = member.offset.try_into().map_err(|_| too_far)?;
            }
        }
        Ok(Self { klass, role, offsets })
    }
}

/// One node.
#[derive(Clone, Copy)]
pub struct Node<'g> {
    at: Address,
    pub id: u16,
    pub kind: FrameSlotKind,
    /// Not yet verified.
    pub slot: Option<u32>,
    class: &'g BoundClass,
    bytes: Bytes<'g>,
}

impl<'g> Node<'g> {
    pub const fn role(&self) -> Role {
        self.class.role
    }

    /// Whether it is read where it is used, and is no statement of its own.
    pub const fn is_part_of_its_users(&self) -> bool {
        match self.role() {
            Role::Constant | Role::Parameter => self.slot.is_none(),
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

    #[inline]
    fn place(&self, part: Part) -> Result<Address> {
        match self.class.offsets[part as usize] {
            0 => Err(oops::Error::NoField(Part::ALL[part as usize].1).into()),
            offset => Ok(self.at + offset.into()),
        }
    }

    #[inline]
    pub fn data<T: Scalar>(&self, part: Part) -> Result<T> {
        Ok(self.bytes.load(self.place(part)?)?)
    }

    pub fn flag(&self, part: Part) -> Result<bool> {
        Ok(self.data::<u8>(part)? != 0)
    }

    /// A reference, which may be null.
    #[inline]
    pub fn reference(&self, part: Part) -> Result<Address> {
        Ok(self.bytes.reference(self.place(part)?)?)
    }

    /// A reference that is not null.
    #[inline]
    pub fn required(&self, part: Part) -> Result<Address> {
        match self.reference(part)? {
            Address::NULL => Err(oops::Error::BadField(Part::ALL[part as usize].1).into()),
            at => Ok(at),
        }
    }

    /// The numbers in an `int[]`.
    pub fn ints(&self, part: Part) -> Result<&'g [[u8; 4]]> {
        Ok(self.bytes.elements(self.required(part)?, BasicType::Int)?)
    }
}
