//! What a move and an end do, besides what the position shows.

/// How a finished game stands for the player who would move next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// That player has won.
    Win,
    /// That player has lost.
    Loss,
    /// Nobody has won, and nobody gets more points.
    Draw,
    /// That player gets these points; the other gets them if they are negative.
    Score(i64),
}

impl Ending {
    /// How a game ends when no end holds and no move is legal.
    pub(crate) fn when_stuck(scoring: bool) -> Self {
        if scoring { Ending::Draw } else { Ending::Loss }
    }
}

/// What a move does besides changing the position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(C)]
pub struct Turn {
    /// The points that the mover gains.
    pub gain: i64,
    /// Whether the same player moves next.
    pub again: bool,
}

/// What one ply's look at a position shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    Ended(Ending),
    /// The mover has a move after which they have won.
    WinsAtOnce,
    /// The game goes on, with so many moves. 0 if they couldn't be counted.
    Moves(u32),
}
