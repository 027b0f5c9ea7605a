//! The file's table of names.

use foldhash::HashMap;
use hotcore::memory::{Memory, Segments, Span};
use hotcore::oops::Error;

use super::records::{Buffer, Record};

/// Writes each name once. The bytes stay in modified UTF-8, as in the JVM's own dumps.
pub struct Names {
    ids: HashMap<Vec<u8>, u64>,
    pub records: Buffer,
}

impl Names {
    pub fn new(id_size: u64) -> Self {
        Self { ids: HashMap::default(), records: Buffer::new(id_size) }
    }

    pub fn id(&mut self, name: &[u8]) -> u64 {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let id = self.ids.len() as u64 + 1;
        self.records.record(Record::Text, |it| it.id(id).put(name));
        self.ids.insert(name.into(), id);
        id
    }

    /// The same for the name that is at `span` in the JVM.
    pub fn id_at(&mut self, memory: &Segments<'_>, span: Span) -> Result<u64, Error> {
        let whole = memory.bytes_from(span.start).ok().and_then(|it| it.get(..span.len() as usize));
        if let Some(name) = whole {
            return Ok(self.id(name));
        }
        let bytes = (0..span.len()).map(|index| memory.load(span.start + index));
        Ok(self.id(&bytes.collect::<Result<Vec<u8>, _>>()?))
    }
}
