//! Text that a person has typed.

use crate::base::{Source, Span, tidy};

/// The text as a source of its own, under the name that errors give it.
pub fn typed(name: &str, text: &str) -> Span {
    Source::new(name, tidy(text).trim()).whole()
}

pub fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Cuts a line at the spaces that are outside brackets and quotes.
pub fn split(line: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut depth = 0usize;
    let mut quote = None;
    for letter in line.chars() {
        match (quote, letter) {
            (Some(open), _) => {
                // In a Windows path a backslash escapes nothing.
                let is_escaped = || word.ends_with('\\') && !word.contains(":\\");
                if letter == open && !is_escaped() {
                    quote = None;
                }
            }
            (_, '"' | '\'') => quote = Some(letter),
            (_, '(' | '[') => depth += 1,
            (_, ')' | ']') => depth = depth.saturating_sub(1),
            _ if letter.is_whitespace() && depth == 0 => {
                if !word.is_empty() {
                    words.push(std::mem::take(&mut word));
                }
                continue;
            }
            _ => {}
        }
        word.push(letter);
    }
    if !word.is_empty() {
        words.push(word);
    }
    words
}
