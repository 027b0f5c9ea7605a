//! Binding the JVM in some contents, and keeping the two together.

use std::fs;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow};
use hotcore::config::Tables;
use hotcore::jvm::{Attached, find_tables};
use hotcore::memory::{Segment, Segments};
use self_cell::{MutBorrow, self_cell};

use crate::contents::Contents;
use crate::filter;
use crate::paths::name;
use crate::view::View;

/// Tables that `fields` has saved.
#[derive(Clone)]
pub struct SavedTables {
    name: String,
    text: String,
}

impl SavedTables {
    pub fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).with_context(|| name(path))?;
        Tables::parse(&text).with_context(|| name(path))?;
        Ok(Self { name: name(path), text })
    }
}

type SegmentList<'a> = Vec<Segment<'a>>;

self_cell! {
    struct Indexed {
        owner: Contents,
        #[covariant]
        dependent: SegmentList,
    }
}

/// All that a [`View`] borrows.
struct Owned {
    indexed: Indexed,
    saved: Option<SavedTables>,
    /// Room for the tables that libjvm exports.
    exported: MutBorrow<String>,
}

self_cell! {
    struct Cell {
        owner: Owned,
        #[covariant]
        dependent: View,
    }
}

/// A view of a JVM that owns what it borrows.
pub struct OwnedView(Cell);

impl OwnedView {
    /// `name` is the source's, for errors.
    pub fn new(contents: Contents, saved: Option<SavedTables>, name: &str) -> Result<Self> {
        let indexed = Indexed::try_new(contents, Contents::segments);
        let indexed = indexed.with_context(|| name.to_owned())?;
        let owned = Owned { indexed, saved, exported: MutBorrow::new(String::new()) };
        Cell::try_new(owned, |owned| attach(owned, name)).map(Self)
    }

    pub fn view(&self) -> &View<'_> {
        self.0.borrow_dependent()
    }

    pub fn contents(&self) -> &Contents {
        self.0.borrow_owner().indexed.borrow_owner()
    }
}

fn attach<'a>(owned: &'a Owned, name: &str) -> Result<View<'a>> {
    let contents = owned.indexed.borrow_owner();
    let core = contents.core().with_context(|| name.to_owned())?;
    let memory = Segments::new(core.byte_order(), owned.indexed.borrow_dependent());
    let supplied = owned.saved.as_ref().map(|it| Tables::parse(&it.text)).transpose()?;
    let tables = find_tables(&core, &memory, supplied, owned.exported.borrow_mut());
    let used = owned.saved.as_ref().filter(|_| tables.is_ok_and(|it| Some(it) == supplied));

    let is_process = matches!(contents, Contents::Process(_));
    let explain = |error| -> Error {
        if let Err(changed) = contents.ensure_unchanged(name) {
            changed
        } else if !is_process && filter::omits_private_memory(&core, &memory) {
            anyhow!("{name}: {}", filter::NO_PRIVATE_MEMORY)
        } else if let Some(missing) = contents.missing_files().first() {
            anyhow!("{name}: {missing:#}")
        } else if let (Some(saved), 0) = (used, core.missing_bytes()) {
            let advice = "tables must be saved from the same run of the JVM";
            anyhow!("{} does not fit {name}: {error}; {advice}", saved.name)
        } else {
            anyhow!("{name}: {error}")
        }
    };
    let attached = tables.and_then(|it| Attached::new(&core, it, &memory)).map_err(explain)?;
    Ok(View { core, memory, attached, registers: contents.registers() })
}
