//! Finds the moves of a finished game that threw something away.

use std::time::Duration;

use super::Record;
use crate::base::Result;
use crate::program::Player;
use crate::query::Analysis;
use crate::solve::Opening;

pub struct Mistake {
    /// Counted from 1.
    pub ply: usize,
    pub player: Player,
    pub label: String,
    pub better: String,
    /// What the player had, and had left: the score, or 1, 0 and -1.
    pub before: i64,
    pub after: i64,
}

pub struct Review {
    /// In the order that they were made.
    pub mistakes: Vec<Mistake>,
    /// How many plies at the start were too hard to judge in the time.
    pub unjudged: usize,
}

/// Judges the moves of some players from the last back, since late positions are easier.
pub fn review(
    analysis: &mut Analysis,
    record: &Record,
    players: &[Player],
    time: Duration,
) -> Result<Review> {
    let mut mistakes = Vec::new();
    let mut unjudged = record.moves.len();
    let budget = analysis.budget.clone();
    let judged: Result<()> = budget.within(time, || {
        for index in (0..record.moves.len()).rev() {
            if players.contains(&record.after(index).mover)
                && let Some(mistake) = mistake(analysis, record, index)?
            {
                mistakes.push(mistake);
            }
            unjudged = index;
        }
        Ok(())
    });
    if let Err(error) = judged
        && !error.is_limit()
    {
        return Err(error);
    }
    mistakes.reverse();
    Ok(Review { mistakes, unjudged })
}

fn mistake(analysis: &mut Analysis, record: &Record, index: usize) -> Result<Option<Mistake>> {
    let state = record.after(index);
    let made = &record.moves[index];
    let before = analysis.worth(state, Opening::Exhaustive)?;
    let after = made
        .turn
        .back_up(analysis.worth(&made.state, Opening::Exhaustive)?)?;
    if after >= before {
        return Ok(None);
    }
    let better = match analysis.proved_move(state)? {
        Some(winning) => Some(winning),
        None => analysis.keeper(analysis.moves(state)?, analysis.judge_worth(before))?,
    };
    let Some(better) = better else {
        return Ok(None);
    };
    Ok(Some(Mistake {
        ply: index + 1,
        player: state.mover,
        label: analysis.rules().label(state, &made.made)?,
        better: analysis.rules().label(state, &better.made)?,
        before,
        after,
    }))
}
