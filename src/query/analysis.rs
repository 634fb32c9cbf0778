//! One game under one choice of params, with all that has been solved in it.

use std::sync::Arc;

use super::idle::is_game_of_stones;
use super::searcher::Searcher;
use super::stats::TableForm;
use super::symmetry::{Tested, spot_check};
use super::walker::{search, widening};
use super::{SavedTable, Stats, Walker};
use crate::base::{Budget, Diagnostic, Result, Text};
use crate::check::Checker;
use crate::compile::{Engine, Options};
use crate::game::{Outcome, Verdict};
use crate::interp::{Interp, Rules, Successor};
use crate::program::tree::{Expr, Rooted};
use crate::program::{Player, Program, State, Value};
use crate::solve::{Census, Effort, Halt, Solver, perft};

/// Something that the author has declared, and zug has not proved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Assumption {
    Symmetry,
}

pub struct Analysis {
    pub checker: Arc<Checker>,
    pub program: Arc<Program>,
    pub budget: Budget,
    pub(super) options: Options,
    pub(super) whole: Option<Searcher>,
    /// For the items of an `independent` state, one at a time.
    pub(super) items: Option<Searcher>,
    /// The saved tables that have been taken in.
    tables: Vec<Arc<SavedTable>>,
    /// Whether one of them rests on a symmetry.
    pub(super) trusts_symmetry: bool,
    pub(super) has_untyped_facts: bool,
    /// Where `check` has proved the symmetries.
    pub(super) tested: Option<Arc<Tested>>,
    /// Whether the answer in hand has leant on a symmetry that isn't proved.
    has_leant: bool,
    has_sought_idle_move: bool,
    pub(super) warnings: Vec<Diagnostic>,
    /// How many starts have had their symmetries tried.
    spot_checks: usize,
    /// Why the last `always` or `holds` was false.
    pub counterexample: Option<Text>,
}

impl Analysis {
    pub(super) fn new(checker: &Arc<Checker>, options: Options, budget: &Budget) -> Result<Self> {
        Ok(Self {
            checker: checker.clone(),
            program: checker.program()?.clone(),
            budget: budget.clone(),
            options,
            whole: None,
            items: None,
            spot_checks: 0,
            counterexample: None,
            tables: Vec::new(),
            trusts_symmetry: false,
            has_untyped_facts: false,
            tested: None,
            has_leant: false,
            has_sought_idle_move: false,
            warnings: Vec::new(),
        })
    }

    pub(super) fn use_table(&mut self, table: &Arc<SavedTable>) -> Result<()> {
        if !self.has_taken_in(std::slice::from_ref(table)) {
            self.take_in(table)?;
            self.tables.push(table.clone());
        }
        Ok(())
    }

