//! Copying a dump's values to their places in an image.
//!
//! Both are big-endian, so numbers are copied as bytes. The values come from a JVM's heap, so their
//! classes need no check.

use anyhow::{Context, Result};
use hotcore::define::Graphs;
use hotcore::exec::Image;
use hotcore::memory::{Address, Buffer};
use hotcore::oops::{BasicType, Value};

use crate::dump::Reader;

/// In a dump and in an image alike.
const REFERENCE_BYTES: usize = 4;

/// What a field or an array holds.
#[derive(Clone, Copy)]
pub enum Content {
    Bytes(usize),
    References(usize),
    /// A list of a node's edges, which becomes an object of its own.
    Edges,
}

impl Content {
    pub fn values(basic_type: BasicType, count: u32) -> Self {
        match basic_type.size() {
            Some(size) => Self::Bytes(size as usize * count as usize),
            None => Self::References(count as usize),
        }
    }
}

/// Makes each list of edges. `addresses` has what each reference of the dump stands for.
pub fn make_lists(
    graphs: &mut Graphs<'_, Buffer<'_>>,
    contents: impl Iterator<Item = Content>,
    mut values: Reader<'_>,
    addresses: &[Address],
) -> Result<Vec<Address>> {
    let mut lists = Vec::new();
    for content in contents {
        match content {
            Content::Bytes(count) => _ = values.take(count)?,
            Content::References(count) => _ = values.take(count * REFERENCE_BYTES)?,
            Content::Edges => {
                let targets = values.list(|it| it.reference(addresses))?;
                if let Value::Object(list) = graphs.list(&targets)? {
                    lists.push(list);
                }
            }
        }
    }
    Ok(lists)
}

/// Sets every field and element. `lists` is what [`make_lists`] gave.
pub fn fill(
    image: &mut [u8],
    contents: impl Iterator<Item = (Address, Content)>,
    values: &mut Reader<'_>,
    addresses: &[Address],
    lists: &[Address],
) -> Result<()> {
    let compression = Image::ENCODING.oops.context("an image's references are compressed")?;
    let narrow =
        |at| compression.encode(at).map(u32::to_be_bytes).context("the image is too large");
    let mut lists = lists.iter();
    for (at, content) in contents {
        let place = &mut image[at.get() as usize..];
        match content {
            Content::Bytes(count) => place[..count].copy_from_slice(values.take(count)?),
            Content::References(count) => {
                for reference in &mut place.as_chunks_mut().0[..count] {
                    *reference = narrow(values.reference(addresses)?)?;
                }
            }
            Content::Edges => {
                values.list(|it| it.reference(addresses).map(drop))?;
                let list = *lists.next().context("a list of edges was not made")?;
                place[..REFERENCE_BYTES].copy_from_slice(&narrow(list)?);
            }
        }
    }
    Ok(())
}
