//! The smallest positions of a claim's range.

use super::range::{Range, Unknown};
use crate::base::Budget;
use crate::interp::Interp;
use crate::logic::{Attempt, Logic, Obstacle, Term};
use crate::program::State;
use crate::program::claim::Claim;
use crate::symbolic::Run;

const WORK: u64 = 100_000_000;

pub struct Sampler<'a>(Range<'a>);

impl<'a> Sampler<'a> {
    pub fn new(claim: &'a Claim, budget: &Budget) -> Attempt<Self> {
        Range::new(claim, Logic::new(budget, WORK)).map(Self)
    }

    pub fn unknowns(&self) -> &[Unknown] {
        &self.0.unknowns
    }

    /// Up to `count` of them, by the sum of their absolute values. None is skipped.
    pub fn positions(&mut self, count: usize) -> Attempt<Vec<State>> {
        let range = &mut self.0;
        let world = range.world.clone();
        // The interpreter can read any `when`, though it may then leave few positions.
        let inside = match Obstacle::waive(range.contains(&world))? {
            Some(inside) => inside,
            None => range.spans(&world)?,
        };
        let vars = range.vars();
        // They are kept, since some come from making the range.
        let Run {
            logic, failures, ..
        } = &mut range.run;
        let fails = logic.any(failures.iter().map(|failure| failure.when));
        let fails = logic.only_of(&vars, fails)?;
        let inside = logic.and(inside, !fails);
        let budget = range.run.logic.budget().clone();
        let mut positions = Vec::new();
        for point in range.run.logic.small_points(&vars, inside, count)? {
            let Some(state) = range.state_at(&point)? else {
                break;
            };
            let mut interp = Interp::new(&range.claim.program, &budget, state.clone());
            match range
                .claim
                .condition
                .as_ref()
                .map(|condition| interp.value(condition))
            {
                Some(Err(error)) if !error.is_invalid() => return Err(error.into()),
                Some(Err(_)) => {}
                Some(Ok(holds)) if !holds.is_true() => {}
                Some(Ok(_)) | None => positions.push(state),
            }
        }
        Ok(positions)
    }

    /// The value of each unknown in a position of the range.
    pub fn numbers(&mut self, state: &State) -> Attempt<Vec<i64>> {
        let numbers = self.0.numbers_in(&state.into())?;
        let int = |term: &Term| i64::try_from(term.constant()?).ok();
        numbers
            .iter()
            .map(int)
            .collect::<Option<_>>()
            .ok_or(Obstacle::TooLarge)
    }
}
