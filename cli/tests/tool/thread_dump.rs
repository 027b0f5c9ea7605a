//! Thread dumps in `jstack -l`'s form, reduced to what the JVM's and hotcore's must share.

use std::collections::{BTreeMap, BTreeSet};

const DEADLOCK: &str = "Found one Java-level deadlock:";
/// What the JVM prints if a compiled `Object.wait` has dropped its receiver. hotcore knows the object.
const UNKNOWN_OBJECT: &str = "<no object reference available>";

#[derive(Debug, PartialEq)]
pub struct ThreadDump {
    /// By name and id: its priority and ids, then each line of its state, frames and locks.
    pub threads: BTreeMap<String, Vec<String>>,
    /// For each deadlock, who waits for what, and who holds that.
    pub deadlocks: BTreeSet<BTreeSet<String>>,
}

impl ThreadDump {
    pub fn parse(text: &str) -> Self {
        // Some releases do not end the line of an eliminated lock.
        let text = text.replace(")\t", ")\n\t");
        let mut parts = text.split(DEADLOCK);
        let entries = parts.next().unwrap().split("\n\"").skip(1);
        let threads = entries.filter_map(thread).collect();
        let waits = |report: &str| {
            let circle = report.split("Java stack information").next().unwrap();
            let words =
                |wait: &str| wait.split_whitespace().map(uncoloured).collect::<Vec<_>>().join(" ");
            circle.split("\n\"").skip(1).map(words).collect()
        };
        Self { threads, deadlocks: parts.map(waits).collect() }
    }

    /// The first way in which this departs from the JVM's own dump.
    pub fn difference_from(&self, jvms: &Self) -> Option<String> {
        let is_alike = |(ours, theirs): (&String, &String)| {
            ours == theirs || theirs.strip_suffix(UNKNOWN_OBJECT).is_some_and(|it| ours.starts_with(it))
                // JDK 8 does not tell a thread that has been notified from one that has not.
                || *theirs == ours.replace("waiting to re-lock in wait()", "waiting on")
        };
        if !self.threads.keys().eq(jvms.threads.keys()) {
            return Some(format!("{:?} are not {:?}", self.threads.keys(), jvms.threads.keys()));
        }
        for ((name, ours), theirs) in self.threads.iter().zip(jvms.threads.values()) {
            if ours.len() != theirs.len() || !ours.iter().zip(theirs).all(is_alike) {
                return Some(format!("{name}: {ours:#?} is not {theirs:#?}"));
            }
        }
        (self.deadlocks != jvms.deadlocks)
            .then(|| format!("{:#?} are not {:#?}", self.deadlocks, jvms.deadlocks))
    }

    /// What is left of it where frames cannot be read: no frames, and none of the locks in them.
    pub fn without_frames(mut self) -> Self {
        let is_in_frame = |line: &String| {
            ["at ", "- locked", "- eliminated", "(frames"].iter().any(|it| line.starts_with(it))
        };
        for lines in self.threads.values_mut() {
            lines.retain(|line| !is_in_frame(line));
            // The Zero VM's tables lack the kernel's ids too.
            lines[0] = lines[0].split(" nid=").next().unwrap().into();
        }
        self
    }
}

/// It is `None` for one of the VM's own threads, which has no id.
fn thread(entry: &str) -> Option<(String, Vec<String>)> {
    let (heading, body) = entry.split_once('\n')?;
    let (name, facts) = heading.rsplit_once("\" #")?;
    let fact = |word: &str| match word.split_once('=') {
        Some(("nid", id)) => {
            let (digits, radix) = id.strip_prefix("0x").map_or((id, 10), |it| (it, 16));
            Some(format!("nid={}", u32::from_str_radix(digits, radix).unwrap()))
        }
        Some(("tid", id)) => Some(uncoloured(id)),
        Some(("prio", _)) => Some(word.into()),
        _ => (word == "daemon").then(|| word.into()),
    };
    let mut lines = vec![facts.split(' ').filter_map(fact).collect::<Vec<_>>().join(" ")];
    let mut frames = 0;
    for line in body.lines().filter(|it| it.starts_with('\t') || it.contains("Thread.State:")) {
        frames += u32::from(line.starts_with("\tat "));
        // JDK 11 says this of a waiting thread's lock in every frame.
        let line = if frames > 1 {
            line.replace("waiting to re-lock in wait()", "locked")
        } else {
            line.into()
        };
        lines.push(line.split_whitespace().map(uncoloured).collect::<Vec<_>>().join(" "));
    }
    Some((format!("{name} #{}", facts.split(' ').next()?), lines))
}

/// A word, and if it is an address then without its padding and the bits in which ZGC keeps a colour.
fn uncoloured(word: &str) -> String {
    match u64::from_str_radix(
        word.trim_matches(['<', '>', ',']).strip_prefix("0x").unwrap_or("no"),
        16,
    ) {
        Ok(address) => format!("{:#x}", address & ((1 << 40) - 1)),
        Err(_) => word.into(),
    }
}
