//! `graph`, as text and as Graphviz.

use core::fmt::{self, Display, Write};

use super::report::{Datum, Report};
use super::{Error, Monitor};
use crate::heap::Skipped;
use crate::memory::Address;
use crate::node::{EdgeKind, Graph, Node};
use crate::oops::Backing;

type Outcome = Result<(), Error<'static>>;

impl<M: Backing> Monitor<'_, M> {
    pub(super) fn graphs(&mut self, report: &mut Report<'_>) -> Result<Skipped, Error<'static>> {
        report.open_list("graphs")?;
        self.search(
            |klass| Graph::is_graph_klass(klass),
            |object| {
                let (graph, at) = (Graph::new(object)?, object.address());
                let nodes = graph.nodes()?.try_fold(0, |count, node| node.map(|_| count + 1))?;
                let title = title(&graph)?;
                Ok(report.row(
                    format_args!("{at}  {nodes:4} nodes  {title}\n"),
                    &[
                        ("address", Datum::Text(&at)),
                        ("nodes", Datum::Bare(&nodes)),
                        ("title", Datum::Text(&title)),
                    ],
                )?)
            },
        )
    }

    pub(super) fn graph(
        &mut self,
        at: Address,
        dot: bool,
        report: &mut Report<'_>,
    ) -> Result<Skipped, Error<'static>> {
        let skipped = self.check_object_start(at)?;
        let graph = Graph::new(self.vm.object(at)?)?;
        let Some(out) = report.text().filter(|_| dot) else {
            report.open_list("nodes")?;
            return graph.nodes()?.try_for_each(|node| line(&node?, report)).map(|()| skipped);
        };
        out.write_str("digraph {\n  node [shape=box];\n  labelloc=t;\n  label=\"")?;
        write!(Quoted(out), "{}", title(&graph)?)?;
        out.write_str("\";\n")?;
        graph.nodes()?.try_for_each(|node| statements(&node?, out))?;
        out.write_str("}\n")?;
        Ok(skipped)
    }
}

fn title<M: Backing>(graph: &Graph<'_, M>) -> Result<impl Display, Error<'static>> {
    let (name, method) = (graph.name()?, graph.method()?);
    let method = match method.filter(|_| name.is_none()) {
        Some(it) => Some((it.holder()?.name()?, it.name()?.text()?, it.signature()?.text()?)),
        None => None,
    };
    Ok(fmt::from_fn(move |f| match (name, method) {
        (Some(name), _) => name.fmt(f),
        (None, Some((class, name, signature))) => write!(f, "{class}.{name}{signature}"),
        (None, None) => f.write_str("(unnamed)"),
    }))
}

fn line<M: Backing>(node: &Node<'_, M>, report: &mut Report<'_>) -> Outcome {
    let (id, class) = (node.id()?, node.class());
    let name = class.short_name()?;
    report.open_object()?;
    report.members(&[("id", Datum::Bare(&id)), ("name", Datum::Text(&name))])?;
    report.say(format_args!("{id} {name}"))?;
    for (key, kind) in [("inputs", EdgeKind::Input), ("successors", EdgeKind::Successor)] {
        report.open_list(key)?;
        for edge in node.edges(kind)? {
            let edge = edge?;
            let target = edge.target.map(|it| it.id()).transpose()?;
            let target = target.as_ref().map_or(Datum::Absent("null"), |id| Datum::Bare(id));
            let members = [("name", Datum::Text(&edge.name)), ("node", target)];
            report.row(format_args!(" {}={target}", edge.name), &members)?;
        }
        report.close()?;
    }
    report.close()?;
    Ok(report.say(format_args!("\n"))?)
}

/// Arrows follow the flow: values run into a node, and control runs out of it.
fn statements<M: Backing>(node: &Node<'_, M>, out: &mut dyn Write) -> Outcome {
    let id = node.id()?;
    write!(out, "  {id} [label=\"{id} ")?;
    write!(Quoted(out), "{}", node.class().short_name()?)?;
    out.write_str("\"];\n")?;
    for kind in [EdgeKind::Input, EdgeKind::Successor] {
        for edge in node.edges(kind)? {
            let edge = edge?;
            let Some(other) = edge.target.map(|target| target.id()).transpose()? else { continue };
            match kind {
                EdgeKind::Input => write!(out, "  {other} -> {id} [color=blue, label=\""),
                EdgeKind::Successor => {
                    write!(out, "  {id} -> {other} [color=red, style=bold, label=\"")
                }
            }?;
            write!(Quoted(out), "{}", edge.name)?;
            out.write_str("\"];\n")?;
        }
    }
    Ok(())
}

/// Writes inside a quoted Graphviz label, where backslashes and entities have meanings.
struct Quoted<'a>(&'a mut dyn Write);

impl Write for Quoted<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|character| match character {
            '"' => self.0.write_str("\\\""),
            '\\' => self.0.write_str("\\\\"),
            '&' => self.0.write_str("&amp;"),
            plain => self.0.write_char(plain),
        })
    }
}
