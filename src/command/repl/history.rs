//! The REPL's position, and how it came about.

use std::sync::Arc;

use crate::base::{Result, text};
use crate::check::Checker;
use crate::interp::Successor;
use crate::program::State;
use crate::query::{Base, Start};

/// A move or a line of settings, with what it changed.
#[derive(Clone)]
struct Step {
    typed: String,
    checker: Arc<Checker>,
    state: State,
    points: [i128; 2],
}

#[derive(Clone)]
pub struct Loaded {
    /// The game and the settings that it was loaded with.
    pub words: Vec<String>,
    pub checker: Arc<Checker>,
    pub state: State,
    pub points: [i128; 2],
    /// Each step holds the position before it.
    history: Vec<Step>,
}

impl Loaded {
    pub fn new(words: &[String], Start { checker, state, .. }: Start) -> Self {
        Self {
            words: words.to_vec(),
            checker,
            state,
            points: [0; 2],
            history: Vec::new(),
        }
    }

    /// The moves and settings so far, as they could be typed again.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.history.iter().map(|step| step.typed.as_str())
    }

    pub fn base(&self) -> Base {
        Base {
            checker: self.checker.clone(),
            state: Some(self.state.clone()),
        }
    }

    fn record(&mut self, typed: String) {
        self.history.push(Step {
            typed,
            checker: self.checker.clone(),
            state: self.state.clone(),
            points: self.points,
        });
    }

    pub fn play(&mut self, next: Successor) -> Result<()> {
        self.record(self.checker.program()?.printer().name_move(&next.made));
        self.points[self.state.mover.index()] += i128::from(next.turn.gain);
        self.state = next.state;
        Ok(())
    }

    pub fn set(&mut self, typed: &str, start: Start) {
        self.record(typed.to_owned());
        (self.checker, self.state, self.points) = (start.checker, start.state, [0; 2]);
    }

    pub fn undo(&mut self) -> Result<()> {
        let step = self
            .history
            .pop()
            .ok_or_else(|| text!("there is nothing to undo"))?;
        self.restore(step);
        Ok(())
    }

    /// The params stay as they were last set, and so does the history up to there.
    pub fn reset(&mut self) {
        let kept = self
            .history
            .iter()
            .rposition(|step| step.checker.params != self.checker.params)
            .map_or(0, |last| last + 1);
        let step = self.history.drain(kept..).next();
        step.into_iter().for_each(|step| self.restore(step));
    }

    fn restore(&mut self, step: Step) {
        (self.checker, self.state, self.points) = (step.checker, step.state, step.points);
    }
}
