//! What a sweep begins with, and what it gives for each combination of values.

use std::sync::Arc;

use crate::base::{Error, Result, text};
use crate::check::{Checker, Typed};
use crate::program::State;

/// What settings are applied to.
#[derive(Clone)]
pub struct Base {
    pub checker: Arc<Checker>,
    /// The position so far. It gives way to the game's start if a param is set.
    pub state: Option<State>,
}

/// The value that a setting has in one combination.
#[derive(Clone, Debug)]
pub struct Assigned {
    /// As it was written, with its indices.
    pub name: Arc<str>,
    pub value: Typed,
    pub is_swept: bool,
}

/// A position to start from, with the settings that gave it.
#[derive(Clone)]
pub struct Start {
    pub checker: Arc<Checker>,
    pub state: State,
    pub settings: Vec<Assigned>,
}

/// The values of a sweep's settings in one row.
pub struct Combination {
    pub checker: Arc<Checker>,
    /// Those after one that has no value are missing.
    pub settings: Vec<Assigned>,
}

/// A combination with its start, or with why it has none.
pub struct Attempt {
    pub combination: Combination,
    pub state: Result<State>,
}

impl Combination {
    pub fn is_swept(&self) -> bool {
        self.settings.iter().any(|setting| setting.is_swept)
    }

    /// Says with which values of a sweep an error came.
    pub fn blame(&self, error: Error) -> Error {
        if self.is_swept() {
            with_settings(error, &self.checker, &self.settings)
        } else {
            error
        }
    }
}

impl Start {
    pub fn is_swept(&self) -> bool {
        self.settings.iter().any(|setting| setting.is_swept)
    }
}

/// Adds the settings to an error, as they could be typed.
pub fn with_settings(error: Error, checker: &Checker, settings: &[Assigned]) -> Error {
    if settings.is_empty() {
        return error;
    }
    let program = checker.blank_program();
    let as_typed = |setting: &Assigned| {
        let Typed { value, ty } = &setting.value;
        format!("{}={}", setting.name, program.printer().setting(value, ty))
    };
    let typed: Vec<String> = settings.iter().map(as_typed).collect();
    error.note(text!("with {settings}", settings = typed.join(" ")))
}
