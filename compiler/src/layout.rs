//! From the driver's dump to an image's bytes.

use anyhow::{Context, Error, Result, ensure};
use hotcore::define::{ClassSpec, DefineError, Graphs, NodeSpec, Space};
use hotcore::exec::{Contents, Image};
use hotcore::memory::{Address, Buffer, Span};
use hotcore::oops::BasicType;

use crate::contents::{Content, fill, make_lists};
use crate::dump::{Class, Dump, Field, Hashed, MIRROR_CLASS, Outline, Role, Shape};

/// A generous guess at the metadata of one class.
const CLASS_BYTES: u64 = 4 << 10;
/// A mark, a compressed klass and a length.
const ARRAY_HEADER: u64 = 16;
/// The most that a byte of a dump grows to: an empty list of edges is 4 bytes, and becomes 40.
const GROWTH: u64 = 16;

type Nodes<'s, 'b> = Graphs<'s, Buffer<'b>>;
/// A field's offset, and what it holds.
type Member = (u64, Content);

/// A class of the dump, once it is defined.
#[derive(Clone, Default)]
struct Type {
    /// Null for a primitive type.
    klass: Address,
    primitive: Option<BasicType>,
    /// The instance fields in the dump's order.
    fields: Vec<Member>,
    statics: Vec<Member>,
}

/// What has been laid out, by the dump's numbers.
struct Placed {
    types: Vec<Type>,
    /// The instance fields of `java.lang.Class`.
    mirror_fields: Vec<Member>,
    addresses: Vec<Address>,
}

pub fn image(bytes: &[u8]) -> Result<Vec<u8>> {
    let dump = Dump::parse(bytes)?;
    let metadata = metadata_bytes(&dump)?;
    // Mirrors and node classes take less room than their klasses.
    let room = (2 * metadata + GROWTH * bytes.len() as u64).min(Image::MAX_BYTES);
    let mut image = vec![0; room as usize];
    let mut space = new_space(&mut image, metadata, &dump)?;

    let mut placed = Placed::classes(&mut space, &dump)?;
    placed.allocate(&mut space, &dump.objects)?;
    let objects = space.objects();
    let mut graphs = placed.shapes(&mut space, &dump)?;
    placed.describe(&mut graphs, &dump.descriptions)?;
    let addresses = &placed.addresses;
    let contents = placed.contents(&dump).map(|(_, content)| content);
    let lists = make_lists(&mut graphs, contents, dump.values, addresses)?;
    let (end, roots) = (space.objects().end, *space.vm().roots()?);

    image.truncate(end.get() as usize);
    let mut values = dump.values;
    fill(&mut image, placed.contents(&dump), &mut values, addresses, &lists)?;
    Image::seal(&mut image, &Contents { objects, program: values.reference(addresses)?, roots })?;
    Ok(image)
}

/// Adds machine code to an image that has none.
pub fn add_machine_code(image: &mut Vec<u8>, code: &[u8]) -> Result<()> {
    let (contents, start) = (*Image::parse(image)?.contents(), image.len());
    image.extend(code);
    ensure!(image.len() as u64 <= Image::MAX_BYTES, "the image is too large");
    Ok(Image::seal_with_code(image, &contents, start as u32)?)
}

/// Where the metadata ends, found by defining the classes alone.
fn metadata_bytes(dump: &Dump<'_>) -> Result<u64> {
    let attempt = |room: u64| -> Result<u64> {
        let mut scratch = vec![0; 2 * room as usize];
        let mut space = new_space(&mut scratch, room, dump)?;
        Placed::classes(&mut space, dump)?.shapes(&mut space, dump)?;
        Ok(space.metadata().end.get())
    };
    let is_full = |error: &Error| matches!(error.downcast_ref(), Some(DefineError::Full { .. }));
    let mut room = CLASS_BYTES * (dump.classes.len() + dump.shapes.len()) as u64 + CLASS_BYTES;
    loop {
        match attempt(room) {
            Err(error) if is_full(&error) && room < Image::MAX_BYTES => room *= 2,
            outcome => return outcome,
        }
    }
}

