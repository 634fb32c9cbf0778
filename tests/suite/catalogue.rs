//! The Russian catalogue stays in step with the messages in `src/`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::support::{assert_none, files_under, project, read, zug};

/// The tables whose rows are a name, then a description, and the files that hold them.
const TABLES: [(&str, &str); 5] = [
    ("DECLARATIONS", "src/syntax/keywords.rs"),
    ("STATEMENTS", "src/syntax/keywords.rs"),
    ("BUILTINS", "src/program/builtins.rs"),
    ("WORDS", "src/program/words.rs"),
    ("COMMANDS", "src/command/repl/commands.rs"),
];

/// Arguments that are only English grammar.
const ENGLISH_ONLY: [&str; 1] = ["th"];

/// The English and the Russian of each entry.
fn catalogue() -> Vec<(String, String)> {
    let file = read(&project("locales/ru.txt"));
    let lines: Vec<&str> = file
        .lines()
        .filter(|line| line.starts_with("en: ") || line.starts_with("ru: "))
        .collect();
    let entry = |pair: &[&str]| {
        let side = |index: usize, mark: &str| {
            Some(pair.get(index)?.strip_prefix(mark)?.replace("\\n", "\n"))
        };
        side(0, "en: ")
            .zip(side(1, "ru: "))
            .unwrap_or_else(|| panic!("not `en:` and then `ru:`: {pair:?}"))
    };
    lines.chunks(2).map(entry).collect()
}

/// A string literal, and the code since the one before it, without spaces or comments.
struct Literal {
    before: String,
    value: String,
}

/// The value of the string whose opening quote has been read, and the code after it.
fn string(code: &str) -> (String, &str) {
    let (mut value, mut letters) = (String::new(), code.chars());
    loop {
        match letters.next().expect("a string is never closed") {
            '"' => return (value, letters.as_str()),
            '\\' => match letters.next().unwrap() {
                'n' => value.push('\n'),
                'r' => value.push('\r'),
                't' => value.push('\t'),
                '\n' | '\r' => letters = letters.as_str().trim_start().chars(),
                'u' => {
                    let (digits, rest) = letters.as_str()[1..].split_once('}').unwrap();
                    value.extend(char::from_u32(u32::from_str_radix(digits, 16).unwrap()));
                    letters = rest.chars();
                }
                other => value.push(other),
            },
            letter => value.push(letter),
        }
    }
}

/// The same for a raw string, if `code` starts with one.
fn raw_string(code: &str) -> Option<(String, &str)> {
    let (hashes, rest) = code.strip_prefix('r')?.split_once('"')?;
    hashes.chars().all(|letter| letter == '#').then_some(())?;
    rest.split_once(&format!("\"{hashes}"))
        .map(|(value, rest)| (value.to_owned(), rest))
}

fn literals(mut code: &str) -> Vec<Literal> {
    // Characters that would be taken for the start of a string, or would hide one.
    const CHARACTERS: [&str; 3] = ["'\"'", "'\\\"'", "'\\\\'"];
    let (mut found, mut before) = (Vec::new(), String::new());
    while let Some(letter) = code.chars().next() {
        code = if let Some((value, rest)) = code
            .strip_prefix('"')
            .map(string)
            .or_else(|| raw_string(code))
        {
            found.push(Literal {
                before: std::mem::take(&mut before),
                value,
            });
            rest
        } else if code.starts_with("//") {
            code.split_once('\n').map_or("", |(_, rest)| rest)
        } else if code.starts_with("/*") {
            code.split_once("*/").map_or("", |(_, rest)| rest)
        } else if let Some(rest) = CHARACTERS
            .iter()
            .find_map(|character| code.strip_prefix(character))
        {
            rest
        } else {
            before.extend(Some(letter).filter(|letter| !letter.is_whitespace()));
            &code[letter.len_utf8()..]
        };
    }
    found
}

/// The paths, less their extension, of the modules that this file declares under `#[cfg(test)]`.
fn test_modules(file: &Path) -> Vec<PathBuf> {
    let is_root = ["mod.rs", "lib.rs", "main.rs"]
        .iter()
        .any(|name| file.ends_with(name));
    let folder = if is_root {
        file.parent().unwrap().to_owned()
    } else {
        file.with_extension("")
    };
    let module = |rest: &str| {
        Some(
            folder.join(
                rest.trim_start()
                    .lines()
                    .next()?
                    .split_once("mod ")?
                    .1
                    .strip_suffix(';')?,
            ),
        )
    };
    read(file)
        .split("#[cfg(test)]")
        .skip(1)
        .filter_map(module)
        .collect()
}

