//! The exact value of a position, and how it passes up through a move.

use std::cmp::Ordering;

use super::{Ending, Outcome, Turn};
use crate::base::{Result, text};

/// The exact value of a position for the player to move. Better values compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// A win in this many plies, if the winner hurries and the loser delays. A win by endless play
    /// has `u64::MAX`; in a scoring game it is better than any score.
    Win(u64),
    /// A loss in this many plies, or by endless play.
    Loss(u64),
    /// Neither player can force a win.
    Draw,
    /// The mover's points still to come, less the other's.
    Score(i64),
}

impl Turn {
    /// The points that a move is worth to its maker, if the position after it is worth `later`
    /// to whoever moves there.
    #[inline]
    pub(crate) fn back_up(self, later: i64) -> Result<i64> {
        let total = if self.again {
            self.gain.checked_add(later)
        } else {
            self.gain.checked_sub(later)
        };
        // The least number is left out so that every score can be negated.
        total
            .filter(|&total| total != i64::MIN)
            .ok_or_else(|| text!("the score doesn't fit in 64 bits").into())
    }
}

impl Verdict {
    pub(crate) const ENDLESS_WIN: Self = Verdict::Win(u64::MAX);
    pub(crate) const ENDLESS_LOSS: Self = Verdict::Loss(u64::MAX);

    #[inline]
    pub(crate) fn is_endless(self) -> bool {
        matches!(self, Self::ENDLESS_WIN | Self::ENDLESS_LOSS)
    }

    pub(crate) fn of_ending(ending: Ending, scoring: bool) -> Self {
        match ending {
            Ending::Win => Verdict::Win(0),
            Ending::Loss => Verdict::Loss(0),
            Ending::Draw if scoring => Verdict::Score(0),
            Ending::Draw => Verdict::Draw,
            Ending::Score(points) => Verdict::Score(points),
        }
    }

    /// The value of a move for its maker, where this is the value of the position after it.
    #[inline]
    pub(crate) fn before(self, turn: Turn) -> Result<Self> {
        Ok(match (self, turn.again) {
            (Verdict::Win(plies), true) | (Verdict::Loss(plies), false) => {
                Verdict::Win(plies.saturating_add(1))
            }
            (Verdict::Win(plies), false) | (Verdict::Loss(plies), true) => {
                Verdict::Loss(plies.saturating_add(1))
            }
            (Verdict::Draw, _) => Verdict::Draw,
            (Verdict::Score(later), _) => Verdict::Score(turn.back_up(later)?),
        })
    }

    /// Who wins. A score above zero is a win.
    pub fn outcome(self) -> Outcome {
        Outcome::of_sign(self.worth())
    }

    /// The score, or 1, 0 and -1 for a win, a draw and a loss.
    pub(crate) fn worth(self) -> i64 {
        match self {
            Verdict::Win(_) => 1,
            Verdict::Draw => 0,
            Verdict::Loss(_) => -1,
            Verdict::Score(points) => points,
        }
    }

    pub(crate) fn plies(self) -> Option<u64> {
        match self {
            _ if self.is_endless() => None,
            Verdict::Win(plies) | Verdict::Loss(plies) => Some(plies),
            Verdict::Draw | Verdict::Score(_) => None,
        }
    }

    /// A number that grows with the value: quick wins are greatest, quick losses least.
    #[inline]
    fn rank(self) -> i128 {
        const WON: i128 = 1 << 65;
        match self {
            Verdict::Win(plies) => WON - i128::from(plies),
            Verdict::Loss(plies) => i128::from(plies) - WON,
            Verdict::Draw => 0,
            Verdict::Score(points) => points.into(),
        }
    }
}

impl Ord for Verdict {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Verdict {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
