//! One game under one choice of params, with all that has been solved in it.

use std::sync::Arc;

use super::Walker;
use super::searcher::Searcher;
use super::symmetry::spot_check;
use super::walker::{search, widening};
use crate::base::{Budget, Result, Text};
use crate::check::Checker;
use crate::compile::{Engine, Options};
use crate::game::{Outcome, Verdict};
use crate::interp::{Interp, Rules, Successor};
use crate::program::tree::{Expr, Rooted};
use crate::program::{Player, Program, State, Value};
use crate::solve::{Census, Effort, Halt, Method, Solver, perft};

pub struct Analysis {
    pub checker: Arc<Checker>,
    pub program: Arc<Program>,
    pub budget: Budget,
    options: Options,
    whole: Option<Searcher>,
    /// For the items of an `independent` state, one at a time.
    items: Option<Searcher>,
    /// How many starts have had their symmetries tried.
    spot_checks: usize,
    /// Why the last `always` or `holds` was false.
    pub counterexample: Option<Text>,
}

/// How answers were found.
#[derive(Clone, Default)]
pub struct Stats {
    pub compiled: bool,
    pub methods: Vec<Method>,
    pub direct_table: bool,
    pub bits: usize,
    pub rests_on_symmetry: bool,
}

impl Stats {
    pub fn add(&mut self, other: &Stats) {
        self.compiled |= other.compiled;
        self.direct_table |= other.direct_table;
        self.rests_on_symmetry |= other.rests_on_symmetry;
        self.bits = self.bits.max(other.bits);
        self.methods.extend(&other.methods);
        self.methods.sort_unstable();
        self.methods.dedup();
    }
}

/// Keeps an analysis for as long as the rules and the params stay the same.
pub struct Library {
    pub options: Options,
    pub budget: Budget,
    current: Option<Analysis>,
    pub(super) retired: Stats,
}

impl Library {
    pub fn new(options: Options, budget: &Budget) -> Self {
        Self { options, budget: budget.clone(), current: None, retired: Stats::default() }
    }

    pub fn analysis(&mut self, checker: &Arc<Checker>) -> Result<&mut Analysis> {
        let is_same = |kept: &Arc<Checker>| {
            Arc::ptr_eq(kept, checker) || Arc::ptr_eq(&kept.book, &checker.book) && kept.params == checker.params
        };
        if let Some(mut old) = self.current.take_if(|kept| !is_same(&kept.checker) || kept.options != self.options) {
            self.retired.add(&old.take_stats());
        }
        Ok(match &mut self.current {
            Some(kept) => kept,
            empty => empty.insert(Analysis {
                checker: checker.clone(),
                program: checker.program()?.clone(),
                budget: self.budget.clone(),
                options: self.options,
                whole: None,
                items: None,
                spot_checks: 0,
                counterexample: None,
            }),
        })
    }

    /// How the answers since the last call were found.
    pub fn take_stats(&mut self) -> Stats {
        let mut stats = std::mem::take(&mut self.retired);
        self.current.iter_mut().for_each(|analysis| stats.add(&analysis.take_stats()));
        stats
    }
}

