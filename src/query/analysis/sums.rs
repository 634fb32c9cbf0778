//! Values a position by its parts. Every question of a sum goes through here.

use std::sync::Arc;

use super::{Analysis, Assumption, is_due};
use crate::base::{Result, broken};
use crate::compile::{Engine, Options};
use crate::interp::Rules;
use crate::program::{Decomposition, Program, State};
use crate::query::search::searcher::Searcher;
use crate::query::solution::{PartReport, Parts};
use crate::query::symmetry::regions::{Reach, spot_check_parts};
use crate::solve::{Goal, Halt, Solver};
use crate::values::{Canonical, Simple};

/// For a question that is answered whatever it takes.
const ANY_WORK: u64 = u64::MAX;

fn found<T>(answer: Option<T>) -> T {
    answer.unwrap_or_else(|| broken("a search with no limit gave up"))
}

impl Analysis {
    /// Whether who wins is found by the parts.
    pub fn is_sum(&self) -> bool {
        self.program.independent.is_some()
    }

    /// A sum of items may have a huge number of positions, or overflow its list, and so is
    /// searched whole only for what its parts can't tell. Regions only make a game quicker.
    pub fn may_be_solved_whole(&self) -> bool {
        !matches!(self.program.decomposition(), Some(Decomposition::Items))
    }

    pub(super) fn is_sum_by_form(&self) -> bool {
        *self
            .is_sum_by_form
            .get_or_init(|| self.checker.is_sum_by_form())
    }

    /// The rules for one part alone.
    pub(super) fn in_parts(&self) -> &Arc<Program> {
        self.in_parts.get_or_init(|| {
            Arc::new(self.program.in_parts(match self.program.decomposition() {
                Some(declared) => declared.clone(),
                None if self.is_sum_by_form() => Decomposition::Items,
                None => Decomposition::Whole,
            }))
        })
    }

