//! A layout has room only for the values seen so far. Work that meets another is done again.

use std::sync::Arc;

use crate::base::{Error, Result};
use crate::compile::Engine;
use crate::solve::{Halt, Search};

/// Holds an engine, and perhaps positions that are packed by it.
pub trait Widen {
    /// Moves to a layout with room for the values that didn't fit.
    fn widen(&mut self) -> Result<()>;
}

pub trait Failure: From<Error> {
    fn is_narrow(&self) -> bool;
}

/// Runs `work`, and again after a widening each time that it finds the layout too narrow.
pub fn widening<S: Widen, T, F: Failure>(
    subject: &mut S,
    mut work: impl FnMut(&mut S) -> Result<T, F>,
) -> Result<T, F> {
    loop {
        match work(subject) {
            Err(failure) if failure.is_narrow() => subject.widen()?,
            result => return result,
        }
    }
}

impl Widen for Arc<Engine> {
    fn widen(&mut self) -> Result<()> {
        *self = self.widened();
        Ok(())
    }
}

impl Failure for Error {
    fn is_narrow(&self) -> bool {
        Error::is_narrow(self)
    }
}

impl Failure for Halt {
    fn is_narrow(&self) -> bool {
        matches!(self, Halt::Failed(error, _) if error.is_narrow())
    }
}

pub fn search(engine: &Engine) -> Search<'_> {
    Search {
        machine: engine,
        budget: &engine.budget,
    }
}
