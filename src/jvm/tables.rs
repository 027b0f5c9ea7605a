//! Where a core keeps its VM's tables.

use core::fmt;

use super::OpenError;
use crate::config::{Libjvm, Tables, export_tables, snapshot};
use crate::memory::{CoreFile, Segments};

/// Finds a VM's tables: in a snapshot's note, else in libjvm's data, else the `supplied` ones.
///
/// Tables read from libjvm are written to `text`, an empty string with room for 256 KB.
pub fn find_tables<'a>(
    core: &CoreFile<'a>,
    memory: &Segments<'_>,
    supplied: Option<Tables<'a>>,
    text: &'a mut (impl fmt::Write + AsRef<str>),
) -> Result<Tables<'a>, OpenError> {
    if let Some(tables) = snapshot::read_note(core).map_err(OpenError::Snapshot)? {
        return Ok(tables);
    }
    let exported = Libjvm::find(memory)
        .map(|libjvm| export_tables(memory, libjvm.word_size(), &|name| libjvm.symbol(name), text));
    match (exported, supplied, core.missing_bytes()) {
        (Some(Ok(())), ..) => Tables::parse((*text).as_ref()).map_err(OpenError::Syntax),
        (_, Some(supplied), _) => Ok(supplied),
        (Some(Err(error)), None, _) => Err(OpenError::Export(error)),
        (None, None, 0) => Err(OpenError::NoJvm),
        (None, None, missing) => Err(OpenError::CutOff(missing)),
    }
}
