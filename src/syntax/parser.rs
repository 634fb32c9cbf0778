//! Runs the grammar over each declaration, and goes on after one that is broken.

use std::collections::HashSet;
use std::sync::Arc;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::ast::{Expr, File, Name};
use super::lines::{Chunk, Extent, broken_part, first_chunk};
use super::token::{Kind, tokens};
use super::{MOST_ERRORS, habits, too_deep};
use crate::base::{Diagnostic, Source, Span, text};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/game.pest"]
struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;
pub type Parsed<T> = Result<T, Diagnostic>;

/// Builds the syntax tree of one chunk from pest's pairs.
pub struct Builder<'a> {
    chunk: &'a Chunk,
    depth: usize,
}

/// The declarations that could be read, and an error for each that couldn't.
pub fn parse_file(source: &Arc<Source>) -> (File, Vec<Diagnostic>) {
    let mut file = File { span: source.whole(), declarations: Vec::new(), unread_names: HashSet::new() };
    let mut errors = Vec::new();
    let mut rest = source.whole();
    while let Some(chunk) = first_chunk(&rest, Extent::Declaration) {
        let read_to = chunk.as_ref().map_or(0, |chunk| chunk.span.end());
        let parsed =
            chunk.and_then(|chunk| build(&chunk, Rule::whole_declaration, |builder, pair| builder.declaration(pair)));
        let end = match parsed {
            Ok(declaration) => {
                file.declarations.push(declaration);
                read_to
            }
            Err(error) => {
                errors.push(error);
                let end = if errors.len() < MOST_ERRORS { broken_part(&rest).end } else { rest.end() };
                let names = tokens(&source.text, rest.start()..end).filter(|token| token.kind == Kind::Name);
                file.unread_names.extend(names.map(|token| token.text.to_owned()));
                end
            }
        };
        rest = source.span(end..rest.end());
    }
    (file, errors)
}

pub fn parse_expression(span: &Span) -> Parsed<Expr> {
    parse_part(span, Rule::whole_expression)
}

pub(super) fn parse_part(span: &Span, rule: Rule) -> Parsed<Expr> {
    let chunk = first_chunk(span, Extent::Everything)
        .ok_or_else(|| Diagnostic::at(span, text!("a value is missing here")))??;
    build(&chunk, rule, |builder, pair| builder.expression(pair))
}

fn build<T>(chunk: &Chunk, rule: Rule, finish: impl FnOnce(&mut Builder, Pair) -> Parsed<T>) -> Parsed<T> {
    habits::check_type_nesting(&chunk.span)?;
    let mut pairs = Grammar::parse(rule, &chunk.text).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        match error.variant {
            ErrorVariant::ParsingError { positives, .. } => {
                habits::explain(&chunk.span, chunk.span.start() + at, &positives, rule == Rule::whole_declaration)
            }
            ErrorVariant::CustomError { .. } => too_deep(&chunk.span),
        }
    })?;
    let mut builder = Builder { chunk, depth: 0 };
    let pair = builder.need(pairs.next())?;
    finish(&mut builder, pair)
}

impl Builder<'_> {
    pub fn span(&self, pair: &Pair) -> Span {
        let start = self.chunk.span.start() + pair.as_span().start();
        self.chunk.span.source.span(start..start + pair.as_str().trim_end().len())
    }

    pub fn name(&self, pair: &Pair) -> Name {
        Name { text: pair.as_str().to_owned(), span: self.span(pair) }
    }

    /// A part that the grammar guarantees.
    pub fn need<T>(&self, part: Option<T>) -> Parsed<T> {
        part.ok_or_else(|| Diagnostic::at(&self.chunk.span, text!("a value is missing here")))
    }

    /// Runs `inner` as `levels` more levels of nesting that no bracket shows.
    pub fn nested<T>(&mut self, levels: usize, span: &Span, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth + levels > super::NESTING_LIMIT {
            return Err(too_deep(span));
        }
        self.depth += levels;
        let result = inner(self);
        self.depth -= levels;
        result
    }
}

/// The pairs inside `pair`, without the punctuation.
pub fn parts(pair: Pair<'_>) -> std::iter::Peekable<impl Iterator<Item = Pair<'_>>> {
    use Rule::*;
    let matters = |part: &Pair| {
        !matches!(
            part.as_rule(),
            in_word
                | if_word
                | else_word
                | when_word
                | as_word
                | of_word
                | comma
                | colon
                | open_paren
                | close_paren
                | open_bracket
                | close_bracket
                | open_brace
                | close_brace
        )
    };
    pair.into_inner().filter(matters).peekable()
}
