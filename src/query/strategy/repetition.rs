//! Finds the shortest play in which a position comes back.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::breach::{Breach, Failure};
use super::graph::{Edge, Graph, Play, Position, Sorted};
use crate::base::{Budget, Result};

/// A repetition that comes sooner than anything can in the positions not yet explored.
///
/// There must be such a position.
pub fn early_repetition(graph: &Graph, budget: &Budget) -> Result<Option<Failure>> {
    let unexplored_depth = graph.play_to(graph.explored()).len();
    let shortest = shortest_repetition(graph, &graph.sort(), budget)?;
    Ok(shortest.filter(|failure| failure.play.len() < unexplored_depth))
}

/// The play is the way to the first-found position of some cycle, and then once round that cycle.
pub fn shortest_repetition(
    graph: &Graph,
    sorted: &Sorted,
    budget: &Budget,
) -> Result<Option<Failure>> {
    let mut best: Option<Play> = None;
    for position in 0..graph.explored() {
        if !sorted.is_on_or_after_cycle(position) {
            continue;
        }
        budget.check()?;
        let way = graph.play_to(position);
        let most_moves = match &best {
            Some(best) => best.len().saturating_sub(way.len() + 1),
            None => usize::MAX,
        };
        // Later positions are no nearer to the start, so they can't do better either.
        if most_moves == 0 {
            break;
        }
        if let Some(cycle) = shortest_cycle(graph, position, most_moves) {
            best = Some([way, cycle].concat());
        }
    }
    Ok(best.map(|play| Failure {
        play,
        breach: Breach::Endless,
    }))
}

/// The shortest cycle through `home` and no position found before it, if it is short enough.
fn shortest_cycle(graph: &Graph, home: Position, most_moves: usize) -> Option<Play> {
    let mut arrivals: FxHashMap<Position, Edge> = FxHashMap::default();
    let mut layer = vec![home];
    for _ in 0..most_moves.min(graph.explored()) {
        let mut next_layer = Vec::new();
        for edge in layer.iter().flat_map(|&from| graph.edges_from(from)) {
            if edge.to >= home
                && let Entry::Vacant(arrival) = arrivals.entry(edge.to)
            {
                arrival.insert(*edge);
                next_layer.push(edge.to);
            }
        }
        if arrivals.contains_key(&home) || next_layer.is_empty() {
            break;
        }
        layer = next_layer;
    }

    let mut edge = arrivals.get(&home)?;
    let mut cycle = vec![edge.index];
    while edge.from != home {
        edge = &arrivals[&edge.from];
        cycle.push(edge.index);
    }
    cycle.reverse();
    Some(cycle)
}
