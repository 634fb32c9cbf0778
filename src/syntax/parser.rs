//! Runs the grammar over each declaration, and goes on after one that is broken.

use std::collections::HashSet;
use std::sync::Arc;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::ast::{Declaration, Expr, File, Name};
use super::lines::{Chunk, Extent, broken_part, check_type_nesting, first_chunk, is_unfinished};
use super::token::{Kind, tokens};
use super::{MOST_ERRORS, mistakes, too_deep};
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
    let mut file = File {
        span: source.whole(),
        declarations: Vec::new(),
        unread_names: HashSet::new(),
    };
    let mut errors = Vec::new();
    let mut rest = source.whole();
    while let Some(chunk) = first_chunk(&rest, Extent::Declaration) {
        let read_to = chunk
            .as_ref()
            .ok()
            .filter(|chunk| chunk.misspelling.is_none())
            .map(|chunk| chunk.span.end());
        let end = match chunk.and_then(declaration) {
            Ok(declaration) => {
                file.declarations.push(declaration);
                read_to.unwrap_or(rest.end())
            }
            Err(error) => {
                let broken = recover(error, &rest, read_to, &mut errors);
                let end = if errors.len() < MOST_ERRORS {
                    broken.end()
                } else {
                    rest.end()
                };
                let names = tokens(&source.text, rest.start()..end)
                    .filter(|token| token.kind == Kind::Name);
                file.unread_names
                    .extend(names.map(|token| token.text.to_owned()));
                end
            }
        };
        rest = source.span(end..rest.end());
    }
    (file, errors)
}

fn declaration(chunk: Chunk) -> Parsed<Declaration> {
    build(&chunk, Rule::whole_declaration, |builder, pair| {
        builder.declaration(pair)
    })
}

/// Tells the errors of the broken declaration at the start of `rest`, and gives the part to skip.
/// `read_to` is where the declaration ends, if its brackets match.
fn recover(
    error: Diagnostic,
    rest: &Span,
    read_to: Option<usize>,
    errors: &mut Vec<Diagnostic>,
) -> Span {
    let start = |error: &Diagnostic| error.span.as_ref().map_or(0, Span::start);
    let mut part = rest.source.span(broken_part(rest));
    let error = match read_to {
        _ if start(&error) < part.end() => error,
        // What looks like the next declaration is inside this one's block.
        Some(end) if is_unfinished(part.text()) => {
            part = rest.source.span(rest.start()..end);
            error
        }
        // It ran on into the next declaration, which is not to blame.
        _ => first_chunk(&part, Extent::Declaration)
            .and_then(|chunk| chunk.and_then(declaration).err())
            .unwrap_or(error),
    };
    // Outside a block, the lines that follow may be prose.
    let has_block = tokens(&rest.source.text, part.range()).any(|token| token.text == "{");
    let later = mistakes::on_later_lines(&part, start(&error)).take(if has_block {
        MOST_ERRORS
    } else {
        0
    });
    errors.extend([error].into_iter().chain(later));
    part
}

/// Each rule of the grammar that a sound declaration matches, with the offset where it starts.
pub(super) fn rule_starts(declaration: &Span) -> Vec<(Rule, usize)> {
    let Some(Ok(chunk)) = first_chunk(declaration, Extent::Declaration) else {
        return Vec::new();
    };
    let pairs = Grammar::parse(Rule::whole_declaration, &chunk.text)
        .into_iter()
        .flat_map(|pairs| pairs.flatten());
    pairs
        .map(|pair| (pair.as_rule(), chunk.span.start() + pair.as_span().start()))
        .collect()
}

pub fn parse_expression(span: &Span) -> Parsed<Expr> {
    parse_part(span, Rule::whole_expression)
}

pub(super) fn parse_part(span: &Span, rule: Rule) -> Parsed<Expr> {
    let chunk = first_chunk(span, Extent::Everything)
        .ok_or_else(|| Diagnostic::at(span, text!("a value is missing here")))??;
    build(&chunk, rule, |builder, pair| builder.expression(pair))
}

fn build<T>(
    chunk: &Chunk,
    rule: Rule,
    finish: impl FnOnce(&mut Builder, Pair) -> Parsed<T>,
) -> Parsed<T> {
    check_type_nesting(&chunk.span)?;
    let parsed = Grammar::parse(rule, &chunk.text).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        match (error.variant, &chunk.misspelling) {
            // The leftmost mistake is told.
            (_, Some(misspelling))
                if at >= chunk.text.len()
                    || misspelling
                        .span
                        .as_ref()
                        .is_some_and(|span| chunk.span.start() + at >= span.start()) =>
            {
                misspelling.clone()
            }
            (ErrorVariant::ParsingError { positives, .. }, _) => mistakes::explain(
                &chunk.span,
                chunk.span.start() + at,
                &positives,
                rule == Rule::whole_declaration,
            ),
            (ErrorVariant::CustomError { .. }, _) => too_deep(&chunk.span),
        }
    });
    let mut pairs = parsed.and_then(|pairs| chunk.misspelling.clone().map_or(Ok(pairs), Err))?;
    let mut builder = Builder { chunk, depth: 0 };
    let pair = builder.need(pairs.next())?;
    finish(&mut builder, pair)
}

impl Builder<'_> {
    pub fn span(&self, pair: &Pair) -> Span {
        let start = self.chunk.span.start() + pair.as_span().start();
        self.chunk
            .span
            .source
            .span(start..start + pair.as_str().trim_end().len())
    }

    pub fn name(&self, pair: &Pair) -> Name {
        Name {
            text: pair.as_str().to_owned(),
            span: self.span(pair),
        }
    }

    /// A part that the grammar guarantees.
    pub fn need<T>(&self, part: Option<T>) -> Parsed<T> {
        part.ok_or_else(|| Diagnostic::at(&self.chunk.span, text!("a value is missing here")))
    }

    /// Runs `inner` as `levels` more levels of nesting that no bracket shows.
    pub fn nested<T>(
        &mut self,
        levels: usize,
        span: &Span,
        inner: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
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
