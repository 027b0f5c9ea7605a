//! What a `NodeClass` object says of its nodes.

use core::fmt;

use crate::oops::{
    Array, Backing, BasicType, Error, JavaString, Klass, Known, KnownKlass, Mirrored, Object, Text,
    Value, handle, write_escaped,
};

/// The two sorts of edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeKind {
    /// To a node that this one uses.
    Input,
    /// To a node that control may reach next.
    Successor,
}

/// Graal's description of one class of nodes.
pub struct NodeClass<'v, M> {
    object: Object<'v, M>,
}

handle!(NodeClass, |class| class.object);

impl<M> PartialEq for NodeClass<'_, M> {
    fn eq(&self, other: &Self) -> bool {
        self.object == other.object
    }
}

impl<M> Eq for NodeClass<'_, M> {}

impl<'v, M: Backing> NodeClass<'v, M> {
    /// The node class of the nodes of `klass`, or `None` if it has none, or none yet.
    ///
    /// Find it once, and then tell nodes apart by comparing. In a running JVM it holds until objects
    /// next move; [`Klass::bind`] gives a test that outlasts that.
    ///
    /// ```
    /// # hotcore_fixtures::SPARCV9_JDK11.open(|vm, _| {
    /// # let node = vm.object(hotcore_fixtures::SPARCV9_JDK11.address_of("graph.fib.12"))?;
    /// use hotcore::node::NodeClass;
    ///
    /// let klass = vm.find_klass("org.graalvm.compiler.nodes.calc.AddNode")?.expect("it is loaded");
    /// let add = NodeClass::of_klass(&klass)?.expect("it is a class of nodes");
    /// assert_eq!(NodeClass::of(&node)?, add);
    /// # Ok::<(), hotcore::oops::Error>(()) }).unwrap();
    /// ```
    pub fn of_klass(klass: &Klass<'v, M>) -> Result<Option<Self>, Error> {
        let vm = klass.vm();
        let at = match vm.layout().graal_node_class() {
            Ok(slot) if klass.layout_helper()?.is_instance() => klass.pointer(slot)?,
            Err(_) if klass.graal_base(KnownKlass::Node)?.is_some() => {
                // Each class of nodes makes its own, and keeps it in this static.
                match klass.declared_field("TYPE")?.map(|it| it.static_value()).transpose()? {
                    Some(Value::Object(at)) => at,
                    _ => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        Ok(vm.object_or_null(at)?.map(|object| Self { object }))
    }

    /// The node class of `node`. An object that is no node is an error.
    pub fn of(node: &Object<'v, M>) -> Result<Self, Error> {
        let vm = node.vm();
        Ok(Self { object: vm.object(vm.node_class(node.address())?)? })
    }

    /// The `NodeClass` object itself.
    pub const fn object(&self) -> Object<'v, M> {
        self.object
    }

    /// The klass of the nodes that it describes.
    pub fn klass(&self) -> Result<Klass<'v, M>, Error> {
        match self.object.follow_known(Known::Clazz)?.mirrored()? {
            Some(Mirrored::Klass(klass)) => Ok(klass),
            _ => Err(Error::BadField("clazz")),
        }
    }

    /// The name that Graal prints. Graal fills it in on first use; until then this is the class's
    /// simple name less `Node`, which is Graal's choice too unless an annotation says otherwise.
    pub fn short_name(&self) -> Result<ShortName<'v, M>, Error> {
        let name = self.object.known_address(Known::ShortName)?;
        Ok(ShortName(match self.object.vm().object_or_null(name)? {
            Some(name) => Spelling::Given(name.expect_name()?),
            None => Spelling::Derived(self.klass()?.name()?),
        }))
    }

    /// The fields that hold its nodes' edges of one kind.
    pub fn edges(&self, kind: EdgeKind) -> Result<Members<'v, M>, Error> {
        let edges = self.object.follow_known(match kind {
            EdgeKind::Input => Known::Inputs,
            EdgeKind::Successor => Known::Successors,
        })?;
        Members::new(edges, edges.known_count(Known::DirectCount)?)
    }

    /// The fields that hold its nodes' data: everything that is no edge.
    pub fn data(&self) -> Result<Members<'v, M>, Error> {
        Members::new(self.object.follow_known(Known::Data)?, u32::MAX)
    }
}

/// One field that a [`NodeClass`] lists.
pub struct Member<'v, M> {
    /// Its name.
    pub name: JavaString<'v, M>,
    /// Its offset in a node.
    pub offset: u64,
    /// Whether it holds a `NodeList` of edges instead of one.
    pub is_list: bool,
}

handle!(Member, |member| member.offset);

/// The iterator of [`NodeClass::edges`] and [`NodeClass::data`]. It ends after an error.
pub struct Members<'v, M> {
    offsets: Array<'v, M>,
    names: Array<'v, M>,
    direct: u32,
    next: u32,
}

impl<'v, M: Backing> Members<'v, M> {
    fn new(fields: Object<'v, M>, direct: u32) -> Result<Self, Error> {
        let offsets = fields.known_array(Known::Offsets, BasicType::Long)?;
        let names = fields.known_array(Known::Names, BasicType::Object)?;
        // A class file has room for no more fields than this.
        if offsets.len() > u16::MAX.into() {
            return Err(Error::BadField("offsets"));
        }
        Ok(Self { offsets, names, direct, next: 0 })
    }

    fn get(&self, index: u32) -> Result<Member<'v, M>, Error> {
        let Value::Long(offset) = self.offsets.get(index)? else {
            return Err(Error::BadField("offsets"));
        };
        let name = self.names.reference(index)?.ok_or(Error::BadField("names"))?.expect_name()?;
        Ok(Member { name, offset: offset.cast_unsigned(), is_list: index >= self.direct })
    }
}

impl<'v, M: Backing> Iterator for Members<'v, M> {
    type Item = Result<Member<'v, M>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let member = (self.next < self.offsets.len()).then(|| self.get(self.next))?;
        self.next = if member.is_ok() { self.next + 1 } else { u32::MAX };
        Some(member)
    }
}

/// The result of [`NodeClass::short_name`], for display.
pub struct ShortName<'v, M>(Spelling<'v, M>);

enum Spelling<'v, M> {
    Given(JavaString<'v, M>),
    Derived(Text<'v, M>),
}

impl<M: Backing> fmt::Display for ShortName<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match &self.0 {
            Spelling::Given(name) => return name.fmt(f),
            Spelling::Derived(name) => name.units(),
        };
        let is_separator = |unit| unit == u16::from(b'.') || unit == u16::from(b'$');
        let last = name.clone().enumerate().filter(|&(_, unit)| is_separator(unit)).last();
        let simple = name.skip(last.map_or(0, |(index, _)| index + 1));
        let (length, is) =
            (simple.clone().count(), |text: &str| simple.clone().eq(text.encode_utf16()));
        let stem = length.saturating_sub("Node".len());
        let has_suffix = simple.clone().skip(stem).eq("Node".encode_utf16());
        let keep = if has_suffix && !is("StartNode") && !is("EndNode") { stem } else { length };
        write_escaped(f, simple.take(keep))
    }
}
