//! Goes through the positions that can be reached, nearest first.

use std::sync::Arc;

use super::jump::blame_jump;
use super::route::{Route, note_way, way};
use super::widening::{Widen, search, widening};
use crate::base::{Result, Text, text};
use crate::compile::Engine;
use crate::interp::Walk;
use crate::program::{Move, State};
use crate::solve::{Counting, Reach};

/// It has an engine of its own, since whoever reads the positions may widen theirs meanwhile.
pub struct Walker {
    pub engine: Arc<Engine>,
    root: State,
    reach: Reach,
    /// How many positions [`Walk::next`] has given.
    given: usize,
    /// The moves that led to the root, for an error to show.
    pub lead_in: Vec<Move>,
}

impl Walker {
    pub fn new(engine: &Arc<Engine>, root: &State, counting: Counting) -> Result<Self> {
        let mut engine = engine.clone();
        let reach = widening(&mut engine, |engine| {
            Reach::new(search(engine), &engine.pack(root)?, counting)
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
        let expand = |walker: &mut Self| {
            walker
                .reach
                .expand_until(search(&walker.engine), &is_enough)
        };
        match widening(self, expand) {
            Err(error) if error.is_invalid() => {
                let mut moves = self.lead_in.clone();
                moves.extend(self.moves_to(self.reach.expanded()).unwrap_or_default());
                let rules = self.engine.rules();
                Err(blame_jump(
                    rules,
                    &self.root,
                    note_way(error, rules, &moves),
                ))
            }
            result => result,
        }
    }

    /// How many positions there are.
    pub fn count(&mut self) -> Result<usize> {
        self.expand_until(|_| false)?;
        Ok(self.reach.len())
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

    /// The packed positions that have been found.
    pub fn keys(&self) -> impl Iterator<Item = &[u64]> {
        (0..self.reach.len()).map(|number| self.reach.position(number))
    }

    fn moves_to(&self, number: usize) -> Result<Vec<Move>> {
        let trail = self.reach.trail_to(search(&self.engine), number)?;
        Ok(Route::along(&self.engine, &self.root, &trail)?.moves)
    }

    pub fn moves_to_last(&self) -> Result<Vec<Move>> {
        self.moves_to(self.last())
    }

    /// The number of the position that was given last.
    fn last(&self) -> usize {
        self.given.saturating_sub(1)
    }
}

impl Widen for Walker {
    fn widen(&mut self) -> Result<()> {
        let old = &self.engine;
        let mut wider = old.widened();
        self.reach = widening(&mut wider, |wider| {
            let mut rekey = |key: &[u64], new: &mut [u64]| wider.pack_into(&old.unpack(key), new);
            self.reach.rekeyed(search(wider), &mut rekey)
        })?;
        self.engine = wider;
        Ok(())
    }
}

impl Walk for Walker {
    fn next(&mut self) -> Result<Option<State>> {
        self.engine.budget.check()?;
        if !self.find(self.given)? {
            return Ok(None);
        }
        self.given += 1;
        // The root keeps its mover, which an impartial game doesn't pack.
        Ok(Some(match self.last() {
            0 => self.root.clone(),
            number => self.engine.unpack(self.reach.position(number)),
        }))
    }

    fn way_here(&mut self) -> Result<Text> {
        let state = self.engine.unpack(self.reach.position(self.last()));
        let position = self.engine.program.describe(&state);
        let mut parts = vec![text!("in the position {position}", position)];
        parts.extend(way(self.engine.rules(), &self.moves_to_last()?));
        Ok(Text::Joined(parts, ", "))
    }
}