fn new_space<'b>(
    bytes: &'b mut [u8],
    metadata_end: u64,
    dump: &Dump<'_>,
) -> Result<Space<Buffer<'b>>> {
    let [start, middle, end] =
        [Image::HEADER_BYTES, metadata_end, bytes.len() as u64].map(Address::new);
    let buffer = Buffer::new(Address::NULL, Image::BYTE_ORDER, bytes);
    let (metadata, objects) = (Span::new(start, middle), Span::new(middle, end));
    let mut space = Space::with_mirror_fields(
        buffer,
        metadata,
        objects,
        Image::ENCODING,
        dump.mirror_fields(),
    )?;
    space.align_klasses();
    Ok(space)
}

impl Placed {
    /// Defines the program's classes.
    fn classes(space: &mut Space<Buffer<'_>>, dump: &Dump<'_>) -> Result<Self> {
        // Code can find these through other mirrors, so they may not first appear with the graphs.
        for primitive in BasicType::ALL.into_iter().filter(|&it| it != BasicType::Object) {
            space.primitive_mirror(Some(primitive))?;
        }
        space.array_klass(space.string_klass())?;

        let class_klass = space.vm().roots()?.class_klass;
        let mirror_fields = dump.mirror_fields().iter().map(|it| member(space, class_klass, it.0));
        let mirror_fields = mirror_fields.collect::<Result<_>>()?;
        let mut placed = Self { types: Vec::new(), mirror_fields, addresses: vec![Address::NULL] };
        for (class, hash) in &dump.classes {
            let defined = placed.class(space, class)?;
            let mirror = match defined.klass.non_null() {
                Some(klass) => space.mirror(klass)?,
                None => space.primitive_mirror(defined.primitive)?,
            };
            space.set_hash(mirror, *hash)?;
            placed.types.push(defined);
            placed.addresses.push(mirror);
        }
        Ok(placed)
    }

    fn class(&self, space: &mut Space<Buffer<'_>>, class: &Class<'_>) -> Result<Type> {
        Ok(match *class {
            Class::Primitive(primitive) => Type { primitive, ..Type::default() },
            Class::Array(element) => {
                Type { klass: self.array_of(space, element)?, ..Type::default() }
            }
            Class::Declared {
                name,
                is_interface,
                superclass,
                ref interfaces,
                ref fields,
                ref statics,
            } => {
                let parent = superclass.map(|index| &self.types[index]);
                let interfaces: Vec<_> =
                    interfaces.iter().map(|&it| self.types[it].klass).collect();
                let (superclass, interfaces) = (parent.map(|it| it.klass), &interfaces[..]);
                let spec =
                    ClassSpec { name, superclass, interfaces, fields, statics, is_interface };
                let klass = space.built_in(name).map_or_else(|| space.class(spec), Ok);
                let klass = klass.context(name.to_owned())?;
                if name == MIRROR_CLASS {
                    space.add_mirror_interfaces(interfaces)?;
                }
                let members = |fields: &[Field<'_>]| {
                    let members = fields.iter().map(|it| member(space, klass, it.0));
                    members.collect::<Result<Vec<_>>>().context(name.to_owned())
                };
                let mut fields = members(fields)?;
                fields.extend(parent.into_iter().flat_map(|it| &it.fields));
                Type { klass, primitive: None, fields, statics: members(statics)? }
            }
        })
    }

    fn array_of(&self, space: &mut Space<Buffer<'_>>, element: usize) -> Result<Address> {
        Ok(match self.types[element] {
            Type { primitive: Some(primitive), .. } => space.primitive_array_klass(primitive),
            Type { klass, .. } => space.array_klass(klass),
        }?)
    }

    /// Defines every class that descriptions and graphs need.
    fn shapes<'s, 'b>(
        &mut self,
        space: &'s mut Space<Buffer<'b>>,
        dump: &Dump<'_>,
    ) -> Result<Nodes<'s, 'b>> {
        let mut graphs = Graphs::new(space)?;
        // The first list defines the class of arrays of nodes.
        graphs.list(&[])?;
        for shape in &dump.shapes {
            let klass = define_shape(&mut graphs, shape).context(shape.name.to_owned())?;
            let fields = shape.members.iter().map(|&((name, _), role)| {
                let is_list = matches!(role, Role::Inputs | Role::Successors);
                let (offset, content) = member(graphs.space(), klass, name)?;
                Ok((offset, if is_list { Content::Edges } else { content }))
            });
            let fields = fields.collect::<Result<_>>()?;
            self.types.push(Type { klass, fields, ..Type::default() });
        }
        for &(outline, _) in &dump.descriptions {
            if let Outline::Array { element, .. } = outline {
                self.array_of(graphs.space(), element)?;
            }
        }
        Ok(graphs)
    }

