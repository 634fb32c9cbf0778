//! Decision diagrams: functions from one binary digit of each variable to a number.

use rustc_hash::FxHashMap;

use super::effort::{Attempt, Effort, Obstacle};
use super::term::Var;

/// An automaton with more forks or states than this takes hundreds of megabytes to work on.
pub const MOST_PARTS: usize = 1 << 22;

/// A leaf with its number, or a fork of some [`Forks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Diagram(u32);

const LEAF: u32 = 1 << 31;

impl Diagram {
    pub const NO: Self = Self(LEAF);
    pub const YES: Self = Self(LEAF + 1);

    pub fn leaf(number: usize) -> Self {
        Self(LEAF | number as u32)
    }

    pub fn of_truth(truth: bool) -> Self {
        Self::leaf(truth.into())
    }

    pub fn number(self) -> Option<usize> {
        (self.0 >= LEAF).then(|| (self.0 - LEAF) as usize)
    }
}

/// Variables rise on every way down, and the two branches differ.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Fork {
    var: Var,
    branches: [Diagram; 2],
}

#[derive(Clone, Default)]
pub struct Forks(Vec<Fork>);

impl Forks {
    /// The first variable that a diagram reads.
    pub fn top(&self, diagram: Diagram) -> Option<Var> {
        self.0.get(diagram.0 as usize).map(|fork| fork.var)
    }

    /// What is left for each digit of `var`, which must not come after the top.
    pub fn branches(&self, diagram: Diagram, var: Var) -> [Diagram; 2] {
        match self.0.get(diagram.0 as usize) {
            Some(fork) if fork.var == var => fork.branches,
            _ => [diagram; 2],
        }
    }

    pub fn follow(&self, mut diagram: Diagram, digit: impl Fn(Var) -> bool) -> usize {
        loop {
            if let Some(number) = diagram.number() {
                return number;
            }
            let fork = self.0[diagram.0 as usize];
            diagram = fork.branches[usize::from(digit(fork.var))];
        }
    }

    pub fn vars(&self) -> Vec<Var> {
        let mut vars: Vec<Var> = self.0.iter().map(|fork| fork.var).collect();
        vars.sort_unstable();
        vars.dedup();
        vars
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// Makes no fork twice, so two of its diagrams are equal just when their functions are.
pub struct Builder<'a> {
    pub forks: Forks,
    known: FxHashMap<Fork, Diagram>,
    pub effort: &'a mut Effort,
}

impl<'a> Builder<'a> {
    pub fn new(effort: &'a mut Effort) -> Self {
        Self {
            forks: Forks::default(),
            known: FxHashMap::default(),
            effort,
        }
    }

    pub fn finish(self) -> (Forks, &'a mut Effort) {
        (self.forks, self.effort)
    }

    /// `var` must come before all that the branches read.
    pub fn fork(&mut self, var: Var, branches: [Diagram; 2]) -> Attempt<Diagram> {
        self.effort.spend(1)?;
        if branches[0] == branches[1] {
            return Ok(branches[0]);
        }
        if self.forks.len() >= MOST_PARTS {
            return Err(Obstacle::TooLarge);
        }
        let fork = Fork { var, branches };
        Ok(*self.known.entry(fork).or_insert_with(|| {
            self.forks.0.push(fork);
            Diagram(self.forks.len() as u32 - 1)
        }))
    }

    /// Copies diagrams of `from`, with each leaf renumbered.
    pub fn copier<'f>(
        &'f mut self,
        from: &'f Forks,
        renumber: impl Fn(usize) -> usize + 'f,
    ) -> impl FnMut(Diagram) -> Attempt<Diagram> + 'f {
        let mut copies = vec![None; from.len()];
        move |diagram| self.copy(from, diagram, &renumber, &mut copies)
    }

    fn copy(
        &mut self,
        from: &Forks,
        diagram: Diagram,
        renumber: &impl Fn(usize) -> usize,
        copies: &mut [Option<Diagram>],
    ) -> Attempt<Diagram> {
        if let Some(number) = diagram.number() {
            return Ok(Diagram::leaf(renumber(number)));
        }
        let index = diagram.0 as usize;
        if let Some(copy) = copies[index] {
            return Ok(copy);
        }
        let Fork { var, branches } = from.0[index];
        let zero = self.copy(from, branches[0], renumber, copies)?;
        let one = self.copy(from, branches[1], renumber, copies)?;
        let copy = self.fork(var, [zero, one])?;
        copies[index] = Some(copy);
        Ok(copy)
    }
}

/// The least of some variables, of which a leaf has none.
pub fn first(tops: impl IntoIterator<Item = Option<Var>>) -> Option<Var> {
    tops.into_iter().flatten().min()
}
