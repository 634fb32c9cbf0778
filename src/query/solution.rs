//! What `solve` finds out about a position and its moves.

use super::{Analysis, View};
use crate::base::{Diagnostic, Result, Stop, Warning, text};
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
}

impl Solution {
    /// The limit that left the value, or its plies, unknown.
    pub fn limit(&self) -> Option<Stop> {
        let stop = |value: Judgement| {
            if let Judgement::Unknown(stop) = value {
                Some(stop)
            } else {
                None
            }
        };
        let of_moves = || {
            self.moves
                .iter()
                .find_map(|report| stop(report.value))
                .filter(|_| matches!(self.value, Judgement::Only(_)))
        };
        stop(self.value).or_else(of_moves)
    }
}

impl Judgement {
    pub fn outcome(self) -> Option<Outcome> {
        match self {
            Judgement::Exact(verdict) => Some(verdict.outcome()),
            Judgement::Only(outcome) => Some(outcome),
            Judgement::Unknown(_) => None,
        }
    }

    /// For people, a long list of moves is cut down to those that don't lose.
    pub fn is_shown_among(self, moves: usize) -> bool {
        const MOST_MOVES: usize = 300;
        moves <= MOST_MOVES || self.outcome() > Some(Outcome::Loss)
    }

    pub fn winner(self, mover: Player) -> Option<Player> {
        mover.winner(self.outcome()?)
    }

    pub fn plies(self) -> Option<u64> {
        if let Judgement::Exact(verdict) = self {
            verdict.plies()
        } else {
            None
        }
    }

    pub fn score(self) -> Option<i64> {
        if let Judgement::Exact(Verdict::Score(points)) = self {
            Some(points)
        } else {
            None
        }
    }
}

impl Analysis {
    /// `with_census` solves every position. `with_replies` finds the best answer to each move.
    pub fn solution(
        &mut self,
        state: &State,
        depth: Depth,
        with_census: bool,
        with_replies: bool,
    ) -> Result<Solution> {
        let by_items = self.program.independent.is_some() && !with_census;
        let moves = match depth {
            Depth::Value => Vec::new(),
            _ if by_items => self.moves_for_value(state)?,
            _ => self.moves(state)?,
        };
        // What the rules have to say comes first, since a limit that stops the search stops them too.
        let mut solution = Solution {
            position: self.program.describe(state),
            view: View::of(self.rules(), state)?,
            mover: state.mover,
            is_over: self.rules().ending(state)?.is_some(),
            depth,
            value: Judgement::Only(Outcome::Draw),
            moves: moves
                .iter()
                .filter(|_| depth == Depth::Moves)
                .map(|next| self.report(state, next))
                .collect::<Result<_>>()?,
            census: None,
        };
        let census = with_census.then(|| self.census(state)).transpose();
        let value = census.and_then(|census| {
            solution.census = census;
            if depth == Depth::Quick || by_items {
                self.worth(state, true).map(|worth| self.judge_worth(worth))
            } else {
                self.verdict(state).map(Judgement::Exact)
            }
        });
        let values = match value {
            Err(error) if depth == Depth::Moves && !by_items && error.is_limit() => {
                let unknown = Judgement::Unknown(error.stop().ok_or(error)?);
                let values: Vec<Judgement> = moves
                    .iter()
                    .map(|next| self.judge_solved(next).unwrap_or(unknown))
                    .collect();
                let is_won = !self.program.scoring
                    && !with_census
                    && values
                        .iter()
                        .any(|value| value.outcome() == Some(Outcome::Win));
                solution.value = if is_won {
                    Judgement::Only(Outcome::Win)
                } else {
                    unknown
                };
                values
            }
            value => {
                solution.value = value?;
                if depth == Depth::Quick {
                    let keeper = self.keeper(moves, solution.value)?;
                    solution
                        .moves
                        .extend(keeper.map(|next| self.report(state, &next)).transpose()?);
                    return Ok(solution);
                }
                let values = self.judge_moves(&moves, by_items);
                self.budget.notify_if_slow(None);
                values?
            }
        };
        for ((report, next), value) in solution.moves.iter_mut().zip(&moves).zip(values) {
            report.value = value;
            if with_replies
                && matches!(value, Judgement::Exact(_))
                && value.is_shown_among(moves.len())
            {
                let reply = self.best_move(&next.state).ok().flatten();
                report.reply =
                    reply.and_then(|reply| self.rules().label(&next.state, &reply.made).ok());
            }
        }
        Ok(solution)
    }

