//! Reading what `Dump.java` writes. Both come with this crate, so the format has no version.
//!
//! Numbers are big-endian, and a list or text starts with its length. In order, a dump holds:
//!
//! 1. The program's [`Class`]es, each after those that it names, and the descriptions' [`Shape`]s.
//!    Together they are numbered from 0.
//! 2. How many objects are the program's and how many are descriptions, and an [`Outline`] of each.
//! 3. For each class, the values of its static fields, then of the instance fields of its mirror.
//! 4. Each object's elements, or its fields from its own class upwards. A reference is 0 for null,
//!    then counts through the classes' mirrors and the objects.
//! 5. A reference to the `hotcore.Program`.

use anyhow::{Context, Result, bail};
use hotcore::memory::Address;
use hotcore::oops::BasicType;

pub const MIRROR_CLASS: &str = "java/lang/Class";

/// A name and a descriptor.
pub type Field<'a> = (&'a str, &'a str);

pub enum Class<'a> {
    /// `None` is `void`.
    Primitive(Option<BasicType>),
    /// Of this element type.
    Array(usize),
    Declared {
        name: &'a str,
        is_interface: bool,
        superclass: Option<usize>,
        interfaces: Vec<usize>,
        fields: Vec<Field<'a>>,
        statics: Vec<Field<'a>>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Data,
    Input,
    Inputs,
    Successor,
    Successors,
}

/// A class of descriptions or nodes.
pub struct Shape<'a> {
    pub name: &'a str,
    pub is_node: bool,
    pub members: Vec<(Field<'a>, Role)>,
}

/// What it takes to allocate an object.
#[derive(Clone, Copy)]
pub enum Outline<'a> {
    Instance(usize),
    Array {
        element: usize,
        length: u32,
    },
    Graph {
        name: &'a str,
        nodes: u32,
    },
    /// The next node of the last graph.
    Node(usize),
}

/// With its identity hash, or 0 for none.
pub type Hashed<T> = (T, u32);

pub struct Dump<'a> {
    pub classes: Vec<Hashed<Class<'a>>>,
    pub shapes: Vec<Shape<'a>>,
    pub objects: Vec<Hashed<Outline<'a>>>,
    pub descriptions: Vec<Hashed<Outline<'a>>>,
    /// Parts 3 to 5.
    pub values: Reader<'a>,
}

impl<'a> Dump<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader(bytes);
        let classes = reader.list(|it| it.hashed(Reader::class))?;
        let shapes = reader.list(Reader::shape)?;
        let [objects, descriptions] = [reader.word()?, reader.word()?]
            .map(|count| (0..count).map(|_| reader.hashed(Reader::outline)).collect::<Result<_>>());
        Ok(Self { classes, shapes, objects: objects?, descriptions: descriptions?, values: reader })
    }

    /// The instance fields of `java.lang.Class`.
    pub fn mirror_fields(&self) -> &[Field<'a>] {
        let fields = self.classes.iter().find_map(|(class, _)| match class {
            Class::Declared { name: MIRROR_CLASS, fields, .. } => Some(&fields[..]),
            _ => None,
        });
        fields.unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).context("the dump is cut off")
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.try_into()?)
    }

    fn byte(&mut self) -> Result<u8> {
        self.bytes().map(u8::from_be_bytes)
    }

    fn word(&mut self) -> Result<u32> {
        self.bytes().map(u32::from_be_bytes)
    }

    fn index(&mut self) -> Result<usize> {
        Ok(self.word()? as usize)
    }

    fn text(&mut self) -> Result<&'a str> {
        let length = self.index()?;
        Ok(str::from_utf8(self.take(length)?)?)
    }

    fn field(&mut self) -> Result<Field<'a>> {
        Ok((self.text()?, self.text()?))
    }

    fn hashed<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Hashed<T>> {
        let hash = self.word()?;
        Ok((item(self)?, hash))
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.word()?).map(|_| item(self)).collect()
    }

    fn class(&mut self) -> Result<Class<'a>> {
        Ok(match self.byte()? {
            b'[' => Class::Array(self.index()?),
            b'L' => Class::Declared {
                name: self.text()?,
                is_interface: self.byte()? != 0,
                superclass: self.word()?.cast_signed().try_into().ok(),
                interfaces: self.list(Self::index)?,
                fields: self.list(Self::field)?,
                statics: self.list(Self::field)?,
            },
            code => Class::Primitive(BasicType::from_descriptor(code)),
        })
    }

    fn shape(&mut self) -> Result<Shape<'a>> {
        let roles = [Role::Data, Role::Input, Role::Inputs, Role::Successor, Role::Successors];
        let role = |code: u8| roles.get(usize::from(code)).copied().context("an unknown role");
        let (name, is_node) = (self.text()?, self.byte()? != 0);
        Ok(Shape { name, is_node, members: self.list(|it| Ok((it.field()?, role(it.byte()?)?)))? })
    }

    fn outline(&mut self) -> Result<Outline<'a>> {
        Ok(match self.byte()? {
            b'L' => Outline::Instance(self.index()?),
            b'N' => Outline::Node(self.index()?),
            b'[' => Outline::Array { element: self.index()?, length: self.word()? },
            b'G' => Outline::Graph { name: self.text()?, nodes: self.word()? },
            other => bail!("an unknown kind of object, {other}"),
        })
    }

    /// `addresses` has what each reference stands for.
    pub fn reference(&mut self, addresses: &[Address]) -> Result<Address> {
        addresses.get(self.index()?).copied().context("a reference leads nowhere")
    }
}
