//! Lines that start with no declaration's word.

use super::Scene;
use crate::base::{Diagnostic, Source, Span, closest, did_you_mean, listing, text};
use crate::syntax::ast::Expr;
use crate::syntax::keywords::declaration_words;
use crate::syntax::token::{Kind, Token, tokens};

/// A line of prose may be very long, and the `=` of a binding comes early.
const MOST_TOKENS: usize = 40;

/// The keyword for a Russian word.
fn keyword_for(word: &str) -> Option<&'static str> {
    Some(match word.to_lowercase().as_str() {
        "игра" => "game",
        "игроки" => "players",
        "параметр" => "param",
        "состояние" => "state",
        "ход" => "move",
        "конец" => "end when",
        "функция" => "fn",
        "вопрос" => "ask",
        _ => return None,
    })
}

impl Scene<'_> {
    pub(super) fn stray_line(
        &self,
        first: Token,
        parse_expression: fn(&Span) -> Result<Expr, Diagnostic>,
    ) -> Diagnostic {
        let source = &self.chunk.source;
        let end = source.line_around(first.start).end;
        let line: Vec<Token> = tokens(&source.text, first.start..end)
            .take(MOST_TOKENS)
            .collect();
        let second = line.get(1).map_or("", |token| token.text);
        let name = if matches!(first.text, "let" | "var" | "int") {
            second
        } else {
            first.text
        };
        let hint = match first.text {
            "def" | "function" | "func" | "fun" => text!("a function is `fn f(x: int) = x + 1`"),
            _ if first.kind != Kind::Name => text!("a comment starts with `#`"),
            "import" | "from" => {
                text!("there is nothing to import: every built-in is always there")
            }
            "print" => text!("a question is `ask win`, and `zug ask FILE` answers it"),
            "zug" => text!("this is a command: type it in the terminal, not in the file"),
            word if matches!(word, "if" | "when") || second == "when" => {
                text!("an end is `end when s >= 10: last_mover wins`")
            }
            "player" => text!("for example: players X, O"),
            _ if name == second || matches!(second, "=" | ":" | ":=") => {
                let equals = line.iter().find(|token| matches!(token.text, "=" | ":="));
                let value = equals.map_or("1".to_owned(), |equals| self.rest_of_line(equals));
                let ty = parse_expression(&Source::new("", value.as_str()).whole())
                    .map_or("int".to_owned(), |value| value.likely_type());
                text!(
                    "what moves change is a `state {name}: {ty} = {value}`; what stays fixed is a `param {name} = {value}`",
                    name,
                    ty,
                    value
                )
            }
            word if let Some(keyword) = keyword_for(word) => {
                text!("the keywords are English: write `{keyword}`", keyword)
            }
            word if let Some(meant) = closest(word, declaration_words()) => {
                did_you_mean(word, meant)
            }
            _ => text!(
                "a line starts with one of: {words}; a comment starts with `#`",
                words = listing(declaration_words())
            ),
        };
        let found = source.span(first.range()).quote();
        let message = text!("a declaration can't start with `{found}`", found);
        self.at(&first, message, hint)
    }
}
