//! Keeps the tables of `docs/language.md` true. `ZUG_BLESS=1 cargo test reference` rewrites them.

use crate::program::builtins::BUILTINS;
use crate::program::words::WORDS;

fn row(cells: &[String]) -> String {
    format!("| {} |\n", cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
}

fn code(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("`{text}`") }
}

/// The page with this table between the comments of that name.
fn with_table(page: &str, name: &str, header: &[&str], rows: impl Iterator<Item = String>) -> String {
    let (opening, closing) = (format!("<!-- {name} -->"), format!("<!-- /{name} -->"));
    let (before, rest) = page.split_once(&opening).unwrap_or_else(|| panic!("the page has no {opening}"));
    let (_, after) = rest.split_once(&closing).unwrap_or_else(|| panic!("the page has no {closing}"));
    let head = format!("| {} |\n|{}\n", header.join(" | "), " --- |".repeat(header.len()));
    format!("{before}{opening}\n{head}{}\n{closing}{after}", rows.collect::<String>())
}

#[test]
fn the_reference_lists_every_builtin_and_word() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/language.md");
    let page = std::fs::read_to_string(path).expect(path).replace("\r\n", "\n");
    let builtins = BUILTINS.iter().map(|it| row(&[code(it.signature), it.description.into(), code(it.example)]));
    let words = WORDS.iter().map(|it| row(&[code(it.signature), it.description.into()]));
    let fresh = with_table(&page, "built-ins", &["built-in", "meaning", "example"], builtins);
    let fresh = with_table(&fresh, "query words", &["word", "meaning"], words);
    if std::env::var_os("ZUG_BLESS").is_some() {
        std::fs::write(path, fresh).unwrap();
    } else {
        assert!(page == fresh, "docs/language.md is out of date: run `ZUG_BLESS=1 cargo test reference`");
    }
}
