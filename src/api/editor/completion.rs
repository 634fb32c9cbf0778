//! The words that may be typed at a place in an open file.

use std::collections::BTreeMap;

use serde::Serialize;

use super::document::Document;
use super::insight::{is_named_apart, names};
use super::positions::Cursor;
use crate::api::topics::{Topic, TopicKind, topics};
use crate::syntax::ast::{DeclarationKind, TYPE_WORDS};
use crate::syntax::keywords::{GRAMMAR_WORDS, find_declaration};
use crate::syntax::token::{Kind, RESERVED, tokens};

/// What may follow a dot.
const MEMBERS: [&str; 7] = ["col", "row", "append", "insert", "pop", "add", "remove"];

/// A word that may be typed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Completion {
    /// The word.
    pub word: String,
    /// What it is.
    pub kind: CompletionKind,
    /// How it is used, or how it is declared.
    pub form: Option<String>,
    /// What it means.
    pub description: Option<String>,
}

/// What a [`Completion`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CompletionKind {
    /// A word of the grammar.
    Keyword,
    /// A function, a built-in or a query word.
    Function,
    /// Any other name.
    Variable,
}

/// The declaration in hand, up to the cursor. It may be half typed, so it is read by its tokens.
#[derive(Default)]
struct Context<'a> {
    is_query: bool,
    is_after_dot: bool,
    names: Vec<&'a str>,
}

impl<'a> Context<'a> {
    fn at_end_of(text: &'a str) -> Self {
        let mut context = Self::default();
        let mut starts_line = true;
        for token in tokens(text, 0..text.len()) {
            if starts_line && find_declaration(token.text).is_some() {
                context.is_query = matches!(token.text, "ask" | "expect");
                context.names.clear();
            }
            if token.kind == Kind::Name {
                context.names.push(token.text);
            }
            context.is_after_dot = token.text == ".";
            starts_line = token.kind == Kind::Newline;
        }
        context
    }
}

fn item(word: &str, kind: CompletionKind) -> Completion {
    Completion {
        word: word.to_owned(),
        kind,
        form: None,
        description: None,
    }
}

impl Document {
    /// The words that may stand at a place, whatever has been typed of the one that is there.
    pub fn completions(&self, cursor: Cursor) -> Vec<Completion> {
        let offset = self.positions.offset(cursor);
        if self.token_at(offset, Kind::Comment).is_some() {
            return Vec::new();
        }
        let word_start = match self.token_at(offset, Kind::Name) {
            Some(name) => name.start,
            None => self.source.text.floor_char_boundary(offset),
        };
        let context = Context::at_end_of(&self.source.text[..word_start]);
        if context.is_after_dot {
            return MEMBERS
                .map(|name| item(name, CompletionKind::Function))
                .into();
        }

        // Of two offers of one word, the later says more, and replaces the earlier.
        let mut items = BTreeMap::new();
        for &name in &context.names {
            items.insert(name, item(name, CompletionKind::Variable));
        }
        for word in RESERVED.into_iter().chain(TYPE_WORDS).chain(GRAMMAR_WORDS) {
            items.insert(word, item(word, CompletionKind::Keyword));
        }
        for topic in topics() {
            if context.is_query || topic.kind != TopicKind::QueryWord {
                items.insert(topic.name, self.topic_item(topic));
            }
        }
        for declaration in self.checker().book.declarations() {
            if is_named_apart(declaration) && !context.is_query {
                continue;
            }
            let kind = match declaration.kind {
                DeclarationKind::Function(_) => CompletionKind::Function,
                _ => CompletionKind::Variable,
            };
            for name in names(declaration) {
                let offer = Completion {
                    form: Some(self.signature(declaration)),
                    ..item(&name.text, kind)
                };
                items.insert(&name.text, offer);
            }
        }
        items.into_values().collect()
    }

    fn topic_item(&self, topic: Topic) -> Completion {
        let kind = match topic.kind {
            TopicKind::Keyword => CompletionKind::Keyword,
            _ => CompletionKind::Function,
        };
        let description = self.lang.translate(topic.description);
        Completion {
            form: Some(topic.form.to_owned()),
            description: Some(description.to_owned()),
            ..item(topic.name, kind)
        }
    }
}
