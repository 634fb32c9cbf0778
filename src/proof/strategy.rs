//! A strategy with its claim: what the builder makes, and the checker judges.

use super::graph::{Graph, Node};
use crate::game::Verdict;
use crate::program::Player;

pub struct Proof {
    pub player: Player,
    /// For the mover at the start.
    pub value: Verdict,
    pub graph: Graph,
    /// The plies of the longest play, unless one may go on for ever or the graph is cut.
    pub longest: Option<usize>,
    /// The plies after which it may be cut.
    pub depth: Option<usize>,
    pub by_targets: bool,
}

impl Proof {
    /// What the strategy secures for its player.
    pub fn worth(&self) -> i64 {
        if self.graph.nodes[0].state.mover == self.player {
            self.value.worth()
        } else {
            -self.value.worth()
        }
    }

    /// The positions that the player hands over, nearest first.
    pub fn targets(&self) -> impl Iterator<Item = &Node> {
        let nodes = &self.graph.nodes;
        let mut is_target = vec![false; nodes.len()];
        let own_moves = nodes
            .iter()
            .filter(|node| node.state.mover == self.player)
            .flat_map(|node| &node.moves);
        for edge in own_moves {
            // After `again` the player keeps the position, unless the game is over.
            is_target[edge.to] = !edge.turn.again || nodes[edge.to].ending.is_some();
        }
        nodes
            .iter()
            .zip(is_target)
            .filter_map(|(node, is_target)| is_target.then_some(node))
    }
}
