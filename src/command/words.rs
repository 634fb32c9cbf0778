//! Arguments: puts together what a shell or the space bar took apart, and tells settings from queries.

use std::ffi::OsString;

use crate::base::{Diagnostic, Result, Source, Span, text, tidy};
use crate::program::words::find_word;
use crate::syntax::ast::Setting;
use crate::syntax::token::{Kind, tokens};
use crate::syntax::{is_setting, is_unfinished, parse_settings};

/// Cuts a line at the spaces that are outside brackets and quotes.
pub fn split(line: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), String::new());
    let (mut depth, mut quote) = (0usize, None);
    for c in line.chars() {
        match (quote, c) {
            (Some(open), _) => {
                quote = (c != open || word.ends_with('\\') && !word.contains(":\\")).then_some(open)
            }
            (_, '"' | '\'') => quote = Some(c),
            (_, '(' | '[') => depth += 1,
            (_, ')' | ']') => depth = depth.saturating_sub(1),
            _ if c.is_whitespace() && depth == 0 => {
                words.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
                continue;
            }
            _ => {}
        }
        word.push(c);
    }
    words.extend((!word.is_empty()).then_some(word));
    words
}

/// Whether two words are parts of one setting or query.
fn belong_together(left: &str, right: &str) -> bool {
    let is_flag = |word: &str| {
        word.strip_prefix('-').is_some_and(|rest| {
            rest.trim_start_matches('-')
                .starts_with(char::is_alphabetic)
        })
    };
    if is_flag(left) || is_flag(right) {
        return false;
    }
    let (last, first) = (
        tokens(left, 0..left.len()).last(),
        tokens(right, 0..right.len()).next(),
    );
    let is_picture = is_setting(left)
        && left.ends_with('.')
        && !left
            .trim_end_matches('.')
            .ends_with(|c: char| c.is_ascii_digit());
    let wants_more = last.is_some_and(|last| {
        last.is_binary_operator() && !is_picture || matches!(last.text, "=" | "not" | "if" | "else")
    });
    let goes_on = first.is_some_and(|first| match first.text {
        "-" => right == "-",
        "=" | "if" | "else" => true,
        "not" => right == "not in" || right.starts_with("not in "),
        _ => first.is_binary_operator() && first.kind != Kind::Comment,
    });
    is_unfinished(left) || wants_more || goes_on
}

pub fn rejoin(words: impl IntoIterator<Item = String>) -> Vec<String> {
    let (mut joined, mut words) = (Vec::<String>::new(), words.into_iter().peekable());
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
        word.strip_prefix(quote)?
            .strip_suffix(quote)
            .filter(|inside| !inside.contains(quote))
    };
    inside('"')
        .or(inside('\'').filter(|inside| inside.chars().count() > 1))
        .map_or(word.clone(), str::to_owned)
}

/// The Windows command prompt knows no single quotes: it leaves them on, and cuts at the spaces between them.
pub fn rejoin_quoted(args: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut joined: Vec<OsString> = args.collect();
    let is_half = |arg: &OsString| {
        arg.to_str()
            .is_some_and(|arg| arg.matches('\'').count() == 1)
    };
    let mut at = 0;
    while let Some(arg) = joined.get(at) {
        let opens = is_half(arg) && arg.as_encoded_bytes().starts_with(b"'");
        if let Some(last) = (at + 1..joined.len()).find(|&later| {
            opens && is_half(&joined[later]) && joined[later].as_encoded_bytes().ends_with(b"'")
        }) {
            joined[at] = joined[at..=last].join(" ".as_ref());
            joined.drain(at + 1..=last);
        }
        if let Some(value) = joined[at].to_str().filter(|value| {
            at > 0
                && value.starts_with('\'')
                && (joined[at - 1] == "--after" || joined[at - 1] == "--where")
        }) {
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

pub fn typed(name: &str, text: &str) -> Span {
    Source::new(name, tidy(text).trim()).whole()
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
        words
            .windows(2)
            .try_for_each(|pair| refuse_open_range(&pair[0], &pair[1]))?;
        for word in rejoin(words) {
            match is_setting(&word) {
                true => read
                    .settings
                    .extend(parse_settings(&typed("setting", &word))?),
                false => read.others.push(typed("query", &word)),
            }
        }
        Ok(read)
    }
}
