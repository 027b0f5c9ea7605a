//! `cargo xtask layers`: no circles among files or modules, and the core's modules in order.

mod source;

use crate::workspace::in_workspace;
use anyhow::{Result, ensure};
use source::{Crate, Names};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;

const PACKAGES: [&str; 7] = ["", "host", "compiler", "cli", "capi", "setup", "xtask"];
const NAMES_SHOWN: usize = 8;

/// For each user and what it uses, the imports that make it so.
type Graph = BTreeMap<(String, String), BTreeSet<String>>;

pub fn check() -> Result<()> {
    eprintln!("==> layers");
    let faults = faults(&in_workspace(""))?;
    ensure!(faults.is_empty(), "{} faults in the layers\n\n{}", faults.len(), faults.join("\n"));
    Ok(())
}

fn faults(workspace: &Path) -> Result<Vec<String>> {
    let core = workspace.join("src/lib.rs");
    let roots = PACKAGES.iter().flat_map(|package| {
        ["src/lib.rs", "src/main.rs"].map(|root| workspace.join(package).join(root))
    });
    let mut faults = Vec::new();
    for root in roots.filter(|root| root.exists()) {
        let source = Crate::read(&root)?;
        let (files, modules) = graphs(&source, workspace);
        let among_files = shortest_circles(files);
        faults.extend(among_files.iter().map(|circle| describe("a circle of files", circle)));
        // Two siblings that are plain files are a circle of files too.
        let is_folder = |name: &String| source.modules().any(|inner| is_inside(inner, name));
        let has_folder = |circle: &Graph| circle.keys().any(|(user, _)| is_folder(user));
        let among_modules = shortest_circles(modules.clone()).into_iter().filter(has_folder);
        faults.extend(among_modules.map(|circle| describe("a circle of modules", &circle)));
        if root == core {
            faults.extend(disorder(&std::fs::read_to_string(&core)?, &source, &modules));
        }
    }
    Ok(faults)
}

fn is_inside(module: &Names, outer: &str) -> bool {
    module.split_last().is_some_and(|(_, parent)| parent.join("::") == outer)
}

/// The uses among files, and among modules that have the same parent.
fn graphs(source: &Crate, workspace: &Path) -> (Graph, Graph) {
    let file = |module| {
        let file = source.file(module);
        file.strip_prefix(workspace).unwrap_or(file).display().to_string()
    };
    let (mut files, mut modules) = (Graph::new(), Graph::new());
    for (user, definer, name) in source.uses() {
        if let Some(fork) = user.iter().zip(definer).position(|(a, b)| a != b) {
            let siblings = (user[..=fork].join("::"), definer[..=fork].join("::"));
            modules.entry(siblings).or_default().insert(format!("{name} in {}", file(user)));
        }
        files.entry((file(user), file(definer))).or_default().insert(name);
    }
    (files, modules)
}

/// Cuts each circle that it finds where the fewest names hold it, until none is left.
fn shortest_circles(mut graph: Graph) -> Vec<Graph> {
    let mut circles = Vec::new();
    loop {
        let users: BTreeSet<_> = graph.keys().map(|(user, _)| user).collect();
        let found = users.into_iter().filter_map(|start| circle_through(&graph, start));
        let Some(circle) = found.min_by_key(Graph::len) else { return circles };
        let weakest = circle.iter().min_by_key(|(_, names)| names.len());
        graph.remove(weakest.expect("a circle has an edge").0);
        circles.push(circle);
    }
}

fn circle_through(graph: &Graph, start: &String) -> Option<Graph> {
    let (mut seen, mut queue) = (BTreeSet::new(), VecDeque::from([(start, Vec::new())]));
    while let Some((at, way)) = queue.pop_front() {
        for edge in graph.keys().filter(|(user, used)| user == at && seen.insert(used)) {
            let way = [&way[..], &[edge]].concat();
            if edge.1 == *start {
                return Some(
                    way.into_iter().map(|edge| (edge.clone(), graph[edge].clone())).collect(),
                );
            }
            queue.push_back((&edge.1, way));
        }
    }
    None
}

