//! The Rust files of `src/`, parsed, for the tests that hold the source to a rule.

use std::path::{Path, PathBuf};

use syn::{Attribute, Item};

use crate::support::{files_under, project, read};

pub struct SourceFile {
    /// From `src/`.
    pub path: PathBuf,
    pub items: Vec<Item>,
}

impl SourceFile {
    pub fn parse(path: impl Into<PathBuf>, code: &str) -> Self {
        let path = path.into();
        let file = syn::parse_file(code)
            .unwrap_or_else(|error| panic!("can't parse {}: {error}", path.display()));
        Self {
            path,
            items: file.items,
        }
    }

    /// The module's path as folders: `a/b` for both `a/b.rs` and `a/b/mod.rs`.
    pub fn module(&self) -> PathBuf {
        let is_root = ["mod.rs", "lib.rs", "main.rs"]
            .iter()
            .any(|name| self.path.ends_with(name));
        if is_root {
            self.path.parent().unwrap_or(Path::new("")).to_owned()
        } else {
            self.path.with_extension("")
        }
    }
}

fn is_cfg_test(attribute: &Attribute) -> bool {
    let condition = attribute.parse_args::<syn::Ident>();
    attribute.path().is_ident("cfg") && condition.is_ok_and(|name| name == "test")
}

pub fn files_with_tests() -> Vec<SourceFile> {
    let root = project("src");
    let paths = files_under(&root, "rs");
    assert!(!paths.is_empty());
    let parse = |path: &PathBuf| SourceFile::parse(path.strip_prefix(&root).unwrap(), &read(path));
    paths.iter().map(parse).collect()
}

/// The files of `src/`, without the modules that are declared under `#[cfg(test)]`.
pub fn source_files() -> Vec<SourceFile> {
    let mut files = files_with_tests();
    let mut test_modules = Vec::new();
    for file in &mut files {
        let parent = file.module();
        file.items.retain(|item| match item {
            Item::Mod(module) if module.attrs.iter().any(is_cfg_test) => {
                test_modules.push(parent.join(module.ident.to_string()));
                false
            }
            _ => true,
        });
    }
    files.retain(|file| {
        let module = file.module();
        !test_modules.iter().any(|tests| module.starts_with(tests))
    });
    files
}
