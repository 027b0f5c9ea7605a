//! Nodes and the edges between them.

use super::{EdgeKind, Member, Members, NodeClass};
use crate::memory::Memory;
use crate::oops::{Array, Backing, BasicType, Error, JavaString, Known, Object, Value, handle};

/// An object that is a Graal node.
pub struct Node<'v, M> {
    object: Object<'v, M>,
    class: NodeClass<'v, M>,
}

handle!(Node, |node| node.object);

impl<'v, M: Backing> Node<'v, M> {
    /// `object` as a node. An object that is none is an error.
    pub fn new(object: Object<'v, M>) -> Result<Self, Error> {
        Ok(Self { object, class: NodeClass::of(&object)? })
    }

    /// The node as an object.
    pub const fn object(&self) -> Object<'v, M> {
        self.object
    }

    /// Its node class.
    pub const fn class(&self) -> NodeClass<'v, M> {
        self.class
    }

    /// Its number in its graph. It is negative before the node is added and after it is deleted.
    pub fn id(&self) -> Result<i32, Error> {
        match self.object.node_field(Known::NodeId) {
            Ok(at) => Ok(self.object.vm().memory().load::<u32>(at)?.cast_signed()),
            // A firmware's own class can be made a node with no base class.
            Err(Error::Expected(..)) => self.object.int("id"),
            Err(error) => Err(error),
        }
    }

    /// Its edges of one kind, in Graal's order: single edges, then each list's elements.
    pub fn edges(&self, kind: EdgeKind) -> Result<Edges<'v, M>, Error> {
        Ok(Edges { node: self.object, members: Some(self.class.edges(kind)?), list: None })
    }

    /// The value of one of its class's [`data`](NodeClass::data) members.
    pub fn data(&self, member: &Member<'v, M>) -> Result<Value, Error> {
        for klass in self.object.klass().supers() {
            for field in klass?.fields()? {
                let field = field?;
                if !field.is_static() && field.offset() == member.offset {
                    return self.object.value_of(&field);
                }
            }
        }
        Err(Error::Damaged(self.class.object().address()))
    }
}

/// One edge out of a node.
pub struct Edge<'v, M> {
    /// The name of its field. The elements of a list share one.
    pub name: JavaString<'v, M>,
    /// Where it leads, if it is set.
    pub target: Option<Node<'v, M>>,
}

handle!(Edge, |edge| edge.target);

/// The iterator of [`Node::edges`]. It ends after an error.
pub struct Edges<'v, M> {
    node: Object<'v, M>,
    members: Option<Members<'v, M>>,
    list: Option<(JavaString<'v, M>, Array<'v, M>, core::ops::Range<u32>)>,
}

impl<'v, M: Backing> Edges<'v, M> {
    fn advance(&mut self) -> Result<Option<Edge<'v, M>>, Error> {
        let edge = |name, target: Option<_>| {
            Ok(Some(Edge { name, target: target.map(Node::new).transpose()? }))
        };
        loop {
            if let Some((name, nodes, indices)) = &mut self.list
                && let Some(index) = indices.next()
            {
                return edge(*name, nodes.reference(index)?);
            }
            let Some(member) = self.members.as_mut().and_then(Iterator::next).transpose()? else {
                return Ok(None);
            };
            let vm = self.node.vm();
            match vm.object_or_null(vm.reference(self.node.address() + member.offset)?)? {
                target if !member.is_list => return edge(member.name, target),
                Some(list) => {
                    let nodes = list.known_array(Known::ListNodes, BasicType::Object)?;
                    self.list = Some((member.name, nodes, 0..list.known_count(Known::ListSize)?));
                }
                None => {}
            }
        }
    }
}

impl<'v, M: Backing> Iterator for Edges<'v, M> {
    type Item = Result<Edge<'v, M>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().inspect_err(|_| (self.members, self.list) = (None, None)).transpose()
    }
}
