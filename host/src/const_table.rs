//! The generator of const tables.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use hotcore::config::{Arch, Layout, Row, RowKind};
use hotcore::oops::Escaped;

use crate::view::View;

/// What [`Jvm::const_table`](crate::Jvm::const_table) makes.
#[derive(Clone, Copy, Debug, Default)]
pub struct TableOptions<'a> {
    /// What to record as the build, in place of the VM's own version string.
    pub build: Option<&'a str>,
    /// Make hotcore's own table: this VM's object model, with the node class slot added.
    pub own: bool,
}

type Rows<'a> = BTreeMap<(&'a str, u8), Row<'a>>;

pub fn generate(jvm: &View<'_>, options: TableOptions<'_>) -> Result<String> {
    let binding = jvm.attached.binding();
    ensure!(binding.arch() != Arch::Other, "const tables have no key for this architecture");
    let version = binding.version(&jvm.memory);
    let build = options.build.or(version.vm());
    let build = build.context("the VM's version string is not in the source; give --build")?;
    let mut rows = Rows::new();
    for row in jvm.attached.tables().rows().filter(|row| row.kind != RowKind::Flag) {
        let number = if row.kind == RowKind::Static { 0 } else { row.number };
        rows.entry(key(&row)).or_insert(Row { number, value: None, ..row });
    }
    if options.own {
        make_own(&mut rows, jvm.vm().layout());
    }
    let prefix = if options.own { "hotcore's own, after " } else { "" };
    let (arch, release) = (binding.arch(), binding.release());
    let heading = format!("#\t{arch}\t{release}\t{prefix}{}\n", Escaped(build));
    Ok(heading + &rows.values().map(|row| format!("{row}\n")).collect::<String>())
}

fn key<'a>(row: &Row<'a>) -> (&'a str, u8) {
    (row.name, row.kind.namespace())
}

/// Keeps what the decoder declares, and puts the slot after the klass's last field.
fn make_own(rows: &mut Rows<'_>, layout: &Layout) {
    rows.retain(|_, row| {
        row.kind == RowKind::Type && row.name.ends_with("Klass")
            || Layout::DECLARATIONS.iter().any(|declaration| declaration.names(row))
    });
    // hotcore's own klasses are never anonymous.
    rows.retain(|(name, _), _| !name.contains("::_misc_") && !name.ends_with("::_minor_version"));
    let (name, number) = ("InstanceKlass::_graal_node_class", layout.instance_klass_size());
    let slot = Row { kind: RowKind::Offset, name, detail: "oop", number, value: None, text: None };
    rows.insert(key(&slot), slot);
    rows.entry(("InstanceKlass", RowKind::Type.namespace()))
        .and_modify(|row| row.number += layout.word_size());
}
