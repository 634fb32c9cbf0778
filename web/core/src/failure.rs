//! An error, in the reader's language.

use serde::Serialize;
use zug::Error;
use zug::api::{Lang, Message, Status};

#[derive(Serialize)]
pub struct Failure {
    status: Status,
    messages: Vec<Said>,
}

/// An error or a warning.
#[derive(Serialize)]
pub struct Said {
    text: String,
    notes: Vec<String>,
    hint: Option<String>,
    /// Its line in the rules, if it is about those.
    line: Option<usize>,
}

impl Failure {
    pub fn of(error: &Error, lang: Lang) -> Self {
        let messages = error.messages();
        Self {
            status: error.status(),
            messages: messages.iter().map(|it| Said::of(it, lang)).collect(),
        }
    }
}

impl Said {
    pub fn of(message: &Message, lang: Lang) -> Self {
        // The page loads rules only under such names.
        let place = message.place().filter(|it| it.source.ends_with(".game"));
        Self {
            text: message.text(lang),
            notes: message.notes(lang),
            hint: message.hint(lang),
            line: place.map(|place| place.line),
        }
    }
}
