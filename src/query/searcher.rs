//! A solver for unpacked positions. It widens the layout when it must, and explains what goes wrong.

use std::sync::Arc;
use std::time::Duration;

use super::explain::explain;
use super::jump::{jump_hint, keep_coming, past_an_end};
use crate::base::{Diagnostic, Result, Warning, text};
use crate::compile::Engine;
use crate::program::State;
use crate::solve::{Halt, Solver};

pub struct Searcher {
    pub engine: Arc<Engine>,
    pub solver: Solver,
    /// Whether an engine before this one was compiled.
    pub was_compiled: bool,
    has_foreseen: bool,
    /// Where the last census started, and how many values the solver had after it.
    pub origin: Option<(State, usize)>,
}

impl Searcher {
    pub fn new(engine: Arc<Engine>) -> Result<Self> {
        Ok(Self {
            solver: solver_for(&engine)?,
            engine,
            was_compiled: false,
            has_foreseen: false,
            origin: None,
        })
    }

    /// Runs `work` on the packed form of a position, again after each widening.
    pub fn with<T>(
        &mut self,
        state: &State,
        mut work: impl FnMut(&mut Solver, &[u64]) -> Result<T, Halt>,
    ) -> Result<T> {
        loop {
            match self
                .engine
                .pack(state)
                .map_err(Halt::from)
                .and_then(|key| work(&mut self.solver, &key))
            {
                Ok(result) => return Ok(result),
                Err(Halt::Failed(error, _)) if error.is_narrow() => {
                    self.foresee(state);
                    self.widen()?;
                }
                Err(halt) => {
                    self.solver.rest();
                    return Err(explain(&self.engine, state, halt));
                }
            }
        }
    }

    /// Widening gets dearer as the table grows. So, once, random plays look for the values that are still to come.
    fn foresee(&mut self, root: &State) {
        const WORTH_IT_FROM: usize = 2000;
        const MOVES: usize = 4000;
        const LONGEST_PLAY: usize = 200;
        if self.solver.solved() < WORTH_IT_FROM || std::mem::replace(&mut self.has_foreseen, true) {
            return;
        }
        let (mut state, mut plies, mut left, mut random) =
            (root.clone(), 0, MOVES, fastrand::Rng::with_seed(1));
        while let (1.., Ok(mut next)) = (left, self.engine.rules().expand(&state)) {
            left = left.saturating_sub(next.moves.len() + 1);
            (state, plies) = match next.moves.len() {
                count if count == 0 || plies == LONGEST_PLAY => (root.clone(), 0),
                count => (
                    next.moves.swap_remove(random.usize(..count)).state,
                    plies + 1,
                ),
            };
            // The engine remembers what didn't fit.
            _ = self.engine.pack(&state);
        }
    }

    /// Drops all that is solved.
    pub fn forget(&mut self) -> Result<()> {
        let methods = std::mem::take(&mut self.solver.methods);
        self.solver = solver_for(&self.engine)?;
        self.solver.methods = methods;
        self.origin = None;
        Ok(())
    }

    pub fn widen(&mut self) -> Result<()> {
        let (wider, origin) = (self.engine.widened(), self.origin().cloned());
        let old_solver = std::mem::replace(&mut self.solver, solver_for(&wider)?);
        let old = std::mem::replace(&mut self.engine, wider.clone());
        self.was_compiled |= old.is_compiled();
        let inherited = self.solver.inherit(old_solver, &mut |key, new| {
            wider.pack_into(&old.unpack(key), new)
        });
        self.origin = origin.map(|state| (state, self.solver.solved()));
        // A table that holds only a part would spoil a census, so then all is solved again.
        inherited.or_else(|error| {
            self.forget()?;
            // A symmetric image didn't fit.
            if error.is_narrow() {
                self.widen()
            } else {
                Err(error)
            }
        })
    }
}

fn solver_for(engine: &Arc<Engine>) -> Result<Solver> {
    const PATIENCE: Duration = Duration::from_secs(1);
    let mut solver = Solver::new(engine.clone(), &engine.budget)?;
    let engine = engine.clone();
    solver.alarm = Some(Box::new(move |root, newest| {
        // Without an `end` to jump past, a deep game is most likely just long.
        if engine.budget.progress().elapsed < PATIENCE || engine.program.ends.is_empty() {
            return;
        }
        let mut positions = past_an_end(engine.rules(), &engine.unpack(root));
        if positions.is_empty() {
            positions = newest.take(3).map(|key| engine.unpack(key)).collect();
            positions.reverse();
        }
        let warning = Diagnostic::new(text!("the search keeps going deeper, and may never end"))
            .note(keep_coming(engine.rules(), &positions))
            .hint(jump_hint());
        let span = engine.program.ends.first().map(|end| end.span.clone());
        Diagnostic { span, ..warning }
            .warn(Warning::Endless)
            .into_iter()
            .for_each(|warning| engine.budget.notify(warning));
    }));
    Ok(solver)
}
