//! Arguments: puts together what a shell or the space bar took apart, and tells settings from
//! queries.

use std::ffi::OsString;

use crate::api::typed;
use crate::base::{Diagnostic, Result, Span, text, tidy};
use crate::program::words::find_word;
use crate::syntax::ast::Setting;
use crate::syntax::token::{Kind, tokens};
use crate::syntax::{is_setting, is_unfinished, parse_settings};

/// The REPL's commands, each with its Russian name.
pub const RUSSIAN_NAMES: [(&str, &str); 22] = [
    ("solve", "решить"),
    ("ask", "спросить"),
    ("list", "список"),
    ("prove", "доказать"),
    ("guess", "угадать"),
    ("play", "играть"),
    ("match", "турнир"),
    ("variants", "варианты"),
    ("mark", "оценить"),
    ("check", "проверить"),
    ("games", "игры"),
    ("load", "открыть"),
    ("reload", "перечитать"),
    ("edit", "править"),
    ("show", "показать"),
    ("moves", "ходы"),
    ("best", "лучший"),
    ("undo", "назад"),
    ("reset", "сначала"),
    ("history", "история"),
    ("help", "помощь"),
    ("quit", "выход"),
];

/// The name of a command, for the other words that people use for it.
pub fn in_full(word: &str) -> &str {
    match word {
        "m" => "moves",
        // `:ma` was short for `:match` before there was a `:mark`.
        "ma" => "match",
        "exit" | "q" => "quit",
        "?" | "справка" => "help",
        "подсказка" => "hint",
        _ => {
            let named = RUSSIAN_NAMES.iter().find(|(_, russian)| *russian == word);
            named.map_or(word, |(english, _)| english)
        }
    }
}

fn is_flag(word: &str) -> bool {
    word.starts_with('-')
        && word
            .trim_start_matches('-')
            .starts_with(char::is_alphabetic)
}

/// Whether a word ends in an operator that waits for its right side.
fn wants_more(word: &str) -> bool {
    // The dots of `board=X..` are empty cells, and those of `n=1..` a range.
    let before_dots = word.trim_end_matches('.');
    let is_picture = is_setting(word)
        && word.ends_with('.')
        && !before_dots.ends_with(|last: char| last.is_ascii_digit());
    tokens(word, 0..word.len()).last().is_some_and(|last| {
        last.is_binary_operator() && !is_picture || matches!(last.text, "=" | "not" | "if" | "else")
    })
}

/// Whether a word starts with an operator that needs a left side.
fn goes_on(word: &str) -> bool {
    let Some(first) = tokens(word, 0..word.len()).next() else {
        return false;
    };
    match first.text {
        "-" => word == "-",
        "=" | "if" | "else" => true,
        "not" => word == "not in" || word.starts_with("not in "),
        _ => first.is_binary_operator() && first.kind != Kind::Comment,
    }
}

/// Whether two words are parts of one setting or query.
fn belong_together(left: &str, right: &str) -> bool {
    if is_flag(left) || is_flag(right) {
        return false;
    }
    is_unfinished(left) || wants_more(left) || goes_on(right)
}

pub fn rejoin(words: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut joined: Vec<String> = Vec::new();
    let mut words = words.into_iter().peekable();
    while let Some(mut word) = words.next() {
        if word == "not" && words.next_if(|next| next == "in").is_some() {
            word.push_str(" in");
        }
        match joined.last_mut() {
            Some(last) if belong_together(last, &word) => last.extend([" ", &word]),
            _ => joined.push(word),
        }
    }
    joined
}

/// A word without the quotes around it, as a shell would hand it over.
pub fn unquoted(word: String) -> String {
    let inside = |quote: char| {
        let inside = word.strip_prefix(quote)?.strip_suffix(quote)?;
        (!inside.contains(quote)).then_some(inside)
    };
    // One character in single quotes is a value of the language.
    let inside_single = inside('\'').filter(|inside| inside.chars().count() > 1);
    match inside('"').or(inside_single) {
        Some(inside) => inside.to_owned(),
        None => word,
    }
}

/// The Windows command prompt knows no single quotes: it leaves them on, and cuts at the spaces
/// between them.
pub fn rejoin_quoted(args: impl Iterator<Item = OsString>) -> Vec<OsString> {
    fn with_one_quote(arg: &OsString) -> Option<&str> {
        arg.to_str().filter(|arg| arg.matches('\'').count() == 1)
    }
    let opens = |arg: &OsString| with_one_quote(arg).is_some_and(|arg| arg.starts_with('\''));
    let closes = |arg: &OsString| with_one_quote(arg).is_some_and(|arg| arg.ends_with('\''));
    let mut joined: Vec<OsString> = args.collect();
    let mut at = 0;
    while at < joined.len() {
        if opens(&joined[at])
            && let Some(last) = (at + 1..joined.len()).find(|&later| closes(&joined[later]))
        {
            joined[at] = joined[at..=last].join(" ".as_ref());
            joined.drain(at + 1..=last);
        }
        // Other words lose their quotes when they are read as settings and queries.
        let is_flag_value = at > 0 && (joined[at - 1] == "--after" || joined[at - 1] == "--where");
        if is_flag_value
            && let Some(value) = joined[at].to_str()
            && value.starts_with('\'')
        {
            joined[at] = unquoted(value.to_owned()).into();
        }
        at += 1;
    }
    joined
}

/// What follows the game on a command line.
#[derive(Default)]
pub struct Words {
    pub settings: Vec<Setting>,
    pub others: Vec<Span>,
}

/// A range with no end would take the query after it for one.
fn refuse_open_range(left: &str, right: &str) -> Result<()> {
    let is_open_range = left
        .strip_suffix("..")
        .is_some_and(|start| start.ends_with(|last: char| last.is_ascii_digit()));
    let first_word = tokens(right, 0..right.len())
        .next()
        .and_then(|token| find_word(token.text));
    if is_setting(left) && is_open_range && first_word.is_some() {
        let error = Diagnostic::at(
            &typed("setting", left),
            text!("a range needs both its ends"),
        );
        return Err(error
            .hint(text!("write `{line}`", line = format!("{left}100")))
            .into());
    }
    Ok(())
}

impl Words {
    pub fn read(words: &[String]) -> Result<Self> {
        let mut read = Self::default();
        // A shell may have left the quotes on.
        let bare = |word: String| {
            let inside = unquoted(word.clone());
            if word.starts_with('\'') || is_setting(&inside) {
                inside
            } else {
                word
            }
        };
        let words: Vec<String> = words.iter().map(|word| bare(tidy(word))).collect();
        for pair in words.windows(2) {
            refuse_open_range(&pair[0], &pair[1])?;
        }
        for word in rejoin(words) {
            if is_setting(&word) {
                let settings = parse_settings(&typed("setting", &word))?;
                read.settings.extend(settings);
            } else {
                read.others.push(typed("query", &word));
            }
        }
        Ok(read)
    }
}
