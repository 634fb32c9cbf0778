//! Explores the plays that follow a strategy, breadth first, until one goes wrong.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::breach::{Breach, Failure};
use super::graph::{Edge, Graph, Play, Position, START};
use super::referee::{Referee, Situation};
use super::repetition::{early_repetition, shortest_repetition};
use super::shortfall::shortest_shortfall;
use crate::base::{Budget, Result, least_totals};
use crate::game::Verdict;
use crate::interp::{Rules, Successor};
use crate::program::State;

/// The positions may never run out, so cycles are looked for on the way: when this many are
/// explored, which a small game never comes to, and at each doubling.
const FIRST_LOOK_FOR_CYCLES: usize = 1 << 10;
/// Freeing so many positions would hold up a job that must stop.
const SLOW_TO_FREE: usize = 1 << 20;

pub struct Counterexample {
    pub moves: Vec<Successor>,
    pub breach: Breach,
}

/// The shortest play in which the referee's player follows the strategy and doesn't win, if there is one.
pub fn refute(referee: &mut Referee, start: &State) -> Result<Option<Counterexample>> {
    let first = referee.situation(start.clone(), None)?;
    let explorer = Explorer {
        budget: referee.rules().budget.clone(),
        referee,
        graph: Graph::new(),
        numbers: FxHashMap::from_iter([(first.clone(), START)]),
        waiting: VecDeque::from([first]),
    };
    let Some(Failure { play, breach }) = explorer.shortest_failure()? else {
        return Ok(None);
    };
    let moves = replay(referee.rules(), start, play)?;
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

struct Explorer<'r, 'a> {
    referee: &'r mut Referee<'a>,
    budget: Budget,
    graph: Graph,
    numbers: FxHashMap<Situation, Position>,
    /// The positions that are found and not explored, in the order of their numbers.
    waiting: VecDeque<Situation>,
}

impl Explorer<'_, '_> {
    fn shortest_failure(mut self) -> Result<Option<Failure>> {
        let budget = &self.budget.clone();
        let wins_endless_play = self.wins_endless_play();
        let found = self.explore_all();
        // The states are most of the memory, and the rest needs only their numbers.
        let states = (self.numbers, self.waiting);
        if states.0.len() >= SLOW_TO_FREE {
            budget.wait_for(move || drop(states))?;
        } else {
            drop(states);
        }
        let found = found?;
        let graph = self.graph;

        if let Some(breach) = found {
            if !wins_endless_play && let Some(sooner) = early_repetition(&graph, budget)? {
                return Ok(Some(sooner));
            }
            let play = graph.play_to(graph.explored());
            return Ok(Some(Failure { play, breach }));
        }

        // What is left are the breaches that no one position shows.
        let sorted = graph.sort();
        if !sorted.has_cycle() {
            return shortest_shortfall(&graph, &sorted.least_points, budget);
        }
        let edges = |from| graph.edges_from(from).map(|edge| (edge.to, edge.gain));
        if wins_endless_play && let Some(totals) = least_totals(graph.explored(), edges, budget)? {
            let least_points = Vec::from_iter(totals.iter().map(|total| total.least));
            return shortest_shortfall(&graph, &least_points, budget);
        }
        shortest_repetition(&graph, &sorted, budget)
    }

    fn wins_endless_play(&self) -> bool {
        self.referee.program.favoured() == Some(self.referee.player)
    }

    /// Stops at the first breach that shows, and leaves the position in hand unexplored.
    fn explore_all(&mut self) -> Result<Option<Breach>> {
        let budget = &self.budget.clone();
        while let Some(situation) = self.waiting.pop_front() {
            budget.spend(1)?;
            let explored = self.graph.explored();
            if explored >= FIRST_LOOK_FOR_CYCLES
                && explored.is_power_of_two()
                && !self.wins_endless_play()
                && early_repetition(&self.graph, budget)?.is_some()
            {
                return Ok(Some(Breach::Endless));
            }
            if let Some(breach) = self.explore(&situation)? {
                return Ok(Some(breach));
            }
        }
        Ok(None)
    }

    /// Adds the next position's moves to the graph, unless it breaks the strategy by itself.
    fn explore(&mut self, situation: &Situation) -> Result<Option<Breach>> {
        let from = self.graph.explored();
        debug_assert_eq!(self.numbers.get(situation), Some(&from));
        let (ending, moves) = self.referee.expand(situation)?;
        let is_own_turn = situation.state.mover == self.referee.player;
        // The rules count points for the mover, and the graph for the player.
        let sign = if is_own_turn { 1 } else { -1 };

        let mut edges = Vec::new();
        for next in moves {
            let fresh = self.graph.found();
            let edge = Edge {
                from,
                to: *self.numbers.get(&next.to).unwrap_or(&fresh),
                index: next.index,
                gain: sign * i128::from(next.turn.gain),
            };
            if edge.to == fresh {
                self.graph.add_found(edge);
                self.numbers.insert(next.to.clone(), fresh);
                self.waiting.push_back(next.to);
            }
            edges.push(edge);
        }

        if let Some(ending) = ending {
            let is_scoring = self.referee.program.scoring;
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
