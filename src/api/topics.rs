//! The words of the language, with what help and an editor say of each.

use crate::program::builtins::BUILTINS;
use crate::program::words::WORDS;
use crate::syntax::keywords::{DECLARATIONS, STATEMENTS};

#[derive(Clone, Copy, PartialEq)]
pub enum TopicKind {
    Keyword,
    QueryWord,
    Builtin,
}

/// A word of the language.
pub struct Topic {
    pub kind: TopicKind,
    pub name: &'static str,
    pub form: &'static str,
    pub description: &'static str,
    pub example: &'static str,
}

pub fn topics() -> impl Iterator<Item = Topic> {
    let keywords = DECLARATIONS.iter().chain(STATEMENTS).map(|row| Topic {
        kind: TopicKind::Keyword,
        name: row.name(),
        form: row.example,
        description: row.description,
        example: "",
    });
    let query_words = WORDS.iter().map(|row| Topic {
        kind: TopicKind::QueryWord,
        name: row.name(),
        form: row.signature,
        description: row.description,
        example: "",
    });
    let builtins = BUILTINS.iter().map(|row| Topic {
        kind: TopicKind::Builtin,
        name: row.name(),
        form: row.signature,
        description: row.description,
        example: row.example,
    });
    keywords.chain(query_words).chain(builtins)
}

/// Whether a name is a built-in or a query word.
pub fn is_built_in(name: &str) -> bool {
    topics().any(|topic| topic.name == name && topic.kind != TopicKind::Keyword)
}
