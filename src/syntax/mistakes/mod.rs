//! Explains syntax errors in the author's terms.

mod expectation;
mod habits;
mod spelling;
mod stray;

pub use spelling::{in_token, on_later_lines};

use super::keywords::find_declaration;
use super::parser::Rule;
use super::token::{Kind, Token, tokens};
use crate::base::{Diagnostic, Span, Text, text};

/// The place where the grammar gave up.
struct Scene<'a> {
    chunk: &'a Span,
    /// The tokens of the line before the place, and those from it on.
    before: Vec<Token<'a>>,
    after: Vec<Token<'a>>,
    first: &'a str,
    expected: &'a [Rule],
}

/// Says what is wrong at `offset`, where the grammar expected one of `expected`.
pub fn explain(chunk: &Span, offset: usize, expected: &[Rule], is_declaration: bool) -> Diagnostic {
    let all =
        || tokens(&chunk.source.text, chunk.range()).filter(|token| token.kind != Kind::Comment);
    let mut before: Vec<Token> = all().take_while(|token| token.end() <= offset).collect();
    while before.pop_if(|token| token.kind == Kind::Newline).is_some() {}
    let line_start = before
        .iter()
        .rposition(|token| token.kind == Kind::Newline)
        .map_or(0, |at| at + 1);
    before.drain(..line_start);
    let after = all()
        .skip_while(|token| token.end() <= offset)
        .take(3)
        .collect();
    let first = all()
        .next()
        .filter(|_| is_declaration)
        .map_or("", |token| token.text);
    let scene = Scene {
        chunk,
        before,
        after,
        first,
        expected,
    };
    let unknown_start = is_declaration && find_declaration(first).is_none();
    let habit = if unknown_start {
        all().next().map(|token| scene.stray_line(token))
    } else {
        scene.declaration_habit().or_else(|| scene.habit())
    };
    habit.unwrap_or_else(|| scene.expectation())
}

impl Scene<'_> {
    fn at(&self, token: &Token, message: Text, hint: Text) -> Diagnostic {
        Diagnostic::at(&self.chunk.source.span(token.range()), message).hint(hint)
    }

    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn expects_value(&self) -> bool {
        [
            Rule::expression,
            Rule::operation,
            Rule::prefix,
            Rule::number,
        ]
        .into_iter()
        .any(|rule| self.expects(rule))
    }

    fn expects_name(&self) -> bool {
        !self.expects_value()
            && [
                Rule::name,
                Rule::binding,
                Rule::move_param,
                Rule::loop_names,
            ]
            .into_iter()
            .any(|rule| self.expects(rule))
    }

    /// A token that another language, or a slip, puts for `right`.
    fn written(&self, token: &Token, right: &str) -> Diagnostic {
        self.at(
            token,
            text!("`{found}` is written differently here", found = token.text),
            text!("write `{line}`", line = right),
        )
    }

    /// The rest of the line after a token, without its comment, short enough to quote.
    fn rest_of_line(&self, token: &Token) -> String {
        let (source, start) = (&self.chunk.source, token.end());
        let rest = tokens(&source.text, start..source.line_around(start).end);
        let end = rest
            .take_while(|next| next.kind != Kind::Comment && next.text != ";")
            .last();
        source
            .span(start..end.map_or(start, |last| last.end()))
            .quote()
    }
}
