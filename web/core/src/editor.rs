//! For the editor.

use serde::Serialize;
use zug::api::editor::{self, Colour};
use zug::api::{FileText, Lang};

use crate::failure::Said;

/// The rest of a very long file stays plain, so that typing in it stays quick.
const MOST_COLOURS: usize = 20_000;

#[derive(Serialize)]
pub struct Opened {
    rules: String,
    warning: Option<Said>,
}

impl Opened {
    pub fn of(file: FileText, lang: Lang) -> Self {
        Self {
            warning: file.warning.map(|warning| Said::of(&warning, lang)),
            rules: file.text,
        }
    }
}

pub fn colours(rules: &str) -> Vec<Colour> {
    editor::colours(rules).take(MOST_COLOURS).collect()
}
