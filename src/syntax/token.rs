//! Cuts any text into tokens, for the work that must go on in a broken file: finding its
//! declarations, explaining a mistake, colouring and formatting.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    Quoted,
    /// A quote that the line doesn't close.
    Unclosed,
    Comment,
    Newline,
    Open,
    Close,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

pub const RESERVED: [&str; 13] = [
    "and", "or", "not", "in", "if", "else", "for", "while", "let", "when", "as", "true", "false",
];

/// Each comes before any that it starts with. The last five are other languages', kept whole so
/// that a hint can name them.
const LONG_SYMBOLS: [&str; 17] = [
    "//=", "==", "!=", "<=", ">=", "..", "**", "//", "+=", "-=", "*=", "%=", "&&", "||", "/=",
    "->", ":=",
];

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is_binary_operator(&self) -> bool {
        matches!(self.text, "+" | "-" | "*" | "//" | "%" | "**" | "..")
            || matches!(self.text, "==" | "!=" | "<" | "<=" | ">" | ">=")
            || matches!(self.text, "and" | "or" | "in")
    }

    pub fn is_assignment(&self) -> bool {
        matches!(self.text, "=" | "+=" | "-=" | "*=" | "//=" | "%=")
    }
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || is_combining_mark(c)
}

/// The tokens of `text[range]`, with their places in all of `text`.
pub fn tokens(text: &str, range: Range<usize>) -> impl Iterator<Item = Token<'_>> + Clone {
    let mut rest = &text[range.clone()];
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', '\t']);
        let (kind, length) = measure(rest)?;
        let token = Token {
            kind,
            text: &rest[..length],
            start: range.end - rest.len(),
        };
        rest = &rest[length..];
        Some(token)
    })
}

/// The kind and the length of the token that the text starts with.
fn measure(text: &str) -> Option<(Kind, usize)> {
    let first = text.chars().next()?;
    let until = |stop: &dyn Fn(char) -> bool| text.find(stop).unwrap_or(text.len());
    Some(match first {
        '\n' => (Kind::Newline, 1),
        '#' => (Kind::Comment, until(&|c| c == '\n')),
        '(' | '[' | '{' => (Kind::Open, 1),
        ')' | ']' | '}' => (Kind::Close, 1),
        '"' | '\'' => quoted(text, first),
        '0'..='9' => (Kind::Number, until(&|c| !is_name_char(c))),
        _ if first.is_alphabetic() || first == '_' => (Kind::Name, until(&|c| !is_name_char(c))),
        _ => {
            let long = LONG_SYMBOLS
                .iter()
                .find(|symbol| text.starts_with(**symbol));
            let length = long.map_or(first.len_utf8(), |symbol| symbol.len());
            (Kind::Symbol, length)
        }
    })
}

fn quoted(text: &str, quote: char) -> (Kind, usize) {
    let mut escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        match c {
            '\n' => return (Kind::Unclosed, at),
            _ if c == quote && !escaped => return (Kind::Quoted, at + 1),
            _ => escaped = c == '\\' && !escaped,
        }
    }
    (Kind::Unclosed, text.len())
}
