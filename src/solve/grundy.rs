//! Grundy numbers. A position that splits is worth the nim-sum of its parts.

use super::table::Table;
use super::{Halt, Search, Trail};
use crate::base::Result;
use crate::game::{Children, Ending};

/// A table's code is one more than the number.
pub struct Grundy<'a> {
    search: Search<'a>,
    table: &'a mut Table,
    trail: Trail,
    /// For each position of the trail, how many waiting words belong to those before it.
    floors: Vec<usize>,
    waiting: Vec<u64>,
    children: Children,
    parts: Vec<u64>,
    seen: Vec<bool>,
}

impl<'a> Grundy<'a> {
    pub fn new(search: Search<'a>, table: &'a mut Table) -> Self {
        let (trail, children) = (Trail::new(search.width()), search.children());
        Self {
            search,
            table,
            trail,
            floors: Vec::new(),
            waiting: Vec::new(),
            children,
            parts: Vec::new(),
            seen: Vec::new(),
        }
    }

    pub fn of(mut self, position: &[u64]) -> Result<u64, Halt> {
        loop {
            self.parts.clear();
            self.search.machine.split(position, &mut self.parts)?;
            if let Some(sum) = self.sum_of_parts() {
                return Ok(sum);
            }
            self.solve_waiting()
                .map_err(|halt| halt.along(&self.trail))?;
        }
    }

    /// `None` if some parts are unsolved; they are then waiting.
    #[inline]
    fn sum_of_parts(&mut self) -> Option<u64> {
        let mut sum = Some(0);
        for part in self.parts.chunks_exact(self.search.width()) {
            let number = self.table.get(part).checked_sub(1);
            self.waiting
                .extend(part.iter().filter(|_| number.is_none()));
            sum = sum.zip(number).map(|(sum, number)| sum ^ number);
        }
        sum
    }

    fn solve_waiting(&mut self) -> Result<(), Halt> {
        let width = self.search.width();
        while !self.waiting.is_empty() || self.trail.len() > 0 {
            if self.waiting.len() > self.floors.last().copied().unwrap_or(0) {
                let start = self.waiting.len() - width;
                let is_new = self.table.get(&self.waiting[start..]) == 0;
                if is_new {
                    self.trail
                        .push(&self.waiting[start..], self.search.budget)?;
                    self.floors.push(start);
                }
                self.waiting.truncate(start);
                if !is_new {
                    continue;
                }
            }
            if let Some(number) = self.least_excluded()? {
                self.table
                    .set(self.trail.last(), number + 1, self.search.budget)?;
                self.trail.pop();
                self.floors.pop();
            }
        }
        Ok(())
    }

    /// The number of the trail's last position, or `None` if it must wait for others.
    fn least_excluded(&mut self) -> Result<Option<u64>, Halt> {
        let (Search { machine, budget }, start) = (self.search, self.waiting.len());
        budget.spend(1)?;
        match self.children.canonical_of(machine, self.trail.last())? {
            Some(Ending::Loss) => return Ok(Some(0)),
            Some(_) => return Err(Halt::NotLost(Box::new(self.trail.clone()))),
            None => {}
        }
        self.seen.clear();
        self.seen.resize(self.children.len() + 1, false);
        for index in 0..self.children.len() {
            self.parts.clear();
            machine.split(self.children.position(index), &mut self.parts)?;
            budget.grow(&mut self.waiting, self.parts.len())?;
            if let Some(seen) = self
                .sum_of_parts()
                .and_then(|sum| self.seen.get_mut(sum as usize))
            {
                *seen = true;
            }
        }
        if self.waiting.len() == start {
            return Ok(self
                .seen
                .iter()
                .position(|seen| !seen)
                .map(|number| number as u64));
        }
        if self.search.width() == 1 {
            // Small parts first: the larger ones then find all that they need solved.
            self.waiting[start..].sort_unstable_by(|a, b| b.cmp(a));
        }
        Ok(None)
    }
}
