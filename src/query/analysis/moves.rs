//! The moves that keep a value.

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::Analysis;
use crate::base::{Instant, Result};
use crate::game::{Outcome, Verdict};
use crate::interp::Successor;
use crate::program::State;
use crate::query::solution::Judgement;
use crate::solve::{Claim, Goal, Opening, Side};

impl Analysis {
    pub fn moves(&self, state: &State) -> Result<Vec<Successor>> {
        Ok(self.rules().expand(state)?.moves)
    }

    /// The moves, where a sum is valued item by item and so its list can't be too full.
    pub fn moves_for_value(&mut self, state: &State) -> Result<Vec<Successor>> {
        if self.is_sum() {
            return Ok(self.rules_for_value().expand(state)?.moves);
        }
        self.moves(state)
    }

    /// Whether a move reaches a goal of its maker's.
    pub fn move_reaches(&mut self, next: &Successor, goal: Goal, opening: Opening) -> Result<bool> {
        Ok(self.reaches(&next.state, goal.after(next.turn), opening)? == next.turn.again)
    }

    /// Whether a move keeps this value, plies included. No move can do better than it.
    pub fn keeps(&mut self, next: &Successor, value: Verdict) -> Result<bool> {
        let mut then_wins = |winner: Side, plies: u64| {
            let claim = Claim {
                winner: winner.after(next.turn),
                plies,
            };
            self.solve(&next.state, |solver, key| solver.holds(key, claim))
        };
        match value {
            Verdict::Win(plies) => then_wins(Side::Mover, plies.saturating_sub(1)),
            // Every move loses, and the best is one that doesn't lose a ply sooner.
            Verdict::Loss(plies) => Ok(plies < 2 || !then_wins(Side::Opponent, plies - 2)?),
            Verdict::Draw | Verdict::Score(_) => {
                self.move_reaches(next, Goal::at_least(value.worth()), Opening::Exhaustive)
            }
        }
    }

    /// The first of the best moves. Where only a theorem answers, it need not be the quickest.
    pub fn best_move(&mut self, state: &State) -> Result<Option<Successor>> {
        if let Some(next) = self.proved_move(state)? {
            return Ok(Some(next));
        }
        let moves = self.moves(state)?;
        let value = self.value_for_play(state)?;
        for next in moves {
            if self.keeps(&next, value)? {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }

    /// One best play to the end. In a draw it is `None` if no best play ends.
    ///
    /// This is a depth-first search over best moves. In a win each brings the end nearer, so only
    /// a draw ever takes one back.
    pub fn best_line(&mut self, start: &State) -> Result<Option<Vec<Successor>>> {
        let mut seen = FxHashSet::from_iter([start.clone()]);
        let mut line: Vec<Successor> = Vec::new();
        loop {
            self.budget.spend(1)?;
            let state = line.last().map_or(start, |last| &last.state);
            if self.rules().ending(state)?.is_some() {
                return Ok(Some(line));
            }
            let value = self.value_for_play(state)?;
            let mut best = None;
            for next in self.moves(state)? {
                if !seen.contains(&next.state) && self.keeps(&next, value)? {
                    best = Some(next);
                    break;
                }
            }
            match best {
                Some(next) => {
                    seen.insert(next.state.clone());
                    self.budget.grow(&mut line, 1)?;
                    line.push(next);
                }
                None if line.pop().is_none() => return Ok(None),
                None => {}
            }
        }
    }

    /// The first move that keeps a win. Where only a theorem answers, a lost position gives any.
    pub fn winning_move(&mut self, state: &State) -> Result<Option<Successor>> {
        if let Some(next) = self.proved_move(state)? {
            return Ok(Some(next));
        }
        self.keeper(self.moves(state)?, Judgement::Only(Outcome::Win))
    }

    /// A move that keeps the value, unless all is lost. One that is already proved comes first.
    pub fn keeper(
        &mut self,
        mut moves: Vec<Successor>,
        value: Judgement,
    ) -> Result<Option<Successor>> {
        let goal = match (value.score(), value.outcome()) {
            (Some(score), _) => Goal::at_least(score),
            (None, Some(Outcome::Win)) => Goal::WIN,
            (None, Some(Outcome::Draw)) => Goal::NO_LOSS,
            (None, Some(Outcome::Loss) | None) => return Ok(None),
        };
        if !self.is_sum() && self.theorems.cited.is_none() {
            for index in 0..moves.len() {
                if self.is_proved_to_reach(&moves[index], goal)? {
                    return Ok(Some(moves.swap_remove(index)));
                }
            }
        }
        for next in moves {
            if self.move_reaches(&next, goal, Opening::Shortcut)? {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }

    /// Takes no search.
    fn is_proved_to_reach(&mut self, next: &Successor, goal: Goal) -> Result<bool> {
        let window = self.solve(&next.state, |solver, key| Ok(solver.window(key)?))?;
        if goal.is_reached_by(window.before(next.turn)?.low) {
            return Ok(true);
        }
        let Some(ending) = self.rules().ending(&next.state)? else {
            return Ok(false);
        };
        let value = Verdict::of_ending(ending, self.program.scoring).before(next.turn)?;
        Ok(goal.is_reached_by(value.worth()))
    }

    /// Whether perfect play from here is worked out in this time.
    pub fn solves_within(&mut self, state: &State, time: Duration) -> Result<bool> {
        let budget = self.budget.clone();
        let solved = budget.within(time, || {
            if self.is_sum() {
                self.grundy(state).map(drop)
            } else {
                self.best_move(state).map(drop)
            }
        });
        match solved {
            Ok(()) => Ok(true),
            Err(error) if error.is_limit() => {
                // The limit may be the job's own.
                budget.check()?;
                Ok(false)
            }
            Err(error) => Err(error),
        }
    }

    /// A good move by the clock, as its number among the legal ones.
    pub fn suggest(
        &mut self,
        state: &State,
        deadline: Instant,
        random: &mut fastrand::Rng,
    ) -> Result<usize> {
        self.solve(state, |solver, key| solver.suggest(key, deadline, random))
    }
}