    /// The value of a move, if it has been solved already.
    fn judge_solved(&self, next: &Successor) -> Option<Judgement> {
        let searcher = self.whole.as_ref()?;
        let after = searcher
            .solver
            .known(&searcher.engine.pack(&next.state).ok()?)
            .ok()??;
        after.before(next.turn).ok().map(Judgement::Exact)
    }

    pub fn judge_worth(&self, worth: i64) -> Judgement {
        if self.program.scoring {
            Judgement::Exact(Verdict::Score(worth))
        } else {
            Judgement::Only(Outcome::of_sign(worth))
        }
    }

    /// A move that keeps the value, unless all is lost. One that the search has already proved comes first.
    pub fn keeper(
        &mut self,
        mut moves: Vec<Successor>,
        value: Judgement,
    ) -> Result<Option<Successor>> {
        let goal = match value.score().or(value.outcome().map(Outcome::sign)) {
            Some(worth) if worth >= 0 || self.program.scoring => i128::from(worth),
            _ => return Ok(None),
        };
        if self.program.independent.is_none() {
            for index in 0..moves.len() {
                let next = &moves[index];
                let window = self.solve(&next.state, |solver, key| Ok(solver.window(key)?))?;
                if next.turn.through(window)?.low >= goal || self.ends_at_once(next, goal)? {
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
        Ok(value
            .transpose()?
            .is_some_and(|value| i128::from(value.worth()) >= goal))
    }

    fn report(&self, before: &State, next: &Successor) -> Result<MoveReport> {
        let rules = self.rules();
        Ok(MoveReport {
            name: rules.name(&next.made),
            label: rules.label(before, &next.made)?,
            to: self.program.describe(&next.state),
            view: View::of(rules, &next.state)?,
            turn: next.turn,
            value: Judgement::Only(Outcome::Draw),
            reply: None,
        })
    }

    /// The easy moves are judged first, so that a limit leaves only the hard ones unknown.
    fn judge_moves(&mut self, moves: &[Successor], by_items: bool) -> Result<Vec<Judgement>> {
        let mut values = vec![None; moves.len()];
        for effort in [Effort::Glance, Effort::Full] {
            // A short win may be proved where some other move leads to endless positions.
            if effort == Effort::Full && values.contains(&None) {
                let notice = Diagnostic::new(text!(
                    "who wins is known, but some moves are still being solved, which may never end"
                ))
                .hint(text!(
                    "`--quick` asks only who wins, which takes far fewer positions"
                ));
                self.budget.notify_if_slow(notice.warn(Warning::Endless));
            }
            for index in 0..moves.len() {
                let next = &moves[index];
                let judged = match values[index] {
                    Some(_) => continue,
                    None if by_items => self
                        .worth(&next.state, false)
                        .map(|worth| Some(self.judge_worth(-worth))),
                    None => self
                        .solve(&next.state, |solver, key| solver.verdict(key, effort))
                        .and_then(|verdict| {
                            verdict
                                .map(|verdict| verdict.before(next.turn).map(Judgement::Exact))
                                .transpose()
                        }),
                };
                match judged {
                    Ok(value) => values[index] = value,
                    Err(error) => {
                        let stop = error.stop().filter(|_| error.is_limit()).ok_or(error)?;
                        return Ok(values
                            .into_iter()
                            .map(|value| value.unwrap_or(Judgement::Unknown(stop)))
                            .collect());
                    }
                }
            }
        }
        Ok(values.into_iter().flatten().collect())
    }
}
