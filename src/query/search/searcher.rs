//! A solver for unpacked positions.

use std::sync::Arc;
use std::time::Duration;

use super::chains::offer_chains;
use super::explain::explain;
use super::jump::{SHOWN, jump_hint, keep_coming, past_an_end};
use super::random_play::RandomPlay;
use super::widening::{Failure, Widen, widening};
use crate::base::{Diagnostic, Result, Warning, text};
use crate::check::Checker;
use crate::compile::Engine;
use crate::game::Verdict;
use crate::program::State;
use crate::solve::{Halt, Solver};

/// The solver's machine is always the `engine`.
pub struct Searcher {
    pub engine: Arc<Engine>,
    pub solver: Solver,
    /// Whether an engine before this one was compiled.
    pub was_compiled: bool,
    has_foreseen: bool,
    /// Of the rules, if they are those of the whole game.
    checker: Option<Arc<Checker>>,
}

impl Searcher {
    pub fn new(engine: Arc<Engine>) -> Result<Self> {
        Ok(Self {
            solver: solver_for(&engine)?,
            engine,
            was_compiled: false,
            has_foreseen: false,
            checker: None,
        })
    }

    /// For the whole game, whose layers may go to the disk under the name of its rules.
    pub fn of_whole(engine: Arc<Engine>, checker: &Arc<Checker>) -> Result<Self> {
        let mut searcher = Self::new(engine)?;
        searcher.checker = Some(checker.clone());
        searcher.name_solver();
        Ok(searcher)
    }

    fn name_solver(&mut self) {
        let Some(checker) = self.checker.clone() else {
            return;
        };
        let engine = self.engine.clone();
        self.solver.namer = Some(Box::new(move || {
            let rules = checker.fingerprint().ok()?;
            Some(format!(
                "{rules:?} {:?} {}",
                engine.layout.numbers(),
                engine.has_symmetry()
            ))
        }));
    }

    /// Runs `work` on the packed form of a position.
    pub fn with<T>(
        &mut self,
        state: &State,
        work: impl FnMut(&mut Solver, &[u64]) -> Result<T, Halt>,
    ) -> Result<T> {
        self.with_sum(state, &[], work)
    }

    /// The same for some positions, which are packed end to end.
    pub fn with_sum<T>(
        &mut self,
        first: &State,
        rest: &[State],
        mut work: impl FnMut(&mut Solver, &[u64]) -> Result<T, Halt>,
    ) -> Result<T> {
        let result = widening(self, |searcher| {
            let mut keys = searcher.engine.pack(first)?;
            for state in rest {
                keys.extend(searcher.engine.pack(state)?);
            }
            let result = work(&mut searcher.solver, &keys);
            if result.as_ref().is_err_and(Halt::is_narrow) {
                searcher.foresee(first);
            }
            result
        });
        result.map_err(|halt| {
            self.solver.rest();
            explain(&self.engine, first, halt)
        })
    }

    /// The value of a position, if it has been solved.
    pub fn known(&self, state: &State) -> Option<Verdict> {
        // What doesn't fit the layout is not in the table.
        let key = self.engine.pack(state).ok()?;
        self.solver.known(&key).ok()?
    }

    /// Whether an exhaustive search from this position, whole or cut short, has found all the values.
    pub fn is_origin(&self, state: &State) -> bool {
        let is_origin = self
            .engine
            .pack(state)
            .and_then(|key| self.solver.is_origin(&key));
        is_origin.unwrap_or(false)
    }

    /// Widening gets dearer as the table grows. So, once, random plays look for the values that
    /// are still to come.
    fn foresee(&mut self, root: &State) {
        const WORTH_IT_FROM: usize = 2000;
        const WORK: usize = 4000;
        const LONGEST_PLAY: usize = 200;
        if self.has_foreseen || self.solver.solved() < WORTH_IT_FROM {
            return;
        }
        self.has_foreseen = true;
        let mut play = RandomPlay::new(root, LONGEST_PLAY);
        while play.work < WORK && play.step(self.engine.rules()).is_ok() {
            // The engine remembers what didn't fit.
            _ = self.engine.pack(&play.state);
        }
    }
}

impl Widen for Searcher {
    fn widen(&mut self) -> Result<()> {
        let wider = self.engine.widened();
        let old_solver = std::mem::replace(&mut self.solver, solver_for(&wider)?);
        let old = std::mem::replace(&mut self.engine, wider.clone());
        self.was_compiled |= old.is_compiled();
        self.name_solver();
        let mut rekey = |key: &[u64], new: &mut [u64]| wider.pack_into(&old.unpack(key), new);
        let Err(error) = self.solver.inherit(old_solver, &mut rekey) else {
            return Ok(());
        };
        // A table that holds only a part would spoil a census, so all is solved again.
        self.solver.forget()?;
        // If a symmetric image didn't fit, the work will meet it again.
        if error.is_narrow() {
            Ok(())
        } else {
            Err(error)
        }
    }
}

fn solver_for(engine: &Arc<Engine>) -> Result<Solver> {
    let mut solver = Solver::new(engine.clone(), &engine.budget)?;
    let own = engine.clone();
    solver.chain_finder = Some(Box::new(move |root, saving| {
        offer_chains(&own, root, saving)
    }));
    let engine = engine.clone();
    solver.alarm = Some(Box::new(move |root, newest| {
        if let Some(warning) = depth_warning(&engine, root, newest) {
            engine.budget.notify(warning);
        }
    }));
    Ok(solver)
}

fn depth_warning(
    engine: &Engine,
    root: &[u64],
    newest: &mut dyn Iterator<Item = &[u64]>,
) -> Option<Diagnostic> {
    const PATIENCE: Duration = Duration::from_secs(1);
    // Without an `end` to jump past, a deep game is most likely just long.
    let first_end = engine.program.ends.first()?;
    if engine.budget.progress().elapsed < PATIENCE {
        return None;
    }
    let mut positions = past_an_end(engine.rules(), &engine.unpack(root));
    if positions.is_empty() {
        positions = newest.take(SHOWN).map(|key| engine.unpack(key)).collect();
        positions.reverse();
    }
    Diagnostic::at(
        &first_end.span,
        text!("the search keeps going deeper, and may never end"),
    )
    .note(keep_coming(engine.rules(), &positions))
    .hint(jump_hint())
    .warn(Warning::Endless)
}
