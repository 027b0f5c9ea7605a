//! Class histograms, and how far hotcore's may be from a JVM's.

use std::collections::{BTreeMap, BTreeSet};

/// Objects that the JVM may make, or let die, between its collection and the reading.
const LATE_OBJECTS: u64 = 4;
const LATE_BYTES: u64 = 256;
/// Fillers that only one side may count: one for each thread's TLAB and each humongous object.
const FILLERS: u64 = 16;

/// Instances and bytes by class.
pub struct Histogram<'a>(BTreeMap<&'a str, (u64, u64)>);

impl<'a> Histogram<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut classes = BTreeMap::<_, (u64, u64)>::new();
        for line in text.lines() {
            if let [rank, instances, bytes, name, ..] = *line.split_whitespace().collect::<Vec<_>>()
                && rank.ends_with(':')
            {
                let class = classes.entry(name).or_default();
                class.0 += instances.parse::<u64>().unwrap();
                class.1 += bytes.parse::<u64>().unwrap();
            }
        }
        Self(classes)
    }

    pub fn instances(&self, class: &str) -> u64 {
        self.get(class).0
    }

    /// Asserts that this agrees with the JVM's, and returns by how many objects they differ,
    /// fillers aside. The program's own classes must not differ at all.
    pub fn assert_agrees(&self, jvms: &Self, has_filler_classes: bool) -> u64 {
        let (mut objects, mut bytes, mut fillers, mut report) = (0, 0, 0, String::new());
        for name in self.0.keys().chain(jvms.0.keys()).collect::<BTreeSet<_>>() {
            let (found, expected) = (self.get(name), jvms.get(name));
            if found == expected {
                continue;
            }
            report += &format!("\n{name}: {found:?}, and {expected:?} in the JVM's");
            let is_own = name.contains("Zoo") || name.contains("Variety");
            let is_filler = match has_filler_classes {
                true => name.contains("jdk.internal.vm.Filler"),
                false => *name == "[I",
            };
            // As many objects in other bytes is a wrong size, which no late object explains.
            assert!(!is_own && (is_filler || found.0 != expected.0), "{report}");
            if is_filler {
                fillers += found.0.abs_diff(expected.0);
            } else {
                objects += found.0.abs_diff(expected.0);
                bytes += found.1.abs_diff(expected.1);
            }
        }
        assert!(objects <= LATE_OBJECTS && bytes <= LATE_BYTES && fillers <= FILLERS, "{report}");
        objects
    }

    fn get(&self, class: &str) -> (u64, u64) {
        self.0.get(class).copied().unwrap_or_default()
    }
}