/// Holds the top-level modules to the table in the crate's docs.
fn disorder(lib: &str, source: &Crate, modules: &Graph) -> Vec<String> {
    let rows = lib.lines().filter_map(|line| line.strip_prefix("//! |")?.split('`').nth(1));
    let order: Vec<_> = rows.collect();
    let place = |name: &String| order.iter().position(|row| row == name);
    let top = source.modules().filter(|module| module.len() == 1).map(|module| &module[0]);
    let missing = top.filter(|name| place(name).is_none());
    let mut faults: Vec<_> =
        missing.map(|name| format!("the table in src/lib.rs lacks `{name}`\n")).collect();
    let mut upward = modules.clone();
    upward.retain(|(user, used), _| place(user).is_some() && place(user) < place(used));
    if !upward.is_empty() {
        faults.push(describe("against the order in src/lib.rs", &upward));
    }
    faults
}

fn describe(title: &str, graph: &Graph) -> String {
    let lines = graph.iter().map(|((user, used), names)| {
        let shown: Vec<_> = names.iter().take(NAMES_SHOWN).cloned().collect();
        let more = if names.len() > NAMES_SHOWN { " and more" } else { "" };
        format!("  {user} uses {used}: {}{more}\n", shown.join(", "))
    });
    format!("{title}:\n{}", lines.collect::<String>())
}

#[cfg(test)]
mod tests {
    const LIB: &str = "//! | [`low`] | |\n//! | [`high`] | |\nmod low; mod high;";

    /// The faults of a crate in which `high` uses `low`, once these files are put in it.
    fn faults(changes: &[(&str, &str)]) -> String {
        let files = [
            ("src/lib.rs", LIB),
            ("src/low/mod.rs", "mod a; mod b; pub use a::A; pub use b::B;"),
            ("src/low/a.rs", "/// Not [`super::B`].\npub struct A;"),
            ("src/low/b.rs", "use super::A; pub struct B(A);"),
            ("src/high.rs", "use crate::low; pub fn f(_: low::B) {}"),
        ];
        let folder = tempfile::tempdir().unwrap();
        let files: super::BTreeMap<_, _> = files.iter().chain(changes).copied().collect();
        hotcore_setup::write_files(folder.path(), files).unwrap();
        super::faults(folder.path()).unwrap().concat()
    }

    #[test]
    fn re_exports_doc_links_and_tests_are_no_dependencies() {
        let tested = "pub struct A; #[cfg(test)] mod tests { use crate::high::f; }";
        assert_eq!(faults(&[("src/low/a.rs", tested)]), "");
    }

    #[test]
    fn a_circle_is_found_through_re_exports_and_macros() {
        assert_eq!(
            faults(&[("src/low/a.rs", "pub struct A; fn f() { dbg!(crate::low::B); }")]),
            "a circle of files:\n  src/low/a.rs uses src/low/b.rs: B\n  \
             src/low/b.rs uses src/low/a.rs: A\n"
        );
    }

    #[test]
    fn a_circle_of_modules_needs_none_of_files() {
        let low = "mod a; mod b; pub use b::B; pub use a::A; fn g() { use crate::high::f; }";
        let faults = faults(&[("src/low/mod.rs", low)]);
        assert!(faults.starts_with("a circle of modules:\n  high uses low: B in"), "{faults}");
        assert!(faults.ends_with("lib.rs:\n  low uses high: f in src/low/mod.rs\n"), "{faults}");
    }

    #[test]
    fn every_module_is_in_the_table() {
        let faults = faults(&[("src/lib.rs", &format!("{LIB} mod new;")), ("src/new.rs", "")]);
        assert_eq!(faults, "the table in src/lib.rs lacks `new`\n");
    }
}
