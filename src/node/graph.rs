//! Whole graphs.

use super::Node;
use crate::memory::Address;
use crate::oops::{
    Backing, BasicType, Error, JavaString, Klass, Known, KnownKlass, Method, Object, Value, handle,
};

/// An object that is a Graal graph.
pub struct Graph<'v, M> {
    object: Object<'v, M>,
}

handle!(Graph, |graph| graph.object);

impl<'v, M: Backing> Graph<'v, M> {
    /// Whether the objects of `klass` are graphs.
    pub fn is_graph_klass(klass: &Klass<'v, M>) -> Result<bool, Error> {
        Ok(klass.graal_base(KnownKlass::Graph)?.is_some())
    }

    /// `object` as a graph. An object that is none is an error.
    pub fn new(object: Object<'v, M>) -> Result<Self, Error> {
        if Self::is_graph_klass(&object.klass())? {
            Ok(Self { object })
        } else {
            Err(Error::Expected(object.address(), &"a Graal graph"))
        }
    }

    /// The graph as an object.
    pub const fn object(&self) -> Object<'v, M> {
        self.object
    }

    /// Its live nodes, by id.
    pub fn nodes(
        &self,
    ) -> Result<impl Iterator<Item = Result<Node<'v, M>, Error>> + use<'v, M>, Error> {
        let nodes = self.object.known_array(Known::GraphNodes, BasicType::Object)?;
        let size = self.object.known_count(Known::GraphSize)?;
        if size > nodes.len() {
            return Err(Error::BadField("nodesSize"));
        }
        let node = move |index: u32| {
            let Some(node) = nodes.reference(index)?.map(Node::new).transpose()? else {
                return Ok(None);
            };
            // Graal keeps a node at its id, so damage cannot make one node many.
            let is_in_place = node.id()?.cast_unsigned() == index;
            if is_in_place { Ok(Some(node)) } else { Err(Error::BadField("nodes")) }
        };
        Ok((0..size).filter_map(move |index| node(index).transpose()))
    }

    /// The name that it was given. Graphs of methods usually have none.
    pub fn name(&self) -> Result<Option<JavaString<'v, M>>, Error> {
        self.object.reference("name")?.map(|name| name.expect_string()).transpose()
    }

    /// The method that it was parsed from, if that is one of the VM's.
    pub fn method(&self) -> Result<Option<Method<'v, M>>, Error> {
        let method = self
            .object
            .reference("rootMethod")
            .and_then(|method| method.map(|method| method.get("metaspaceMethod")).transpose());
        match method {
            Ok(Some(Value::Long(at))) if at != 0 => {
                self.object.vm().method(Address::new(at.cast_unsigned())).map(Some)
            }
            Ok(_) | Err(Error::NoField(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }
}
