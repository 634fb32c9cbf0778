//! Colours for a line that is being typed.

use anstyle::{AnsiColor, Style};

use super::Look;
use crate::syntax::token::{Kind, RESERVED, tokens};

/// `is_known` says whether a name is a word of the language.
pub fn highlight(line: &str, is_known: impl Fn(&str) -> bool, look: Look) -> String {
    let mut out = String::new();
    let mut done = 0;
    for token in tokens(line, 0..line.len()) {
        // The colon of a REPL command, or the word straight after it.
        let is_command = line.starts_with(':') && token.start < 2;
        let style = match token.kind {
            _ if is_command => Style::new().bold(),
            Kind::Name if RESERVED.contains(&token.text) => AnsiColor::Magenta.on_default(),
            Kind::Name if is_known(token.text) => AnsiColor::Blue.on_default().bold(),
            Kind::Number => AnsiColor::Cyan.on_default(),
            Kind::Quoted | Kind::Unclosed => AnsiColor::Green.on_default(),
            // Straight after other text, a `#` is part of a picture.
            Kind::Comment if done < token.start || done == 0 => Style::new().dimmed(),
            _ => Style::new(),
        };
        out += &line[done..token.start];
        out += &look.paint(style, token.text);
        done = token.end();
    }
    out + &line[done..]
}
