//! Finds the moves of a finished game that threw something away.

use std::time::Duration;

use super::Record;
use crate::base::{Error, Result};
use crate::program::Player;
use crate::query::{Analysis, Judgement};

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
    let (budget, mut review) = (
        analysis.budget.clone(),
        Review {
            mistakes: Vec::new(),
            unjudged: record.moves.len(),
        },
    );
    let judged = budget.within(time, || {
        (0..record.moves.len()).rev().try_for_each(|index| {
            if players.contains(&record.after(index).mover) {
                review
                    .mistakes
                    .splice(0..0, mistake(analysis, record, index)?);
            }
            review.unjudged = index;
            Ok(())
        })
    });
    judged
        .or_else(|error: Error| if error.is_limit() { Ok(()) } else { Err(error) })
        .map(|()| review)
}

fn mistake(analysis: &mut Analysis, record: &Record, index: usize) -> Result<Option<Mistake>> {
    let (state, made) = (record.after(index), &record.moves[index]);
    let (before, after) = (
        analysis.worth(state, false)?,
        made.turn.back_up(analysis.worth(&made.state, false)?)?,
    );
    if after >= before {
        return Ok(None);
    }
    let (moves, value): (_, Judgement) = (analysis.moves(state)?, analysis.judge_worth(before));
    let Some(better) = analysis.keeper(moves, value)? else {
        return Ok(None);
    };
    let (label, better) = (
        analysis.rules().label(state, &made.made)?,
        analysis.rules().label(state, &better.made)?,
    );
    Ok(Some(Mistake {
        ply: index + 1,
        player: state.mover,
        label,
        better,
        before,
        after,
    }))
}