    pub fn rules(&self) -> Rules<'_> {
        Rules {
            program: &self.program,
            budget: &self.budget,
        }
    }

    pub(super) fn take_stats(&mut self) -> Stats {
        let mut stats = Stats {
            warnings: std::mem::take(&mut self.warnings),
            ..Stats::default()
        };
        self.tables.clear();
        for Searcher {
            engine,
            solver,
            was_compiled,
            ..
        } in self.whole.iter_mut().chain(&mut self.items)
        {
            let methods = std::mem::take(&mut solver.methods);
            engine.forget_failure();
            let table = TableForm {
                bits: engine.layout.bits(),
                is_direct: solver.is_direct(),
            };
            stats.add(&Stats {
                compiled: *was_compiled || engine.is_compiled(),
                table: (!methods.is_empty()).then_some(table),
                methods,
                warnings: Vec::new(),
            });
        }
        stats
    }

    /// The value of a query.
    pub fn ask(&mut self, query: &Rooted<Expr>, state: &State) -> Result<Value> {
        let (program, budget) = (self.program.clone(), self.budget.clone());
        Interp::new(&program, &budget, state.clone())
            .with_oracle(self)
            .value(query)
    }

    fn searcher(&mut self, state: &State) -> Result<&mut Searcher> {
        Ok(match &mut self.whole {
            Some(searcher) => searcher,
            empty => empty.insert(Searcher::new(Engine::new(
                &self.program,
                state,
                self.options,
                &self.budget,
            )?)?),
        })
    }

    pub fn engine(&mut self, state: &State) -> Result<Arc<Engine>> {
        Ok(self.searcher(state)?.engine.clone())
    }

    /// Tries the symmetries from the first start, and from ever fewer of those after it.
    fn doubt_symmetry(&mut self, state: &State) -> Result<()> {
        let is_tested = || {
            self.tested
                .as_ref()
                .is_some_and(|tested| tested.covers(&self.checker, state))
        };
        if self.program.is_evidently_symmetric || is_tested() {
            return Ok(());
        }
        self.has_leant |= self.trusts_symmetry || !self.options.no_symmetry;
        if !self.options.no_symmetry {
            if (self.spot_checks + 1).is_power_of_two()
                && self.spot_checks.count_ones().is_multiple_of(3)
            {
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
        let result = self.searcher(state)?.with(state, work)?;
        self.doubt_draw(state);
        Ok(result)
    }

    /// The first time that a game of stones is drawn, looks for an idle move to blame.
    fn doubt_draw(&mut self, state: &State) {
        if let Some(searcher) = &self.whole
            && searcher.solver.cyclic
            && !self.has_sought_idle_move
            && is_game_of_stones(&self.program)
            && searcher.is_known_draw(state)
        {
            self.has_sought_idle_move = true;
            self.warnings.extend(searcher.idle_move(state));
        }
    }

    /// What the answers since the last call have leant on, though it isn't proved.
    pub fn take_assumptions(&mut self) -> Vec<Assumption> {
        if std::mem::take(&mut self.has_leant) {
            vec![Assumption::Symmetry]
        } else {
            Vec::new()
        }
    }

    /// The exact value, with its plies.
    pub fn verdict(&mut self, state: &State) -> Result<Verdict> {
        self.solve(state, |solver, key| solver.exact_verdict(key))
    }

    /// The winner, if a glance shows who that is.
    pub fn evident_winner(&mut self, state: &State) -> Option<Player> {
        let outcome = match self.program.independent {
            Some(_) => self.outcome(state).ok()?,
            None => self
                .solve(state, |solver, key| solver.verdict(key, Effort::Glance))
                .ok()??
                .outcome(),
        };
        state.mover.winner(outcome)
    }

    /// Solves every position in a table of their own. A census that was cut short, or saved, goes on where it was.
    pub fn census(&mut self, state: &State) -> Result<Census> {
        let searcher = self.searcher(state)?;
        let starts_afresh = !searcher.is_origin(state);
        if starts_afresh {
            searcher.forget()?;
        }
        let census = self.solve(state, |solver, key| {
            solver.solve_all(key).map(|_| solver.census())
        });
        let searcher = self.searcher(state)?;
        searcher.origin = Some((state.clone(), searcher.solver.solved()));
        // The saved tables were dropped with the rest, and count as taken in only when they are back.
        for table in if starts_afresh {
            std::mem::take(&mut self.tables)
        } else {
            Vec::new()
        } {
            if census.is_ok() {
                self.use_table(&table)?;
            }
        }
        census
    }

    pub fn has_taken_in(&self, tables: &[Arc<SavedTable>]) -> bool {
        tables
            .iter()
            .all(|table| self.tables.iter().any(|taken| Arc::ptr_eq(taken, table)))
    }

    pub(super) fn uses_symmetry(&self) -> bool {
        self.trusts_symmetry
            || self
                .whole
                .as_ref()
                .is_some_and(|searcher| searcher.engine.has_symmetry())
    }

    /// Whether a glance is enough for the exact value.
    pub fn is_easy(&mut self, state: &State) -> bool {
        self.solve(state, |solver, key| solver.verdict(key, Effort::Glance))
            .is_ok_and(|verdict| verdict.is_some())
    }

    /// Whether perfect play from here is worked out in this time.
    pub fn solves_within(&mut self, state: &State, time: std::time::Duration) -> Result<bool> {
        let solved = self
            .budget
            .clone()
            .within(time, || match self.program.independent {
                Some(_) => self.grundy(state).map(drop),
                None => self.best_move(state).map(drop),
            });
        solved.map(|()| true).or_else(|error| {
            if error.is_limit() {
                self.budget.check().map(|()| false)
            } else {
                Err(error)
            }
        })
    }

    /// A good move by the clock, as its number among the legal ones.
    pub fn suggest(
        &mut self,
        state: &State,
        deadline: crate::base::Instant,
        random: &mut fastrand::Rng,
    ) -> Result<usize> {
        self.solve(state, |solver, key| solver.suggest(key, deadline, random))
    }

    /// The first move that keeps a win.
    pub fn winning_move(&mut self, state: &State) -> Result<Option<Successor>> {
        self.keeper(self.moves(state)?, super::Judgement::Only(Outcome::Win))
    }

    /// Whether the score is at least `goal`; without scores a win is 1, a draw 0 and a loss -1.
    pub fn reaches(&mut self, state: &State, goal: i128, cutoffs_first: bool) -> Result<bool> {
        match self.program.independent {
            Some(_) => Ok(i128::from(self.worth(state, cutoffs_first)?) >= goal),
            None => self.solve(state, |solver, key| {
                solver.reaches(key, goal, cutoffs_first)
            }),
        }
    }

    pub fn worth(&mut self, state: &State, cutoffs_first: bool) -> Result<i64> {
        match self.program.independent {
            Some(_) => Ok(if self.grundy(state)? == 0 { -1 } else { 1 }),
            None => self.solve(state, |solver, key| solver.worth(key, cutoffs_first)),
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
    pub fn move_reaches(
        &mut self,
        next: &Successor,
        goal: i128,
        cutoffs_first: bool,
    ) -> Result<bool> {
        Ok(
            self.reaches(&next.state, next.turn.goal_after(goal), cutoffs_first)?
                == next.turn.again,
        )
    }

    /// Whether a move keeps this value, plies included. No move can do better than it.
    pub fn keeps(&mut self, next: &Successor, value: Verdict) -> Result<bool> {
        let mut decided_within = |mover_wins: bool, plies: u64| {
            self.solve(&next.state, |solver, key| {
                solver.within(key, mover_wins == next.turn.again, plies)
            })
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
                empty.insert(Searcher::new(Engine::new(
                    &program,
                    &program.start,
                    self.options,
                    &self.budget,
                )?)?)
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
            let alone = State {
                fields: vec![Value::list([item.clone()])],
                mover: state.mover,
            };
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
        let count = widening(&mut engine, |engine| {
            perft(search(engine), &engine.pack(state)?, plies)
        });
        self.note_engine(&engine);
        count.map_err(|error| super::explain::explain(&engine, state, error.into()))
    }

    /// Remembers for the statistics that work was done with an engine that isn't the solver's.
    pub(super) fn note_engine(&mut self, engine: &Engine) {
        self.whole
            .iter_mut()
            .for_each(|searcher| searcher.was_compiled |= engine.is_compiled());
    }
}
