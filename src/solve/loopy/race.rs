//! A race between two players: the *waiter* wants a great total, and best of all a play that never
//! ends; the other wants the play to end, with a small total.
//!
//! This is Dijkstra's algorithm with two kinds of node. Totals are settled from the least up. The
//! waiter's node is settled when all its moves are, and the other's by its first move that is. What
//! is never settled is endless. That is right as long as no inner move lowers the total.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Graph, Links, Standing};
use crate::base::{Budget, Result};
use crate::game::Turn;
use crate::solve::window::{Bound, UNBOUNDED};

/// Whose turn it is. Each position runs the race both ways.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mover {
    Hurrier,
    Waiter,
}

/// What counts in one race.
pub trait Course {
    /// What a move adds to the total.
    fn toll(&self, turn: Turn, mover: Mover) -> Bound;

    /// The total of a position that has no moves.
    fn finish(&self, standing: Standing, mover: Mover) -> Bound;
}

#[derive(Clone, Copy, Default)]
struct Runner {
    /// The best for its mover so far.
    total: Bound,
    /// For the waiter, the inner moves that aren't settled.
    open: u32,
    is_settled: bool,
}

pub struct Race<'a> {
    graph: &'a Graph,
    arrivals: Links,
    runners: Vec<[Runner; 2]>,
    waiting: BinaryHeap<Reverse<(Bound, u32, Mover)>>,
    budget: &'a Budget,
}

impl Mover {
    const BOTH: [Self; 2] = [Mover::Hurrier, Mover::Waiter];

    /// Who moves at the other end of a move.
    fn across(self, turn: Turn) -> Self {
        if (self == Mover::Waiter) == turn.again {
            Mover::Waiter
        } else {
            Mover::Hurrier
        }
    }
}

fn plus(total: Bound, toll: Bound) -> Bound {
    if total.abs() == UNBOUNDED {
        total
    } else {
        total + toll
    }
}

impl<'a> Race<'a> {
    pub fn new(graph: &'a Graph, budget: &'a Budget) -> Result<Self> {
        budget.reserve(graph.len().saturating_mul(size_of::<[Runner; 2]>()))?;
        Ok(Self {
            graph,
            runners: vec![Default::default(); graph.len()],
            arrivals: graph.moves.reversed(budget)?,
            waiting: BinaryHeap::new(),
            budget,
        })
    }

    pub fn total(&self, node: usize, mover: Mover) -> Bound {
        self.runners[node][mover as usize].total
    }

    /// Gives a node the same worth to its mover, whichever of the two that is.
    pub fn fix(&mut self, node: usize, worth: Bound) {
        self.runners[node][Mover::Waiter as usize].total = worth;
        self.runners[node][Mover::Hurrier as usize].total = -worth;
    }

    /// Settles some nodes, for which `is_inner` holds. Those that their other moves lead to must
    /// have been settled before.
    pub fn run(
        &mut self,
        nodes: impl Iterator<Item = usize> + Clone,
        is_inner: impl Fn(usize) -> bool,
        course: &impl Course,
    ) -> Result<()> {
        for node in nodes.clone() {
            self.budget.check()?;
            for mover in Mover::BOTH {
                let runner = self.start(node, mover, &is_inner, course);
                self.runners[node][mover as usize] = runner;
                if runner.open == 0 && runner.total < UNBOUNDED {
                    self.waiting
                        .push(Reverse((runner.total, node as u32, mover)));
                }
            }
        }
        while let Some(Reverse((total, node, mover))) = self.waiting.pop() {
            self.budget.check()?;
            let runner = &mut self.runners[node as usize][mover as usize];
            if !std::mem::replace(&mut runner.is_settled, true) {
                self.tell_parents(node as usize, mover, total, &is_inner, course);
            }
        }
        for node in nodes {
            for runner in self.runners[node]
                .iter_mut()
                .filter(|runner| !runner.is_settled)
            {
                runner.total = UNBOUNDED;
            }
        }
        Ok(())
    }

    /// A node with all its outer moves taken in.
    fn start(
        &self,
        node: usize,
        mover: Mover,
        is_inner: &impl Fn(usize) -> bool,
        course: &impl Course,
    ) -> Runner {
        if let Some(&standing) = self.graph.ends.get(&(node as u32)) {
            return Runner {
                total: course.finish(standing, mover),
                ..Runner::default()
            };
        }
        let moves = || self.graph.moves.of(node);
        let outer = moves()
            .filter(|&(to, _)| !is_inner(to))
            .map(|(to, turn)| plus(self.total(to, mover.across(turn)), course.toll(turn, mover)));
        match mover {
            Mover::Hurrier => Runner {
                total: outer.fold(UNBOUNDED, Bound::min),
                ..Runner::default()
            },
            Mover::Waiter => Runner {
                total: outer.fold(-UNBOUNDED, Bound::max),
                open: moves().filter(|&(to, _)| is_inner(to)).count() as u32,
                is_settled: false,
            },
        }
    }

    fn tell_parents(
        &mut self,
        node: usize,
        mover: Mover,
        total: Bound,
        is_inner: &impl Fn(usize) -> bool,
        course: &impl Course,
    ) {
        for (parent, turn) in self
            .arrivals
            .of(node)
            .filter(|&(parent, _)| is_inner(parent))
        {
            let mover = mover.across(turn);
            let offered = plus(total, course.toll(turn, mover));
            let runner = &mut self.runners[parent][mover as usize];
            let is_due = match mover {
                _ if runner.is_settled => false,
                Mover::Waiter => {
                    runner.total = runner.total.max(offered);
                    runner.open -= 1;
                    runner.open == 0 && runner.total < UNBOUNDED
                }
                Mover::Hurrier if offered < runner.total => {
                    runner.total = offered;
                    true
                }
                Mover::Hurrier => false,
            };
            if is_due {
                self.waiting
                    .push(Reverse((runner.total, parent as u32, mover)));
            }
        }
    }
}
