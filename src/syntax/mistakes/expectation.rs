//! What the grammar expected, for a mistake that is no known habit.

use super::Scene;
use crate::base::{Diagnostic, Text, text};
use crate::syntax::grammar::Rule;
use crate::syntax::keywords::find_declaration;
use crate::syntax::token::{Kind, Token};

impl Scene<'_> {
    /// The likeliest of the things that could have come next.
    fn wanted(&self) -> Text {
        let symbol = |symbol: &str| Text::Verbatim(format!("`{symbol}`"));
        if self.expects(Rule::wins) {
            text!("`wins`, `loses` or `scores`")
        } else if self.expects_any(&[Rule::type_form, Rule::named_type]) {
            text!("a type, such as `int`")
        } else if self.expects_any(&[Rule::opening, Rule::reply]) {
            text!("`start: MOVE` or `on MOVE: MOVE`")
        } else if self.expects(Rule::close_brace) {
            text!("a new line or `}`")
        } else if self.expects_value() {
            text!("a value")
        } else if self.expects_name() {
            text!("a name")
        } else if self.expects(Rule::else_word) {
            symbol("else")
        } else if self.expects(Rule::for_word) {
            symbol("for")
        } else if self.expects(Rule::in_word) {
            symbol("in")
        } else if self.expects(Rule::of_word) && !self.expects(Rule::equals) {
            symbol("of")
        } else if self.expects(Rule::close_paren) {
            text!("`,` or `)`")
        } else if self.expects(Rule::close_bracket) {
            text!("`,` or `]`")
        } else if self.expects(Rule::open_brace) {
            symbol("{")
        } else if self.expects(Rule::EOI) {
            text!("the end of the line")
        } else if self.expects(Rule::colon) {
            symbol(":")
        } else if self.expects_any(&[Rule::when_word, Rule::guard]) {
            symbol("when")
        } else if self.expects(Rule::string) {
            text!("a text in double quotes")
        } else if self.expects(Rule::equals) {
            symbol("=")
        } else if self.expects(Rule::open_paren) {
            symbol("(")
        } else if self.expects_any(&[Rule::open_bracket, Rule::sizes]) {
            symbol("[")
        } else {
            text!("something else")
        }
    }

    pub(super) fn expectation(&self) -> Diagnostic {
        let source = &self.chunk.source;
        let wanted = self.wanted();
        let on_same_line = |found: &&Token| {
            let gap = self.before.last().map_or("", |last| {
                source.text.get(last.end()..found.start).unwrap_or("")
            });
            found.kind != Kind::Newline && !gap.contains('\n')
        };
        let error = if let Some(found) = self.after.first().filter(on_same_line) {
            let span = source.span(found.range());
            let found = span.quote();
            Diagnostic::at(
                &span,
                text!("expected {wanted}, but found `{found}`", wanted, found),
            )
        } else {
            let span = match self.before.last() {
                Some(last) => source.span(last.range()),
                None => self.chunk.clone(),
            };
            Diagnostic::at(&span, text!("expected {wanted} after this", wanted))
        };
        match find_declaration(self.first).map(|keyword| keyword.example) {
            Some(line) => error.hint(text!("it goes like this: {line}", line)),
            None => error,
        }
    }
}
