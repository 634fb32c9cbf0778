//! Lets checking go on after an error, so that one run tells of several.

use crate::base::{Diagnostic, Error, Problem, Result, Span, broken};
use crate::syntax::MOST_ERRORS;

/// Gathers the errors of parts that don't depend on each other.
#[derive(Default)]
pub struct Errors {
    found: Vec<Diagnostic>,
    /// May be true while `found` is empty, after a [`follow_on`].
    failed: bool,
    /// A limit or an interrupt, which counts for more than any error.
    stop: Option<Error>,
}

impl Errors {
    /// The value of a part, or `None` once its error is noted.
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.add(error);
                None
            }
        }
    }

    pub fn add(&mut self, error: Error) {
        self.failed = true;
        let Problem::Invalid(all) = error.problem() else {
            self.stop = Some(error);
            return;
        };
        for diagnostic in all {
            // One slip that is made in several places is told once.
            let marked = |diagnostic: &Diagnostic| diagnostic.span.as_ref().map(Span::quote);
            let is_new = !self.found.iter().any(|known| {
                known.message == diagnostic.message && marked(known) == marked(diagnostic)
            });
            if is_new && self.found.len() < MOST_ERRORS {
                self.found.push(diagnostic.clone());
            }
        }
    }

    pub fn is_full(&self) -> bool {
        self.stop.is_some() || self.found.len() >= MOST_ERRORS
    }

    pub fn finish(mut self) -> Result<()> {
        self.found
            .sort_by_key(|diagnostic| diagnostic.span.as_ref().map(Span::start));
        match self.stop {
            Some(stop) => Err(stop),
            None if self.failed => Err(Problem::Invalid(self.found).into()),
            None => Ok(()),
        }
    }
}

/// An error whose cause has been reported elsewhere.
pub fn follow_on() -> Error {
    Problem::Invalid(Vec::new()).into()
}

/// What [`Errors::keep`] gave, once [`Errors::finish`] has found no error.
pub fn kept<T>(part: Option<T>) -> T {
    part.unwrap_or_else(|| broken("a part failed its check, and no error was noted"))
}
