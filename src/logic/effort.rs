//! Bounds the work of a proof, and says why one was given up.

use crate::base::{Budget, Diagnostic, Error};

pub type Attempt<T> = Result<T, Obstacle>;

/// Why nothing was decided.
#[derive(Debug)]
pub enum Obstacle {
    /// The rules use something that formulas can't say.
    Outside(Diagnostic),
    TooLarge,
    /// The job must stop, or has met a mistake.
    Failed(Error),
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        Obstacle::Failed(error)
    }
}

impl Obstacle {
    /// For a caller that can do without the proof.
    pub fn waive<T>(attempt: Attempt<T>) -> Result<Option<T>, Error> {
        match attempt {
            Ok(found) => Ok(Some(found)),
            Err(Obstacle::Outside(_) | Obstacle::TooLarge) => Ok(None),
            Err(Obstacle::Failed(error)) => Err(error),
        }
    }
}

/// Counts work and not time, so that a proof succeeds or fails alike on every machine.
pub struct Effort {
    pub budget: Budget,
    pub left: u64,
}

impl Effort {
    #[inline]
    pub fn spend(&mut self, work: u64) -> Attempt<()> {
        self.left = self.left.checked_sub(work).ok_or(Obstacle::TooLarge)?;
        Ok(self.budget.check_after(work)?)
    }
}
