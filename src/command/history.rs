//! The REPL's position, and how it came about.

use crate::api::Position;
use crate::base::{Result, text};
use crate::syntax::is_setting;

/// A move or a line of settings.
#[derive(Clone)]
struct Step {
    typed: String,
    before: Position,
}

#[derive(Clone)]
pub struct Loaded {
    /// The game and the settings that it was loaded with.
    pub words: Vec<String>,
    pub position: Position,
    history: Vec<Step>,
}

impl Loaded {
    pub fn new(words: &[String], position: Position) -> Self {
        Self {
            words: words.to_vec(),
            position,
            history: Vec::new(),
        }
    }

    /// The moves and settings so far, as they could be typed again.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.history.iter().map(|step| step.typed.as_str())
    }

    /// The position that the last setting gave, or else the first, and the moves from there.
    pub fn since_last_setting(&self) -> (Position, Vec<String>) {
        let last_setting = self
            .history
            .iter()
            .rposition(|step| is_setting(&step.typed));
        let moves = &self.history[last_setting.map_or(0, |place| place + 1)..];
        let start = moves.first().map_or(&self.position, |step| &step.before);
        let names = moves.iter().map(|step| step.typed.clone());
        (start.clone(), names.collect())
    }

    /// Goes to the position that a move or a line of settings has given.
    pub fn advance(&mut self, typed: String, position: Position) {
        let before = std::mem::replace(&mut self.position, position);
        self.history.push(Step { typed, before });
    }

    pub fn undo(&mut self) -> Result<()> {
        let Some(step) = self.history.pop() else {
            return Err(text!("there is nothing to undo").into());
        };
        self.position = step.before;
        Ok(())
    }

    /// The params stay as they were last set, and so does the history up to there.
    pub fn reset(&mut self) {
        let checker = self.position.checker().clone();
        while let Some(step) = self
            .history
            .pop_if(|step| step.before.checker().params == checker.params)
        {
            self.position = step.before;
        }
    }
}
