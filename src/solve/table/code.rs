//! What tables hold for a position. Each kind has a type, so that none is read as another.

use crate::base::broken;
use crate::game::Verdict;

/// Something that is stored as a small number. No code is 0, which marks an empty slot.
pub trait Code: Copy {
    /// A first guess at the bits that the numbers take. A table widens when it must.
    const FIRST_BITS: u32;

    fn to_number(self) -> u64;

    fn from_number(number: u64) -> Self;
}

/// A [`Verdict`] that is no win or loss by endless play. Only the game says whether it is a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueCode(u64);

impl ValueCode {
    /// Also the least code.
    pub const DRAW: Self = Self(1);

    /// Losses are even and wins odd, rising with the plies. Scores above zero are even.
    #[inline]
    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Draw => Self::DRAW,
            Verdict::Loss(plies) => Self(2 * plies + 2),
            Verdict::Win(plies) => Self(2 * plies + 3),
            Verdict::Score(points) => Self(points.unsigned_abs() << 1 | u64::from(points <= 0)),
        }
    }

    #[inline]
    pub fn verdict(self, scoring: bool) -> Verdict {
        let half = self.0 >> 1;
        let is_odd = self.0 & 1 == 1;
        match self {
            _ if scoring && is_odd => Verdict::Score(-(half as i64)),
            _ if scoring => Verdict::Score(half as i64),
            Self::DRAW => Verdict::Draw,
            _ if is_odd => Verdict::Win(half - 1),
            _ => Verdict::Loss(half - 1),
        }
    }
}

impl Code for ValueCode {
    /// Enough for 62 plies.
    const FIRST_BITS: u32 = 7;

    #[inline]
    fn to_number(self) -> u64 {
        self.0
    }

    #[inline]
    fn from_number(number: u64) -> Self {
        Self(number)
    }
}

impl ValueCode {
    /// The value of a parent whose moves all pass the turn, in a game without points, from the
    /// numbers of its children's codes.
    #[inline]
    pub fn of_parent(children: &[u64]) -> Self {
        let best = children
            .iter()
            .map(|&number| rank(number))
            .fold(u64::MAX, u64::min);
        match number_of_rank(best) {
            0 => broken("a child has no value"),
            1 => Self::DRAW,
            // A loss in n is 2n + 2, and gives a win in n + 1; a win in n is 2n + 3, and gives a loss.
            number => Self(number + 3 - 2 * (number & 1)),
        }
    }
}

/// Orders the numbers of [`ValueCode`]s as a parent likes its children, best first: nothing known,
/// losses from the quickest, a draw, wins from the slowest.
#[inline]
pub(super) fn rank(number: u64) -> u64 {
    let half = number >> 1;
    if number & 1 == 1 {
        half.wrapping_neg() | 1 << 63
    } else {
        half
    }
}

#[inline]
pub(super) fn number_of_rank(rank: u64) -> u64 {
    if rank >> 63 == 1 {
        rank.wrapping_neg() << 1 | 1
    } else {
        rank << 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GrundyNumber(pub u64);

impl Code for GrundyNumber {
    const FIRST_BITS: u32 = 7;

    #[inline]
    fn to_number(self) -> u64 {
        self.0 + 1
    }

    #[inline]
    fn from_number(number: u64) -> Self {
        Self(number - 1)
    }
}

/// Some small Grundy numbers that a position is known not to have, as bits. No table holds none.
#[derive(Clone, Copy, Default)]
pub struct Excluded(u64);

impl Excluded {
    /// No number from this on is kept.
    pub const NUMBERS: u64 = 24;

    #[inline]
    pub fn has(self, number: u64) -> bool {
        number < Self::NUMBERS && self.0 >> number & 1 == 1
    }

    #[inline]
    pub fn add(&mut self, number: u64) {
        if number < Self::NUMBERS {
            self.0 |= 1 << number;
        }
    }
}

impl Code for Excluded {
    const FIRST_BITS: u32 = 12;

    #[inline]
    fn to_number(self) -> u64 {
        self.0
    }

    #[inline]
    fn from_number(number: u64) -> Self {
        Self(number)
    }
}

/// Where a position stands in a list.
#[derive(Clone, Copy)]
pub struct Place(pub u32);

impl Code for Place {
    const FIRST_BITS: u32 = 24;

    #[inline]
    fn to_number(self) -> u64 {
        u64::from(self.0) + 1
    }

    #[inline]
    fn from_number(number: u64) -> Self {
        Self((number - 1) as u32)
    }
}

/// For a table that is a set.
#[derive(Clone, Copy)]
pub struct Seen;

impl Code for Seen {
    const FIRST_BITS: u32 = 2;

    #[inline]
    fn to_number(self) -> u64 {
        1
    }

    #[inline]
    fn from_number(_: u64) -> Self {
        Self
    }
}

/// What is known of one side's forced win: it takes at least `least` plies, and at most `enough`.
#[derive(Clone, Copy)]
pub struct WinDepth {
    pub least: u32,
    pub enough: u32,
}

impl WinDepth {
    /// Is never stored, since its number would be 0.
    pub const UNKNOWN: Self = Self {
        least: 0,
        enough: u32::MAX,
    };
}

impl Code for WinDepth {
    const FIRST_BITS: u32 = 64;

    #[inline]
    fn to_number(self) -> u64 {
        u64::from(!self.enough) << 32 | u64::from(self.least)
    }

    #[inline]
    fn from_number(number: u64) -> Self {
        Self {
            least: number as u32,
            enough: !((number >> 32) as u32),
        }
    }
}
