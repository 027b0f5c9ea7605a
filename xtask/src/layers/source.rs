//! Reads a crate's files, and finds the file that defines each name that they use.

use anyhow::{Context, Result};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use syn::{Item, ItemUse, UseTree, Visibility};

/// The parts of a path, such as `["rt", "timer"]`.
pub type Names = Vec<String>;

/// Longer chains of re-exports than this are names that resolve to themselves.
const LONGEST_CHAIN: usize = 8;

#[derive(Default)]
struct Module {
    /// The module whose file holds this one: itself, unless it is inline.
    owner: Names,
    file: PathBuf,
    /// Each imported name with its path. A glob's name is `*`.
    imports: Vec<(String, Names)>,
    /// The paths that the code depends on.
    mentions: BTreeSet<Names>,
    defined: BTreeSet<String>,
}

/// A crate's modules, without those that only tests compile.
#[derive(Default)]
pub struct Crate(BTreeMap<Names, Module>);

impl Crate {
    /// Reads the crate whose `lib.rs` or `main.rs` this is.
    pub fn read(root: &Path) -> Result<Self> {
        let mut source = Self::default();
        source.read_file(root, &root.with_file_name(""), Names::new())?;
        Ok(source)
    }

    pub fn modules(&self) -> impl Iterator<Item = &Names> {
        self.0.keys()
    }

    pub fn file(&self, module: &Names) -> &Path {
        &self.0[module].file
    }

    /// Each use of another file's name: the user's module, the definer's, and the name.
    pub fn uses(&self) -> Vec<(&Names, &Names, String)> {
        let mut uses = Vec::new();
        for (at, module) in &self.0 {
            for path in &module.mentions {
                for (definer, name) in self.resolve(at, path, true, LONGEST_CHAIN) {
                    uses.push((&module.owner, &self.0[&definer].owner, name));
                }
            }
        }
        uses.retain(|(user, definer, name)| user != definer && !name.is_empty());
        uses
    }

    fn read_file(&mut self, file: &Path, folder: &Path, at: Names) -> Result<()> {
        let parse = || anyhow::Ok(syn::parse_file(&std::fs::read_to_string(file)?)?);
        let items = parse().with_context(|| file.display().to_string())?.items;
        self.read_items(&items, (file, &at), folder, at.clone())
    }

    fn read_items(
        &mut self,
        items: &[Item],
        (file, owner): (&Path, &Names),
        folder: &Path,
        at: Names,
    ) -> Result<()> {
        for item in items {
            let module = self.0.entry(at.clone()).or_default();
            let tokens = item.to_token_stream();
            if has_attribute(&tokens, "[cfg (test)]") {
                continue;
            }
            let Item::Mod(child) = item else {
                module.scan(tokens.clone());
                if let (Item::Macro(item), true) = (item, has_attribute(&tokens, "[macro_export]"))
                {
                    let name = item.ident.as_ref().context("a nameless macro")?.to_string();
                    let path = [vec!["crate".into()], at.clone(), vec![name.clone()]].concat();
                    self.0.entry(Names::new()).or_default().imports.push((name, path));
                }
                continue;
            };
            let name = child.ident.to_string();
            let (folder, inner) = (folder.join(&name), [&at[..], &[name]].concat());
            let flat = folder.with_extension("rs");
            match &child.content {
                Some((_, items)) => self.read_items(items, (file, owner), &folder, inner)?,
                None if flat.exists() => self.read_file(&flat, &folder, inner)?,
                None => self.read_file(&folder.join("mod.rs"), &folder, inner)?,
            }
        }
        let module = self.0.entry(at).or_default();
        (module.file, module.owner) = (file.to_owned(), owner.clone());
        Ok(())
    }

