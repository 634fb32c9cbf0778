//! The first plies of a game, with bounds on each position's value.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::scale::{Bounds, Inquiry, Scale};
use crate::base::{Result, broken, text};
use crate::game::{Turn, Verdict};
use crate::program::State;
use crate::query::analysis::Analysis;
use crate::query::solution::{Depth, Solution};

/// Where play is forced, deeper openings are no more in number.
const MOST_PLIES: usize = 12;

struct Node {
    /// The first way here: each move's place among the legal ones.
    path: Vec<usize>,
    bounds: Bounds,
    /// In the order of the rules. An opening and a finished game have none.
    moves: Vec<Edge>,
}

#[derive(Clone, Copy)]
struct Edge {
    turn: Turn,
    to: usize,
}

/// Invariant: node 0 is the start, every move leads to a later node, and the bounds of a node with
/// moves are those of the best of them.
pub struct OpeningTree {
    scale: Scale,
    depth: Depth,
    nodes: Vec<Node>,
}

/// An opening on which the value of the start still depends.
pub struct Needed<'a> {
    pub number: usize,
    pub path: &'a [usize],
    pub inquiry: Inquiry,
}

/// A position that is to become a node.
struct Reached {
    from: usize,
    turn: Turn,
    state: State,
}

impl OpeningTree {
    /// Goes a ply deeper at a time, until there are `least` openings.
    pub fn new(analysis: &mut Analysis, start: &State, depth: Depth, least: usize) -> Result<Self> {
        let scale = if analysis.program.scoring {
            Scale::Score
        } else if depth == Depth::Quick {
            Scale::Outcome
        } else {
            Scale::Plies
        };
        let mut tree = Self {
            scale,
            depth,
            nodes: Vec::new(),
        };
        let mut layer = Vec::new();
        tree.add(analysis, Vec::new(), start.clone(), &mut layer)?;
        for _ in 0..MOST_PLIES {
            layer = tree.next_layer(analysis, &layer)?;
            if layer.len() >= least {
                break;
            }
        }
        tree.back_up();
        Ok(tree)
    }

    /// Adds a node, which joins `layer` unless the game is over there.
    fn add(
        &mut self,
        analysis: &Analysis,
        path: Vec<usize>,
        state: State,
        layer: &mut Vec<(usize, State)>,
    ) -> Result<usize> {
        let number = self.nodes.len();
        let bounds = match analysis.rules().ending(&state)? {
            Some(ending) => {
                let verdict = Verdict::of_ending(ending, analysis.program.scoring);
                Bounds::exactly(self.scale.number(verdict))
            }
            None => {
                layer.push((number, state));
                self.scale.anything()
            }
        };
        self.nodes.push(Node {
            path,
            bounds,
            moves: Vec::new(),
        });
        Ok(number)
    }

    /// Positions that the solver would take for one become one node.
    fn next_layer(
        &mut self,
        analysis: &mut Analysis,
        layer: &[(usize, State)],
    ) -> Result<Vec<(usize, State)>> {
        let mut reached = Vec::new();
        for (from, state) in layer {
            reached.extend(analysis.moves(state)?.into_iter().map(|next| Reached {
                from: *from,
                turn: next.turn,
                state: next.state,
            }));
        }
        let keys = canonical_keys(analysis, &reached)?;
        let mut numbers = FxHashMap::default();
        let mut next_layer = Vec::new();
        for (Reached { from, turn, state }, key) in reached.into_iter().zip(keys) {
            let to = match numbers.get(&key) {
                Some(&known) => known,
                None => {
                    let parent = &self.nodes[from];
                    let path = [&parent.path[..], &[parent.moves.len()]].concat();
                    self.add(analysis, path, state, &mut next_layer)?
                }
            };
            numbers.insert(key, to);
            self.nodes[from].moves.push(Edge { turn, to });
        }
        Ok(next_layer)
    }

    fn of_move(&self, edge: &Edge) -> Bounds {
        self.scale.before(self.nodes[edge.to].bounds, edge.turn)
    }

    fn back_up(&mut self) {
        for number in (0..self.nodes.len()).rev() {
            let moves = self.nodes[number].moves.iter();
            if let Some(best) = moves.map(|edge| self.of_move(edge)).reduce(Bounds::max) {
                self.nodes[number].bounds = best;
            }
        }
    }

    /// Alpha-beta over the bounds. A node's window holds the values that the start can tell apart.
    ///
    /// The move with the greatest upper bound inherits all of its node's window. So some opening
    /// is needed for as long as the value of the start isn't exact.
    pub fn needed(&self) -> Vec<Needed<'_>> {
        let mut windows: Vec<Option<Bounds>> = vec![None; self.nodes.len()];
        windows[0] = Some(self.scale.anything());
        let mut needed = Vec::new();
        for (number, node) in self.nodes.iter().enumerate() {
            let Some(window) = windows[number] else {
                continue;
            };
            let window = window.within(node.bounds);
            if window.low >= window.high {
                continue;
            }
            if node.moves.is_empty() {
                needed.push(Needed {
                    number,
                    path: &node.path,
                    inquiry: self.scale.inquiry(window),
                });
            }
            for edge in &node.moves {
                let own = self.scale.after(window, edge.turn);
                windows[edge.to] = Some(windows[edge.to].map_or(own, |other| other.with(own)));
            }
        }
        needed
    }

    /// Takes in what was found about an opening.
    pub fn record(&mut self, number: usize, found: Bounds) -> Result<()> {
        let opening = self.nodes.get_mut(number);
        let Some(node) = opening.filter(|node| node.moves.is_empty()) else {
            return Err(text!("this finding is of no opening here").into());
        };
        node.bounds = node.bounds.within(found);
        if node.bounds.low > node.bounds.high {
            broken("two findings about one opening contradict each other");
        }
        self.back_up();
        Ok(())
    }

    /// Fails while an opening is needed.
    pub fn solution(&self, analysis: &mut Analysis, start: &State) -> Result<Solution> {
        let root = &self.nodes[0];
        if !root.bounds.is_exact() {
            return Err(text!("some openings are still to be solved").into());
        }
        let mut of_moves = Vec::new();
        for edge in &root.moves {
            let bounds = self.of_move(edge);
            let value = bounds.is_exact().then(|| self.scale.judgement(bounds.low));
            of_moves.push(value.transpose()?);
        }
        let value = self.scale.judgement(root.bounds.low)?;
        analysis.solution_of(start, self.depth, value, of_moves)
    }
}

fn canonical_keys(analysis: &mut Analysis, reached: &[Reached]) -> Result<Vec<Vec<u64>>> {
    let Some(first) = reached.first() else {
        return Ok(Vec::new());
    };
    // Keys compare only within one layout, and a position may widen it.
    loop {
        let engine = analysis.engine(&first.state)?;
        let mut keys = Vec::new();
        for Reached { state, .. } in reached {
            analysis.budget.check()?;
            keys.push(analysis.solve(state, |solver, key| Ok(solver.canonical(key)?.to_vec()))?);
        }
        if Arc::ptr_eq(&engine, &analysis.engine(&first.state)?) {
            return Ok(keys);
        }
    }
}
