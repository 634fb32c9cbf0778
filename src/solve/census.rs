//! Counts of solved positions.

use serde::{Deserialize, Serialize};

use super::table::{Code, ValueCode};
use crate::game::{Outcome, Verdict};

/// The solved positions in figures. Symmetric positions count once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Census {
    pub classes: u64,
    pub won: u64,
    pub lost: u64,
    pub drawn: u64,
    pub longest: Option<u64>,
    pub cycles: bool,
}

impl Census {
    pub(super) fn add(&mut self, verdict: Verdict, count: u64) {
        self.classes += count;
        match verdict.outcome() {
            Outcome::Win => self.won += count,
            Outcome::Loss => self.lost += count,
            Outcome::Draw => self.drawn += count,
        }
        self.longest = self.longest.max(verdict.plies());
    }

    pub(super) fn join(&mut self, other: Self) {
        self.classes += other.classes;
        self.won += other.won;
        self.lost += other.lost;
        self.drawn += other.drawn;
        self.longest = self.longest.max(other.longest);
    }

    /// From the numbers of [`ValueCode`]s, among which 0 stands for no position.
    #[inline]
    pub(super) fn of_numbers(numbers: impl Iterator<Item = u64>, scoring: bool) -> Self {
        let mut census = Self::default();
        let mut odd = 0;
        let mut greatest = 0;
        // Not a `for`, which would keep nested iterators from becoming nested loops.
        numbers.for_each(|number| {
            census.classes += u64::from(number != 0);
            census.drawn += u64::from(number == ValueCode::DRAW.to_number());
            odd += number & 1;
            greatest = greatest.max(number);
        });
        // Wins are odd, and so are the scores that are no win.
        census.won = if scoring {
            census.classes - odd
        } else {
            odd - census.drawn
        };
        census.lost = census.classes - census.drawn - census.won;
        if greatest > 0 {
            census.longest = ValueCode::from_number(greatest).verdict(scoring).plies();
        }
        census
    }
}
