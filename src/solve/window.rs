//! Bounds on a position's worth, and goals for it to reach.
//!
//! The worth is the score, or -1, 0 and 1 for a loss, a draw and a win. It speaks for the mover.

use crate::base::Result;
use crate::game::{Outcome, Turn, Verdict};

/// A worth, or else plus or minus [`UNBOUNDED`].
pub type Bound = i128;

/// No score comes near it.
pub const UNBOUNDED: Bound = 1 << 100;
/// How a table writes a bound that is none. It is the one 64-bit number that is no score.
const NO_BOUND: i64 = i64::MIN;

/// The worth lies in `low..=high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub low: Bound,
    pub high: Bound,
}

/// The question whether a worth is at least this. It may lie beyond all scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal(pub(super) i128);

impl Goal {
    pub const WIN: Self = Self(1);
    pub const NO_LOSS: Self = Self(0);

    pub fn at_least(worth: i64) -> Self {
        Self(worth.into())
    }

    #[inline]
    pub fn is_reached_by(self, worth: impl Into<Bound>) -> bool {
        worth.into() >= self.0
    }

    /// The goal for the position after a move. Where the mover moves again, the move reaches this
    /// goal just if that position reaches that one; where the turn passes, just if it doesn't.
    #[inline]
    pub fn after(self, turn: Turn) -> Self {
        let gain = i128::from(turn.gain);
        Self(if turn.again {
            self.0 - gain
        } else {
            gain - self.0 + 1
        })
    }
}

impl Window {
    /// Nothing is known.
    pub fn open(scoring: bool) -> Self {
        let high = if scoring {
            UNBOUNDED
        } else {
            Outcome::Win.sign().into()
        };
        Self { low: -high, high }
    }

    pub fn exactly(worth: i64) -> Self {
        Self {
            low: worth.into(),
            high: worth.into(),
        }
    }

    /// In a scoring game, a win by endless play lies beyond all scores.
    #[inline]
    pub fn of(verdict: Verdict, scoring: bool) -> Self {
        if scoring && verdict.is_endless() {
            let bound = Bound::from(verdict.worth()) * UNBOUNDED;
            return Self {
                low: bound,
                high: bound,
            };
        }
        Self::exactly(verdict.worth())
    }

    /// The worth, if the bounds have met.
    pub fn exact(self) -> Option<i64> {
        if self.low == self.high {
            self.low.try_into().ok()
        } else {
            None
        }
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
        }
    }

    /// The bound that settles whether the worth reaches the goal, if one does.
    #[inline]
    pub fn settles(self, goal: Goal) -> Option<Bound> {
        if goal.is_reached_by(self.low) {
            Some(self.low)
        } else if !goal.is_reached_by(self.high) {
            Some(self.high)
        } else {
            None
        }
    }

    /// A goal that narrows this window whatever the answer: `stride` away from its one bound, or
    /// halfway between the two.
    pub fn next_goal(self, stride: i128) -> Goal {
        debug_assert!(self.low < self.high && stride > 0);
        Goal(match (self.low == -UNBOUNDED, self.high == UNBOUNDED) {
            (true, true) => Goal::WIN.0,
            (true, false) => self.high + 1 - stride,
            (false, true) => self.low + stride,
            (false, false) => (self.low + self.high + 2) >> 1,
        })
    }

    /// The bounds on a move, where these are the bounds on the position after it.
    #[inline]
    pub fn before(self, turn: Turn) -> Result<Self> {
        let a = bound_before(self.low, turn)?;
        let b = bound_before(self.high, turn)?;
        Ok(Self {
            low: a.min(b),
            high: a.max(b),
        })
    }

    pub fn to_words(self) -> [i64; 2] {
        [self.low, self.high].map(|bound| bound.try_into().unwrap_or(NO_BOUND))
    }

    pub fn from_words([low, high]: [i64; 2]) -> Self {
        Self {
            low: if low == NO_BOUND {
                -UNBOUNDED
            } else {
                low.into()
            },
            high: if high == NO_BOUND {
                UNBOUNDED
            } else {
                high.into()
            },
        }
    }
}

/// A bound on a move, from one on the position after it.
#[inline]
pub fn bound_before(bound: Bound, turn: Turn) -> Result<Bound> {
    match i64::try_from(bound) {
        Ok(score) => turn.back_up(score).map(Bound::from),
        Err(_) if turn.again => Ok(bound),
        Err(_) => Ok(-bound),
    }
}
