//! Keeping only those descriptions that the runtime reads while compiled code runs.

use std::collections::HashMap;

use anyhow::{Context, Result};
use hotcore::define::LAYOUT;
use hotcore::exec::Image;
use hotcore::memory::Address;
use hotcore::oops::{BasicType, Object, Value};

/// The fields of descriptions, and of their strings, whose objects are kept. Other references become
/// null: a method's slots, and a selector's targets, which are in the runtime's tables by then.
const FOLLOWED: [&str; 12] = [
    "methods",
    "selectors",
    "exceptions",
    "message",
    "reporter",
    "name",
    "descriptor",
    "parameters",
    "printer",
    "frame",
    "caller",
    "value",
];
const KLASS: usize = LAYOUT.narrow_klass() as usize;

/// Copies descriptions to the end of some memory, which holds the program's objects where the image does.
pub struct Descriptions<'a> {
    image: &'a Image<'a>,
    memory: &'a mut Vec<u8>,
    /// The klasses of descriptions are dropped, and only an array's is ever read. This stands in.
    object_array: Address,
    moved: HashMap<Address, Address>,
    /// Equal descriptions are stored once.
    by_bytes: HashMap<Vec<u8>, Address>,
}

impl<'a> Descriptions<'a> {
    pub fn new(image: &'a Image<'a>, memory: &'a mut Vec<u8>) -> Result<Self> {
        let object_array = image.vm().find_klass("[Ljava.lang.Object;")?.map(|it| it.address());
        let object_array = object_array.context("the image has no Object[]")?;
        Ok(Self { image, memory, object_array, moved: HashMap::new(), by_bytes: HashMap::new() })
    }

    /// Keeps an object and those that it leads to, and returns its new address.
    pub fn keep(&mut self, at: Address) -> Result<Address> {
        if at < self.image.contents().objects.end {
            return Ok(at);
        } else if let Some(&moved) = self.moved.get(&at) {
            return Ok(moved);
        }
        let vm = self.image.vm();
        let bytes = self.copy_of(&vm.object(at)?)?;
        let moved = *self.by_bytes.entry(bytes).or_insert_with_key(|bytes| {
            let end = Address::new(self.memory.len() as u64);
            self.memory.extend(bytes);
            end
        });
        self.moved.insert(at, moved);
        Ok(moved)
    }

    /// The same for a compressed reference, as an image stores it.
    pub fn keep_compressed(&mut self, reference: [u8; 4]) -> Result<[u8; 4]> {
        self.keep(Address::new(8 * u64::from(u32::from_be_bytes(reference)))).map(compressed)
    }

    fn copy_of(&mut self, object: &Object<'_, Image<'_>>) -> Result<Vec<u8>> {
        let start = object.address().get() as usize;
        let mut bytes = self.image.bytes()[start..][..object.size()? as usize].to_vec();
        // No code sees it, so it needs no mark.
        bytes[..KLASS].fill(0);
        match object.as_array()? {
            Some(array) if array.element_type() == BasicType::Object => {
                *cell(&mut bytes, KLASS as u64) = compressed(self.object_array);
                for index in 0..array.len() {
                    let element = cell(&mut bytes, array.offset_of(index));
                    *element = self.keep_compressed(*element)?;
                }
            }
            Some(_) => {}
            None => {
                let is_internal = is_internal_method(object);
                for field in object.klass().fields()? {
                    let field = field?;
                    if field.is_static() || field.basic_type()? != BasicType::Object {
                        continue;
                    }
                    let (name, cell) =
                        (field.name()?.text()?.to_string(), cell(&mut bytes, field.offset()));
                    *cell = match name.as_str() {
                        // A method is native if this is null, so any other object will do.
                        "graph" if *cell != [0; 4] => {
                            compressed(self.image.contents().objects.start)
                        }
                        // Only an entry's or a native's is ever compared, so any string will do.
                        "descriptor" if is_internal => {
                            compressed(self.keep(object.follow("name")?.address())?)
                        }
                        name if FOLLOWED.contains(&name) => self.keep_compressed(*cell)?,
                        _ => [0; 4],
                    };
                }
            }
        }
        Ok(bytes)
    }
}

/// Whether it describes a method that is neither an entry nor native.
fn is_internal_method(object: &Object<'_, Image<'_>>) -> bool {
    matches!(
        (object.get("isEntry"), object.reference("graph")),
        (Ok(Value::Boolean(false)), Ok(Some(_)))
    )
}

fn cell(object: &mut [u8], offset: u64) -> &mut [u8; 4] {
    &mut object.as_chunks_mut().0[offset as usize / 4]
}

const fn compressed(address: Address) -> [u8; 4] {
    ((address.get() / 8) as u32).to_be_bytes()
}