    /// The modules that define `path`, one for each `cfg`, with its name there. A module's own
    /// name is empty. `is_start` tells a path's first name, which may be local or another crate's.
    fn resolve(
        &self,
        at: &Names,
        path: &[String],
        is_start: bool,
        fuel: usize,
    ) -> Vec<(Names, String)> {
        let (Some(module), Some(fuel)) = (self.0.get(at), fuel.checked_sub(1)) else {
            return Vec::new();
        };
        let [name, rest @ ..] = path else { return vec![(at.clone(), String::new())] };
        let enter = |next: &[String]| self.resolve(&next.to_vec(), rest, false, fuel + 1);
        let imported = |name: &str| {
            let imports = module.imports.iter().filter(|import| import.0 == name);
            imports.map(|import| import.1.clone()).collect::<Vec<_>>()
        };
        let (child, imports) = ([&at[..], &path[..1]].concat(), imported(name));
        let is_defined = module.defined.contains(name);
        // A function may share its module's name, and then it ends the path.
        let is_item = rest.is_empty() && (is_defined || !imports.is_empty());
        match name.as_str() {
            "crate" => return enter(&[]),
            "self" => return enter(at),
            "super" => return enter(&at[..at.len().saturating_sub(1)]),
            _ if self.0.contains_key(&child) && !is_item => return enter(&child),
            _ if is_defined => return vec![(at.clone(), name.clone())],
            _ => {}
        }
        let follow = |path: Names| self.resolve(at, &path, true, fuel);
        if !imports.is_empty() {
            return imports.iter().flat_map(|start| follow([start, rest].concat())).collect();
        }
        let globbed = imported("*").into_iter().flat_map(follow).filter(|glob| glob.1.is_empty());
        let found: Vec<_> =
            globbed.flat_map(|glob| self.resolve(&glob.0, path, true, fuel)).collect();
        // What is in a module and yet neither imported nor seen there, a macro has defined.
        if found.is_empty() && !is_start { vec![(at.clone(), name.clone())] } else { found }
    }
}

impl Module {
    /// Works on tokens, so that it also sees into macros.
    fn scan(&mut self, item: TokenStream) {
        const DEFINERS: [&str; 7] = ["fn", "struct", "enum", "trait", "type", "const", "static"];
        let words: Vec<_> = item.clone().into_iter().map(|token| token.to_string()).collect();
        let definitions = words.windows(2).filter(|pair| DEFINERS.contains(&pair[0].as_str()));
        self.defined.extend(definitions.map(|pair| pair[1].clone()));
        match syn::parse2::<ItemUse>(item.clone()) {
            Ok(item) => self.import(&item.tree, &[], item.vis != Visibility::Inherited),
            Err(_) => self.scan_paths(item),
        }
    }

    fn scan_paths(&mut self, tokens: TokenStream) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let word = |at: usize| match tokens.get(at) {
            Some(TokenTree::Group(group)) => format!("{:?}", group.delimiter()),
            token => token.map(ToString::to_string).unwrap_or_default(),
        };
        let is_name = |at: usize| matches!(tokens.get(at), Some(TokenTree::Ident(_)));
        let mut at = 0;
        while at < tokens.len() {
            if let TokenTree::Group(group) = &tokens[at] {
                self.scan_paths(group.stream());
            } else if word(at) == "use" {
                let end = (at..tokens.len()).find(|&end| word(end) == ";").unwrap_or(at);
                if let Ok(item) = syn::parse2::<ItemUse>(tokens[at..=end].iter().cloned().collect())
                {
                    self.import(&item.tree, &[], false);
                    at = end;
                }
            } else if is_name(at) {
                let is_member = matches!(word(at.wrapping_sub(1)).as_str(), "." | "fn");
                let mut path = vec![word(at)];
                while word(at + 1) == ":" && word(at + 2) == ":" && is_name(at + 3) {
                    at += 3;
                    path.push(word(at));
                }
                // A lower-case name on its own is a variable, unless it is called.
                let is_called = matches!(word(at + 1).as_str(), "Parenthesis" | "!");
                let is_item =
                    path.len() > 1 || is_called || path[0].starts_with(char::is_uppercase);
                if is_item && !is_member {
                    self.mentions.insert(path);
                }
            }
            at += 1;
        }
    }

    fn import(&mut self, tree: &UseTree, prefix: &[String], is_re_export: bool) {
        let with = |name: &syn::Ident| match name == "self" && !prefix.is_empty() {
            true => prefix.to_vec(),
            false => [prefix, &[name.to_string()]].concat(),
        };
        let (name, path) = match tree {
            UseTree::Path(tree) => {
                return self.import(&tree.tree, &with(&tree.ident), is_re_export);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(tree, prefix, is_re_export));
            }
            UseTree::Name(tree) => (with(&tree.ident).pop().unwrap_or_default(), with(&tree.ident)),
            UseTree::Rename(tree) => (tree.rename.to_string(), with(&tree.ident)),
            UseTree::Glob(_) => ("*".into(), prefix.to_vec()),
        };
        if !is_re_export {
            self.mentions.insert(path.clone());
        }
        match path == [name.clone()] {
            // `pub(crate) use name;` gives a macro of this file a path.
            true if is_re_export => _ = self.defined.insert(name),
            true => {}
            false => self.imports.push((name, path)),
        }
    }
}

fn has_attribute(item: &TokenStream, attribute: &str) -> bool {
    item.clone().into_iter().any(|token| token.to_string() == attribute)
}
