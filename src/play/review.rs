//! Finds the moves of a finished game that threw something away.

use std::time::Duration;

use super::{Builtin, MOST_PLIES, Record};
use crate::base::Result;
use crate::interp::{Rules, Successor};
use crate::program::{Player, State};
use crate::query::{Analysis, Judgement, View};

/// A refutation shows no more moves than this.
const LONGEST_REFUTATION: usize = 40;

/// A move as people see it.
pub struct Step {
    pub player: Player,
    pub label: String,
    pub to: View,
    pub next: Successor,
}

pub struct Mistake {
    /// Counted from 1.
    pub ply: usize,
    pub from: View,
    pub made: Step,
    pub better: Step,
    /// What the player had, and had left.
    pub before: Judgement,
    pub after: Judgement,
    /// Best play by both sides after it, as far as the time allowed.
    pub refutation: Vec<Step>,
}

pub struct Review {
    /// In the order that they were made.
    pub mistakes: Vec<Mistake>,
    /// How many plies at the start were too hard to judge in the time.
    pub unjudged: usize,
    /// Who loses the start against best play, if that was found.
    pub doomed: Option<Player>,
    /// Whether the result of best play from the start was found.
    pub has_value: bool,
}

impl Step {
    pub fn new(rules: Rules, from: &State, next: Successor) -> Result<Self> {
        Ok(Self {
            player: from.mover,
            label: rules.label(from, &next.made)?,
            to: View::of(rules, &next.state)?,
            next,
        })
    }
}

/// Judges the moves of some players from the last back, since late positions are easier. The
/// refutations get as much time again.
pub fn review(
    analysis: &mut Analysis,
    record: &Record,
    players: &[Player],
    time: Duration,
) -> Result<Review> {
    let mut review = Review {
        mistakes: Vec::new(),
        unjudged: record.moves.len(),
        doomed: None,
        has_value: false,
    };
    let budget = analysis.budget.clone();
    let as_far_as_time_allows =
        |work: &mut dyn FnMut() -> Result<()>| match budget.within(time, work) {
            Err(error) if error.is_limit() => Ok(()),
            result => result,
        };
    as_far_as_time_allows(&mut || {
        for index in (0..record.moves.len()).rev() {
            if players.contains(&record.after(index).mover) {
                review.mistakes.extend(mistake(analysis, record, index)?);
            }
            review.unjudged = index;
        }
        let start = record.after(0);
        if analysis.is_settled(start)? {
            let winner = start.mover.winner(analysis.outcome(start)?);
            review.doomed = winner.map(Player::other);
            review.has_value = true;
        }
        Ok(())
    })?;
    as_far_as_time_allows(&mut || {
        let mut latest_first = review.mistakes.iter_mut();
        latest_first
            .try_for_each(|each| refute(analysis, &each.made.next.state, &mut each.refutation))
    })?;
    review.mistakes.reverse();
    Ok(review)
}

/// Adds best play from a position to `steps`, which keep what was found before a limit.
fn refute(analysis: &mut Analysis, start: &State, steps: &mut Vec<Step>) -> Result<()> {
    // The perfect player leaves nothing to chance.
    let mut random = fastrand::Rng::with_seed(0);
    let mut record = Record::new(start, MOST_PLIES);
    while steps.len() < LONGEST_REFUTATION && record.finish(analysis.rules())?.is_none() {
        let next = Builtin::Perfect.pick(analysis, record.state(), &mut random)?;
        steps.push(Step::new(analysis.rules(), record.state(), next.clone())?);
        record.play(next);
    }
    Ok(())
}

fn mistake(analysis: &mut Analysis, record: &Record, index: usize) -> Result<Option<Mistake>> {
    let state = record.after(index);
    let made = &record.moves[index];
    let Some([before, after]) = analysis.fall(state, made)? else {
        return Ok(None);
    };
    let better = match analysis.proved_move(state)? {
        Some(winning) => Some(winning),
        None => analysis.keeper(analysis.moves(state)?, before)?,
    };
    let Some(better) = better else {
        return Ok(None);
    };
    let rules = analysis.rules();
    Ok(Some(Mistake {
        ply: index + 1,
        from: View::of(rules, state)?,
        made: Step::new(rules, state, made.clone())?,
        better: Step::new(rules, state, better)?,
        before,
        after,
        refutation: Vec::new(),
    }))
}