    /// The rules, under which the list of a sum can't be too full.
    pub(super) fn rules_for_value(&self) -> Rules<'_> {
        let program = if self.is_sum() || self.is_sum_by_form() {
            self.in_parts()
        } else {
            &self.program
        };
        Rules {
            program,
            budget: &self.budget,
        }
    }

    pub(super) fn part_searcher(&mut self) -> Result<&mut Searcher> {
        match self.parts {
            Some(ref mut searcher) => Ok(searcher),
            None => self.new_part_searcher(self.options),
        }
    }

    fn new_part_searcher(&mut self, options: Options) -> Result<&mut Searcher> {
        let program = self.in_parts();
        let engine = Engine::new(program, &program.start, options, &self.budget)?;
        Ok(self.parts.insert(Searcher::new(engine)?))
    }

    /// `None` for a sum of nothing.
    fn solve_sum<T>(
        &mut self,
        state: &State,
        work: impl FnMut(&mut Solver, &[u64]) -> Result<T, Halt>,
    ) -> Result<Option<T>> {
        // A long list would make every key of the table as long.
        let terms = match self.may_be_solved_whole() {
            true => vec![state.clone()],
            false => Decomposition::Items.parts(state),
        };
        let Some((first, rest)) = terms.split_first() else {
            return Ok(None);
        };
        self.doubt_parts(state, &terms)?;
        self.part_searcher()?.with_sum(first, rest, work).map(Some)
    }

    /// Tries the regions, and the symmetries that the parts are to have.
    fn doubt_parts(&mut self, state: &State, terms: &[State]) -> Result<()> {
        const MOST_TERMS: usize = 4;
        let has_symmetry = self.part_searcher()?.engine.has_symmetry();
        if has_symmetry || self.trusts_symmetry {
            self.doubt_symmetry(state)?;
        }
        self.doubts_of_parts += 1;
        let reach = match is_due(self.doubts_of_parts) {
            true if has_symmetry || self.program.has_regions() => Reach::Sample,
            _ if self.program.has_regions() => Reach::Position,
            _ => return Ok(()),
        };
        for term in terms.iter().take(MOST_TERMS) {
            let tried = spot_check_parts(&self.part_searcher()?.engine, term, reach);
            if tried.as_ref().is_err_and(|error| error.is_false_symmetry()) {
                // A symmetry of the whole game need not be one of each part.
                let plain = Options {
                    no_symmetry: true,
                    ..self.options
                };
                let engine = self.new_part_searcher(plain)?.engine.clone();
                if self.program.has_regions() {
                    spot_check_parts(&engine, term, reach)
                        .inspect_err(|_| self.doubts_of_parts = 0)?;
                }
                break;
            }
            tried?;
        }
        if self.program.has_regions() {
            self.leans_on.insert(Assumption::Regions);
        }
        Ok(())
    }

    /// What the solver of the whole game says of a position without a search, if there is one.
    fn known_whole<T>(
        &mut self,
        state: &State,
        read: impl Fn(&Solver, &[u64]) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let known = self.whole.as_ref().and_then(|searcher| {
            let key = searcher
                .solver
                .canonical(&searcher.engine.pack(state).ok()?)
                .ok()?;
            read(&searcher.solver, &key).ok()?
        });
        if known.is_some() {
            self.doubt_symmetry(state)?;
        }
        Ok(known)
    }

    pub(super) fn is_sum_won(&mut self, state: &State) -> Result<bool> {
        self.is_sum_won_within(state, ANY_WORK).map(found)
    }

    pub(super) fn is_sum_won_within(&mut self, state: &State, work: u64) -> Result<Option<bool>> {
        let bound = self.known_whole(state, |solver, key| {
            let window = solver.window(key)?;
            // No sum is drawn, so either goal tells.
            let is_won = Goal::NO_LOSS.is_reached_by(window.low);
            Ok((is_won || !Goal::WIN.is_reached_by(window.high)).then_some(is_won))
        })?;
        if bound.is_some() {
            return Ok(bound);
        }
        if let Some(number) = self.tabled_grundy(state, work)? {
            return Ok(Some(number != 0));
        }
        let is_won = self.solve_sum(state, |solver, keys| solver.is_sum_won(keys, work))?;
        Ok(is_won.unwrap_or(Some(false)))
    }

    pub(super) fn searched_grundy(&mut self, state: &State) -> Result<u64> {
        self.grundy_within(state, ANY_WORK).map(found)
    }

    pub(super) fn grundy_within(&mut self, state: &State, work: u64) -> Result<Option<u64>> {
        let ask = |solver: &mut Solver, keys: &[u64]| solver.grundy_within(keys, work);
        if let Some(number) = self.tabled_grundy(state, work)? {
            return Ok(Some(number));
        }
        if !self.is_sum() {
            return self.solve(state, ask);
        }
        if let Some(number) = self.known_whole(state, Solver::known_grundy)? {
            return Ok(Some(number));
        }
        Ok(self.solve_sum(state, ask)?.unwrap_or(Some(0)))
    }

    /// The game must end only as a sum does.
    pub fn canonical(&mut self, state: &State) -> Result<Canonical> {
        if self.program.impartial {
            return Ok(Simple::nimber(self.grundy(state)?).into());
        }
        self.canonical_within(state, ANY_WORK).map(found)
    }

    fn canonical_within(&mut self, state: &State, work: u64) -> Result<Option<Canonical>> {
        if self.program.impartial {
            return Ok(self
                .grundy_within(state, work)?
                .map(|number| Simple::nimber(number).into()));
        }
        let value = self.solve_sum(state, |solver, keys| solver.value_of_sum(keys, work))?;
        Ok(value.unwrap_or(Some(Simple::default().into())))
    }

    /// The parts in which somebody can move, if there are several, with the values that are quick
    /// to find and short to read.
    pub(super) fn report_parts(&mut self, state: &State) -> Result<Option<Parts>> {
        /// A fraction of a second.
        const WORK: u64 = 1 << 22;
        const MOST_CHARS: u64 = 100_000;
        let live = self.rules_for_value().live_parts(state)?;
        if live.is_empty() {
            return Ok(None);
        }
        let mut work = WORK;
        let mut value_of = |analysis: &mut Self, state: &State| {
            let value = match analysis.canonical_within(state, work) {
                Err(error) if error.is_limit() || error.is_invalid() => None,
                value => value?,
            };
            if value.is_none() {
                work /= 2;
            }
            Result::<_>::Ok(value.filter(|value| value.chars() <= MOST_CHARS))
        };
        let mut parts = Vec::new();
        for part in live {
            parts.push(PartReport {
                name: self.program.name_part(&part),
                position: self.program.describe_fields(&part),
                value: value_of(self, &part)?,
            });
        }
        let is_whole = parts.iter().all(|part| part.value.is_some());
        let total = if is_whole {
            value_of(self, state)?
        } else {
            None
        };
        Ok(Some(Parts { parts, total }))
    }
}
