//! What building any part of the tree needs: spans, and a limit on nesting.

use super::ast::Name;
use super::grammar::Pair;
use super::{NESTING_LIMIT, too_deep};
use crate::base::{Diagnostic, Span, text};

pub type Parsed<T> = Result<T, Diagnostic>;

/// Builds the syntax tree of one chunk from pest's pairs.
pub struct Builder<'a> {
    chunk: &'a Span,
    depth: usize,
}

impl<'a> Builder<'a> {
    pub fn new(chunk: &'a Span) -> Self {
        Self { chunk, depth: 0 }
    }

    pub fn span(&self, pair: &Pair) -> Span {
        let start = self.chunk.start() + pair.as_span().start();
        self.chunk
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
        part.ok_or_else(|| Diagnostic::at(self.chunk, text!("a value is missing here")))
    }

    /// Runs `inner` as `levels` more levels of nesting that no bracket shows.
    pub fn nested<T>(
        &mut self,
        levels: usize,
        span: &Span,
        inner: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        if self.depth + levels > NESTING_LIMIT {
            return Err(too_deep(span));
        }
        self.depth += levels;
        let result = inner(self);
        self.depth -= levels;
        result
    }
}
