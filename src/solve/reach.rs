//! The positions that can be reached from one, nearest first.

use super::keys::{Key, Keys};
use super::search::{Rekey, Search, work_of};
use super::table::{Seen, Table, Writers};
use super::trail::Trail;
use crate::base::Result;
use crate::game::Children;

/// What counts as one position.
#[derive(Clone, Copy, PartialEq)]
pub enum Counting {
    Positions,
    /// All that are symmetric, under their canonical form.
    Classes,
}

/// A breadth-first search. Positions are numbered in the order found.
pub struct Reach {
    keys: Keys,
    /// For each, the number of the one that it was first reached from.
    parents: Vec<u32>,
    seen: Table<Seen>,
    expanded: usize,
    /// What the expanding has taken.
    work: u64,
    counting: Counting,
    children: Children,
}

impl Reach {
    pub fn new(search: Search, root: &[u64], counting: Counting) -> Result<Self> {
        let mut reach = Self::empty(search, counting)?;
        reach.add_key(search, &mut Key::from_slice(root))?;
        reach.parents.push(0);
        Ok(reach)
    }

    fn empty(search: Search, counting: Counting) -> Result<Self> {
        Ok(Self {
            keys: Keys::new(search.width()),
            parents: Vec::new(),
            seen: Table::new(search.machine.bits(), search.budget)?,
            expanded: 0,
            work: 0,
            counting,
            children: search.children(),
        })
    }

    fn add_key(&mut self, search: Search, key: &mut [u64]) -> Result<()> {
        if self.counting == Counting::Classes {
            search.machine.canonicalize(key)?;
        }
        self.keys.push(key);
        self.seen.set(key, Seen, search.budget)
    }

    /// How many have been found.
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// The number of the position to be expanded next.
    pub fn expanded(&self) -> usize {
        self.expanded
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn contains(&self, key: &[u64]) -> bool {
        self.seen.get(key).is_some()
    }

    pub fn is_whole(&self) -> bool {
        self.expanded == self.len()
    }

    pub fn position(&self, number: usize) -> &[u64] {
        self.keys.get(number)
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

    /// If this fails, nothing has changed.
    fn expand_next(&mut self, search: Search) -> Result<()> {
        let Search { machine, budget } = search;
        let position = self.keys.get(self.expanded);
        match self.counting {
            Counting::Classes => self.children.canonical_of(machine, position)?,
            Counting::Positions => self.children.of(machine, position)?,
        };
        budget.spend(1)?;
        self.keys.reserve(self.children.len(), budget)?;
        budget.grow(&mut self.parents, self.children.len())?;
        let parent = u32::try_from(self.expanded).map_err(|_| budget.out_of_memory())?;
        self.seen.make_room(self.children.len(), budget)?;
        self.seen.prefetch(self.children.words());
        for child in self.children.positions() {
            if self.seen.insert(child, Seen, Writers::One) {
                self.seen.count(1);
                self.keys.push(child);
                self.parents.push(parent);
            }
        }
        self.expanded += 1;
        self.work += work_of(&self.children);
        Ok(())
    }

    /// A shortest way from the root to a position.
    pub fn trail_to(&self, search: Search, mut number: usize) -> Result<Trail> {
        let mut backwards = vec![number];
        while number > 0 {
            number = self.parents[number] as usize;
            backwards.push(number);
        }
        let mut trail = Trail::new(search.width());
        for number in backwards.into_iter().rev() {
            trail.push(self.position(number), search.budget)?;
        }
        Ok(trail)
    }

    /// The same search, for a machine with another layout.
    pub fn rekeyed(&self, search: Search, rekey: Rekey) -> Result<Self> {
        let mut reach = Self::empty(search, self.counting)?;
        search
            .budget
            .reserve(self.len().saturating_mul(search.width() * size_of::<u64>()))?;
        reach.keys.reserve(self.len(), search.budget)?;
        let mut key = vec![0; search.width()];
        for old in self.keys.iter() {
            search.budget.check()?;
            rekey(old, &mut key)?;
            reach.add_key(search, &mut key)?;
        }
        reach.parents.clone_from(&self.parents);
        reach.expanded = self.expanded;
        reach.work = self.work;
        Ok(reach)
    }
}
