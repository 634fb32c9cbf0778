//! What the grammar expected, for a mistake that is no known habit.

use super::Scene;
use crate::base::{Diagnostic, Text, text};
use crate::syntax::keywords::find_declaration;
use crate::syntax::parser::Rule;
use crate::syntax::token::{Kind, Token};

impl Scene<'_> {
    /// The likeliest of the things that could have come next.
    fn wanted(&self) -> Text {
        let symbol = |symbol: &str| Text::Verbatim(format!("`{symbol}`"));
        let any = |rules: &[Rule]| rules.iter().any(|&rule| self.expects(rule));
        match () {
            _ if any(&[Rule::wins]) => text!("`wins`, `loses` or `scores`"),
            _ if any(&[Rule::type_form, Rule::named_type]) => text!("a type, such as `int`"),
            _ if any(&[Rule::close_brace]) => text!("a new line or `}`"),
            _ if self.expects_value() => text!("a value"),
            _ if self.expects_name() => text!("a name"),
            _ if any(&[Rule::else_word]) => symbol("else"),
            _ if any(&[Rule::in_word]) => symbol("in"),
            _ if any(&[Rule::of_word]) && !any(&[Rule::equals]) => symbol("of"),
            _ if any(&[Rule::close_paren]) => text!("`,` or `)`"),
            _ if any(&[Rule::close_bracket]) => text!("`,` or `]`"),
            _ if any(&[Rule::open_brace]) => symbol("{"),
            _ if any(&[Rule::EOI]) => text!("the end of the line"),
            _ if any(&[Rule::colon]) => symbol(":"),
            _ if any(&[Rule::when_word, Rule::guard]) => symbol("when"),
            _ if any(&[Rule::string]) => text!("a text in double quotes"),
            _ if any(&[Rule::equals]) => symbol("="),
            _ if any(&[Rule::open_paren]) => symbol("("),
            _ if any(&[Rule::open_bracket, Rule::sizes]) => symbol("["),
            _ => text!("something else"),
        }
    }

    pub(super) fn expectation(&self) -> Diagnostic {
        let (source, wanted) = (&self.chunk.source, self.wanted());
        let on_same_line = |found: &&Token| {
            let gap = self.before.last().map_or("", |last| {
                source.text.get(last.end()..found.start).unwrap_or("")
            });
            found.kind != Kind::Newline && !gap.contains('\n')
        };
        let error = match (self.after.first().filter(on_same_line), self.before.last()) {
            (Some(found), _) => {
                let span = source.span(found.range());
                Diagnostic::at(
                    &span,
                    text!(
                        "expected {wanted}, but found `{found}`",
                        wanted,
                        found = span.quote()
                    ),
                )
            }
            (None, Some(last)) => Diagnostic::at(
                &source.span(last.range()),
                text!("expected {wanted} after this", wanted),
            ),
            (None, None) => {
                Diagnostic::at(self.chunk, text!("expected {wanted} after this", wanted))
            }
        };
        match find_declaration(self.first).map(|keyword| keyword.example) {
            Some(line) => error.hint(text!("it goes like this: {line}", line)),
            None => error,
        }
    }
}
