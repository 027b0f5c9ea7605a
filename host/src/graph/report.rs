//! The answers about a heap's graph, as text and as JSON.

use std::fmt::{self, Write};

use hotcore::monitor::{Answer, Format, Json};

use super::chain::{Paths, Retained, Size, TopHolders};
use super::node::Strength;

pub trait Report {
    fn lacks(&self) -> &[String];

    fn text(&self, out: &mut dyn Write) -> fmt::Result;

    fn members(&self, json: &mut Json<'_>) -> fmt::Result;

    /// Writes the answer to `out`, and what makes it partial to `notes`.
    fn print(
        &self,
        format: Format,
        out: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<Answer, fmt::Error> {
        let is_partial = !self.lacks().is_empty();
        match format {
            Format::Text => self.text(out),
            Format::Json => Json::line(out, |json| {
                self.members(json)?;
                let mut lacks = self.lacks().iter();
                json.key("warnings")?.array(|json| lacks.try_for_each(|lack| json.text(lack)))?;
                json.key("partial")?.bare(is_partial)
            }),
        }?;
        self.lacks().iter().try_for_each(|lack| writeln!(notes, "warning: {lack}"))?;
        Ok(if is_partial { Answer::Partial } else { Answer::Whole })
    }
}

impl Report for Paths {
    fn lacks(&self) -> &[String] {
        &self.lacks
    }

    fn text(&self, out: &mut dyn Write) -> fmt::Result {
        writeln!(out, "{} {}", self.object, verdict(self.strength, &self.lacks))?;
        for (chain, number) in self.chains.iter().zip(1..) {
            write!(out, "\n{number}. ")?;
            chain.text(out)?;
        }
        match self.omitted {
            0 => Ok(()),
            more => writeln!(out, "\nMore static fields and roots that lead to it: {more}"),
        }
    }

    fn members(&self, json: &mut Json<'_>) -> fmt::Result {
        self.object.members(json)?;
        json.key("reachability")?.text(reachability(self.strength, &self.lacks))?;
        json.key("chains")?.array(|json| self.chains.iter().try_for_each(|it| it.json(json)))?;
        json.key("omitted")?.bare(self.omitted)
    }
}

impl Report for Retained {
    fn lacks(&self) -> &[String] {
        &self.lacks
    }

    fn text(&self, out: &mut dyn Write) -> fmt::Result {
        writeln!(out, "{} {}", self.object, verdict(self.strength, &self.lacks))?;
        writeln!(out, "objects: {}\nbytes: {}", self.size.objects, self.size.bytes)
    }

    fn members(&self, json: &mut Json<'_>) -> fmt::Result {
        self.object.members(json)?;
        json.key("reachability")?.text(reachability(self.strength, &self.lacks))?;
        self.size.members(json)
    }
}

impl Report for TopHolders {
    fn lacks(&self) -> &[String] {
        &self.lacks
    }

    fn text(&self, out: &mut dyn Write) -> fmt::Result {
        let Self { reachable, lingering, holders, .. } = self;
        writeln!(out, " num       #objects         #bytes   share  holder\n{:-<50}", "")?;
        for (holder, rank) in holders.iter().zip(1..) {
            let Size { objects, bytes } = holder.size;
            let share = 100.0 * bytes as f64 / reachable.bytes as f64;
            writeln!(out, "{rank:4}: {objects:13} {bytes:14} {share:6.1}%  {}", holder.object)?;
        }
        writeln!(out, "Total {:13} {:14}  strongly reachable", reachable.objects, reachable.bytes)?;
        if let Size { objects: objects @ 1.., bytes } = lingering {
            writeln!(out, "Also  {objects:13} {bytes:14}  kept by soft references and finalizers")?;
        }
        holders.iter().zip(1..).try_for_each(|(holder, rank)| {
            write!(out, "\n{rank}. ")?;
            holder.chain.text(out)
        })
    }

    fn members(&self, json: &mut Json<'_>) -> fmt::Result {
        json.key("reachable")?.object(|json| self.reachable.members(json))?;
        json.key("lingering")?.object(|json| self.lingering.members(json))?;
        json.key("holders")?.array(|json| {
            self.holders.iter().try_for_each(|holder| {
                json.object(|json| {
                    holder.object.members(json)?;
                    holder.size.members(json)?;
                    holder.chain.json(json.key("chain")?)
                })
            })
        })
    }
}

/// How firmly an object is held, in a word.
fn reachability(strength: Option<Strength>, lacks: &[String]) -> &'static str {
    strength.map_or(if lacks.is_empty() { "unreachable" } else { "unknown" }, Strength::word)
}

/// The same as the end of a sentence.
fn verdict(strength: Option<Strength>, lacks: &[String]) -> String {
    let doubt = if lacks.is_empty() { "" } else { " from the known roots" };
    match strength {
        Some(Strength::Strong) => "is strongly reachable".into(),
        Some(Strength::Soft) => format!("is only softly reachable{doubt}"),
        Some(Strength::Final) => format!("is only reachable by a finalizer{doubt}"),
        Some(Strength::Weak) => format!("is only weakly reachable{doubt}"),
        Some(Strength::Phantom) => format!("is only phantom reachable{doubt}"),
        None if lacks.is_empty() => "is unreachable: it is garbage".into(),
        None => "has no known root, but may be alive".into(),
    }
}
