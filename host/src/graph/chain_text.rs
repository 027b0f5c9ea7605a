//! A chain and its parts, as text and as JSON.

use std::fmt::{self, Display, Write};

use hotcore::monitor::Json;

use super::chain::{Chain, Named, Origin, Size, Via};
use super::node::Strength;

impl Strength {
    pub(super) const fn word(self) -> &'static str {
        ["strong", "soft", "final", "weak", "phantom"][self as usize]
    }
}

impl Size {
    pub(super) fn members(&self, json: &mut Json<'_>) -> fmt::Result {
        json.key("objects")?.bare(self.objects)?;
        json.key("bytes")?.bare(self.bytes)
    }
}

impl Named {
    pub(super) fn members(&self, json: &mut Json<'_>) -> fmt::Result {
        json.key("address")?.text(self.address)?;
        json.key("class")?.text(&self.class)?;
        self.mirrored.iter().try_for_each(|it| json.key("mirrored")?.text(it))
    }
}

impl Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.mirrored {
            Some(mirrored) => write!(f, "{} class {mirrored}", self.address),
            None => write!(f, "{} {}", self.address, self.class),
        }
    }
}

impl Origin {
    fn members(&self, json: &mut Json<'_>) -> fmt::Result {
        let (kind, thread, frame) = match self {
            Self::Class => ("class", None, None),
            Self::Thread { thread } => ("thread", Some(thread), None),
            Self::Frame { thread, frame } => ("frame", Some(thread), Some(frame)),
            Self::Stack { thread } => ("stack", Some(thread), None),
            Self::JniLocal { thread } => ("jni-local", Some(thread), None),
            Self::JniGlobal => ("jni-global", None, None),
            Self::Monitor => ("monitor", None, None),
            Self::Vm => ("vm", None, None),
        };
        json.key("kind")?.text(kind)?;
        thread.iter().try_for_each(|it| json.key("thread")?.text(it))?;
        frame.iter().try_for_each(|it| json.key("frame")?.text(it))
    }
}

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Class => f.write_str("a class that is never unloaded"),
            Self::Thread { thread } => write!(f, "thread \"{thread}\""),
            Self::Frame { thread, frame } => write!(f, "frame {frame} of thread \"{thread}\""),
            Self::Stack { thread } => {
                write!(f, "a word, perhaps stale, on the stack of thread \"{thread}\"")
            }
            Self::JniLocal { thread } => write!(f, "a local handle of thread \"{thread}\""),
            Self::JniGlobal => f.write_str("a global JNI reference"),
            Self::Monitor => f.write_str("a monitor in use"),
            Self::Vm => f.write_str("a handle of the VM"),
        }
    }
}

impl Via {
    const fn word(&self) -> &'static str {
        match self {
            Self::Field(_) => "field",
            Self::Static(_) => "static",
            Self::Element(_) => "element",
            Self::Referent(_) => "referent",
            Self::Class => "class",
            Self::Superclass => "superclass",
            Self::ElementClass => "element-class",
            Self::ArrayClass => "array-class",
            Self::LoadedClass => "loaded-class",
            Self::Constants => "constants",
            Self::VirtualFrame => "virtual-frame",
        }
    }

    fn members(&self, json: &mut Json<'_>) -> fmt::Result {
        json.key("via")?.text(self.word())?;
        match self {
            Self::Field(name) | Self::Static(name) => json.key("name")?.text(name),
            Self::Element(index) => json.key("index")?.bare(index),
            Self::Referent(strength) => json.key("strength")?.text(strength.word()),
            _ => Ok(()),
        }
    }
}

impl Display for Via {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(name) => write!(f, ".{name}"),
            Self::Static(name) => write!(f, "static {name}"),
            Self::Element(index) => write!(f, "[{index}]"),
            Self::Referent(strength) => write!(f, ".referent ({})", strength.word()),
            other => write!(f, "({})", other.word()),
        }
    }
}

impl Chain {
    /// A heading, which names the last static field if there is one, and a line for each object.
    pub(super) fn text(&self, out: &mut dyn Write) -> fmt::Result {
        let field = self.steps.iter().rev().find(|it| matches!(it.via, Via::Static(_)));
        match field {
            Some(step) => writeln!(out, "Through {}, from {}:", step.via, self.origin),
            None => writeln!(out, "From {}:", self.origin),
        }?;
        writeln!(out, "   {}", self.start)?;
        self.steps.iter().try_for_each(|step| {
            if step.folded > 0 {
                writeln!(out, "   ... {} more references", step.folded)?;
            }
            writeln!(out, "   {} -> {}", step.via, step.object)
        })
    }

    pub(super) fn json(&self, json: &mut Json<'_>) -> fmt::Result {
        json.object(|json| {
            json.key("root")?.object(|json| {
                self.origin.members(json)?;
                self.start.members(json)
            })?;
            json.key("steps")?.array(|json| {
                self.steps.iter().try_for_each(|step| {
                    json.object(|json| {
                        step.via.members(json)?;
                        step.object.members(json)?;
                        json.key("folded")?.bare(step.folded)
                    })
                })
            })
        })
    }
}