impl Analysis {
    pub fn rules(&self) -> Rules<'_> {
        Rules { program: &self.program, budget: &self.budget }
    }

    fn take_stats(&mut self) -> Stats {
        let mut stats = Stats::default();
        for Searcher { engine, solver, was_compiled } in self.whole.iter_mut().chain(&mut self.items) {
            let methods = std::mem::take(&mut solver.methods);
            engine.forget_failure();
            stats.add(&Stats {
                compiled: *was_compiled || engine.is_compiled(),
                rests_on_symmetry: engine.has_symmetry() && self.spot_checks > 0,
                direct_table: solver.is_direct(),
                bits: engine.layout.bits(),
                methods,
            });
        }
        stats
    }

    /// The value of a query.
    pub fn ask(&mut self, query: &Rooted<Expr>, state: &State) -> Result<Value> {
        let (program, budget) = (self.program.clone(), self.budget.clone());
        Interp::new(&program, &budget, state.clone()).with_oracle(self).value(query)
    }

    fn searcher(&mut self, state: &State) -> Result<&mut Searcher> {
        Ok(match &mut self.whole {
            Some(searcher) => searcher,
            empty => empty.insert(Searcher::new(Engine::new(&self.program, state, self.options, &self.budget)?)?),
        })
    }

    pub fn engine(&mut self, state: &State) -> Result<Arc<Engine>> {
        Ok(self.searcher(state)?.engine.clone())
    }

    /// Tries the symmetries from the first start, and from ever fewer of those after it.
    fn doubt_symmetry(&mut self, state: &State) -> Result<()> {
        if !self.program.symmetries.is_empty() && !self.options.no_symmetry {
            if (self.spot_checks + 1).is_power_of_two() && self.spot_checks.count_ones().is_multiple_of(3) {
                spot_check(&self.engine(state)?, state)?;
            }
            self.spot_checks += 1;
        }
        Ok(())
    }

    pub(super) fn solve<T>(
        &mut self,
        state: &State,
        work: impl FnMut(&mut Solver, &[u64]) -> Result<T, Halt>,
    ) -> Result<T> {
        self.doubt_symmetry(state)?;
        self.searcher(state)?.with(state, work)
    }

    /// The exact value, with its plies.
    pub fn verdict(&mut self, state: &State) -> Result<Verdict> {
        Ok(self.solve(state, |solver, key| solver.verdict(key, Effort::Full))?.unwrap_or(Verdict::Draw))
    }

    /// The winner, if a glance shows who that is.
    pub fn evident_winner(&mut self, state: &State) -> Option<Player> {
        let outcome = match self.program.independent {
            Some(_) => self.outcome(state).ok()?,
            None => self.solve(state, |solver, key| solver.verdict(key, Effort::Glance)).ok()??.outcome(),
        };
        super::oracle::winner(state.mover, outcome)
    }

    pub fn census(&mut self, state: &State) -> Result<Census> {
        self.searcher(state)?.forget()?;
        self.solve(state, |solver, key| solver.solve_all(key).map(|_| solver.census()))
    }

    /// Whether the score is at least `goal`; without scores a win is 1, a draw 0 and a loss -1.
    pub fn reaches(&mut self, state: &State, goal: i128, only_cutoffs: bool) -> Result<bool> {
        match self.program.independent {
            Some(_) => Ok(i128::from(self.worth(state, only_cutoffs)?) >= goal),
            None => self.solve(state, |solver, key| solver.reaches(key, goal, only_cutoffs)),
        }
    }

    pub fn worth(&mut self, state: &State, only_cutoffs: bool) -> Result<i64> {
        match self.program.independent {
            Some(_) => Ok(if self.grundy(state)? == 0 { -1 } else { 1 }),
            None => self.solve(state, |solver, key| solver.worth(key, only_cutoffs)),
        }
    }

    pub fn outcome(&mut self, state: &State) -> Result<Outcome> {
        Ok(if self.reaches(state, 1, false)? {
            Outcome::Win
        } else if self.reaches(state, 0, false)? {
            Outcome::Draw
        } else {
            Outcome::Loss
        })
    }

    /// Whether a move is worth at least `goal` to its maker.
    pub fn move_reaches(&mut self, next: &Successor, goal: i128, only_cutoffs: bool) -> Result<bool> {
        Ok(self.reaches(&next.state, next.turn.goal_after(goal), only_cutoffs)? == next.turn.again)
    }

    /// Whether a move keeps this value, plies included. No move can do better than it.
    pub fn keeps(&mut self, next: &Successor, value: Verdict) -> Result<bool> {
        let mut decided_within = |mover_wins: bool, plies: u64| {
            self.solve(&next.state, |solver, key| solver.within(key, mover_wins == next.turn.again, plies))
        };
        match value {
            Verdict::Win(plies) => decided_within(true, plies.saturating_sub(1)),
            Verdict::Loss(plies) => Ok(plies < 2 || !decided_within(false, plies - 2)?),
            _ => self.move_reaches(next, value.worth().into(), false),
        }
    }

    /// The value as far as the choice of a best move depends on it: a draw or a score needs no plies.
    pub fn value_for_play(&mut self, state: &State) -> Result<Verdict> {
        match self.program.scoring {
            true => self.worth(state, false).map(Verdict::Score),
            false => self.verdict(state),
        }
    }

    /// The first of the best moves.
    pub fn best_move(&mut self, state: &State) -> Result<Option<Successor>> {
        let moves = self.moves(state)?;
        let value = self.value_for_play(state)?;
        for next in moves {
            if self.keeps(&next, value)? {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }

    pub fn moves(&self, state: &State) -> Result<Vec<Successor>> {
        Ok(self.rules().expand(state)?.moves)
    }

    fn item_searcher(&mut self) -> Result<&mut Searcher> {
        Ok(match &mut self.items {
            Some(searcher) => searcher,
            empty => {
                let program = Arc::new(self.program.loosened());
                empty.insert(Searcher::new(Engine::new(&program, &program.start, self.options, &self.budget)?)?)
            }
        })
    }

    /// The moves, where a sum is valued item by item and so its list can't be too full.
    pub fn moves_for_value(&mut self, state: &State) -> Result<Vec<Successor>> {
        match self.program.independent {
            Some(_) => Ok(self.item_searcher()?.engine.rules().expand(state)?.moves),
            None => self.moves(state),
        }
    }

    pub fn grundy(&mut self, state: &State) -> Result<u64> {
        let (Some(_), [list]) = (&self.program.independent, &state.fields[..]) else {
            return self.solve(state, |solver, key| solver.grundy(key));
        };
        let (searcher, mut sum) = (self.item_searcher()?, 0);
        for item in list.items() {
            let alone = State { fields: vec![Value::list([item.clone()])], mover: state.mover };
            sum ^= searcher.with(&alone, |solver, key| solver.grundy(key))?;
        }
        Ok(sum)
    }

    pub fn walker(&mut self, state: &State, by_class: bool) -> Result<Walker> {
        if by_class {
            self.doubt_symmetry(state)?;
        }
        Walker::new(&self.engine(state)?, state, by_class)
    }

    pub fn perft(&mut self, state: &State, plies: u64) -> Result<u64> {
        let mut engine = self.engine(state)?;
        let count = widening(&mut engine, |engine| perft(search(engine), &engine.pack(state)?, plies));
        self.note_engine(&engine);
        count.map_err(|error| super::explain::explain(&engine, state, error.into()))
    }

    /// Remembers for the statistics that work was done with an engine that isn't the solver's.
    pub(super) fn note_engine(&mut self, engine: &Engine) {
        self.whole.iter_mut().for_each(|searcher| searcher.was_compiled |= engine.is_compiled());
    }
}
