//! Goes through the positions that can be reached, nearest first.

use std::sync::Arc;

use super::route::{moves_along, way};
use crate::base::{Error, Result, Text, text};
use crate::compile::Engine;
use crate::interp::Walk;
use crate::program::{Move, State};
use crate::solve::{Reach, Search};

/// It has an engine of its own, since whoever reads the positions may widen theirs meanwhile.
pub struct Walker {
    pub engine: Arc<Engine>,
    root: State,
    reach: Reach,
    given: usize,
    /// The moves that led to the root, for an error to show.
    pub lead_in: Vec<Move>,
}

pub fn search(engine: &Engine) -> Search<'_> {
    Search {
        machine: engine,
        budget: &engine.budget,
    }
}

/// Runs `work`, with a wider engine each time that it finds the layout too narrow.
pub fn widening<T>(
    engine: &mut Arc<Engine>,
    mut work: impl FnMut(&Arc<Engine>) -> Result<T>,
) -> Result<T> {
    loop {
        match work(engine) {
            Err(error) if error.is_narrow() => *engine = engine.widened(),
            result => return result,
        }
    }
}

impl Walker {
    /// `by_class` gives one position for all that are symmetric.
    pub fn new(engine: &Arc<Engine>, root: &State, by_class: bool) -> Result<Self> {
        let mut engine = engine.clone();
        let reach = widening(&mut engine, |engine| {
            Reach::new(search(engine), &engine.pack(root)?, by_class)
        })?;
        Ok(Self {
            engine,
            root: root.clone(),
            reach,
            given: 0,
            lead_in: Vec::new(),
        })
    }

    /// Finds the positions up to the one with this number, and says whether there is one.
    pub fn find(&mut self, number: usize) -> Result<bool> {
        self.expand_until(|reach| number < reach.len())?;
        Ok(number < self.reach.len())
    }

    fn expand_until(&mut self, is_enough: impl Fn(&Reach) -> bool) -> Result<()> {
        loop {
            match self.reach.expand_until(search(&self.engine), &is_enough) {
                Err(error) if error.is_narrow() => {
                    let old = self.engine.clone();
                    self.engine = old.widened();
                    self.reach = widening(&mut self.engine, |new| {
                        self.reach.rekeyed(search(new), &mut |key, into| {
                            new.pack_into(&old.unpack(key), into)
                        })
                    })?;
                }
                Err(error) if error.is_invalid() => {
                    let moves = [
                        self.lead_in.clone(),
                        self.moves_to(self.reach.expanded()).unwrap_or_default(),
                    ]
                    .concat();
                    let error = way(self.engine.rules(), &moves)
                        .into_iter()
                        .fold(error, Error::note);
                    return Err(super::jump::blame_jump(
                        self.engine.rules(),
                        &self.root,
                        error,
                    ));
                }
                result => return result,
            }
        }
    }

    /// How many positions there are.
    pub fn count(&mut self) -> Result<usize> {
        self.find(usize::MAX).map(|_| self.reach.len())
    }

    /// Finds every position, unless that takes more than about this much work.
    pub fn find_all_within(&mut self, work: u64) -> Result<bool> {
        self.expand_until(|reach| reach.work() > work)?;
        Ok(self.reach.is_whole())
    }

    pub fn work(&self) -> u64 {
        self.reach.work()
    }

    pub fn has_found(&self, state: &State) -> bool {
        self.engine
            .pack(state)
            .is_ok_and(|key| self.reach.contains(&key))
    }

    fn moves_to(&self, number: usize) -> Result<Vec<Move>> {
        Ok(moves_along(
            &self.engine,
            &self.root,
            &self.reach.trail_to(search(&self.engine), number)?,
        )?
        .0)
    }

    pub fn moves_to_last(&self) -> Result<Vec<Move>> {
        self.moves_to(self.given.saturating_sub(1))
    }
}

impl Walk for Walker {
    fn next(&mut self) -> Result<Option<State>> {
        self.engine.budget.check()?;
        if !self.find(self.given)? {
            return Ok(None);
        }
        self.given += 1;
        Ok(Some(if self.given == 1 {
            self.root.clone()
        } else {
            self.engine.unpack(self.reach.position(self.given - 1))
        }))
    }

    fn way_here(&mut self) -> Result<Text> {
        let position = self.engine.program.describe(
            &self
                .engine
                .unpack(self.reach.position(self.given.saturating_sub(1))),
        );
        let place = text!("in the position {position}", position);
        Ok(Text::Joined(
            [place]
                .into_iter()
                .chain(way(self.engine.rules(), &self.moves_to_last()?))
                .collect(),
            ", ",
        ))
    }
}
