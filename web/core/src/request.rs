//! What the page asks for.

use serde::Deserialize;
use zug::api::editor::{Cursor, Document};
use zug::api::{ExamProblem, Lang, TypedMove};

#[derive(Deserialize)]
pub struct Request {
    pub lang: String,
    pub seconds: f64,
    pub mebibytes: u32,
    pub ask: Ask,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Ask {
    Gallery,
    Cover {
        name: String,
    },
    Board {
        game: Game,
        ply: usize,
    },
    Reply {
        game: Game,
        seed: u64,
    },
    Review {
        game: Game,
    },
    Solve {
        game: Game,
        detail: Detail,
    },
    Questions {
        game: Game,
    },
    Expects {
        game: Game,
    },
    Claims {
        game: Game,
    },
    Line {
        game: Game,
        line: String,
        columns: usize,
    },
    Map {
        game: Game,
        axes: String,
        query: String,
    },
    Strategy {
        game: Game,
        targets: bool,
    },
    WholeStrategy {
        game: Game,
        targets: bool,
    },
    Problem {
        problem: ExamProblem,
    },
    Wording {
        game: Game,
    },
    Variants {
        game: Game,
        sweep: String,
        count: usize,
        seed: u64,
    },
    Marks {
        game: Game,
        key: Cells,
        answers: Cells,
    },
    Heaps {
        game: Game,
    },
    ExamMap {
        game: Game,
        axes: String,
    },
    Reasons {
        game: Game,
        axes: Vec<String>,
    },
    JudgeTree {
        game: Game,
        moves: Vec<TypedMove>,
    },
    Tree {
        game: Game,
        depth: Option<usize>,
    },
    Colours {
        rules: String,
    },
    Remarks {
        file: File,
    },
    Completions {
        file: File,
        cursor: Cursor,
    },
    Hover {
        file: File,
        cursor: Cursor,
    },
    Format {
        file: File,
    },
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct File {
    pub name: String,
    pub rules: String,
}

#[derive(Deserialize)]
pub struct Game {
    pub file: File,
    /// Lines of settings, which are applied in turn.
    pub settings: Vec<String>,
    pub moves: Vec<String>,
}

/// A table that was pasted, and what messages call it.
#[derive(Deserialize)]
pub struct Cells {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Detail {
    Winner,
    Moves,
}

impl File {
    pub fn document(&self, lang: Lang) -> Document {
        Document::new(&self.name, &self.rules, lang)
    }
}
