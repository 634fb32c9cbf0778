//! Explains syntax errors in the author's terms.

mod expectation;
mod habits;
mod spelling;
mod stray;

pub use spelling::{in_token, on_later_lines};

use super::ast::Expr;
use super::grammar::Rule;
use super::keywords::find_declaration;
use super::token::{Kind, Token, tokens};
use crate::base::{Diagnostic, Span, Text, text};

/// No habit shows further ahead than this many tokens.
const LOOKAHEAD: usize = 3;

/// Where the grammar gave up, and on what.
pub struct Refusal<'a> {
    pub chunk: &'a Span,
    /// What the whole chunk was to be.
    pub rule: Rule,
    pub offset: usize,
    /// What could have come at the offset.
    pub expected: &'a [Rule],
    /// For a hint that names the type of a value.
    pub parse_expression: fn(&Span) -> Result<Expr, Diagnostic>,
}

/// The tokens around the place where the grammar gave up.
struct Scene<'a> {
    chunk: &'a Span,
    /// The tokens of the line before the place, and those from it on.
    before: Vec<Token<'a>>,
    after: Vec<Token<'a>>,
    /// The declaration's first word. Empty in an expression.
    first: &'a str,
    expected: &'a [Rule],
}

/// Says what is wrong.
pub fn explain(refusal: Refusal) -> Diagnostic {
    let Refusal {
        chunk,
        offset,
        expected,
        ..
    } = refusal;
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
        .take(LOOKAHEAD)
        .collect();
    let keyword = match refusal.rule {
        Rule::whole_declaration => all().next(),
        _ => None,
    };
    let scene = Scene {
        chunk,
        before,
        after,
        first: keyword.map_or("", |token| token.text),
        expected,
    };
    if let Some(word) = keyword
        && find_declaration(word.text).is_none()
    {
        return scene.stray_line(word, refusal.parse_expression);
    }
    scene
        .declaration_habit()
        .or_else(|| scene.habit())
        .unwrap_or_else(|| scene.expectation())
}

/// The hint that gives the right spelling.
fn write(line: &str) -> Text {
    text!("write `{line}`", line)
}

fn written_differently(found: &str, right: &str) -> Text {
    text!("`{found}` is written differently here", found, right)
}

impl Scene<'_> {
    fn at(&self, token: &Token, message: Text, hint: Text) -> Diagnostic {
        Diagnostic::at(&self.chunk.source.span(token.range()), message).hint(hint)
    }

    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn expects_any(&self, rules: &[Rule]) -> bool {
        rules.iter().any(|&rule| self.expects(rule))
    }

    fn expects_value(&self) -> bool {
        self.expects_any(&[
            Rule::expression,
            Rule::operation,
            Rule::prefix,
            Rule::number,
        ])
    }

    fn expects_name(&self) -> bool {
        let names = [
            Rule::name,
            Rule::binding,
            Rule::move_param,
            Rule::loop_names,
        ];
        !self.expects_value() && self.expects_any(&names)
    }

    /// A token that another language, or a slip, puts for `right`.
    fn written(&self, token: &Token, right: &str) -> Diagnostic {
        self.at(token, written_differently(token.text, right), write(right))
    }

    /// The rest of the line after a token, without its comment, short enough to quote.
    fn rest_of_line(&self, token: &Token) -> String {
        let source = &self.chunk.source;
        let start = token.end();
        let rest = tokens(&source.text, start..source.line_around(start).end);
        let end = rest
            .take_while(|next| next.kind != Kind::Comment && next.text != ";")
            .last();
        source
            .span(start..end.map_or(start, |last| last.end()))
            .quote()
    }
}
