//! A layer of `src/` may name only those before it, and the files of a folder form no cycle.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Item, UseTree};

use crate::sources::{SourceFile, files_with_tests, source_files};
use crate::support::assert_none;

const LAYERS: [&str; 21] = [
    "base",
    "logic",
    "values",
    "game",
    "syntax",
    "program",
    "symbolic",
    "interp",
    "check",
    "compile",
    "solve",
    "theorem",
    "query",
    "proof",
    "play",
    "classroom",
    "report",
    "api",
    "command",
    "app",
    "fuzz",
];

/// The names in a path such as `a::b::c`.
type Names = Vec<String>;

fn module_of(file: &SourceFile) -> Names {
    let module = file.module();
    let folders = module.iter().map(|name| name.to_str().unwrap().to_owned());
    folders.collect()
}

/// One name that a `use` brings in.
struct Import {
    path: Names,
    name: String,
}

fn imports(tree: &UseTree) -> Vec<Import> {
    let leaf = |original: String, name: String| {
        vec![Import {
            path: vec![original],
            name,
        }]
    };
    match tree {
        UseTree::Name(leaf_name) => leaf(leaf_name.ident.to_string(), leaf_name.ident.to_string()),
        UseTree::Rename(renamed) => leaf(renamed.ident.to_string(), renamed.rename.to_string()),
        UseTree::Glob(_) => leaf("*".to_owned(), "*".to_owned()),
        UseTree::Group(group) => group.items.iter().flat_map(imports).collect(),
        UseTree::Path(step) => {
            let mut found = imports(&step.tree);
            for import in &mut found {
                import.path.insert(0, step.ident.to_string());
            }
            found
        }
    }
}

/// The paths that a file names: in imports, in code, and in the arguments of macros.
#[derive(Default)]
struct Paths {
    /// The module that is being visited.
    module: Names,
    /// Those that start with `crate` or `super`, as seen from the crate's root.
    inner: Vec<Names>,
    /// The first names of the rest, among which are other crates.
    outer: BTreeSet<String>,
}

impl Paths {
    fn of(file: &SourceFile) -> Self {
        let mut paths = Self {
            module: module_of(file),
            ..Self::default()
        };
        for item in &file.items {
            paths.visit_item(item);
        }
        paths
    }

    fn add(&mut self, path: &[String]) {
        let ups = path.iter().take_while(|name| *name == "super").count();
        match path {
            [] => {}
            [first, rest @ ..] if first == "crate" => self.inner.push(rest.to_vec()),
            _ if ups > 0 => {
                let ancestor = &self.module[..self.module.len().saturating_sub(ups)];
                self.inner.push([ancestor, &path[ups..]].concat());
            }
            [first, ..] => {
                self.outer.insert(first.clone());
            }
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        self.module.push(module.ident.to_string());
        visit::visit_item_mod(self, module);
        self.module.pop();
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        for import in imports(&item.tree) {
            self.add(&import.path);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path.segments.iter().map(|step| step.ident.to_string());
        self.add(&names.collect::<Names>());
        visit::visit_path(self, path);
    }

    /// `pub(super)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    /// The arguments of a macro have no syntax tree. A path in them is names with `::` between.
    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        let mut path = Names::new();
        let mut colons = 0;
        for token in tokens.clone() {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            if colons != 2 {
                self.add(&std::mem::take(&mut path));
            }
            colons = 0;
            match token {
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(group) => self.visit_token_stream(&group.stream()),
                _ => {}
            }
        }
        self.add(&path);
    }
}

fn may_import(layer: &str, other: &str) -> bool {
    let rank = LAYERS.iter().position(|&known| known == layer);
    let rank = rank.unwrap_or_else(|| panic!("{layer} is no layer"));
    match layer {
        "solve" => ["base", "values", "game", "solve"].contains(&other),
        "program" | "symbolic" | "interp" | "compile" if other == "syntax" => false,
        _ => LAYERS[..=rank].contains(&other),
    }
}

/// For each file of a folder, the others that it imports from.
type Graph = BTreeMap<String, BTreeSet<String>>;

/// A name that the folder's own module re-exports counts as its file's.
fn import_graph(folder: &SourceFile, files: &[SourceFile]) -> Graph {
    let prefix = module_of(folder);
    let mut members = BTreeMap::new();
    for file in files {
        if let Some([name]) = module_of(file).strip_prefix(&prefix[..]) {
            members.insert(name.clone(), file);
        }
    }
    let mut homes = BTreeMap::new();
    for item in &folder.items {
        let Item::Use(item) = item else { continue };
        for import in imports(&item.tree) {
            let home = import.path.into_iter().find(|name| name != "self");
            homes.insert(import.name, home.unwrap_or_default());
        }
    }
    let mut graph = Graph::new();
    for (name, file) in &members {
        let mut imported = BTreeSet::new();
        for path in Paths::of(file).inner {
            let Some([first, ..]) = path.strip_prefix(&prefix[..]) else {
                continue;
            };
            let home = match homes.get(first) {
                Some(home) if !members.contains_key(first) => home,
                _ => first,
            };
            if home != name && members.contains_key(home) {
                imported.insert(home.clone());
            }
        }
        graph.insert(name.clone(), imported);
    }
    graph
}

/// The files that `start` imports from, directly or not.
fn reachable<'a>(graph: &'a Graph, start: &str) -> BTreeSet<&'a str> {
    let mut seen = BTreeSet::new();
    let mut waiting = Vec::from_iter(&graph[start]);
    while let Some(file) = waiting.pop() {
        if seen.insert(file.as_str()) {
            waiting.extend(&graph[file]);
        }
    }
    seen
}

