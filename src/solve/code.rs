//! Values as small numbers for tables. No value has the code 0.

use crate::game::Verdict;

pub const DRAW: u64 = 1;

#[inline]
pub fn encode(verdict: Verdict) -> u64 {
    match verdict {
        Verdict::Draw => DRAW,
        Verdict::Loss(plies) => 2 * plies + 2,
        Verdict::Win(plies) => 2 * plies + 3,
        Verdict::Score(points) => (points.unsigned_abs() << 1).wrapping_add(u64::from(points <= 0)),
    }
}

#[inline]
pub fn decode(code: u64, scoring: bool) -> Option<Verdict> {
    let (half, odd) = (code >> 1, code & 1 == 1);
    Some(match code {
        0 => return None,
        _ if scoring => Verdict::Score(if odd { -(half as i64) } else { half as i64 }),
        DRAW => Verdict::Draw,
        _ if odd => Verdict::Win(half - 1),
        _ => Verdict::Loss(half - 1),
    })
}

/// Orders the children of a position from the one that its mover likes best: nothing known,
/// losses from the quickest, a draw, wins from the slowest.
#[inline]
pub fn rank(code: u64) -> u64 {
    let half = code >> 1;
    if code & 1 == 1 {
        half.wrapping_neg() | 1 << 63
    } else {
        half
    }
}

#[inline]
pub fn code_of_rank(rank: u64) -> u64 {
    if rank >> 63 == 1 {
        rank.wrapping_neg() << 1 | 1
    } else {
        rank << 1
    }
}
