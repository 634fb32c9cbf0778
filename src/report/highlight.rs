//! Colours for rules, or for a line that is being typed.

use std::ops::Range;

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::Look;
use crate::syntax::ast::TYPE_WORDS;
use crate::syntax::keywords::{DECLARATIONS, GRAMMAR_WORDS, STATEMENTS};
use crate::syntax::token::{Kind, RESERVED, tokens};

/// What a coloured stretch of text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Tint {
    /// A word of the grammar.
    Keyword,
    /// A built-in, a query word or a type.
    Known,
    /// A number.
    Number,
    /// A text in quotes.
    Text,
    /// A comment.
    Comment,
}

/// The bytes that have a colour. `is_known` says whether a name is a word of the language.
pub fn tints(
    text: &str,
    is_known: impl Fn(&str) -> bool,
) -> impl Iterator<Item = (Range<usize>, Tint)> {
    let mut last = None;
    tokens(text, 0..text.len()).filter_map(move |token| {
        let before = last.replace(token);
        let starts_line = before.is_none_or(|it| it.kind == Kind::Newline);
        let starts_statement = starts_line || before.is_some_and(|it| matches!(it.text, "{" | ";"));
        let is_set_apart = starts_line || before.is_some_and(|it| it.end() < token.start);
        let mut keywords = DECLARATIONS.iter().chain(STATEMENTS);
        let tint = match token.kind {
            Kind::Name if RESERVED.contains(&token.text) => Tint::Keyword,
            Kind::Name if starts_statement && keywords.any(|it| it.name() == token.text) => {
                Tint::Keyword
            }
            Kind::Name if is_known(token.text) || TYPE_WORDS.contains(&token.text) => Tint::Known,
            Kind::Name if GRAMMAR_WORDS.contains(&token.text) => Tint::Known,
            Kind::Number => Tint::Number,
            Kind::Quoted | Kind::Unclosed => Tint::Text,
            // Straight after other text, a `#` is part of a picture.
            Kind::Comment if is_set_apart => Tint::Comment,
            _ => return None,
        };
        Some((token.range(), tint))
    })
}

/// A line of the REPL, for a terminal.
pub fn highlight(line: &str, is_known: impl Fn(&str) -> bool, look: Look) -> String {
    let command_length = if line.starts_with(':') {
        line.find(' ').unwrap_or(line.len())
    } else {
        0
    };
    let (command, rest) = line.split_at(command_length);
    let mut out = look.bold(command);
    let mut done = 0;
    for (range, tint) in tints(rest, is_known) {
        let style = match tint {
            Tint::Keyword => AnsiColor::Magenta.on_default(),
            Tint::Known => AnsiColor::Blue.on_default().bold(),
            Tint::Number => AnsiColor::Cyan.on_default(),
            Tint::Text => AnsiColor::Green.on_default(),
            Tint::Comment => Style::new().dimmed(),
        };
        out += &rest[done..range.start];
        done = range.end;
        out += &look.paint(style, &rest[range]);
    }
    out + &rest[done..]
}
