//! Who can play: the players that zug has, and the trait for people and outside programs.

use std::time::Duration;

use super::record::Record;
use crate::base::{Instant, Result, Text, text};
use crate::interp::Successor;
use crate::program::State;
use crate::program::tree::Plan;
use crate::query::Analysis;

/// Over thirty years. A longer time could overflow the clock.
const LONGEST_THINKING: Duration = Duration::from_secs(1 << 30);

pub enum Choice {
    Move(Successor),
    /// With the reason.
    Forfeit(Text),
}

/// A player in one game.
pub trait Contestant {
    /// Is asked only where there is a legal move.
    fn choose(
        &mut self,
        analysis: &mut Analysis,
        record: &Record,
        random: &mut fastrand::Rng,
    ) -> Result<Choice>;
}

#[derive(Clone, Copy)]
pub enum Builtin {
    Perfect,
    /// With its time for a move.
    Search(Duration),
    Random,
    /// The index of a strategy. Where no move follows it, this plays at random.
    Strategy(usize),
}

impl Builtin {
    /// Whether its games gain more from one solver that has all the threads than from being played
    /// side by side.
    pub fn solves(self) -> bool {
        matches!(self, Builtin::Perfect)
    }

    pub fn pick(
        self,
        analysis: &mut Analysis,
        state: &State,
        random: &mut fastrand::Rng,
    ) -> Result<Successor> {
        let began = Instant::now();
        if let Some(next) = self.pick_unlisted(analysis, state, random)? {
            return Ok(next);
        }
        let mut moves = analysis.moves(state)?;
        let chosen = match self {
            Builtin::Perfect => analysis.perfect_move(state)?,
            Builtin::Search(time) => match solved_sum_move(analysis, state, time / 2) {
                Some(winning) => Some(winning),
                None => {
                    let deadline = began + time.min(LONGEST_THINKING);
                    let index = analysis.suggest(state, deadline, random)?;
                    moves.get(index).cloned()
                }
            },
            Builtin::Random => None,
            Builtin::Strategy(index) => following_move(analysis, index, state, &moves)?,
        };
        if let Some(chosen) = chosen {
            return Ok(chosen);
        }
        if moves.is_empty() {
            return Err(text!("the game is over").into());
        }
        // Drawn as a `u64`, so that a seed gives the same game whatever the size of a `usize`.
        let index = random.u64(..moves.len() as u64);
        Ok(moves.swap_remove(index as usize))
    }

    /// A move that is found without listing the others, where those may be too many.
    fn pick_unlisted(
        self,
        analysis: &mut Analysis,
        state: &State,
        random: &mut fastrand::Rng,
    ) -> Result<Option<Successor>> {
        match self {
            Builtin::Perfect => analysis.proved_move(state),
            _ if !analysis.has_countless_moves(state)? => Ok(None),
            Builtin::Search(_) => analysis.proved_move(state),
            Builtin::Strategy(index)
                if matches!(analysis.program.strategies[index].plan, Plan::Condition(_)) =>
            {
                Ok(None)
            }
            Builtin::Random | Builtin::Strategy(_) => analysis.random_of_countless(state, random),
        }
    }
}

/// A winning move, if the game is a sum and its parts can be solved in the time.
fn solved_sum_move(analysis: &mut Analysis, state: &State, time: Duration) -> Option<Successor> {
    if !analysis.is_sum() {
        return None;
    }
    let budget = analysis.budget.clone();
    budget.within(time, || analysis.winning_move(state)).ok()?
}

/// What a strategy's replies say to play, if it has any and that is legal.
fn reply(analysis: &Analysis, strategy: usize, record: &Record) -> Result<Option<Successor>> {
    let Plan::Replies(replies) = &analysis.program.strategies[strategy].plan else {
        return Ok(None);
    };
    let last = record.moves.last().filter(|last| !last.turn.again);
    match analysis
        .rules()
        .reply(replies, record.state(), last.map(|last| &last.made))?
    {
        Some(answer) => analysis.rules().try_play(record.state(), &answer),
        None => Ok(None),
    }
}

/// The first move that meets a strategy's condition. All are tried, so that an error in any is told.
fn following_move(
    analysis: &Analysis,
    strategy: usize,
    state: &State,
    moves: &[Successor],
) -> Result<Option<Successor>> {
    let Plan::Condition(condition) = &analysis.program.strategies[strategy].plan else {
        return Ok(None);
    };
    let mut first = None;
    for next in moves {
        let follows = analysis
            .rules()
            .follows(condition, state.mover, &next.state)?;
        if follows && first.is_none() {
            first = Some(next.clone());
        }
    }
    Ok(first)
}

impl Contestant for Builtin {
    fn choose(
        &mut self,
        analysis: &mut Analysis,
        record: &Record,
        random: &mut fastrand::Rng,
    ) -> Result<Choice> {
        let state = record.state();
        if let Builtin::Strategy(index) = *self
            && let Some(next) = reply(analysis, index, record)?
        {
            return Ok(Choice::Move(next));
        }
        self.pick(analysis, state, random).map(Choice::Move)
    }
}
