//! Keeps the generated parts of `docs/` true. With `ZUG_BLESS` set, these tests rewrite them.

use crate::api::Bundled;
use crate::base::Source;
use crate::program::builtins::BUILTINS;
use crate::program::words::WORDS;
use crate::syntax::ast::{Declaration, DeclarationKind};
use crate::syntax::parse_file;

fn row(cells: &[String]) -> String {
    format!(
        "| {} |\n",
        cells
            .iter()
            .map(|cell| cell.replace('|', "\\|"))
            .collect::<Vec<_>>()
            .join(" | ")
    )
}

fn code(text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        format!("`{text}`")
    }
}

/// The page with this table between the comments of that name.
fn with_table(
    page: &str,
    name: &str,
    header: &[&str],
    rows: impl Iterator<Item = String>,
) -> String {
    let opening = format!("<!-- {name} -->");
    let closing = format!("<!-- /{name} -->");
    let (before, rest) = page
        .split_once(&opening)
        .unwrap_or_else(|| panic!("the page has no {opening}"));
    let (_, after) = rest
        .split_once(&closing)
        .unwrap_or_else(|| panic!("the page has no {closing}"));
    let head = format!(
        "| {} |\n|{}\n",
        header.join(" | "),
        " --- |".repeat(header.len())
    );
    format!(
        "{before}{opening}\n{head}{}\n{closing}{after}",
        rows.collect::<String>()
    )
}

fn keep_fresh(name: &str, refresh: impl FnOnce(&str) -> String) {
    let path = format!("{}/docs/{name}", env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(&path)
        .expect(name)
        .replace("\r\n", "\n");
    let fresh = refresh(&page);
    if std::env::var_os("ZUG_BLESS").is_some() {
        std::fs::write(path, fresh).unwrap();
    } else {
        assert!(
            page == fresh,
            "docs/{name} is out of date: set ZUG_BLESS, and run `cargo test reference`"
        );
    }
}

/// A param with its value, unless that is too long for a cell.
fn param(declaration: &Declaration) -> Option<String> {
    const LONGEST_VALUE: usize = 16;
    let DeclarationKind::Param(binding) = &declaration.kind else {
        return None;
    };
    let name = &binding.name.text;
    let value = binding.value.span.text();
    if value.len() > LONGEST_VALUE {
        return Some(code(name));
    }
    Some(code(&format!("{name}={}", value.replace(' ', ""))))
}

fn gallery_row(game: &Bundled) -> String {
    let name = game.name();
    let (file, _) = parse_file(&Source::new(name, game.text()));
    let params: Vec<String> = file.declarations.iter().filter_map(param).collect();
    let link = format!("[{name}](../games/{}/{name}.game)", game.family());
    row(&[link, game.rules().replace('<', "&lt;"), params.join(" ")])
}

#[test]
fn the_gallery_shows_every_game() {
    keep_fresh("gallery.md", |page| {
        let mut page = page.to_owned();
        for games in Bundled::all().chunk_by(|a, b| a.family() == b.family()) {
            let header = ["game", "rules", "params"];
            let rows = games.iter().map(gallery_row);
            page = with_table(&page, games[0].family(), &header, rows);
        }
        page
    });
}

#[test]
fn the_reference_lists_every_builtin_and_word() {
    let builtins = BUILTINS
        .iter()
        .map(|it| row(&[code(it.signature), it.description.into(), code(it.example)]));
    let words = WORDS
        .iter()
        .map(|it| row(&[code(it.signature), it.description.into()]));
    keep_fresh("language.md", |page| {
        let page = with_table(
            page,
            "built-ins",
            &["built-in", "meaning", "example"],
            builtins,
        );
        with_table(&page, "query words", &["word", "meaning"], words)
    });
}
