//! Finds where an open range can be cut off, for the interpreter.

use crate::base::{Budget, Result, Span, Stop};
use crate::logic::{Attempt, Formula, Logic, Obstacle, Point, Term, Var};
use crate::program::tree::{Binder, Clause};
use crate::program::{Program, State, Value};

use super::domain::Listing;
use super::run::{Run, Stuck};
use super::value::Sym;

/// This is asked in every position of a search.
const WORK_FOR_A_MOVE: u64 = 2_000_000;
const WORK_FOR_A_QUERY: u64 = 200_000_000;

/// How far an argument of a family's legal moves goes.
#[derive(Clone, Copy)]
pub enum LastChoice {
    /// No move is legal.
    None,
    At(i64),
    Endless,
}

/// `None` if that can't be told. `is_stuck` is what `stuck` means in the family's guard.
pub fn last_choice(
    program: &Program,
    budget: &Budget,
    state: &State,
    family: usize,
    param: usize,
    is_stuck: bool,
) -> Result<Option<LastChoice>> {
    let mut run = Run::new(program, Logic::new(budget, WORK_FOR_A_MOVE));
    run.resume(state, &[]);
    run.stuck = Stuck::Known(Formula::of(is_stuck));
    Ok(Obstacle::waive(run.last_choice(family, param))?.flatten())
}

impl Run<'_> {
    fn last_choice(&mut self, family: usize, param: usize) -> Attempt<Option<LastChoice>> {
        let steps = self.moves_of(family)?;
        let fails = self.take_failures();
        if self.logic.can_hold(fails)? {
            return Ok(None);
        }
        let mut last = None;
        for step in steps {
            let Sym::Int(arg) = &step.args[param] else {
                return Ok(None);
            };
            match self.logic.greatest(arg, step.legal) {
                Ok(greatest) if greatest <= Some(i64::MAX.into()) => last = last.max(greatest),
                _ if self.logic.can_pass_ints(arg, step.legal)? => {
                    return Ok(Some(LastChoice::Endless));
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(last.map_or(LastChoice::None, |last| {
            LastChoice::At(last as i64)
        })))
    }
}

/// A query's `for` over an open range.
#[derive(Clone, Copy)]
pub struct OpenFor<'a> {
    pub binder: &'a Binder,
    pub low: i64,
    /// The clauses after it.
    pub rest: &'a [Clause],
    pub span: &'a Span,
}

/// The values of a query's open `for` that can give an item, or an error. All others give neither.
pub struct Candidates {
    logic: Logic,
    var: Var,
    formula: Formula,
    pub is_finite: bool,
}

impl Candidates {
    /// `None` if the prover can't follow the clauses.
    pub fn find(
        program: &Program,
        budget: &Budget,
        state: &State,
        locals: &[Value],
        open: OpenFor,
    ) -> Result<Option<Self>> {
        let OpenFor {
            binder,
            low,
            rest,
            span,
        } = open;
        let mut run = Run::new(program, Logic::new(budget, WORK_FOR_A_QUERY));
        run.resume(state, locals);
        let choice = run.unknown_from(&low.into(), None);
        let var = choice.vars[0];
        let find = || {
            let inner = run.given(choice.item.is_there, |run| {
                run.bind(binder, choice.item.value, span)?;
                run.comprehend(rest, Listing::Quantified, &mut |_| Ok(Sym::list([])))
            })?;
            let passes = run.logic.any(inner.iter().map(|inner| inner.item.is_there));
            let gives_item = run.logic.and(choice.item.is_there, passes);
            let fails = run.take_failures();
            let mut logic = run.logic;
            let either = logic.or(gives_item, fails);
            let formula = logic.only_of(&[var], either)?;
            let is_finite = !logic.can_pass_ints(&var.into(), formula)?;
            Ok(Self {
                logic,
                var,
                formula,
                is_finite,
            })
        };
        Obstacle::waive(find())
    }

    /// The least that is no less than `low`.
    pub fn first_from(&mut self, low: i128) -> Result<Option<i128>> {
        Ok(Obstacle::waive(self.least_from(low))?.ok_or(Stop::OpenRange)?)
    }

    fn least_from(&mut self, low: i128) -> Attempt<Option<i128>> {
        /// Trying this many takes about as long as finding the next by automata.
        const NEAR: i128 = 256;

        for n in low..low + NEAR {
            if self
                .logic
                .holds_at(self.formula, &Point::from([(self.var, n)]))?
            {
                return Ok(Some(n));
            }
        }
        let term = Term::from(self.var);
        let is_later = self.logic.at_most(&Term::of(low), &term);
        let later = self.logic.and(self.formula, is_later);
        self.logic.least(&term, later)
    }
}
