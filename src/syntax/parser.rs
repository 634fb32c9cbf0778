//! Runs the grammar over each declaration, and goes on after one that is broken.

use std::collections::HashSet;
use std::sync::Arc;

use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};

use super::ast::{Claim, Declaration, DeclarationKind, Expr, File};
use super::builder::{Builder, Parsed};
use super::grammar::{Grammar, Pair, Rule};
use super::lines::{
    Chunk, Extent, broken_part, check_type_nesting, is_unfinished, read_chunk, skip_blanks,
};
use super::mistakes::{self, Refusal};
use super::token::{Kind, tokens};
use super::{MOST_ERRORS, too_deep};
use crate::base::{Diagnostic, Source, Span, text};

/// The declarations that could be read, and an error for each that couldn't.
pub fn parse_file(source: &Arc<Source>) -> (File, Vec<Diagnostic>) {
    let mut file = File {
        span: source.whole(),
        declarations: Vec::new(),
        unread_names: HashSet::new(),
    };
    let mut errors = Vec::new();
    let mut rest = source.whole();
    while let Some(start) = skip_blanks(&rest) {
        let end = match read_declaration(&start) {
            Ok((declaration, end)) => {
                file.declarations.push(declaration);
                end
            }
            Err(broken) => {
                let skipped = recover(broken, &rest, &mut errors);
                let end = if errors.len() < MOST_ERRORS {
                    skipped.end()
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
        debug_assert!(end > rest.start(), "each round reads something");
        rest = source.span(end..rest.end());
    }
    (file, errors)
}

/// A declaration that couldn't be read.
struct Broken {
    error: Diagnostic,
    /// Where it ends, if its brackets match and no token is misspelt.
    end: Option<usize>,
}

/// The declaration that `within` starts with, and where its text ends.
fn read_declaration(within: &Span) -> Result<(Declaration, usize), Broken> {
    let chunk =
        read_chunk(within, Extent::Declaration).map_err(|error| Broken { error, end: None })?;
    let end = chunk.span.end();
    let built = build(&chunk, Rule::whole_declaration, |builder, pair| {
        builder.declaration(pair)
    });
    match built {
        Ok(declaration) => Ok((declaration, end)),
        Err(error) => Err(Broken {
            error,
            end: chunk.misspelling.is_none().then_some(end),
        }),
    }
}

/// Tells the errors of the broken declaration at the start of `rest`, and gives the part to skip.
fn recover(broken: Broken, rest: &Span, errors: &mut Vec<Diagnostic>) -> Span {
    let start_of = |error: &Diagnostic| error.span.as_ref().map_or(0, Span::start);
    let mut error = broken.error;
    let mut part = rest.source.span(broken_part(rest));
    if start_of(&error) >= part.end() {
        if let Some(end) = broken.end
            && is_unfinished(part.text())
        {
            // What looks like the next declaration is inside this one's block.
            part = rest.source.span(rest.start()..end);
        } else if let Some(start) = skip_blanks(&part)
            && let Err(alone) = read_declaration(&start)
        {
            // It ran on into the next declaration, which is not to blame.
            error = alone.error;
        }
    }
    let offset = start_of(&error);
    errors.push(error);
    // Outside a block, the lines that follow may be prose.
    let has_block = tokens(&rest.source.text, part.range()).any(|token| token.text == "{");
    if has_block {
        errors.extend(mistakes::on_later_lines(&part, offset).take(MOST_ERRORS));
    }
    part
}

/// Each rule of the grammar that a sound declaration matches, with the offset where it starts.
pub(super) fn rule_starts(declaration: &Span) -> Vec<(Rule, usize)> {
    let Ok(chunk) = read_chunk(declaration, Extent::Declaration) else {
        return Vec::new();
    };
    let Ok(pairs) = Grammar::parse(Rule::whole_declaration, &chunk.text) else {
        return Vec::new();
    };
    pairs
        .flatten()
        .map(|pair| (pair.as_rule(), chunk.span.start() + pair.as_span().start()))
        .collect()
}

/// A text that is one `claim` line.
pub fn parse_claim(source: &Arc<Source>) -> Parsed<Claim> {
    let (file, errors) = parse_file(source);
    if let Some(error) = errors.into_iter().next() {
        return Err(error);
    }
    match <[Declaration; 1]>::try_from(file.declarations) {
        Ok(
            [
                Declaration {
                    kind: DeclarationKind::Claim(claim),
                    ..
                },
            ],
        ) => Ok(claim),
        _ => Err(Diagnostic::at(
            &file.span,
            text!("a range is one line, with no `;` in it"),
        )),
    }
}

pub fn parse_expression(span: &Span) -> Parsed<Expr> {
    parse_part(span, Rule::whole_expression)
}

pub(super) fn parse_part(span: &Span, rule: Rule) -> Parsed<Expr> {
    let Some(start) = skip_blanks(span) else {
        return Err(Diagnostic::at(span, text!("a value is missing here")));
    };
    let chunk = read_chunk(&start, Extent::Everything)?;
    build(&chunk, rule, |builder, pair| builder.expression(pair))
}

fn build<T>(
    chunk: &Chunk,
    rule: Rule,
    finish: impl FnOnce(&mut Builder, Pair) -> Parsed<T>,
) -> Parsed<T> {
    check_type_nesting(&chunk.span)?;
    let mut pairs =
        Grammar::parse(rule, &chunk.text).map_err(|error| explain(chunk, rule, error))?;
    if let Some(misspelling) = &chunk.misspelling {
        return Err(misspelling.clone());
    }
    let mut builder = Builder::new(&chunk.span);
    let pair = builder.need(pairs.next())?;
    finish(&mut builder, pair)
}

/// Tells the leftmost mistake of a chunk that the grammar refused.
fn explain(chunk: &Chunk, rule: Rule, error: Error<Rule>) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let offset = chunk.span.start() + at;
    if let Some(misspelling) = &chunk.misspelling {
        let is_reached = misspelling
            .span
            .as_ref()
            .is_some_and(|span| offset >= span.start());
        if is_reached || at >= chunk.text.len() {
            return misspelling.clone();
        }
    }
    match error.variant {
        ErrorVariant::ParsingError { positives, .. } => mistakes::explain(Refusal {
            chunk: &chunk.span,
            rule,
            offset,
            expected: &positives,
            parse_expression,
        }),
        ErrorVariant::CustomError { .. } => too_deep(&chunk.span),
    }
}
