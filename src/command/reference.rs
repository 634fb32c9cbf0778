//! Keeps the generated parts of `docs/` true. With `ZUG_BLESS` set, these tests rewrite them.

use super::bundle::{Bundled, bundled};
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
    let (opening, closing) = (format!("<!-- {name} -->"), format!("<!-- /{name} -->"));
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

#[test]
fn the_gallery_shows_every_game() {
    let entry = |game: &Bundled| {
        let (file, _) = parse_file(&Source::new(game.name, game.text));
        let param = |it: &Declaration| match &it.kind {
            DeclarationKind::Param(binding) if binding.value.span.text().len() > 16 => {
                Some(code(&binding.name.text))
            }
            DeclarationKind::Param(binding) => Some(code(&format!(
                "{}={}",
                binding.name.text,
                binding.value.span.text().replace(' ', "")
            ))),
            _ => None,
        };
        let link = format!(
            "[{}](../games/{}/{}.game)",
            game.name, game.family, game.name
        );
        row(&[
            link,
            game.rules().replace('<', "&lt;"),
            file.declarations
                .iter()
                .filter_map(param)
                .collect::<Vec<_>>()
                .join(" "),
        ])
    };
    keep_fresh("gallery.md", |page| {
        bundled()
            .chunk_by(|a, b| a.family == b.family)
            .fold(page.to_owned(), |page, family| {
                with_table(
                    &page,
                    family[0].family,
                    &["game", "rules", "params"],
                    family.iter().map(entry),
                )
            })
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
