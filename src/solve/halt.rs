//! The ways that a search can end without an answer.

use super::trail::Trail;
use super::window::Window;
use crate::base::{Budget, Error, Stop};

#[derive(Debug)]
pub enum Halt {
    /// With the way to the position where it happened, if the search knows one.
    Failed(Error, Option<Box<Trail>>),
    /// The trail's last position is also an earlier one.
    Cycle(Box<Trail>),
    /// The same, where a move of the cycle gains points that leave endless play with no worth.
    Gaining(Box<Trail>),
    /// The score lies in this window, and where depends on what endless play is worth.
    Unsettled(Window),
    /// The trail ends in a finished position that isn't lost, so there are no Grundy numbers.
    NotLost(Box<Trail>),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Halt::Failed(error, None)
    }
}

impl Halt {
    pub(super) fn is_out_of_memory(&self) -> bool {
        matches!(self, Halt::Failed(error, _) if matches!(error.stop(), Some(Stop::Memory(_))))
    }

    pub(super) fn is_error_in_rules(&self) -> bool {
        matches!(self, Halt::Failed(error, _) if error.is_invalid())
    }

    /// Gives an error in the rules the way to its position.
    pub(super) fn along(self, trail: &Trail) -> Self {
        match self {
            Halt::Failed(error, _) if error.is_invalid() => {
                Halt::Failed(error, Some(Box::new(trail.clone())))
            }
            other => other,
        }
    }
}

impl Trail {
    /// Adds a position, for a search that can't go on in a game with cycles.
    #[inline(always)]
    pub(super) fn push_new(&mut self, position: &[u64], budget: &Budget) -> Result<(), Halt> {
        self.push(position, budget)?;
        if self.is_seen_to_repeat() {
            return Err(Halt::Cycle(Box::new(self.up_to_first_repetition())));
        }
        Ok(())
    }
}
