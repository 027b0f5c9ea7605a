//! `hotcore table`: the generator of const tables.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use hotcore::config::{Arch, Layout, Row, RowKind};
use hotcore::memory::Memory;
use hotcore::monitor::Attached;
use hotcore::oops::Escaped;

use crate::output::with_stdout;
use crate::source::Source;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// What to record as the build [default: the VM's own version string]
    #[arg(long, value_name = "TEXT")]
    build: Option<String>,
    /// Print hotcore's own table instead: this VM's object model, with the node class slot added
    #[arg(long)]
    own: bool,
}

type Rows<'a> = BTreeMap<(&'a str, u8), Row<'a>>;

pub fn run(args: &Args) -> Result<u8> {
    args.source.open(|jvm| {
        let binding = jvm.attached.binding();
        ensure!(binding.arch() != Arch::Other, "const tables have no key for this architecture");
        let build = args.build.clone().or_else(|| build_name(&jvm.attached, &jvm.memory));
        let mut build =
            build.context("the VM's version string is not in the source; give --build")?;
        let mut rows = Rows::new();
        for row in jvm.attached.tables().rows().filter(|row| row.kind != RowKind::Flag) {
            let number = if row.kind == RowKind::Static { 0 } else { row.number };
            rows.entry(key(&row)).or_insert(Row { number, value: None, ..row });
        }
        if args.own {
            make_own(&mut rows, jvm.vm().layout());
            build = format!("hotcore's own, after {build}");
        }
        with_stdout(|out| {
            writeln!(out, "#\t{}\t{}\t{}", binding.arch(), binding.release(), Escaped(&build))?;
            rows.values().try_for_each(|row| writeln!(out, "{row}"))?;
            Ok(0)
        })
    })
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

/// The VM's version string, such as `11.0.30+7`, if the memory has it.
pub fn build_name(attached: &Attached<'_>, memory: &impl Memory) -> Option<String> {
    attached.binding().version(memory).vm().map(String::from)
}