    /// Allocates instances and arrays.
    fn allocate(
        &mut self,
        space: &mut Space<Buffer<'_>>,
        all: &[Hashed<Outline<'_>>],
    ) -> Result<()> {
        for &(outline, hash) in all {
            let object = match outline {
                Outline::Instance(class) => space.instance(self.types[class].klass, &[]),
                Outline::Array { element, length } => {
                    let klass = self.array_of(space, element)?;
                    space.array(klass, length)
                }
                Outline::Graph { .. } | Outline::Node(_) => {
                    anyhow::bail!("a graph is out of place")
                }
            }?;
            if hash != 0 {
                space.set_hash(object, hash)?;
            }
            self.addresses.push(object);
        }
        Ok(())
    }

    /// Allocates graphs, nodes and the other descriptions.
    fn describe(&mut self, graphs: &mut Nodes<'_, '_>, all: &[Hashed<Outline<'_>>]) -> Result<()> {
        let mut graph = Address::NULL;
        for &description in all {
            match description.0 {
                Outline::Graph { name, nodes } => {
                    graph = graphs.graph_with_room(name, nodes)?;
                    self.addresses.push(graph);
                }
                Outline::Node(class) => {
                    self.addresses.push(graphs.add(graph, self.types[class].klass, &[])?);
                }
                _ => self.allocate(graphs.space(), &[description])?,
            }
        }
        Ok(())
    }

    /// The place of each value, in the dump's order.
    fn contents(&self, dump: &Dump<'_>) -> impl Iterator<Item = (Address, Content)> {
        let (mirrors, objects) = self.addresses[1..].split_at(dump.classes.len());
        let of_mirrors = self.types.iter().zip(mirrors).flat_map(|(class, &mirror)| {
            let fields = class.statics.iter().chain(&self.mirror_fields);
            fields.map(move |&(offset, content)| (mirror + offset, content))
        });
        let outlines = dump.objects.iter().chain(&dump.descriptions);
        of_mirrors.chain(outlines.zip(objects).flat_map(|(&(outline, _), &object)| {
            let (fields, elements) = match outline {
                Outline::Instance(class) | Outline::Node(class) => {
                    (&self.types[class].fields[..], None)
                }
                Outline::Array { element, length } => {
                    let basic_type = self.types[element].primitive.unwrap_or(BasicType::Object);
                    (&[][..], Some((ARRAY_HEADER, Content::values(basic_type, length))))
                }
                Outline::Graph { .. } => (&[][..], None),
            };
            let members = fields.iter().copied().chain(elements);
            members.map(move |(offset, content)| (object + offset, content))
        }))
    }
}

fn member(space: &Space<Buffer<'_>>, klass: Address, name: &str) -> Result<Member> {
    let slot = space.slot(klass, name).with_context(|| format!("the field {name}"))?;
    Ok((slot.offset(), Content::values(slot.basic_type(), 1)))
}

fn define_shape(graphs: &mut Nodes<'_, '_>, shape: &Shape<'_>) -> Result<Address> {
    let with = |role| shape.members.iter().filter(move |it| it.1 == role).map(|it| it.0);
    let (name, data) = (shape.name, &with(Role::Data).collect::<Vec<_>>());
    if !shape.is_node {
        return Ok(graphs.space().class(ClassSpec { fields: data, ..ClassSpec::new(name) })?);
    }
    let [inputs, input_lists, successors, successor_lists] =
        &[Role::Input, Role::Inputs, Role::Successor, Role::Successors]
            .map(|role| with(role).map(|(name, _)| name).collect::<Vec<_>>());
    Ok(graphs.class(NodeSpec { name, inputs, input_lists, successors, successor_lists, data })?)
}
