//! A layer of `src/` may name only those before it.

use crate::support::{assert_none, files_under, project, read};

const LAYERS: [&str; 16] = [
    "base", "game", "syntax", "program", "interp", "check", "compile", "solve", "query", "proof",
    "play", "report", "api", "command", "app", "fuzz",
];

/// The first name of each path that starts at the crate's root, `crate::{a, b::c}` included.
fn roots(code: &str) -> Vec<&str> {
    fn name(path: &str) -> &str {
        path.trim_start()
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .next()
            .unwrap_or("")
    }
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        names.push(name(rest));
        let mut depth = 0;
        for (index, letter) in rest.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (..=0, _) => break,
                (1, '{' | ',') => names.push(name(&rest[index + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn grouped_imports_are_seen() {
    assert_eq!(
        roots("use crate::{a::{b, c}, d};\nuse crate::e::{f, g};"),
        ["a", "d", "e"]
    );
}

#[test]
fn layers_import_only_earlier_ones() {
    let (source, mut problems) = (project("src"), Vec::new());
    let files = files_under(&source, "rs");
    assert!(!files.is_empty());
    for file in files {
        let (path, text) = (file.strip_prefix(&source).unwrap(), read(&file));
        let code = text
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect::<Vec<_>>()
            .join("\n");
        let layer = path.iter().next().unwrap().to_str().unwrap();
        if layer != "compile" && code.contains("cranelift") {
            problems.push(format!("{} uses Cranelift", path.display()));
        }
        if matches!(layer, "lib.rs" | "main.rs") {
            continue;
        }
        let rank = LAYERS
            .iter()
            .position(|&known| known == layer)
            .unwrap_or_else(|| panic!("{layer} is no layer"));
        let allowed = if layer == "solve" {
            &["base", "game", "solve"]
        } else {
            &LAYERS[..=rank]
        };
        let forbidden = roots(&code).into_iter().filter(|root| {
            !allowed.contains(root)
                || *root == "syntax" && matches!(layer, "program" | "interp" | "compile")
        });
        problems.extend(forbidden.map(|root| format!("{} uses crate::{root}", path.display())));
    }
    assert_none(&problems);
}
