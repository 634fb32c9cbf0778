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
    /// What the expanding has taken.
    work: u64,
    width: usize,
    /// Whether symmetric positions count as one.
    by_class: bool,
    children: Children,
}

impl Reach {
    pub fn new(search: Search, root: &[u64], by_class: bool) -> Result<Self> {
        Self::of_keys(search, root.to_vec(), by_class)
    }

    fn of_keys(search: Search, mut keys: Vec<u64>, by_class: bool) -> Result<Self> {
        let (mut seen, width) = (
            Table::new(search.machine.bits(), 2, search.budget)?,
            search.width(),
        );
        if by_class {
            search.machine.canonicalize(&mut keys)?;
        }
        keys.chunks_exact(width)
            .try_for_each(|key| seen.set(key, 1, search.budget))?;
        Ok(Self {
            keys,
            parents: vec![0],
            seen,
            expanded: 0,
            work: 0,
            width,
            by_class,
            children: search.children(),
        })
    }

    /// How many have been found.
    pub fn len(&self) -> usize {
        self.parents.len()
    }

    /// The number of the position to be expanded next.
    pub fn expanded(&self) -> usize {
        self.expanded
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn contains(&self, key: &[u64]) -> bool {
        self.seen.get(key) != 0
    }

    pub fn is_whole(&self) -> bool {
        self.expanded == self.len()
    }

    pub fn position(&self, number: usize) -> &[u64] {
        &self.keys[number * self.width..][..self.width]
    }

    /// Expands positions until there are enough, or no more.
    pub fn expand_until(
        &mut self,
        search: Search,
        is_enough: impl Fn(&Self) -> bool,
    ) -> Result<()> {
        while !is_enough(self) && !self.is_whole() {
            self.expand_next(search)?;
        }
        Ok(())
    }

    fn expand_next(&mut self, search: Search) -> Result<()> {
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
        self.work += super::work_of(&self.children);
        Ok(())
    }

    /// A shortest way from the root to a position.
    pub fn trail_to(&self, search: Search, number: usize) -> Result<Trail> {
        let back: Vec<usize> = std::iter::successors(Some(number), |&at| {
            (at > 0).then(|| self.parents[at] as usize)
        })
        .collect();
        let mut trail = Trail::new(self.width);
        back.into_iter()
            .rev()
            .try_for_each(|at| trail.extend(self.position(at), search.budget))?;
        Ok(trail)
    }

    /// The same search, for a machine with another layout.
    pub fn rekeyed(&self, search: Search, rekey: Rekey) -> Result<Self> {
        let mut keys = search.budget.filled(self.len() * search.width(), 0)?;
        for (old, new) in self
            .keys
            .chunks_exact(self.width)
            .zip(keys.chunks_exact_mut(search.width()))
        {
            search.budget.check()?;
            rekey(old, new)?;
        }
        Ok(Self {
            parents: self.parents.clone(),
            expanded: self.expanded,
            work: self.work,
            ..Self::of_keys(search, keys, self.by_class)?
        })
    }
}
