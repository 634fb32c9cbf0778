//! Explores the plays that follow a strategy, breadth first, until one goes wrong.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::breach::{Breach, Failure};
use super::graph::{Edge, Graph, Play, Position, START};
use super::repetition::{early_repetition, shortest_repetition};
use super::shortfall::shortest_shortfall;
use crate::base::Result;
use crate::game::Verdict;
use crate::interp::{Rules, Successor};
use crate::program::tree::Strategy;
use crate::program::{Player, State};

/// The positions may never run out, so cycles are looked for on the way: when this many are
/// explored, which a small game never comes to, and at each doubling.
const FIRST_LOOK_FOR_CYCLES: usize = 1 << 10;

pub struct Counterexample {
    pub moves: Vec<Successor>,
    pub breach: Breach,
}

/// The shortest play in which `player` follows the strategy and doesn't win, if there is one.
pub fn refute(
    rules: Rules,
    strategy: &Strategy,
    player: Player,
    start: &State,
) -> Result<Option<Counterexample>> {
    let explorer = Explorer {
        rules,
        strategy,
        player,
        graph: Graph::new(),
        numbers: FxHashMap::from_iter([(start.clone(), START)]),
        waiting: VecDeque::from([start.clone()]),
    };
    let Some(Failure { play, breach }) = explorer.shortest_failure()? else {
        return Ok(None);
    };
    let moves = replay(rules, start, play)?;
    Ok(Some(Counterexample { moves, breach }))
}

fn replay(rules: Rules, start: &State, play: Play) -> Result<Vec<Successor>> {
    let mut moves: Vec<Successor> = Vec::new();
    for index in play {
        let state = moves.last().map_or(start, |last| &last.state);
        let made = rules.expand(state)?.moves.swap_remove(index);
        moves.push(made);
    }
    Ok(moves)
}

struct Explorer<'a> {
    rules: Rules<'a>,
    strategy: &'a Strategy,
    player: Player,
    graph: Graph,
    numbers: FxHashMap<State, Position>,
    /// The positions that are found and not explored, in the order of their numbers.
    waiting: VecDeque<State>,
}

impl Explorer<'_> {
    fn shortest_failure(mut self) -> Result<Option<Failure>> {
        let budget = self.rules.budget;
        let found = self.explore_all()?;
        // The states are most of the memory, and the rest needs only their numbers.
        drop(self.numbers);
        drop(self.waiting);
        let graph = self.graph;

        if let Some(breach) = found {
            if let Some(sooner) = early_repetition(&graph, budget)? {
                return Ok(Some(sooner));
            }
            let play = graph.play_to(graph.explored());
            return Ok(Some(Failure { play, breach }));
        }

        // What is left are the breaches that no one position shows.
        let sorted = graph.sort();
        if sorted.has_cycle() {
            shortest_repetition(&graph, &sorted, budget)
        } else {
            shortest_shortfall(&graph, &sorted, budget)
        }
    }

    /// Stops at the first breach that shows, and leaves the position in hand unexplored.
    fn explore_all(&mut self) -> Result<Option<Breach>> {
        let budget = self.rules.budget;
        while let Some(state) = self.waiting.pop_front() {
            budget.spend(1)?;
            let explored = self.graph.explored();
            if explored >= FIRST_LOOK_FOR_CYCLES
                && explored.is_power_of_two()
                && early_repetition(&self.graph, budget)?.is_some()
            {
                return Ok(Some(Breach::Endless));
            }
            if let Some(breach) = self.explore(&state)? {
                return Ok(Some(breach));
            }
        }
        Ok(None)
    }

    /// Adds the next position's moves to the graph, unless it breaks the strategy by itself.
    fn explore(&mut self, state: &State) -> Result<Option<Breach>> {
        let from = self.graph.explored();
        debug_assert_eq!(self.numbers.get(state), Some(&from));
        let expansion = self.rules.expand(state)?;
        let is_own_turn = state.mover == self.player;
        // The rules count points for the mover, and the graph for the player.
        let sign = if is_own_turn { 1 } else { -1 };

        let mut edges = Vec::new();
        for (index, next) in expansion.moves.into_iter().enumerate() {
            if is_own_turn
                && !self
                    .rules
                    .follows(self.strategy, self.player, &next.state)?
            {
                continue;
            }
            let fresh = self.graph.found();
            let edge = Edge {
                from,
                to: *self.numbers.entry(next.state.clone()).or_insert(fresh),
                index,
                gain: sign * i128::from(next.turn.gain),
            };
            if edge.to == fresh {
                self.graph.add_found(edge);
                self.waiting.push_back(next.state);
            }
            edges.push(edge);
        }

        if let Some(ending) = expansion.ending {
            let is_scoring = self.rules.program.scoring;
            let worth = sign * i128::from(Verdict::of_ending(ending, is_scoring).worth());
            if is_scoring {
                self.graph.points.insert(from, worth);
            } else if worth == 0 {
                return Ok(Some(Breach::Drawn));
            } else if worth < 0 {
                return Ok(Some(Breach::Lost));
            }
        } else if edges.is_empty() {
            return Ok(Some(Breach::NoMove));
        }
        self.graph.add_explored(edges);
        Ok(None)
    }
}
