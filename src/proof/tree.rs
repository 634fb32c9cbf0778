//! A game's tree down to some depth, with the value of each position.

use std::collections::BTreeMap;

use super::graph::{Graph, MOST_DRAWN};
use crate::base::{Diagnostic, Result, Stop, text};
use crate::program::State;
use crate::query::Analysis;

pub struct GameTree {
    /// A position that several plays lead to is one node here, and is shown for each of them.
    pub graph: Graph,
    pub depth: usize,
    /// What left some of the values unknown.
    pub limit: Option<Stop>,
}

pub fn game_tree(analysis: &mut Analysis, start: &State, depth: usize) -> Result<GameTree> {
    let mut graph = Graph::starting_at(analysis.rules(), start)?;
    // For each node, the plays of the present length that lead to it.
    let mut plays = BTreeMap::from([(0, 1)]);
    let mut shown = 1;
    for ply in 0..depth {
        let mut longer = BTreeMap::new();
        for (from, count) in plays {
            if graph.nodes[from].is_cut() {
                for next in analysis
                    .moves(&graph.nodes[from].state)?
                    .into_iter()
                    .take(MOST_DRAWN)
                {
                    graph.connect(analysis.rules(), from, next)?;
                }
            }
            for edge in &graph.nodes[from].moves {
                *longer.entry(edge.to).or_insert(0) += count;
                shown += count;
            }
            if shown > MOST_DRAWN {
                let message = text!(
                    "the tree has more than {most} positions, which is too many to draw",
                    most = MOST_DRAWN
                );
                let hint = text!(
                    "--depth {ply} fits; `prove` draws only the winner's strategy",
                    ply
                );
                return Err(Diagnostic::new(message).hint(hint).into());
            }
        }
        plays = longer;
        if plays.is_empty() {
            break;
        }
    }
    // Late positions are easier, so a limit leaves the fewest unknown.
    let mut limit = None;
    for node in graph.nodes.iter_mut().rev() {
        match analysis.verdict(&node.state) {
            Ok(value) => node.value = Some(value),
            Err(error) if error.is_limit() => {
                limit = error.stop();
                break;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(GameTree {
        graph,
        depth,
        limit,
    })
}
