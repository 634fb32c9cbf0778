//! The words that may be typed at a place in an open file.

use std::collections::BTreeMap;

use lsp_types::{CompletionItem, CompletionItemKind, Documentation};

use super::document::Document;
use super::insight::{is_named_apart, names};
use crate::command::{Topic, TopicKind, topics};
use crate::syntax::ast::{DeclarationKind, TYPE_WORDS};
use crate::syntax::keywords::find_declaration;
use crate::syntax::token::{Kind, RESERVED, tokens};

/// What may follow a dot.
const MEMBERS: [&str; 7] = ["col", "row", "append", "insert", "pop", "add", "remove"];

/// Words of the grammar that are neither reserved nor types.
const GRAMMAR_WORDS: [&str; 9] = [
    "array", "list", "set", "grid", "of", "wins", "loses", "scores", "draw",
];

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

fn item(label: &str, kind: CompletionItemKind) -> CompletionItem {
    CompletionItem {
        label: label.to_owned(),
        kind: Some(kind),
        ..CompletionItem::default()
    }
}

impl Document {
    pub fn completions(&self, offset: usize) -> Vec<CompletionItem> {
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
                .map(|name| item(name, CompletionItemKind::FUNCTION))
                .into();
        }

        // Of two offers of one word, the later says more, and replaces the earlier.
        let mut items = BTreeMap::new();
        for &name in &context.names {
            items.insert(name, item(name, CompletionItemKind::VARIABLE));
        }
        for word in RESERVED.into_iter().chain(TYPE_WORDS).chain(GRAMMAR_WORDS) {
            items.insert(word, item(word, CompletionItemKind::KEYWORD));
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
                DeclarationKind::Function(_) => CompletionItemKind::FUNCTION,
                _ => CompletionItemKind::VARIABLE,
            };
            for name in names(declaration) {
                let offer = CompletionItem {
                    detail: Some(self.signature(declaration)),
                    ..item(&name.text, kind)
                };
                items.insert(&name.text, offer);
            }
        }
        items.into_values().collect()
    }

    fn topic_item(&self, topic: Topic) -> CompletionItem {
        let kind = match topic.kind {
            TopicKind::Keyword => CompletionItemKind::KEYWORD,
            _ => CompletionItemKind::FUNCTION,
        };
        let description = self.lang.translate(topic.description);
        CompletionItem {
            detail: Some(topic.form.to_owned()),
            documentation: Some(Documentation::String(description.to_owned())),
            ..item(topic.name, kind)
        }
    }
}