/// The string literals of `src/`, without those of its tests.
fn source_literals() -> Vec<Literal> {
    let mut files = files_under(&project("src"), "rs");
    let tests: Vec<PathBuf> = files.iter().flat_map(|file| test_modules(file)).collect();
    files.retain(|file| {
        !tests
            .iter()
            .any(|module| file.with_extension("").starts_with(module))
    });
    files
        .iter()
        .flat_map(|file| {
            literals(
                read(file)
                    .split("#[cfg(test)]\nmod tests {")
                    .next()
                    .unwrap(),
            )
        })
        .collect()
}

/// What stands in each `{name}` or `{name|form|form}`, split at the bars.
fn holes(template: &str) -> impl Iterator<Item = Vec<&str>> {
    let is_name = |name: &str| {
        !name.is_empty()
            && name
                .chars()
                .all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    let braced = template
        .split('{')
        .skip(1)
        .filter_map(|piece| piece.split_once('}'));
    braced
        .map(|(hole, _)| hole.split('|').collect::<Vec<_>>())
        .filter(move |parts| is_name(parts[0]))
}

#[track_caller]
fn assert_translated(mut texts: BTreeSet<String>) {
    assert!(!texts.is_empty(), "no texts were found in the source");
    for (english, _) in catalogue()
        .iter()
        .filter(|(_, russian)| !russian.trim().is_empty())
    {
        texts.remove(english);
    }
    assert_none(
        &texts
            .iter()
            .map(|text| format!("no translation: {}", text.replace('\n', "\\n")))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn every_message_has_a_translation() {
    let messages = source_literals()
        .into_iter()
        .filter(|literal| literal.before.ends_with("text!("));
    assert_translated(messages.map(|literal| literal.value).collect());
}

#[test]
fn every_description_has_a_translation() {
    for (name, file) in TABLES {
        let code = read(&project(file));
        let (_, rest) = code
            .split_once(&format!("static {name}:"))
            .unwrap_or_else(|| panic!("no {name} in {file}"));
        let table = literals(rest.split("\n];").next().unwrap());
        let rows = table
            .windows(2)
            .filter(|pair| pair[0].before.contains("row("));
        assert_translated(rows.map(|pair| pair[1].value.clone()).collect());
    }
}

#[test]
fn every_entry_is_still_in_the_source() {
    let used: BTreeSet<String> = source_literals()
        .into_iter()
        .map(|literal| literal.value)
        .collect();
    let stale = catalogue()
        .into_iter()
        .filter(|(english, _)| !used.contains(english));
    assert_none(
        &stale
            .map(|(english, _)| format!("not in src/: {english}"))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn no_entry_is_there_twice() {
    let mut seen = BTreeSet::new();
    let repeated = catalogue()
        .into_iter()
        .filter(|(english, _)| !seen.insert(english.clone()));
    assert_none(
        &repeated
            .map(|(english, _)| format!("there twice: {english}"))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn a_translation_names_the_arguments_of_its_message() {
    let mut problems = Vec::new();
    for (english, russian) in catalogue() {
        let [given, used] = [&english, &russian]
            .map(|text| holes(text).map(|hole| hole[0]).collect::<BTreeSet<_>>());
        let dropped = given
            .difference(&used)
            .filter(|name| !ENGLISH_ONLY.contains(name));
        problems.extend(dropped.map(|name| format!("`{name}` is left out: {russian}")));
        problems.extend(
            used.difference(&given)
                .map(|name| format!("`{name}` is no argument: {russian}")),
        );
    }
    assert_none(&problems);
}

#[test]
fn russian_plurals_have_three_forms() {
    let is_wrong =
        |russian: &String| holes(russian).any(|hole| !matches!(hole[1..], [] | [_, _, _]));
    let wrong = catalogue()
        .into_iter()
        .map(|(_, russian)| russian)
        .filter(is_wrong);
    assert_none(
        &wrong
            .map(|russian| format!("a plural needs three forms: {russian}"))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn the_language_changes_text_and_leaves_json_alone() {
    for (stones, length) in [
        (51, "за 21 полуход,"),
        (5, "за 2 полухода,"),
        (26, "за 11 полуходов,"),
    ] {
        let solve = |flags: &str| zug(&format!("solve take-away stones={stones} {flags}")).exits(0);
        solve("--lang ru").prints(length);
        assert_eq!(
            solve("--format json --lang ru").out,
            solve("--format json --lang en").out
        );
    }
}
