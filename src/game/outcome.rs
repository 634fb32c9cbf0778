//! Who wins.

use std::cmp::Ordering;

/// Who wins, seen from the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// The other player wins.
    Loss,
    /// Nobody wins.
    Draw,
    /// The player to move wins.
    Win,
}

impl Outcome {
    pub(crate) fn of_sign(sign: i64) -> Self {
        match sign.cmp(&0) {
            Ordering::Less => Outcome::Loss,
            Ordering::Equal => Outcome::Draw,
            Ordering::Greater => Outcome::Win,
        }
    }

    pub(crate) fn sign(self) -> i64 {
        self as i64 - 1
    }

    pub(crate) fn name(self) -> &'static str {
        ["loss", "draw", "win"][self as usize]
    }
}
