//! The Russian catalogue stays in step with the messages in `src/`.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Expr, Lit};
use zug::api::{Bundled, Lang};

use crate::sources::{SourceFile, source_files};
use crate::support::{assert_none, project, read, zug};

/// The statics whose rows are calls of `row`, with a name and then a description among their texts.
const TABLES: [&str; 5] = [
    "DECLARATIONS",
    "STATEMENTS",
    "BUILTINS",
    "WORDS",
    "COMMANDS",
];

/// What Russian may say in other ways: an ending, a space, or a move by where it leads.
const DISPENSABLE: [&str; 6] = ["th", "gap", "plies", "label", "better", "player"];

const CATALOGUE: &str = "locales/ru.po";

/// The English and the Russian of each entry.
fn catalogue() -> Vec<(String, String)> {
    let catalogue = polib::po_file::parse(&project(CATALOGUE)).unwrap();
    catalogue
        .messages()
        .map(|entry| (entry.msgid().to_owned(), entry.msgstr().unwrap().to_owned()))
        .collect()
}

/// The string literals of some Rust code.
#[derive(Default)]
struct Literals {
    all: BTreeSet<String>,
    /// The templates of `text!`, with the arguments that every call of each gives.
    messages: BTreeMap<String, BTreeSet<String>>,
    /// For each of `TABLES`.
    descriptions: BTreeMap<String, BTreeSet<String>>,
    /// The static that is being visited.
    table: Option<String>,
}

fn string(token: &TokenTree) -> Option<String> {
    let literal: syn::LitStr = syn::parse2(token.clone().into()).ok()?;
    Some(literal.value())
}

impl Literals {
    fn of(files: &[SourceFile]) -> Self {
        let mut literals = Self::default();
        for item in files.iter().flat_map(|file| &file.items) {
            literals.visit_item(item);
        }
        literals
    }

    fn add_message(&mut self, arguments: TokenStream) {
        let tokens: Vec<TokenTree> = arguments.into_iter().collect();
        let Some(template) = tokens.first().and_then(string) else {
            return;
        };
        let names = tokens.windows(2).filter_map(|pair| match pair {
            [TokenTree::Punct(mark), TokenTree::Ident(name)] if mark.as_char() == ',' => {
                Some(name.to_string())
            }
            _ => None,
        });
        let names: BTreeSet<String> = names.collect();
        let common = self.messages.entry(template).or_insert(names.clone());
        common.retain(|name| names.contains(name));
    }

    /// The arguments of a macro or an attribute have no syntax tree.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else {
                self.all.extend(string(token));
                continue;
            };
            if let [.., TokenTree::Ident(name), TokenTree::Punct(mark)] = &tokens[..index]
                && name == "text"
                && mark.as_char() == '!'
            {
                self.add_message(group.stream());
            }
            self.add_tokens(group.stream());
        }
    }
}

impl Visit<'_> for Literals {
    fn visit_lit_str(&mut self, literal: &syn::LitStr) {
        self.all.insert(literal.value());
    }

    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        if let syn::Meta::List(list) = &attribute.meta {
            self.add_tokens(list.tokens.clone());
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let name = call.path.segments.last();
        if name.is_some_and(|name| name.ident == "text") {
            self.add_message(call.tokens.clone());
        }
        self.add_tokens(call.tokens.clone());
    }

    fn visit_item_static(&mut self, item: &syn::ItemStatic) {
        self.table = Some(item.ident.to_string());
        visit::visit_item_static(self, item);
        self.table = None;
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        if let Some(table) = &self.table
            && matches!(&*call.func, Expr::Path(function) if function.path.is_ident("row"))
        {
            let mut texts = call.args.iter().filter_map(|argument| match argument {
                Expr::Lit(syn::ExprLit {
                    lit: Lit::Str(text),
                    ..
                }) => Some(text.value()),
                _ => None,
            });
            let description = texts.nth(1).expect("a row has no description");
            let rows = self.descriptions.entry(table.clone()).or_default();
            rows.insert(description);
        }
        visit::visit_expr_call(self, call);
    }
}

