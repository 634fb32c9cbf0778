//! What `solve` finds out about a position and its moves.

use super::{Analysis, View};
use crate::base::{Result, Stop};
use crate::game::{Outcome, Turn, Verdict};
use crate::interp::Successor;
use crate::program::{Player, State};
use crate::solve::{Census, Effort};

/// How much is to be solved.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Who wins, and one move that keeps it.
    Quick,
    /// The value with its plies, and nothing of the moves.
    Value,
    /// The value of every move too.
    Moves,
}

/// A value as far as it is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Judgement {
    Exact(Verdict),
    /// Without the plies.
    Only(Outcome),
    Unknown(Stop),
}

pub struct MoveReport {
    pub name: String,
    pub label: String,
    /// As settings.
    pub to: String,
    pub view: View,
    pub turn: Turn,
    /// For the one who makes it, and counting it.
    pub value: Judgement,
    /// The label of the first best move after it.
    pub reply: Option<String>,
}

pub struct Solution {
    pub position: String,
    pub view: View,
    pub mover: Player,
    pub is_over: bool,
    pub depth: Depth,
    pub value: Judgement,
    /// All of them; after a quick search, one that keeps the value.
    pub moves: Vec<MoveReport>,
    pub census: Option<Census>,
    pub rests_on_symmetry: bool,
}

impl Judgement {
    pub fn outcome(self) -> Option<Outcome> {
        match self {
            Judgement::Exact(verdict) => Some(verdict.outcome()),
            Judgement::Only(outcome) => Some(outcome),
            Judgement::Unknown(_) => None,
        }
    }

    pub fn winner(self, mover: Player) -> Option<Player> {
        super::oracle::winner(mover, self.outcome()?)
    }

    pub fn plies(self) -> Option<u64> {
        if let Judgement::Exact(verdict) = self { verdict.plies() } else { None }
    }

    pub fn score(self) -> Option<i64> {
        if let Judgement::Exact(Verdict::Score(points)) = self { Some(points) } else { None }
    }
}

impl Analysis {
    /// `with_census` solves every position. `with_replies` finds the best answer to each move.
    pub fn solution(&mut self, state: &State, depth: Depth, with_census: bool, with_replies: bool) -> Result<Solution> {
        let census = with_census.then(|| self.census(state)).transpose()?;
        let by_items = self.program.independent.is_some() && !with_census;
        let value = match depth == Depth::Quick || by_items {
            true => self.worth(state, true).map(|worth| self.judge_worth(worth))?,
            false => Judgement::Exact(self.verdict(state)?),
        };
        let mut solution = Solution {
            position: self.program.describe(state),
            view: View::of(self.rules(), state)?,
            mover: state.mover,
            is_over: !by_items && self.rules().ending(state)?.is_some(),
            depth,
            value,
            moves: Vec::new(),
            census,
            rests_on_symmetry: !by_items && self.engine(state)?.has_symmetry(),
        };
        if depth == Depth::Value {
            return Ok(solution);
        }
        let moves = if by_items { self.moves_for_value(state)? } else { self.moves(state)? };
        solution.is_over = moves.is_empty();
        if depth == Depth::Quick {
            let keeper = self.keeper(moves, value)?;
            solution.moves.extend(keeper.map(|next| self.report(state, &next, value)).transpose()?);
            return Ok(solution);
        }
        // The reports are made first, since a limit that stops the search stops the rules too.
        solution.moves = moves.iter().map(|next| self.report(state, next, value)).collect::<Result<_>>()?;
        for (report, value) in solution.moves.iter_mut().zip(self.judge_moves(&moves, by_items)?) {
            report.value = value;
        }
        for (report, next) in solution.moves.iter_mut().zip(&moves) {
            if with_replies && matches!(report.value, Judgement::Exact(_)) {
                let reply = self.best_move(&next.state).ok().flatten();
                report.reply = reply.and_then(|reply| self.rules().label(&next.state, &reply.made).ok());
            }
        }
        Ok(solution)
    }

    fn judge_worth(&self, worth: i64) -> Judgement {
        if self.program.scoring {
            Judgement::Exact(Verdict::Score(worth))
        } else {
            Judgement::Only(Outcome::of_sign(worth))
        }
    }

    /// A move that keeps the value, unless all is lost. One that the search has already proved comes first.
    pub fn keeper(&mut self, mut moves: Vec<Successor>, value: Judgement) -> Result<Option<Successor>> {
        let goal = match value.score().or(value.outcome().map(Outcome::sign)) {
            Some(worth) if worth >= 0 || self.program.scoring => i128::from(worth),
            _ => return Ok(None),
        };
        if self.program.independent.is_none() {
            for index in 0..moves.len() {
                let next = &moves[index];
                let window = self.solve(&next.state, |solver, key| Ok(solver.window(key)?))?;
                if next.turn.through(window)?.low as i128 >= goal || self.ends_at_once(next, goal)? {
                    return Ok(Some(moves.swap_remove(index)));
                }
            }
        }
        for next in moves {
            if self.move_reaches(&next, goal, true)? {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }

    fn ends_at_once(&self, next: &Successor, goal: i128) -> Result<bool> {
        let value = self
            .rules()
            .ending(&next.state)?
            .map(|ending| Verdict::of_ending(ending, self.program.scoring).before(next.turn));
        Ok(value.transpose()?.is_some_and(|value| i128::from(value.worth()) >= goal))
    }

    fn report(&self, before: &State, next: &Successor, value: Judgement) -> Result<MoveReport> {
        let rules = self.rules();
        Ok(MoveReport {
            name: rules.name(&next.made),
            label: rules.label(before, &next.made)?,
            to: self.program.describe(&next.state),
            view: View::of(rules, &next.state)?,
            turn: next.turn,
            value,
            reply: None,
        })
    }

    /// The easy moves are judged first, so that a limit leaves only the hard ones unknown.
    fn judge_moves(&mut self, moves: &[Successor], by_items: bool) -> Result<Vec<Judgement>> {
        let mut values = vec![None; moves.len()];
        for effort in [Effort::Glance, Effort::Full] {
            for index in 0..moves.len() {
                let next = &moves[index];
                let judged = match values[index] {
                    Some(_) => continue,
                    None if by_items => self.worth(&next.state, false).map(|worth| Some(self.judge_worth(-worth))),
                    None => self.solve(&next.state, |solver, key| solver.verdict(key, effort)).and_then(|verdict| {
                        verdict.map(|verdict| verdict.before(next.turn).map(Judgement::Exact)).transpose()
                    }),
                };
                match judged {
                    Ok(value) => values[index] = value,
                    Err(error) => {
                        let stop = error.stop().filter(|_| error.is_limit()).ok_or(error)?;
                        return Ok(values.into_iter().map(|value| value.unwrap_or(Judgement::Unknown(stop))).collect());
                    }
                }
            }
        }
        Ok(values.into_iter().flatten().collect())
    }
}