/// One line for each group of files that all reach one another.
fn cycles(files: &[SourceFile]) -> Vec<String> {
    let mut found = BTreeSet::new();
    // The layers have a rule of their own.
    for folder in files.iter().filter(|file| !module_of(file).is_empty()) {
        let graph = import_graph(folder, files);
        for file in graph.keys() {
            let group: Vec<&str> = reachable(&graph, file)
                .into_iter()
                .filter(|other| reachable(&graph, other).contains(file.as_str()))
                .collect();
            if !group.is_empty() {
                let folder = module_of(folder).join("/");
                found.insert(format!("a cycle in {folder}: {}", group.join(", ")));
            }
        }
    }
    Vec::from_iter(found)
}

#[test]
fn paths_are_seen_in_groups_in_code_and_in_macros() {
    let code = "
        use crate::{a::{b, c}, d};
        // use crate::comment;
        pub(super) fn f(_: super::E) { vec![(x, crate::g::h())]; }
        mod inner { use super::super::i; }
    ";
    let paths = Paths::of(&SourceFile::parse("layer/file.rs", code)).inner;
    assert_eq!(
        Vec::from_iter(paths.iter().map(|path| path.join("::"))),
        ["a::b", "a::c", "d", "layer::E", "g::h", "layer::i"]
    );
}

#[test]
fn layers_import_only_earlier_ones() {
    let mut problems = Vec::new();
    for file in files_with_tests() {
        let name = file.path.display();
        let layer = file.path.iter().next().unwrap().to_str().unwrap();
        let paths = Paths::of(&file);
        if layer != "compile" && paths.outer.iter().any(|name| name.contains("cranelift")) {
            problems.push(format!("{name} uses Cranelift"));
        }
        if matches!(layer, "lib.rs" | "main.rs") {
            continue;
        }
        assert!(LAYERS.contains(&layer), "{layer} is no layer");
        for root in paths.inner.iter().filter_map(|path| path.first()) {
            if !may_import(layer, root) {
                problems.push(format!("{name} uses crate::{root}"));
            }
        }
    }
    assert_none(&problems);
}

#[test]
fn a_cycle_is_found_through_re_exports_macros_and_full_paths() {
    let folder = |last_file: &str| {
        [
            (
                "f/mod.rs",
                "mod a; mod b; mod c; mod d; pub use b::{B as Renamed};",
            ),
            ("f/a.rs", "use super::{Renamed, d};"),
            ("f/b.rs", "fn f() { assert!(super::c::holds()); }"),
            ("f/c.rs", last_file),
            ("f/d.rs", ""),
        ]
        .map(|(path, code)| SourceFile::parse(path, code))
    };
    assert_none(&cycles(&folder("use super::d::D;")));
    for closing in ["use super::a::A;", "type C = crate::f::a::A;"] {
        assert_eq!(cycles(&folder(closing)), ["a cycle in f: a, b, c"]);
    }
}

#[test]
fn no_folder_has_an_import_cycle() {
    assert_none(&cycles(&source_files()));
}