/// The name in each hole, and then its plural forms.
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
        .map(|(hole, _)| hole.trim_start_matches('^'))
        .map(|hole| {
            hole.split_once(':')
                .filter(|(_, words)| words.contains(",-"))
                .map_or(hole, |(name, _)| name)
        })
        .map(|hole| hole.split('|').collect::<Vec<_>>())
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
fn messages_are_found_inside_other_macros_and_not_in_comments() {
    let code = r#"
        /// text!("doc")
        fn f() { base::text!("a", x = text!("b")); vec![text!(r"c\"), '"', "d"]; /* text!("e") */ }
    "#;
    let found = Literals::of(&[SourceFile::parse("f.rs", code)]);
    assert_eq!(Vec::from_iter(found.messages.keys()), ["a", "b", "c\\"]);
    assert_eq!(Vec::from_iter(&found.messages["a"]), ["x"]);
    assert_eq!(Vec::from_iter(found.all), ["a", "b", "c\\", "d"]);
}

#[test]
fn every_message_has_a_translation() {
    assert_translated(Literals::of(&source_files()).messages.into_keys().collect());
}

#[test]
fn every_description_has_a_translation() {
    let mut tables = Literals::of(&source_files()).descriptions;
    for name in TABLES {
        let rows = tables.remove(name);
        assert_translated(rows.unwrap_or_else(|| panic!("no static {name} in src/")));
    }
}

#[test]
fn every_entry_is_still_in_the_source() {
    let used = Literals::of(&source_files()).all;
    let stale: Vec<String> = catalogue()
        .into_iter()
        .filter(|(english, _)| !used.contains(english))
        .map(|(english, _)| format!("not in src/: {english}"))
        .collect();
    assert_none(&stale);
}

/// The library keeps only the last of two such entries, so this looks at the file.
#[test]
fn no_entry_is_there_twice() {
    let file = read(&project(CATALOGUE));
    let keys: Vec<&str> = file
        .lines()
        .filter(|line| line.starts_with("msgid "))
        .collect();
    let mut seen = BTreeSet::new();
    let repeated: Vec<String> = keys
        .iter()
        .filter(|&&key| key != r#"msgid """# && !seen.insert(key))
        .map(|key| format!("there twice: {key}"))
        .collect();
    assert_none(&repeated);
    // The header has a key too.
    assert_eq!(
        keys.len(),
        catalogue().len() + 1,
        "an entry is repeated, or lacks its blank line"
    );
}

#[test]
fn a_translation_names_the_arguments_of_its_message() {
    let messages = Literals::of(&source_files()).messages;
    let mut problems = Vec::new();
    for (english, russian) in catalogue() {
        let is_passed = |name: &str| {
            messages
                .get(&english)
                .is_some_and(|names| names.contains(name))
        };
        let [given, used] = [&english, &russian]
            .map(|text| holes(text).map(|hole| hole[0]).collect::<BTreeSet<_>>());
        let dropped = given
            .difference(&used)
            .filter(|name| !DISPENSABLE.contains(name));
        problems.extend(dropped.map(|name| format!("`{name}` is left out: {russian}")));
        problems.extend(
            used.difference(&given)
                .filter(|name| !is_passed(name))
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
        (51, "не позже своего 11-го хода"),
        (5, "первым ходом"),
        (26, "не позже своего 6-го хода"),
    ] {
        let solve = |flags: &str| zug(&format!("solve take-away stones={stones} {flags}")).exits(0);
        solve("--lang ru").prints(length);
        assert_eq!(
            solve("--format json --lang ru").out,
            solve("--format json --lang en").out
        );
    }
}

#[test]
fn every_bundled_game_is_described_in_russian() {
    let is_russian = |text: &str| text.chars().any(|letter| ('а'..='я').contains(&letter));
    let texts = Bundled::all()
        .into_iter()
        .flat_map(|game| [game.title(), game.rules()]);
    let english = texts.filter(|text| !is_russian(Lang::Ru.describe(text)));
    assert_none(
        &english
            .map(|text| format!("not in games.ru.po: {text}"))
            .collect::<Vec<_>>(),
    );
}
