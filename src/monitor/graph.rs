//! `graph`, as text and as Graphviz.

use core::fmt::{self, Write};

use super::{Error, Monitor};
use crate::heap::Skipped;
use crate::memory::Address;
use crate::node::{EdgeKind, Graph, Node};
use crate::oops::Backing;

type Outcome = Result<(), Error<'static>>;

impl<M: Backing> Monitor<'_, M> {
    pub(super) fn graphs(&mut self, out: &mut dyn Write) -> Result<Skipped, Error<'static>> {
        self.search(
            |klass| Graph::is_graph_klass(klass),
            |object| {
                let graph = Graph::new(object)?;
                let nodes = graph.nodes()?.try_fold(0, |count, node| node.map(|_| count + 1))?;
                write!(out, "{}  {nodes:4} nodes  ", object.address())?;
                title(&graph, out)?;
                Ok(writeln!(out)?)
            },
        )
    }

    pub(super) fn graph(
        &mut self,
        at: Address,
        dot: bool,
        out: &mut dyn Write,
    ) -> Result<Skipped, Error<'static>> {
        let skipped = self.check_object_start(at)?;
        let graph = Graph::new(self.vm.object(at)?)?;
        if !dot {
            return graph.nodes()?.try_for_each(|node| line(&node?, out)).map(|()| skipped);
        }
        out.write_str("digraph {\n  node [shape=box];\n  labelloc=t;\n  label=\"")?;
        title(&graph, &mut Quoted(out))?;
        out.write_str("\";\n")?;
        graph.nodes()?.try_for_each(|node| statements(&node?, out))?;
        out.write_str("}\n")?;
        Ok(skipped)
    }
}

fn title<M: Backing>(graph: &Graph<'_, M>, out: &mut dyn Write) -> Outcome {
    Ok(match (graph.name()?, graph.method()?) {
        (Some(name), _) => write!(out, "{name}"),
        (None, Some(method)) => {
            let (name, signature) = (method.name()?.text()?, method.signature()?.text()?);
            write!(out, "{}.{name}{signature}", method.holder()?.name()?)
        }
        (None, None) => out.write_str("(unnamed)"),
    }?)
}

fn line<M: Backing>(node: &Node<'_, M>, out: &mut dyn Write) -> Outcome {
    write!(out, "{} {}", node.id()?, node.class().short_name()?)?;
    for edge in node.edges(EdgeKind::Input)?.chain(node.edges(EdgeKind::Successor)?) {
        let edge = edge?;
        match edge.target {
            Some(target) => write!(out, " {}={}", edge.name, target.id()?),
            None => write!(out, " {}=null", edge.name),
        }?;
    }
    Ok(writeln!(out)?)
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
