//! What a name in an open file stands for: hover and go to definition.

use serde::Serialize;

use super::document::Document;
use super::positions::{Cursor, Stretch};
use crate::api::topics::{Topic, topics};
use crate::base::Span;
use crate::program::Style;
use crate::syntax::ast::{Declaration, DeclarationKind as Kind, Name};
use crate::syntax::token::{self, Token, tokens};

/// A heavier value would crowd a tooltip, and is shown as `…`.
const HEAVIEST_VALUE: u64 = 60;

/// What a name stands for.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hover {
    /// The name.
    pub stretch: Stretch,
    /// Never empty.
    pub passages: Vec<Passage>,
}

/// A paragraph of a [`Hover`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "text", rename_all = "lowercase")]
pub enum Passage {
    /// Code, or a comment of the file.
    Code(String),
    /// zug's own words, with any code in backticks.
    Prose(String),
}

/// The names that a declaration gives.
pub fn names(declaration: &Declaration) -> Vec<&Name> {
    match &declaration.kind {
        Kind::Players(names) => names.iter().collect(),
        Kind::Enum(name, values) => [name].into_iter().chain(values).collect(),
        Kind::Move(family) => vec![&family.name],
        Kind::Strategy(name, _) => vec![name],
        Kind::Claim(claim) => vec![&claim.name],
        _ => declaration.name().into_iter().collect(),
    }
}

/// Moves, strategies and claims have names of their own, which count where no other is declared.
pub fn is_named_apart(declaration: &Declaration) -> bool {
    matches!(
        declaration.kind,
        Kind::Move(_) | Kind::Strategy(..) | Kind::Claim(_)
    )
}

impl Document {
    /// The token of this kind that the cursor is in, or just after.
    pub(super) fn token_at(&self, offset: usize, kind: token::Kind) -> Option<Token<'_>> {
        let offset = offset.min(self.source.text.len());
        let touching = |range| {
            tokens(&self.source.text, range)
                .filter(|token| token.start <= offset && offset <= token.end())
        };
        // The holes of a text hold names too.
        let inside = |token: Token| match token.kind {
            token::Kind::Quoted if token.text.contains('{') => token.start + 1..token.end() - 1,
            _ => token.range(),
        };
        touching(self.source.line_around(offset))
            .flat_map(|token| touching(inside(token)))
            .find(|token| token.kind == kind)
    }

    /// The declaration of a name, and the place of the name in it.
    fn declared(&self, name: Token) -> Option<(&Declaration, &Span)> {
        let all = self.checker().book.declarations().flat_map(|declaration| {
            let names = names(declaration).into_iter();
            names.map(move |name| (declaration, &name.span))
        });
        all.filter(|(_, span)| span.text() == name.text)
            .min_by_key(|(declaration, span)| {
                let is_elsewhere = span.start() != name.start;
                (is_elsewhere, is_named_apart(declaration))
            })
    }

    /// Where the name at a place is declared.
    pub fn definition(&self, cursor: Cursor) -> Option<Stretch> {
        let name = self.token_at(self.positions.offset(cursor), token::Kind::Name)?;
        let range = match self.checker().local_at(name.start) {
            Some(local) => local.declared.range(),
            None => self.declared(name)?.1.range(),
        };
        Some(self.positions.range(range))
    }

    /// What the name at a place stands for.
    pub fn hover(&self, cursor: Cursor) -> Option<Hover> {
        let name = self.token_at(self.positions.offset(cursor), token::Kind::Name)?;
        let passages = self.explain(name);
        if passages.is_empty() {
            return None;
        }
        Some(Hover {
            stretch: self.positions.range(name.range()),
            passages,
        })
    }

    fn explain(&self, name: Token) -> Vec<Passage> {
        if let Some(local) = self.checker().local_at(name.start) {
            return vec![Passage::Code(format!("{}: {}", name.text, local.ty))];
        }
        if let Some((declaration, _)) = self.declared(name) {
            let mut passages = vec![Passage::Code(self.signature(declaration))];
            passages.extend(self.comment_above(declaration).map(Passage::Code));
            return passages;
        }
        topics()
            .filter(|topic| topic.name == name.text)
            .flat_map(|topic| self.describe(topic))
            .collect()
    }

    fn describe(&self, topic: Topic) -> Vec<Passage> {
        let mut passages = vec![
            Passage::Code(topic.form.to_owned()),
            Passage::Prose(self.lang.translate(topic.description).to_owned()),
        ];
        if !topic.example.is_empty() {
            passages.push(Passage::Prose(format!("`{}`", topic.example)));
        }
        passages
    }

    /// With the types that the checker found, where it found them.
    pub(super) fn signature(&self, declaration: &Declaration) -> String {
        let checker = self.checker();
        let written = declaration.span.quote();
        match (&declaration.kind, declaration.name()) {
            (Kind::Move(family), _) => {
                let params = self.with_types(family.params.iter().map(|param| &param.0));
                format!("move {}({params})", family.name.text)
            }
            (Kind::Function(function), Some(name))
                if let Some(result) = checker.result_type(&name.text) =>
            {
                let params = self.with_types(function.params.iter().map(|param| &param.0));
                format!("fn {}({params}): {result}", name.text)
            }
            (_, Some(name)) if let Some(held) = checker.declared_value(&name.text) => {
                let keyword = written.split(' ').next().unwrap_or_default();
                let value = if held.value.weight() <= HEAVIEST_VALUE {
                    let program = checker.blank_program();
                    program
                        .printer()
                        .write(&held.value, &held.ty, Style::Source)
                } else {
                    "…".to_owned()
                };
                format!("{keyword} {}: {} = {value}", name.text, held.ty)
            }
            _ => written,
        }
    }

    fn with_types<'a>(&self, params: impl Iterator<Item = &'a Name>) -> String {
        let checker = self.checker();
        let typed = params.map(|name| match checker.local_at(name.span.start()) {
            Some(local) => format!("{}: {}", name.text, local.ty),
            None => name.text.clone(),
        });
        typed.collect::<Vec<_>>().join(", ")
    }

    fn comment_above(&self, declaration: &Declaration) -> Option<String> {
        let first_line = self.source.line_around(declaration.span.start());
        let above = self.source.text[..first_line.start].lines().rev();
        let mut lines: Vec<&str> = above.take_while(|line| line.starts_with('#')).collect();
        lines.reverse();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}
