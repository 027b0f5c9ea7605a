//! The fields and elements that statements load and store.

use super::nodes::{Node, Part, Role};
use super::operand::{Constant, Operand};
use super::reader::Graph;
use crate::exec::image::error::Result;
use crate::frame::FrameSlotKind as Kind;
use crate::memory::Address;
use crate::oops::BasicType;

/// A place in the heap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Location {
    /// A field. A null object throws `NullPointerException`.
    Field {
        /// The object. For a static field it is the constant `Class` that holds it.
        object: Operand,
        /// The `Class` that declares it.
        holder: Address,
        /// The field's offset, which is a multiple of its size.
        offset: u16,
    },
    /// An element. A null array, an index outside it, or a store of an object of the wrong class
    /// throws.
    Element {
        /// The array.
        array: Operand,
        /// An `Int`.
        index: Operand,
    },
}

impl Location {
    /// The place that a node loads or stores, and the type of what is there.
    pub(super) fn read<'g>(graph: &Graph<'g>, node: &Node<'g>) -> Result<(Self, BasicType)> {
        if matches!(node.role(), Role::LoadIndexed | Role::StoreIndexed) {
            let element = BasicType::from_code(node.data(Part::Element)?);
            let array = graph.input(node, Part::Array, Kind::Object)?;
            let location =
                Self::Element { array, index: graph.input(node, Part::Index, Kind::Int)? };
            return Ok((location, element.ok_or(node.breaks("an element's type is 4 to 12"))?));
        }
        let (holder, name) = (node.required(Part::Holder)?, node.required(Part::Field)?);
        let field = graph.graphs.fields.find(graph.graphs.program, holder, name)?;
        let object = match field.is_static {
            true => Operand::Constant(Constant::Object(holder), None),
            false => graph.input(node, Part::Object, Kind::Object)?,
        };
        Ok((Self::Field { object, holder, offset: field.offset }, field.basic_type))
    }
}

/// When a store must test that the array takes the value's class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreCheck {
    /// Never: it stores a number or to a field, or no array that can come here refuses the value.
    None,
    /// Unless the array has exactly this klass, which takes the value.
    UnlessExactly(Address),
    /// Each time.
    Always,
}

impl StoreCheck {
    pub(super) fn read<'g>(graph: &Graph<'g>, node: &Node<'g>, stored: BasicType) -> Result<Self> {
        if node.role() != Role::StoreIndexed || stored != BasicType::Object {
            return Ok(Self::None);
        } else if !node.has(Part::AlwaysFits) {
            return Ok(Self::Always);
        } else if node.flag(Part::AlwaysFits)? {
            return Ok(Self::None);
        }
        let Some(mirror) = node.reference(Part::Type)?.non_null() else { return Ok(Self::Always) };
        let program = graph.graphs.program;
        Ok(Self::UnlessExactly(program.klass_of(&program.image().vm(), mirror)?.address()))
    }
}

/// The kind of a value of this type once it is loaded.
pub const fn loaded_kind(basic_type: BasicType) -> Kind {
    match Kind::of_java(basic_type) {
        Kind::Boolean | Kind::Byte => Kind::Int,
        kind => kind,
    }
}
