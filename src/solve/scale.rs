//! The worths that alpha-beta tells apart.
//!
//! Without points it counts the plies too: a win in p plies is [`WON`] less p, and a loss is minus
//! that. A win by endless play is 1, so that a lower bound of 1 still says just that the mover wins.

use super::window::{Bound, Goal, UNBOUNDED, Window, bound_before};
use crate::base::Result;
use crate::game::{Turn, Verdict};

/// No game has so many plies.
pub const WON: Bound = 1 << 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Points,
    Plies,
}

/// One step towards 0 for a win or a loss that has plies, or with `-1` away from it.
#[inline]
fn delayed(bound: Bound, plies: Bound) -> Bound {
    bound - plies * (Bound::from(bound > 1) - Bound::from(bound < -1))
}

impl Scale {
    /// Nothing is known.
    #[inline]
    pub fn open(self) -> Window {
        let high = match self {
            Self::Points => UNBOUNDED,
            Self::Plies => WON,
        };
        Window { low: -high, high }
    }

    /// The game isn't over.
    #[inline]
    pub fn unfinished(self) -> Window {
        match self {
            Self::Points => self.open(),
            Self::Plies => Window {
                low: 1 - WON,
                high: WON - 1,
            },
        }
    }

    #[inline]
    pub fn exactly(self, verdict: Verdict) -> Window {
        let bound = match (self, verdict.plies()) {
            (Self::Plies, Some(plies)) => Bound::from(verdict.worth()) * (WON - Bound::from(plies)),
            _ => return Window::of(verdict, self == Self::Points),
        };
        Window {
            low: bound,
            high: bound,
        }
    }

    /// What a search for `goal` has shown: a lower bound if it reaches that, and else an upper one.
    #[inline]
    pub fn one_sided(self, bound: Bound, goal: Goal) -> Window {
        if goal.is_reached_by(bound) {
            Window {
                low: bound,
                ..self.open()
            }
        } else {
            Window {
                high: bound,
                ..self.open()
            }
        }
    }

    /// A bound on a move, from one on the position after it.
    #[inline]
    pub fn before(self, bound: Bound, turn: Turn) -> Result<Bound> {
        match self {
            Self::Points => bound_before(bound, turn),
            Self::Plies => Ok(delayed(if turn.again { bound } else { -bound }, 1)),
        }
    }

    /// As [`Goal::after`].
    #[inline]
    pub fn after(self, goal: Goal, turn: Turn) -> Goal {
        match self {
            Self::Points => goal.after(turn),
            Self::Plies => Goal(delayed(goal.0, -1)).after(Turn { gain: 0, ..turn }),
        }
    }

    /// Without the plies.
    pub fn coarse(self, window: Window) -> Window {
        match self {
            Self::Points => window,
            Self::Plies => Window {
                low: window.low.signum(),
                high: window.high.signum(),
            },
        }
    }

    /// From bounds without the plies.
    pub fn fine(self, window: Window) -> Window {
        match self {
            Self::Points => window,
            Self::Plies => Window {
                low: if window.low < 0 { -WON } else { window.low },
                high: if window.high > 0 { WON } else { window.high },
            },
        }
    }
}
