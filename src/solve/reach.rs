//! The positions that can be reached from one, nearest first.

use super::table::Table;
use super::{Rekey, Search, Trail};
use crate::base::Result;
use crate::game::Children;

pub struct Reach {
    /// In the order found, end to end.
    keys: Vec<u64>,
    /// For each, the number of the one that it was first reached from.
    parents: Vec<u32>,
    seen: Table,
    expanded: usize,
    width: usize,
    /// Whether symmetric positions count as one.
    by_class: bool,
    children: Children,
}

impl Reach {
    pub fn new(search: Search, root: &[u64], by_class: bool) -> Result<Self> {
        let (seen, width) = (Table::new(search.machine.bits(), 2, search.budget)?, search.width());
        let mut reach = Self { keys: root.to_vec(), parents: vec![0], seen, expanded: 0, width, by_class, children: search.children() };
        reach.index(search)?;
        Ok(reach)
    }

    fn index(&mut self, search: Search) -> Result<()> {
        if self.by_class {
            search.machine.canonicalize(&mut self.keys)?;
        }
        self.keys.chunks_exact(self.width).try_for_each(|key| self.seen.set(key, 1, search.budget))
    }

    /// How many have been found.
    pub fn len(&self) -> usize {
        self.parents.len()
    }

    /// The number of the position to be expanded next.
    pub fn expanded(&self) -> usize {
        self.expanded
    }

    pub fn position(&self, number: usize) -> &[u64] {
        &self.keys[number * self.width..][..self.width]
    }

    /// Expands positions until the one with this number is found, and says whether there is one.
    pub fn find(&mut self, search: Search, number: usize) -> Result<bool> {
        while number >= self.len() && self.expanded < self.len() {
            self.expand_next(search)?;
        }
        Ok(number < self.len())
    }

    pub fn expand_next(&mut self, search: Search) -> Result<()> {
        let Search { machine, budget } = search;
        let position = &self.keys[self.expanded * self.width..][..self.width];
        match self.by_class {
            true => self.children.canonical_of(machine, position)?,
            false => self.children.of(machine, position)?,
        };
        budget.spend(1)?;
        budget.grow(&mut self.keys, self.children.words().len())?;
        budget.grow(&mut self.parents, self.children.len())?;
        let parent = u32::try_from(self.expanded).map_err(|_| budget.out_of_memory())?;
        self.seen.make_room(self.children.len(), 1, budget)?;
        self.seen.prefetch(self.children.words());
        for child in self.children.positions() {
            if self.seen.insert(child, 1, false) {
                self.seen.count(1);
                self.keys.extend_from_slice(child);
                self.parents.push(parent);
            }
        }
        self.expanded += 1;
        Ok(())
    }

    /// A shortest way from the root to a position.
    pub fn trail_to(&self, search: Search, number: usize) -> Result<Trail> {
        let back: Vec<usize> = std::iter::successors(Some(number), |&at| (at > 0).then(|| self.parents[at] as usize)).collect();
        let mut trail = Trail::new(self.width);
        back.into_iter().rev().try_for_each(|at| trail.extend(self.position(at), search.budget))?;
        Ok(trail)
    }

    /// Goes over to a machine with another layout.
    pub fn rekey(&mut self, search: Search, rekey: Rekey) -> Result<()> {
        let width = search.width();
        self.seen = Table::new(search.machine.bits(), 2, search.budget)?;
        let mut keys = search.budget.filled(self.len() * width, 0)?;
        self.keys.chunks_exact(self.width).zip(keys.chunks_exact_mut(width)).try_for_each(|(old, new)| rekey(old, new))?;
        (self.keys, self.width, self.children) = (keys, width, search.children());
        self.index(search)
    }
}
