//! Who can play: the players that zug has, and the trait for people and outside programs.

use std::time::Duration;

use crate::base::{Instant, Result, Text, text};
use crate::interp::Successor;
use crate::program::State;
use crate::query::Analysis;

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
        state: &State,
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
    pub fn pick(
        self,
        analysis: &mut Analysis,
        state: &State,
        random: &mut fastrand::Rng,
    ) -> Result<Successor> {
        let (began, mut moves, is_sum) = (
            Instant::now(),
            analysis.moves(state)?,
            analysis.program.independent.is_some(),
        );
        let chosen = match self {
            // In a large sum the plies are out of reach, but the winning moves are not.
            Builtin::Perfect if is_sum && !analysis.is_easy(state) => {
                analysis.winning_move(state)?
            }
            Builtin::Perfect => analysis.best_move(state)?,
            Builtin::Search(time) => {
                let budget = analysis.budget.clone();
                match is_sum.then(|| budget.within(time / 2, || analysis.winning_move(state))) {
                    Some(Ok(Some(winning))) => Some(winning),
                    _ => moves
                        .get(analysis.suggest(
                            state,
                            began + time.min(Duration::from_secs(1 << 30)),
                            random,
                        )?)
                        .cloned(),
                }
            }
            Builtin::Random => None,
            Builtin::Strategy(index) => {
                let follows = |next: &Successor| {
                    analysis.rules().follows(
                        &analysis.program.strategies[index],
                        state.mover,
                        &next.state,
                    )
                };
                let verdicts = moves.iter().map(follows).collect::<Result<Vec<_>>>()?;
                moves
                    .iter()
                    .zip(verdicts)
                    .find(|(_, follows)| *follows)
                    .map(|(next, _)| next.clone())
            }
        };
        let any = || {
            (!moves.is_empty())
                .then(|| moves.swap_remove(random.u64(..moves.len() as u64) as usize))
        };
        chosen
            .or_else(any)
            .ok_or_else(|| text!("the game is over").into())
    }
}

impl Contestant for Builtin {
    fn choose(
        &mut self,
        analysis: &mut Analysis,
        state: &State,
        random: &mut fastrand::Rng,
    ) -> Result<Choice> {
        self.pick(analysis, state, random).map(Choice::Move)
    }
}
